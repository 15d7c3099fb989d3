//! Coordinates and distances from the random walk P = D⁻¹W, whose stationary distribution is π = d / vol(V).
//!
//! ```
//! use cluster::diffusion::{DistanceKind, DistanceOptions, EmbedOptions, distances, embed};
//!
//! let square = graph_core::Graph::from_edges(4, &[[0, 1], [1, 2], [2, 3], [3, 0]])?;
//! let options = DistanceOptions { kind: DistanceKind::Resistance, ..DistanceOptions::default() };
//! let found = distances(&square, &[[0, 1], [0, 2]], &options, &monitor::Silent)?;
//! assert!((found.values[0] - 0.75).abs() < 1e-12 && (found.values[1] - 1.0).abs() < 1e-12);
//!
//! // The walk alternates between the two sides for ever, so the first coordinate tells them apart.
//! let map = embed(&square, &EmbedOptions::new(1), &monitor::Silent)?;
//! assert_eq!(map.values, [-1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod distance;
mod embed;
mod metric;
mod modes;
mod nearest;
mod phases;
mod power;
mod resistance;
mod spread;
mod transition;

pub use distance::{Approximation, DistanceKind, DistanceOptions, Distances, Way, distances};
pub use embed::{EmbedMethod, EmbedOptions, Map, Truncation, embed, pseudotime};
pub use nearest::{Nearest, nearest};
