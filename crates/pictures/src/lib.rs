//! Pictures in and out: [`plot`] draws results as PNG or SVG, and [`segment`] turns an image into a graph.
//!
//! ```
//! use pictures::plot;
//!
//! let figure = plot::spectrum("Two clusters", &[0.0, 0.01, 0.4, 0.45], None);
//! assert!(figure.to_svg().contains("gap after 2"));
//! assert_eq!(pictures::Image::decode(&figure.to_png())?.width(), 900);
//! # Ok::<(), pictures::Error>(())
//! ```

mod colors;
mod image;
pub mod plot;
pub mod segment;

pub use colors::Color;
pub use image::Image;
use image::MAX_PIXELS;

/// Why an image cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The bytes start as no known image does.
    #[error("this is neither a PNG nor a JPEG image; convert it to one")]
    UnknownFormat,
    /// The decoder gave this cause.
    #[error("the image is damaged or cut short: {0}")]
    Damaged(String),
    /// The image is empty or too large.
    #[error("{width} × {height} pixels are not from 1 to the limit of {MAX_PIXELS}; scale the image")]
    BadSize {
        /// The pixels in a row.
        width: usize,
        /// The rows.
        height: usize,
    },
    /// The clusters do not fit in 16 bits.
    #[error("a label image holds up to 65535 clusters; write a table")]
    TooManyClusters,
    /// An argument is out of its range.
    #[error("{0}")]
    InvalidOption(&'static str),
}
