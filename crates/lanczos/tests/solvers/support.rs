use faer::{Mat, Side};
use lanczos::{Block, Eigenpairs, Operator};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sprs::{CsMatI, TriMatI};

pub type Matrix = CsMatI<f64, u32, usize>;

/// The symmetric matrix with this diagonal and these entries on one side of it.
pub fn symmetric(diagonal: &[f64], entries: impl IntoIterator<Item = (usize, usize, f64)>) -> Matrix {
    let mut triplets = TriMatI::new((diagonal.len(), diagonal.len()));
    diagonal.iter().enumerate().for_each(|(row, &value)| triplets.add_triplet(row, row, value));
    for (row, column, value) in entries {
        triplets.add_triplet(row, column, value);
        triplets.add_triplet(column, row, value);
    }
    triplets.to_csr()
}

/// The second-difference matrix and its eigenvalues.
pub fn second_difference(size: usize) -> (Matrix, Vec<f64>) {
    let value = |j: usize| 2.0 - 2.0 * (j as f64 * std::f64::consts::PI / (size + 1) as f64).cos();
    (symmetric(&vec![2.0; size], (1..size).map(|row| (row, row - 1, -1.0))), (1..=size).map(value).collect())
}

/// A sparse matrix with entries and eigenvalues of both signs.
pub fn indefinite(size: usize, seed: u64) -> Matrix {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let diagonal: Vec<_> = (0..size).map(|_| random.random_range(-3.0..3.0)).collect();
    let entry = |at| (at / 3, random.random_range(0..at / 3), random.random_range(-1.0..1.0));
    symmetric(&diagonal, (3..3 * size).map(entry))
}

pub fn to_dense(matrix: &Matrix) -> Mat<f64> {
    Mat::from_fn(matrix.rows(), matrix.cols(), |row, column| matrix.get(row, column).copied().unwrap_or(0.0))
}

pub fn dense_eigenvalues(matrix: &Matrix) -> Vec<f64> {
    to_dense(matrix).self_adjoint_eigenvalues(Side::Lower).unwrap()
}

/// Checks values, orthonormality, and the residuals both as stated and as they are.
#[track_caller]
pub fn assert_eigenpairs(operator: &dyn Operator, pairs: &Eigenpairs, expected: &[f64]) {
    let (count, vectors) = (expected.len(), pairs.vectors.view());
    assert_eq!((pairs.values.len(), vectors.ncols()), (count, count));
    assert!((vectors.transpose() * vectors - Mat::<f64>::identity(count, count)).norm_max() < 1e-10);
    let mut product = Block::zeros(vectors.nrows(), count);
    operator.apply(&pairs.vectors, &mut product);
    for (j, (&value, truth)) in pairs.values.iter().zip(expected).enumerate() {
        let residual = (product.view().col(j) - faer::Scale(value) * vectors.col(j)).norm_l2();
        assert!((value - truth).abs() < 1e-8, "value {j} is {value}, not {truth}");
        assert!(residual <= 1e-8 && (residual - pairs.residuals[j]).abs() < 1e-11, "residual {j} is {residual}");
    }
}
