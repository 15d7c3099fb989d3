//! Spectral clustering of large graphs, and scores of a partition.
//!
//! ```
//! use cluster::{ClusterOptions, cluster};
//! use graph_core::Graph;
//!
//! // Two triangles and an edge between them.
//! let graph = Graph::from_edges(6, &[[0, 1], [1, 2], [0, 2], [2, 3], [3, 4], [4, 5], [3, 5]])?;
//! let found = cluster(&graph, &ClusterOptions::new(2), &monitor::Silent)?;
//! assert_eq!(found.labels(), [0, 0, 0, 1, 1, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`ClusterOptions`] picks the [`Method`]. The parts that the methods share can be used alone: [`rounding`],
//! [`refine`], the exact cuts of [`flow`], [`Scores`] and [`Agreement`]. The same input and seed give the same result
//! at any thread count.

mod bridges;
mod count;
pub mod diffusion;
mod error;
mod evidence;
pub mod flow;
mod fragments;
pub mod labels;
mod links;
pub mod local;
mod merging;
mod methods;
mod modes;
mod numbering;
mod objective;
mod options;
mod outcome;
mod pipeline;
mod random;
mod ranked;
mod refine;
pub mod rounding;
mod score;

pub use error::Error;
pub use evidence::{Bounded, Evidence, Fit};
pub use modes::Form;
pub use numbering::UNCLUSTERED;
pub use objective::{Objective, Tally};
pub use options::{ClusterOptions, Counts, Method, Rounding, Threshold};
pub use outcome::{Basis, Candidate, Clustering, Partition, Split};
pub use pipeline::{cluster, cluster_neighbor_graph, cluster_points};
pub use refine::{RefineOptions, refine};
pub use score::{Agreement, Scores};
