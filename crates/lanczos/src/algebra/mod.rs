//! Every operation on long vectors. The solvers are written over these and touch no vector entry themselves.

mod block;
pub(crate) mod orthogonal;
mod skinny;
pub(crate) mod small;
mod sparse;
pub(crate) mod vectors;

pub use block::{Block, Real, scale_rows};
pub use sparse::SparseRows;
