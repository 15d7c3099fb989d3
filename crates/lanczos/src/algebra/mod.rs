//! Every operation on long vectors. The solvers are written over these and touch no vector entry themselves.

mod block;
pub(crate) mod orthogonal;
mod skinny;
pub(crate) mod small;
mod sparse;
pub(crate) mod vectors;

pub use block::{Block, Real, scale_rows};
pub use sparse::SparseRows;

/// Runs a closure, which must be marked `#[inline(always)]`, compiled for the processor's widest SIMD instructions.
///
/// The `FnOnce` bound matters: a closure inferred to be `Fn` is called through a shim that is not inlined.
#[inline(always)]
pub fn vectorized<R>(kernel: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(kernel)
}
