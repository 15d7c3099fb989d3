//! From real vectors to clusters: k-means and the rotations for several vectors, thresholds for one.

mod axes;
mod embedding;
mod givens;
mod kmeans;
mod threshold;

pub use axes::{discretize, pivoted_qr};
pub use embedding::Embedding;
pub(crate) use givens::Rotation;
pub use kmeans::{KmeansOptions, kmeans};
pub use threshold::split;
pub(crate) use threshold::{Sweep, ascending};

use crate::Rounding;

/// One cluster for each dimension of the points.
pub(crate) fn round(points: &Embedding, rounding: Rounding, seed: u64) -> Vec<u32> {
    match rounding {
        Rounding::Kmeans => kmeans(points, points.dimensions(), &KmeansOptions { seed, ..KmeansOptions::default() }),
        Rounding::Discretize => discretize(points),
        Rounding::Qr => pivoted_qr(points),
    }
}
