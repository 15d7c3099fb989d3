//! Plots. Each function returns a [`Figure`], which is written as PNG or SVG.
//!
//! Many points or edges are counted into pixels, so that a plot's size and legibility do not depend on their number.

mod adjacency;
mod axes;
mod figure;
mod legend;
mod modes;
mod raster;
mod scatter;
mod spectrum;
mod svg;

pub use adjacency::adjacency;
pub use figure::Figure;
pub use legend::Coloring;
pub use modes::graph_spectrum;
pub use scatter::{Plane, scatter};
pub use spectrum::spectrum;
