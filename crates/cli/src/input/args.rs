//! The options that name a command's input, and the way from each kind of file to a graph.

use std::path::PathBuf;

use anyhow::{Context, Result};
use formats::{Header, Job};

use super::Input;
use super::affinity::{self, AffinityArgs};
use super::edges::EdgeArgs;
use super::images::ImageArgs;
use super::links::LinkArgs;
use super::points::{PointArgs, TransformArgs};
use super::search::SearchArgs;
use crate::options::one_of;
use crate::session::Session;
use crate::status::Usage;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// A graph file, plain or compressed, or - for standard input
    #[arg(required_unless_present_any = ["points", "neighbor_lists", "image"])]
    #[arg(conflicts_with_all = ["points", "neighbor_lists", "image", "ImageArgs"])]
    #[arg(conflicts_with_all = ["PointArgs", "TransformArgs", "SearchArgs", "AffinityArgs"])]
    graph: Option<PathBuf>,
    /// A table of points, from which the graph is built
    #[arg(long, value_name = "FILE", conflicts_with_all = ["neighbor_lists", "image", "EdgeArgs", "ImageArgs"])]
    points: Option<PathBuf>,
    /// Neighbours found elsewhere, from which the graph is built: a file as `eigencut knn` writes it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["image", "exact", "recall", "format"])]
    #[arg(conflicts_with_all = ["PointArgs", "TransformArgs", "EdgeArgs", "ImageArgs"])]
    neighbor_lists: Option<PathBuf>,
    /// A PNG or JPEG image, whose pixels are the nodes, numbered row by row
    #[arg(long, value_name = "FILE", conflicts_with_all = ["largest_component", "format", "header"])]
    #[arg(conflicts_with_all = ["PointArgs", "TransformArgs", "SearchArgs", "AffinityArgs", "EdgeArgs"])]
    image: Option<PathBuf>,
    /// Keep only the largest connected component
    #[arg(long)]
    largest_component: bool,
    /// The format, where content and extension do not tell it: edges, metis, dimacs, mtx, npz, npy, graphml, gml
    /// or ecg; for points table, arff, npy, npz, idx, fvecs or parquet
    #[arg(long, value_name = "F")]
    format: Option<String>,
    /// Whether the first row names the columns
    #[arg(long, default_value_t, value_parser = one_of::<Header>(Header::NAMES))]
    header: Header,
    #[command(flatten)]
    #[serde(flatten)]
    edges: EdgeArgs,
    #[command(flatten)]
    #[serde(flatten)]
    reading: PointArgs,
    #[command(flatten)]
    #[serde(flatten)]
    transform: TransformArgs,
    #[command(flatten)]
    #[serde(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    #[serde(flatten)]
    affinity: AffinityArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pixels: ImageArgs,
    #[command(flatten)]
    #[serde(flatten)]
    links: LinkArgs,
}

/// What a command needs of a graph that is built for it.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// The components of a graph of points are to be joined, as by `--connect`.
    pub connected: bool,
    /// The nodes of an image are to be about so many superpixels.
    pub superpixels: Option<usize>,
}

impl InputArgs {
    pub fn is_image(&self) -> bool {
        self.image.is_some()
    }

    pub fn is_neighbor_lists(&self) -> bool {
        self.neighbor_lists.is_some()
    }

    /// Loads the graph, and describes it in the summary and the report.
    pub fn load(&self, session: &Session) -> Result<Input> {
        self.load_with(Needs::default(), session)
    }

    /// [`load`](Self::load) for a command with needs of its own.
    pub fn load_with(&self, needs: Needs, session: &Session) -> Result<Input> {
        let input = self.build(needs, session)?;
        let Input { name, graph, changes, .. } = &input;
        session.say(format_args!("{name}: {} nodes, {} edges", graph.node_count(), graph.edge_count()));
        session.say_details(changes);
        Ok(input)
    }

    /// Loads the graph, and describes it in the report only.
    pub fn load_quietly(&self, session: &Session) -> Result<Input> {
        self.build(Needs::default(), session)
    }

    fn build(&self, needs: Needs, session: &Session) -> Result<Input> {
        session.monitor().phase("read");
        let mut affinity = self.affinity.options(&self.search, session)?;
        affinity.connect |= needs.connected && !self.largest_component;
        let mut input = match (&self.graph, &self.points, &self.neighbor_lists, &self.image) {
            (Some(path), ..) => self.edges.load(path, self.format()?, self.header, session)?,
            (_, Some(path), ..) => {
                let set = self.reading.load(path, self.format()?, self.header, session)?;
                Job::NeighborGraph(affinity.neighbors).require_memory(set.points.len()).context(set.name.clone())?;
                affinity::from_points(self.transform.apply(set, session)?, &affinity, session)?
            }
            (.., Some(path), _) => affinity::from_lists(path, &affinity, session)?,
            (.., Some(path)) => self.pixels.load(path, needs.superpixels, session)?,
            (None, None, None, None) => unreachable!("the parser requires an input"),
        };
        if self.largest_component {
            session.monitor().phase("components");
            input.keep_largest_component();
        }
        let input = self.links.apply(input, session)?;
        let Input { name, graph, changes, .. } = &input;
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        session
            .record("input", serde_json::json!({ "file": name, "nodes": nodes, "edges": edges, "changes": changes }));
        Ok(input)
    }

    /// `--format` as a format of graphs or of points.
    fn format<F: std::str::FromStr<Err = String>>(&self) -> Result<Option<F>, Usage> {
        self.format.as_deref().map(str::parse).transpose().map_err(|message| Usage(format!("--format {message}")))
    }
}
