//! Seeded graphs and point clouds with a known truth.
//!
//! ```
//! use graph_core::generate::PlantedPartition;
//!
//! let (graph, truth) = PlantedPartition { nodes: 1000, groups: 4, ..Default::default() }.generate()?;
//! assert_eq!(graph.node_count(), 1000);
//! assert_eq!(truth.iter().filter(|&&group| group == 3).count(), 250);
//! # Ok::<(), graph_core::generate::GenerateError>(())
//! ```

mod cloud;
mod grid;
mod planted;

pub use cloud::{Cloud, Shape};
pub use grid::Grid;
pub use planted::PlantedPartition;

/// The most edges, or coordinates, that a generator makes.
pub const MAX_SIZE: usize = 500_000_000;

/// Why a generator's options describe nothing that it can make.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GenerateError {
    /// An option is out of its range. The text says which.
    #[error("{0}")]
    InvalidOption(&'static str),
    /// The result would exceed [`MAX_SIZE`].
    #[error("{size:.0} {what} are more than the limit of {MAX_SIZE}")]
    TooLarge {
        /// Its size.
        size: f64,
        /// What the size counts: edges or coordinates.
        what: &'static str,
    },
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), GenerateError> {
    if holds { Ok(()) } else { Err(GenerateError::InvalidOption(otherwise)) }
}

fn check_size(size: f64, what: &'static str) -> Result<(), GenerateError> {
    if size > MAX_SIZE as f64 { Err(GenerateError::TooLarge { size, what }) } else { Ok(()) }
}
