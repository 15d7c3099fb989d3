//! Why a Laplacian problem gave no result.

use monitor::Cancelled;

/// Why a Laplacian problem gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The graph does not have so many eigenpairs.
    #[error("{count} eigenpairs were asked for, but the graph has only {nodes} nodes")]
    TooManyPairs {
        /// The pairs asked for.
        count: usize,
        /// The nodes of the graph.
        nodes: usize,
    },
    /// An option is out of its range, or does not go with another. The text says which.
    #[error("{0}")]
    InvalidOption(String),
    /// The problem exceeds a limit of the solver. The text says which.
    #[error("{0}")]
    TooLarge(String),
    /// The solver stopped short of its tolerance.
    #[error("not converged: the residual is {residual:.1e} after {products} products")]
    NotConverged {
        /// The residual that it reached.
        residual: f64,
        /// The matrix products and linear solves that it used.
        products: usize,
    },
    /// The computation met a number that is not finite.
    #[error("the weights span too many orders of magnitude to compute with")]
    OutOfRange,
    /// The monitor cancelled the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<lanczos::Error> for Error {
    fn from(error: lanczos::Error) -> Self {
        match error {
            lanczos::Error::Invalid(message) => Self::InvalidOption(message),
            lanczos::Error::NotFinite => Self::OutOfRange,
            lanczos::Error::NotConverged(work) => {
                Self::NotConverged { residual: work.residual, products: work.products + work.solves }
            }
            lanczos::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
        }
    }
}
