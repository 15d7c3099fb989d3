//! Why a Laplacian problem gave no result.

use monitor::Cancelled;

/// Why a Laplacian problem gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("{count} eigenpairs were asked for, but the graph has only {nodes} nodes")]
    TooManyPairs { count: usize, nodes: usize },
    #[error("{0}")]
    InvalidOption(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("not converged: the residual is {residual:.1e} after {products} products")]
    NotConverged { residual: f64, products: usize },
    #[error("the weights span too many orders of magnitude to compute with")]
    OutOfRange,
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
