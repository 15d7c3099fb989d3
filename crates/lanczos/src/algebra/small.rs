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

/// How to make vectors V orthonormal, given their Gram matrix (SVQB: Stathopoulos and Wu 2002).
pub(crate) struct Whitening {
    /// V times this is orthonormal.
    pub forward: Mat<f64>,
    /// The orthonormal vectors times this are V.
    pub backward: Mat<f64>,
    /// Ascending, the squared length of each new direction in units of the reference lengths. One near the precision
    /// of the Gram matrix is not yet trustworthy.
    pub kept: Vec<f64>,
}

impl Whitening {
    pub fn new(gram: MatRef<'_, f64>, squared_references: &[f64], precision: f64) -> Result<Self, Error> {
        let size = gram.nrows();
        let lengths: Vec<_> = squared_references.iter().map(|square| square.sqrt()).collect();
        let scale: Vec<_> = lengths.iter().map(|&length| if length > 0.0 { length.recip() } else { 0.0 }).collect();
        let (kept, directions) = eigen(Mat::from_fn(size, size, |i, j| scale[i] * gram[(i, j)] * scale[j]).as_ref())?;
        let floor = precision * kept[size - 1].max(precision);
        let roots: Vec<_> = kept.iter().map(|share| share.max(floor).sqrt()).collect();
        Ok(Self {
            forward: Mat::from_fn(size, size, |i, j| scale[i] * directions[(i, j)] / roots[j]),
            backward: Mat::from_fn(size, size, |j, i| lengths[i] * directions[(i, j)] * roots[j]),
            kept,
        })
    }
}

pub(crate) fn diagonal(matrix: MatRef<'_, f64>) -> Vec<f64> {
    matrix.diagonal().column_vector().iter().copied().collect()
}
