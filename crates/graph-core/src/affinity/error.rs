//! Why points give no graph.

use crate::neighbors::SearchError;

/// Why there is no graph.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AffinityError {
    /// An option is out of its range, or does not go with another. The text says which.
    #[error("{0}")]
    InvalidOption(&'static str),
    /// A ball or a fully connected graph would be too large.
    #[error(
        "the graph would have about {edges:.0} edges and take {:.1} GB, and the limit is {limit} edges: \
         use a neighbour graph or a smaller radius, or raise the limit",
        edges * 24e-9
    )]
    TooManyEdges {
        /// Its edges, estimated for a ball graph.
        edges: f64,
        /// [`GraphOptions::max_edges`](super::GraphOptions::max_edges).
        limit: usize,
    },
    /// The search for neighbours failed, or was cancelled.
    #[error(transparent)]
    Search(#[from] SearchError),
}
