//! Point sets: tables with a row for each point.
//!
//! ```
//! use graph_core::points::Points;
//!
//! let pixels = [0u8, 255, 7, 9, 1, 1];
//! let points = Points::dense(&pixels[..], 2)?;
//! assert_eq!((points.len(), points.row(1)), (3, vec![7.0, 9.0]));
//! # Ok::<(), graph_core::points::PointsError>(())
//! ```

mod error;
mod pca;
mod set;
mod standardize;
mod transform;
mod values;

pub use error::PointsError;
pub use pca::{Projection, principal_components};
pub use set::Points;
pub use standardize::standardize;
pub use transform::Transform;
pub use values::Values;
pub(crate) use values::{Coordinate, with_slice};
