//! Graph Laplacians: their smallest eigenpairs and their linear systems, with the solver chosen from the graph.
//!
//! ```
//! use graph_core::Graph;
//! use laplacian::{EigenOptions, eigenpairs};
//!
//! let ring: Vec<_> = (0..1000).map(|node| [node, (node + 1) % 1000]).collect();
//! let graph = Graph::from_edges(1000, &ring)?;
//! let spectrum = eigenpairs(&graph, &EigenOptions::new(3), &monitor::Silent)?;
//! let expected = 1.0 - (std::f64::consts::TAU / 1000.0).cos();
//! assert_eq!(spectrum.values[0], 0.0);
//! assert!((spectrum.values[2] - expected).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjacency;
mod circuit;
mod eigen;
mod error;
mod inverse;
mod operator;
mod pencil;
mod solve;
mod walk;

pub use adjacency::{affinity_vectors, walk_stays_above};
pub use circuit::Circuit;
pub use eigen::{Accuracy, EigenOptions, Kind, SolveRecord, Solver, Spectrum, eigenpairs, eigenvalues};
pub use error::Error;
pub use lanczos::{Block, Convergence, Solution};
pub use solve::{LinearSystem, Preconditioning};
pub use walk::{Walk, power_coefficients};
