//! `--image`: an image as the input, and its clusters as a label image.

use std::path::Path;

use anyhow::{Context, Result};
use cluster::Clustering;
use formats::NodeIds;
use pictures::Image;
use pictures::segment::{self, DEFAULT_SUPERPIXELS, ImageNodes, ImageOptions};

use super::Input;
use crate::files::has_extension;
use crate::session::Session;
use crate::status::Usage;

/// The memory that an edge, and a pixel, take while the graph is built.
const BYTES_PER_EDGE: f64 = 48.0;
const BYTES_PER_PIXEL: f64 = 24.0;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Building a graph from an image")]
pub struct ImageArgs {
    /// Join the pixels or superpixels within this many of their widths
    #[arg(long, value_name = "R", default_value_t = ImageOptions::default().radius)]
    pixel_radius: f64,
    /// The difference of colour at which a weight falls to 1/e; black is 100 from white [default: from the image]
    #[arg(long, value_name = "SIGMA")]
    color_sigma: Option<f64>,
}

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Building a graph from an image")]
pub struct SegmentArgs {
    /// Cluster about so many patches of like pixels; 0 clusters the pixels themselves
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SUPERPIXELS)]
    #[arg(conflicts_with_all = ["graph", "points", "neighbor_lists"])]
    superpixels: usize,
}

/// An image with the node of each pixel.
pub struct Picture {
    image: Image,
    pub nodes: ImageNodes,
}

impl SegmentArgs {
    pub fn superpixels(&self) -> Option<usize> {
        Some(self.superpixels).filter(|&count| count > 0)
    }
}

impl ImageArgs {
    /// The input that is the graph of an image.
    pub fn load(&self, path: &Path, superpixels: Option<usize>, session: &Session) -> Result<Input> {
        let source = session.open(path)?;
        let name = source.name().to_owned();
        let image = Image::decode(source.bytes()).context(name.clone())?;
        let (width, height) = (image.width(), image.height());
        let options = ImageOptions { superpixels, radius: self.pixel_radius, color_sigma: self.color_sigma };
        let bytes = BYTES_PER_EDGE * options.edges(&image) + BYTES_PER_PIXEL * (width * height) as f64;
        formats::require_memory(bytes, format_args!("{name}: the graph of {width} × {height} pixels"))?;

        session.monitor().phase("graph");
        let (graph, nodes) = segment::graph_from_image(&image, &options).map_err(|error| Usage(error.to_string()))?;
        let (count, sigma) = (graph.node_count(), nodes.color_sigma);
        let kind = if count < width * height { "superpixels" } else { "pixels" };
        let changes =
            vec![format!("{width} × {height} pixels; the nodes are {kind}; sigma of the colours: {sigma:.3}")];
        session.record("image", serde_json::json!({ "width": width, "height": height, "color_sigma": sigma }));
        Ok(Input { picture: Some(Picture { image, nodes }), ..Input::new(name, graph, NodeIds::rows(count), changes) })
    }
}

impl Picture {
    /// The ids of the pixels: their numbers, row by row.
    pub fn ids(&self) -> NodeIds {
        NodeIds::rows(self.nodes.of_pixels.len())
    }

    /// The image tinted by a group for each node.
    pub fn overlay(&self, groups: &[u32]) -> Image {
        segment::overlay(&self.image, &self.nodes.spread(groups))
    }

    /// Turns the clusters of the nodes into those of the pixels, and returns the pixels' ids. If `-o` names a PNG
    /// file, that becomes the label image of the last partition.
    pub fn spread_clusters(&self, found: &mut Clustering, session: &Session) -> Result<NodeIds> {
        found.partitions.iter_mut().for_each(|partition| partition.labels = self.nodes.spread(&partition.labels));
        if let Some(path) = session.common.output.as_deref().filter(|path| has_extension(path, "png")) {
            session.attach(path, segment::label_image(&self.image, found.labels())?);
        }
        Ok(self.ids())
    }
}
