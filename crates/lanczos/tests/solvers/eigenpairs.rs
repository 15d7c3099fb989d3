use faer::Side;
use faer::linalg::solvers::Solve;
use lanczos::{
    Block, Cancelled, Eigenpairs, Error, MatrixFree, Monitor, Operator, Options, Progress, SymmetricMatrix, lanczos,
    lobpcg, shift_invert,
};

use crate::support::*;

type Solver = fn(&dyn Operator, &Options) -> Result<Eigenpairs, Error>;
const SOLVERS: [Solver; 2] = [lanczos, lobpcg];

fn check_both(operator: &dyn Operator, expected: &[f64]) {
    for solver in SOLVERS {
        assert_eigenpairs(operator, &solver(operator, &Options::new(expected.len())).unwrap(), expected);
    }
}

fn diagonal_operator(values: &[f64]) -> impl Operator {
    MatrixFree::new(values.len(), |x: &[f64], y: &mut [f64]| (0..x.len()).for_each(|i| y[i] = values[i] * x[i]))
}

#[test]
fn second_differences_have_their_closed_form() {
    for (size, count) in [(1, 1), (5, 5), (90, 2), (300, 1), (400, 9)] {
        let (matrix, values) = second_difference(size);
        check_both(&SymmetricMatrix::new(matrix.view()).unwrap(), &values[..count]);
    }
}

#[test]
fn indefinite_matrices_agree_with_a_dense_solve() {
    for (seed, count) in [1, 2, 3, 7, 20, 50].into_iter().enumerate() {
        let matrix = indefinite(320, seed as u64);
        check_both(&SymmetricMatrix::new(matrix.view()).unwrap(), &dense_eigenvalues(&matrix)[..count]);
    }
}

#[test]
fn every_copy_of_a_repeated_eigenvalue_is_found() {
    for (copies, count) in [(2, 2), (3, 7), (5, 12), (13, 15), (40, 30), (250, 5), (500, 3)] {
        let values: Vec<_> = (0..500).map(|i| (i / copies) as f64 * copies as f64 / 100.0 - 1.0).collect();
        check_both(&diagonal_operator(&values), &values[..count]);
        let matrix = symmetric(&values, []);
        check_both(&SymmetricMatrix::new(matrix.view()).unwrap(), &values[..count]);
    }
}

#[test]
fn a_spectrum_far_from_zero_is_resolved() {
    let values: Vec<_> = (0..400).map(|i| 1e4 + f64::from(i) / 400.0).collect();
    check_both(&SymmetricMatrix::new(symmetric(&values, []).view()).unwrap(), &values[..3]);
}

#[test]
fn locked_vectors_are_left_out() {
    let matrix = indefinite(300, 11);
    let (operator, values) = (SymmetricMatrix::new(matrix.view()).unwrap(), dense_eigenvalues(&matrix));
    let first = lanczos::dense(&operator, &Options::new(3)).unwrap();
    for solver in SOLVERS {
        let next = solver(&operator, &Options { locked: Some(&first.vectors), ..Options::new(4) }).unwrap();
        assert_eigenpairs(&operator, &next, &values[3..7]);
    }
}

#[test]
fn a_good_start_saves_work_and_a_misleading_one_loses_no_eigenvalue() {
    let values: Vec<_> = (0..3000).map(|i| (f64::from(i) / 3000.0).sqrt()).collect();
    let (operator, exact) =
        (diagonal_operator(&values), Block::from_fn(3000, 9, |row, column| f64::from(row == column)));
    let (good, without_lowest) = (exact.select(&[0, 1, 2, 3]), exact.select(&[1, 2, 3, 4, 5, 6, 7, 8]));
    for solver in SOLVERS {
        let from = |start| solver(&operator, &Options { start, ..Options::new(4) }).unwrap();
        let (cold, warm) = (from(None), from(Some(&good)));
        assert_eigenpairs(&operator, &warm, &values[..4]);
        assert!(warm.convergence.products < cold.convergence.products, "{:?} {:?}", warm.convergence, cold.convergence);
        assert_eigenpairs(&operator, &from(Some(&without_lowest)), &values[..4]);
    }
}

#[test]
fn an_inverse_takes_few_solves() {
    let (matrix, values) = second_difference(500);
    let (operator, factor) =
        (SymmetricMatrix::new(matrix.view()).unwrap(), to_dense(&matrix).llt(Side::Lower).unwrap());
    let inverse = |block: &mut Block| factor.solve_in_place(block.view_mut());
    let inverted = shift_invert(&operator, &inverse, 0.0, &Options::new(6)).unwrap();
    let preconditioned = lobpcg(&operator, &Options { preconditioner: Some(&inverse), ..Options::new(6) }).unwrap();
    for pairs in [inverted, preconditioned] {
        assert_eigenpairs(&operator, &pairs, &values[..6]);
        assert!((1..200).contains(&pairs.convergence.solves));
    }
}

#[test]
fn failures_are_errors() {
    struct Impatient;
    impl Monitor for Impatient {
        fn progress(&self, _: Progress) -> Result<(), Cancelled> {
            Err(Cancelled)
        }
    }
    let (matrix, _) = second_difference(2000);
    let operator = SymmetricMatrix::new(matrix.view()).unwrap();
    for solver in SOLVERS {
        let error = |options| solver(&operator, &options).unwrap_err();
        assert!(matches!(error(Options::new(0)), Error::Invalid(_)));
        assert!(matches!(error(Options::new(2001)), Error::Invalid(_)));
        assert!(matches!(error(Options { max_products: 100, ..Options::new(3) }), Error::NotConverged(_)));
        assert!(matches!(error(Options { monitor: &Impatient, ..Options::new(3) }), Error::Cancelled(_)));
        assert_eq!(solver(&diagonal_operator(&[f64::NAN; 200]), &Options::new(2)).unwrap_err(), Error::NotFinite);
    }
    let lopsided = Matrix::new((2, 2), vec![0, 1, 1], vec![1], vec![1.0]);
    assert!(matches!(SymmetricMatrix::new(lopsided.view()), Err(Error::Invalid(_))));
}

#[test]
fn the_zero_operator_has_zeros() {
    check_both(&diagonal_operator(&[0.0; 620]), &[0.0]);
    check_both(&diagonal_operator(&[0.0; 620]), &[0.0; 5]);
}
