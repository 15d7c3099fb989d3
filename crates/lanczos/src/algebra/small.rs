//! Decompositions of the small dense matrices that the solvers project onto.

use faer::{Mat, MatRef, Side};

use crate::Error;

/// Ascending eigenvalues and their vectors, of the symmetric matrix with this lower triangle.
pub(crate) fn eigen(matrix: MatRef<'_, f64>) -> Result<(Vec<f64>, Mat<f64>), Error> {
    if !matrix.is_all_finite() {
        return Err(Error::NotFinite);
    }
    let decomposition = matrix.self_adjoint_eigen(Side::Lower).map_err(|_| Error::NotFinite)?;
    Ok((decomposition.S().column_vector().iter().copied().collect(), decomposition.U().to_owned()))
}

/// For vectors V with Gram matrix G, a matrix C that makes V C orthonormal (SVQB: Stathopoulos and Wu 2002).
///
/// Also returns, ascending, the squared length that each new direction had when V's columns were divided by the
/// square roots of `squared_lengths`. One near the `precision` of G is not yet trustworthy.
pub(crate) fn whitening(
    gram: MatRef<'_, f64>,
    squared_lengths: &[f64],
    precision: f64,
) -> Result<(Mat<f64>, Vec<f64>), Error> {
    let size = gram.nrows();
    let scale: Vec<_> =
        squared_lengths.iter().map(|&square| if square > 0.0 { square.powf(-0.5) } else { 0.0 }).collect();
    let (squares, directions) = eigen(Mat::from_fn(size, size, |i, j| scale[i] * gram[(i, j)] * scale[j]).as_ref())?;
    let floor = precision * squares[size - 1].max(precision);
    Ok((Mat::from_fn(size, size, |i, j| scale[i] * directions[(i, j)] / squares[j].max(floor).sqrt()), squares))
}

pub(crate) fn diagonal(matrix: MatRef<'_, f64>) -> Vec<f64> {
    matrix.diagonal().column_vector().iter().copied().collect()
}
