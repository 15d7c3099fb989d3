use faer::Side;
use faer::linalg::solvers::Solve;
use lanczos::{Block, Error, SolveOptions, SymmetricMatrix, conjugate_gradient};

use crate::support::*;

#[test]
fn columns_of_any_size_agree_with_a_dense_solve() {
    let (matrix, _) = second_difference(150);
    let random = Block::<f64>::random(150, 3, 1);
    let right = Block::from_fn(150, 3, |row, column| random.row(row)[column] * [1e-9, 0.0, 1e9][column]);
    let options = SolveOptions { tolerance: 1e-11, ..SolveOptions::default() };
    let solution = conjugate_gradient(&SymmetricMatrix::new(matrix.view()).unwrap(), &right, &options).unwrap();
    let expected = to_dense(&matrix).llt(Side::Lower).unwrap().solve(right.view());
    for (found, expected) in solution.vectors.view().col_iter().zip(expected.col_iter()) {
        assert!((found - expected).norm_l2() <= 1e-8 * expected.norm_l2());
    }
}

#[test]
fn too_few_steps_are_an_error() {
    let (matrix, _) = second_difference(150);
    let options = SolveOptions { max_iterations: 10, ..SolveOptions::default() };
    let result = conjugate_gradient(&SymmetricMatrix::new(matrix.view()).unwrap(), &Block::random(150, 1, 1), &options);
    assert!(matches!(result, Err(Error::NotConverged(_))));
}
