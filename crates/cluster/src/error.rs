//! Why there is no clustering.

use std::ops::RangeInclusive;

use monitor::Cancelled;

/// Why there is no clustering.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("cannot make {count} clusters from {nodes} nodes: ask for at least 1 and at most {nodes}")]
    BadCount { count: usize, nodes: usize },
    #[error("{0}")]
    InvalidOption(String),
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    TooLarge(String),
    #[error(
        "vertex separators leave only {found} parts, not {count}: the rest is too dense; ask for fewer, or use the method `ncut`"
    )]
    NoSeparator { found: usize, count: usize },
    #[error("the solver failed")]
    Laplacian(#[from] laplacian::Error),
    #[error(transparent)]
    Affinity(#[from] graph_core::affinity::AffinityError),
    #[error(transparent)]
    Neighbors(#[from] graph_core::neighbors::SearchError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<lanczos::Error> for Error {
    fn from(error: lanczos::Error) -> Self {
        Self::Laplacian(error.into())
    }
}

impl Error {
    /// Checks that each of `nodes` is one of the graph.
    pub(crate) fn check_nodes(graph: &graph_core::Graph, nodes: impl IntoIterator<Item = u32>) -> Result<(), Self> {
        let count = graph.node_count();
        let stranger = nodes.into_iter().find(|&node| node as usize >= count);
        stranger.map_or(Ok(()), |node| Err(Self::BadInput(format!("there is no node {node} among {count} nodes"))))
    }

    /// Checks that `nodes` can be dealt into `count` clusters with sizes in a range.
    pub(crate) fn check_count(count: usize, nodes: usize, sizes: &RangeInclusive<usize>) -> Result<(), Self> {
        let problem = if !(1..=nodes).contains(&count) {
            return Err(Self::BadCount { count, nodes });
        } else if sizes.start().saturating_mul(count) > nodes {
            format!("lower the least size from {} to {} or less", sizes.start(), nodes / count)
        } else if sizes.end().saturating_mul(count) < nodes {
            format!("raise the largest size from {} to {} or more", sizes.end(), nodes.div_ceil(count))
        } else {
            return Ok(());
        };
        Err(Self::InvalidOption(format!("{nodes} nodes do not fit into {count} clusters of such sizes: {problem}")))
    }
}
