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

pub use colors::{Color, NONE};
pub use image::{Image, MAX_PIXELS};

/// Why an image cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("this is neither a PNG nor a JPEG image; convert it to one")]
    UnknownFormat,
    #[error("the image is damaged or cut short: {0}")]
    Damaged(String),
    #[error("{width} × {height} pixels are not from 1 to the limit of {MAX_PIXELS}; scale the image")]
    BadSize { width: usize, height: usize },
    #[error("a label image holds up to 65535 clusters; write a table")]
    TooManyClusters,
    #[error("{0}")]
    InvalidOption(&'static str),
}
