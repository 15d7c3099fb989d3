//! Undirected weighted graphs in compressed sparse rows, built in parallel.
//!
//! ```
//! use graph_core::Graph;
//!
//! let graph = Graph::from_edges(4, &[[0, 1], [1, 0], [1, 2]])?;
//! assert_eq!(graph.edge_count(), 2);
//! assert_eq!(graph.components().sizes, [3, 1]);
//! # Ok::<(), graph_core::GraphError>(())
//! ```
//!
//! Bad data (an id out of range, a negative weight) is an error. A call that breaks a documented precondition, such as
//! a slice of the wrong length, is a bug in the caller and panics.

pub mod affinity;
mod counting;
mod derived;
mod edges;
pub mod generate;
mod graph;
mod matrix;
pub mod neighbors;
pub mod points;
mod random;
mod rows;
mod traversal;

pub use derived::{Groups, positions};
pub use edges::{Cleanup, Repeats};
pub use graph::{Graph, GraphError, MAX_NODES, NO_GROUP};
pub use matrix::SparseMatrix;
pub use rows::{RowAccumulator, Rows};
pub use traversal::{Components, Span, Traversal};
