//! Block Gram–Schmidt with SVQB, repeated only while a pass cancels most of a vector.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{MatMut, MatRef};

use super::{Real, small, vectors};
use crate::Error;

/// A pass that leaves this much of every squared length needs no second one.
const ENOUGH_LEFT: f64 = 0.1;
const MOST_PASSES: u64 = 12;

/// Removes the span of the orthonormal `basis` from `block` and whitens what is left, once.
///
/// Returns the share of its squared length that each new column kept, ascending.
pub(crate) fn orthonormalize_once<T: Real>(
    mut block: MatMut<'_, T>,
    basis: &[MatRef<'_, T>],
) -> Result<Vec<f64>, Error> {
    let overlap = vectors::gram(basis, block.rb());
    let gram = vectors::subtract(block.rb_mut(), basis, overlap.as_ref());
    let before: Vec<_> = (0..block.ncols()).map(|j| gram[(j, j)] + overlap.col(j).squared_norm_l2()).collect();
    let (whitening, kept) = small::whitening(gram.as_ref(), &before, T::PRECISION)?;
    vectors::combine_in_place(vec![block], &[], whitening.as_ref());
    Ok(kept)
}

/// Makes `block` orthonormal and orthogonal to the orthonormal `basis`, keeping all that it adds to their span.
///
/// Columns that add nothing become random directions, so the result has full rank. The space must have room for them.
pub(crate) fn orthonormalize<T: Real>(
    mut block: MatMut<'_, T>,
    basis: &[MatRef<'_, T>],
    seed: u64,
) -> Result<(), Error> {
    for pass in 0..MOST_PASSES {
        let kept = orthonormalize_once(block.rb_mut(), basis)?;
        if kept[0] >= ENOUGH_LEFT {
            return Ok(());
        }
        // A direction that still vanishes after being scaled up twice is rounding error.
        if pass % 3 == 2 {
            let empty = kept.partition_point(|&share| share < 1e3 * T::PRECISION);
            vectors::randomize(block.rb_mut().subcols_mut(0, empty), seed.wrapping_add(pass << 48));
        }
    }
    Err(Error::NotFinite)
}
