//! Smallest eigenpairs and linear solves of large symmetric operators.
//!
//! | Function | Method | Suits |
//! |---|---|---|
//! | [`lanczos`] | Thick-restart block Lanczos on a Chebyshev filter | Cheap products, no preconditioner |
//! | [`shift_invert`] | The same iteration on (A − σI)⁻¹ | A factor that you can afford |
//! | [`lobpcg`] | Locally optimal block preconditioned conjugate gradient | An approximate inverse, a good start |
//! | [`dense`] | Full decomposition | Small operators, or most of the spectrum |
//! | [`Subspace`] | Chebyshev-filtered subspace iteration | A rough answer in little memory |
//! | [`conjugate_gradient`] | Preconditioned conjugate gradient | A X = B for many columns at once |
//!
//! Every eigensolver returns each copy of a repeated eigenvalue, recomputes its residuals against the operator, and
//! gives the same bits at any thread count. An operator is a [`SymmetricMatrix`], a closure in [`MatrixFree`], or
//! your own [`Operator`].
//!
//! ```
//! use lanczos::{Options, SymmetricMatrix};
//!
//! // The second-difference matrix, whose eigenvalues are 2 - 2 cos(j π / (n + 1)).
//! let n = 300;
//! let mut entries = sprs::TriMatI::<f64, u32>::new((n, n));
//! for i in 0..n {
//!     entries.add_triplet(i, i, 2.0);
//!     if i > 0 {
//!         entries.add_triplet(i, i - 1, -1.0);
//!         entries.add_triplet(i - 1, i, -1.0);
//!     }
//! }
//! let matrix = entries.to_csr::<usize>();
//! let pairs = lanczos::lanczos(&SymmetricMatrix::new(matrix.view())?, &Options::new(4))?;
//! assert!((pairs.values[0] - (2.0 - 2.0 * (std::f64::consts::PI / 301.0).cos())).abs() < 1e-10);
//! # Ok::<(), lanczos::Error>(())
//! ```

mod algebra;
mod conjugate_gradient;
mod dense;
mod lanczos;
mod lobpcg;
mod operator;
mod problem;
mod ritz;

pub use algebra::orthogonal::orthonormalize_block;
pub use algebra::{Block, Real, SparseRows, scale_rows};
pub use conjugate_gradient::{Solution, SolveOptions, conjugate_gradient};
pub use dense::{MAX_DENSE_DIMENSION, dense, is_small};
pub use lanczos::{Subspace, lanczos, shift_invert};
pub use lobpcg::lobpcg;
pub use monitor::{Cancelled, Monitor, Progress, Silent};
pub use operator::{MatrixFree, Operator, Preconditioner, Recurrence, RowOperator, Step, SymmetricMatrix};
pub use problem::{Convergence, Eigenpairs, Error, Options, Reference, Tolerance};
pub use ritz::{Ritz, rayleigh_ritz};
