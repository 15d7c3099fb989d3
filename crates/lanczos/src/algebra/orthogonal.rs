//! Block Gram–Schmidt with SVQB, repeated only while a pass cancels most of a vector.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef};

use super::small::Whitening;
use super::{Real, vectors};
use crate::Error;

/// A pass that leaves this much of every squared length needs no second one.
const ENOUGH_LEFT: f64 = 0.1;
const MOST_PASSES: u64 = 12;

/// Removes the span of the orthonormal `basis` from `block` and whitens what is left, once.
///
/// Returns the overlap with the basis, and the whitening relative to the block's lengths before.
pub(crate) fn orthonormalize_once<T: Real>(
    mut block: MatMut<'_, T>,
    basis: &[MatRef<'_, T>],
) -> Result<(Mat<f64>, Whitening), Error> {
    let overlap = vectors::gram(basis, block.rb());
    let gram = vectors::subtract(block.rb_mut(), basis, overlap.as_ref());
    let before: Vec<_> = (0..block.ncols()).map(|j| gram[(j, j)] + overlap.col(j).squared_norm_l2()).collect();
    let whitening = Whitening::new(gram.as_ref(), &before, T::PRECISION)?;
    vectors::combine_in_place(vec![block], &[], whitening.forward.as_ref());
    Ok((overlap, whitening))
}

/// Makes `block` orthonormal and orthogonal to the orthonormal `basis`. Returns R, for which the new block times R is
/// the part of the old one outside the basis.
///
/// Columns that add nothing become random directions, so the result has full rank. The space must have room for them.
pub(crate) fn orthonormalize<T: Real>(
    mut block: MatMut<'_, T>,
    basis: &[MatRef<'_, T>],
    seed: u64,
) -> Result<Mat<f64>, Error> {
    let mut factor = Mat::identity(block.ncols(), block.ncols());
    for pass in 0..MOST_PASSES {
        let (_, Whitening { backward, kept, .. }) = orthonormalize_once(block.rb_mut(), basis)?;
        factor = backward * factor;
        if kept[0] >= ENOUGH_LEFT {
            return Ok(factor);
        }
        // A direction that still vanishes after being scaled up twice is rounding error.
        if pass % 3 == 2 {
            let empty = kept.partition_point(|&share| share < 1e3 * T::PRECISION);
            vectors::randomize(block.rb_mut().subcols_mut(0, empty), seed.wrapping_add(pass << 48));
            factor.as_mut().subrows_mut(0, empty).fill(0.0);
        }
    }
    Err(Error::NotFinite)
}

/// Makes the columns of `block` orthonormal, and orthogonal to an orthonormal `basis`, as
/// [`Options::locked`](crate::Options::locked) needs them. A column that adds nothing becomes a random direction.
pub fn orthonormalize_block(block: &mut crate::Block, basis: Option<&crate::Block>) -> Result<(), Error> {
    let (rows, columns) = basis.map_or((block.rows(), 0), |basis| (basis.rows(), basis.columns()));
    if rows != block.rows() || block.columns() == 0 || columns + block.columns() > rows {
        return Err(Error::Invalid("the block must have columns, and fit beside the basis in its space".into()));
    }
    orthonormalize(block.view_mut(), basis.map(crate::Block::view).as_slice(), 0).map(drop)
}
