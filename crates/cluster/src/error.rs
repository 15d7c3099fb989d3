//! Why there is no clustering.

use std::ops::RangeInclusive;

use monitor::Cancelled;

/// Why there is no clustering.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The count is 0, or above the number of nodes.
    #[error("cannot make {count} clusters from {nodes} nodes: ask for at least 1 and at most {nodes}")]
    BadCount {
        /// The clusters asked for.
        count: usize,
        /// The nodes to divide.
        nodes: usize,
    },
    /// An option is out of its range, or does not go with another. The text says which.
    #[error("{0}")]
    InvalidOption(String),
    /// The graph, seeds or nodes do not suit the task. The text says why.
    #[error("{0}")]
    BadInput(String),
    /// The task exceeds a limit of its method. The text says which.
    #[error("{0}")]
    TooLarge(String),
    /// The method `separator` ran out of parts that it can split.
    #[error(
        "vertex separators leave only {found} parts, not {count}: the rest is too dense; ask for fewer, or use the method `ncut`"
    )]
    NoSeparator {
        /// The parts that it made.
        found: usize,
        /// The parts asked for.
        count: usize,
    },
    /// An eigenproblem or a linear system was refused, or did not converge.
    #[error("the solver failed")]
    Laplacian(#[from] laplacian::Error),
    /// A graph could not be built from points.
    #[error(transparent)]
    Affinity(#[from] graph_core::affinity::AffinityError),
    /// A search for neighbours failed.
    #[error(transparent)]
    Neighbors(#[from] graph_core::neighbors::SearchError),
    /// The monitor cancelled the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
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
