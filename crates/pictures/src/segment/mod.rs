//! An image as a graph for normalised cuts (Shi and Malik 2000), and its clusters as pictures.
//!
//! Two nodes within a radius r are joined with the weight (exp(−Δ²/σ²) + ε) · exp(−d²/r²), where Δ is the distance
//! between their CIELAB colours and d that between their places. A node is a pixel, or a superpixel: a patch of like
//! pixels, for which the unit of d and r is the spacing of the patches.
//!
//! ```
//! use pictures::Image;
//! use pictures::segment::{ImageOptions, graph_from_image};
//!
//! let image = Image::new(4, [[0; 3], [0; 3], [255; 3], [255; 3]].repeat(4))?;
//! let (graph, nodes) = graph_from_image(&image, &ImageOptions::default())?;
//! assert_eq!(nodes.of_pixels, (0..16).collect::<Vec<_>>());
//! assert!(graph.edges(1).all(|(other, weight)| (weight < 0.01) == (other % 4 == 2)));
//! # Ok::<(), pictures::Error>(())
//! ```

mod lab;
mod nodes;
mod paint;
mod patches;

use graph_core::{Graph, Rows};
use rayon::prelude::*;

use crate::{Error, Image};
pub use nodes::ImageNodes;
pub use paint::{label_image, overlay};
use patches::Patches;

/// The superpixels that suit a clustering.
pub const DEFAULT_SUPERPIXELS: usize = 4000;
/// ε above. It keeps the graph connected, and a speck from being the cheapest cut.
const WEAKEST_LIKENESS: f64 = 5e-4;
/// The estimate of σ is this share of the root mean square of Δ between adjacent nodes, which the edges of objects
/// dominate, but at least a multiple of the median, which noise and texture set.
const SIGMA_PER_MEAN: f64 = 0.26;
const SIGMA_PER_MEDIAN: f64 = 1.5;
const LARGEST_RADIUS: f64 = 32.0;
const CELLS_PER_TASK: usize = 1024;

/// How to build the graph of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageOptions {
    /// About so many superpixels are the nodes. With `None`, or in an image that is hardly larger, the pixels are.
    pub superpixels: Option<usize>,
    /// r, from 1 to 32.
    pub radius: f64,
    /// σ, in CIELAB units, in which black is 100 from white. By default it is estimated from the image.
    pub color_sigma: Option<f64>,
}

impl Default for ImageOptions {
    fn default() -> Self {
        Self { superpixels: Some(DEFAULT_SUPERPIXELS), radius: 1.6, color_sigma: None }
    }
}

impl ImageOptions {
    /// About how many edges the graph of an image has.
    pub fn edges(&self, image: &Image) -> f64 {
        let nodes = image.pixels().len().min(self.superpixels.unwrap_or(usize::MAX).saturating_mul(2));
        nodes as f64 * std::f64::consts::FRAC_PI_2 * self.radius.min(LARGEST_RADIUS).powi(2)
    }
}

/// The graph of an image.
pub fn graph_from_image(image: &Image, options: &ImageOptions) -> Result<(Graph, ImageNodes), Error> {
    if !(1.0..=LARGEST_RADIUS).contains(&options.radius) {
        return Err(Error::InvalidOption("the radius in an image must be from 1 to 32"));
    } else if options.color_sigma.is_some_and(|sigma| !(sigma > 0.0 && sigma.is_finite())) {
        return Err(Error::InvalidOption("the sigma of the colours must be finite and above 0"));
    }
    let (patches, mut of_pixels) = Patches::new(image, options.superpixels);
    let color_sigma = options.color_sigma.unwrap_or_else(|| estimate_sigma(&patches));
    let cells: Vec<u32> = (0..patches.len() as u32).filter(|&cell| patches.get(cell as usize).is_some()).collect();
    let mut node_of = vec![0; patches.len()];
    (0..).zip(&cells).for_each(|(node, &cell)| node_of[cell as usize] = node);

    let squared_radius = options.radius.powi(2);
    let runs = cells.par_chunks(CELLS_PER_TASK).map(|cells| {
        let mut rows = Rows::default();
        for &cell in cells {
            patches.for_each_near(cell as usize, options.radius, |other, squared_distance, squared_difference| {
                let likeness = (-squared_difference / color_sigma / color_sigma).exp() + WEAKEST_LIKENESS;
                rows.push(node_of[other], likeness * (-squared_distance / squared_radius).exp());
            });
            rows.end_row();
        }
        rows
    });
    let graph = Graph::from_rows(runs.collect());
    of_pixels.par_iter_mut().for_each(|cell| *cell = node_of[*cell as usize]);
    Ok((graph, ImageNodes { of_pixels, color_sigma, width: image.width(), node_area: patches.area() }))
}

fn estimate_sigma(patches: &Patches) -> f64 {
    let mut squares = Vec::new();
    for cell in (0..patches.len()).step_by((patches.len() / 50_000) | 1) {
        patches.for_each_near(cell, 1.5, |_, _, squared_difference| squares.push(squared_difference));
    }
    let mean = squares.iter().sum::<f64>() / squares.len().max(1) as f64;
    let sigma = (SIGMA_PER_MEAN * mean.sqrt()).max(SIGMA_PER_MEDIAN * median(squares).sqrt());
    if sigma > 0.0 { sigma } else { 1.0 }
}

/// The median, or 0 of no values.
fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
}
