//! The input of a command: its options, and loading it as a graph.

use std::path::{Path, PathBuf};

use anyhow::Result;
use formats::{GraphOptions, Header, LoadedGraph, NegativeWeights, NodeIds, Texts};
use graph_core::affinity::{Kernel, Links};
use graph_core::points::{Points, Transform};
use graph_core::{Graph, Repeats};

use crate::affinity::{self, AffinityArgs, LinkArgs};
use crate::images::{ImageArgs, Picture};
use crate::options::one_of;
use crate::points::{PointArgs, SearchArgs, TransformArgs};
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

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Reading a graph")]
struct EdgeArgs {
    /// The column of an edge's first end: a name, a number from 1, or -1 for the last
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    source_column: Option<String>,
    /// The column of an edge's second end
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    target_column: Option<String>,
    /// The column or edge attribute of the weights [default: "weight", or else the third column]
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    weight_column: Option<String>,
    /// Give every edge weight 1
    #[arg(long, conflicts_with_all = ["weight_column", "lengths"])]
    unweighted: bool,
    /// The file gives lengths: an edge's weight is 1/length
    #[arg(long)]
    lengths: bool,
    /// What becomes of negative weights
    #[arg(long, value_name = "RULE", default_value_t, value_parser = one_of::<NegativeWeights>(NegativeWeights::NAMES))]
    negative_weights: NegativeWeights,
    /// The weight of an edge that is listed more than once, in either direction
    #[arg(long, value_name = "RULE", default_value = "largest", value_parser = ["largest", "sum"])]
    repeats: String,
    /// Sources and targets are different nodes, named row:ID and col:ID
    #[arg(long)]
    bipartite: bool,
    /// Accept a few words among numeric ids
    #[arg(long)]
    text_ids: bool,
}

/// The graph that a command works on.
pub struct Input {
    /// The file, for messages.
    pub name: String,
    pub graph: Graph,
    pub ids: NodeIds,
    /// All that was dropped, merged or assumed on the way from the file.
    pub changes: Vec<String>,
    /// The point of each node, if the graph was built from points.
    pub points: Option<Points<'static>>,
    /// The names of their coordinates in the file, if it has any.
    pub columns: Vec<String>,
    /// How the points came from the file, and how the graph came from them.
    pub recipe: Option<(Transform, Kernel)>,
    /// The image, if the graph was built from one.
    pub picture: Option<Picture>,
    /// The class of each point, from `--label-column`.
    pub labels: Option<Texts>,
    /// The must-links and cannot-links that are in the graph.
    pub links: Links,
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
        session.say(format_args!(
            "{}: {} nodes, {} edges",
            input.name,
            input.graph.node_count(),
            input.graph.edge_count()
        ));
        input.changes.iter().for_each(|change| session.say(format_args!("  {change}")));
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
            (Some(path), ..) => self.read_graph(path, session)?,
            (_, Some(path), ..) => {
                let set = self.reading.load(path, self.format()?, self.header, session)?;
                self.search.require_memory(set.points.len(), 64.0)?;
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

    fn read_graph(&self, path: &Path, session: &Session) -> Result<Input> {
        let edges = &self.edges;
        let options = GraphOptions {
            format: self.format()?,
            header: self.header,
            source_column: edges.source_column.clone(),
            target_column: edges.target_column.clone(),
            weight_column: edges.weight_column.clone(),
            unweighted: edges.unweighted,
            lengths: edges.lengths,
            negative_weights: edges.negative_weights,
            repeats: if edges.repeats == "sum" { Repeats::Sum } else { Repeats::Largest },
            bipartite: edges.bipartite,
            text_ids: edges.text_ids,
        };
        let source = session.open(path)?;
        let LoadedGraph { graph, ids, reading } = formats::read_graph(&source, &options)?;
        session.record("format", reading.format);
        Ok(Input::new(source.name().into(), graph, ids, reading.changes))
    }

    /// `--format` as a format of graphs or of points.
    fn format<F: std::str::FromStr<Err = String>>(&self) -> Result<Option<F>, Usage> {
        self.format.as_deref().map(str::parse).transpose().map_err(|message| Usage(format!("--format {message}")))
    }
}

impl Input {
    pub fn new(name: String, graph: Graph, ids: NodeIds, changes: Vec<String>) -> Self {
        Self {
            name,
            graph,
            ids,
            changes,
            points: None,
            columns: Vec::new(),
            recipe: None,
            picture: None,
            labels: None,
            links: Links::default(),
        }
    }

    fn keep_largest_component(&mut self) {
        let components = self.graph.components();
        if let [largest, others @ ..] = &components.sizes[..]
            && !others.is_empty()
        {
            let left_out = self.graph.node_count() - largest;
            self.changes.push(format!("smaller components left out: {}, with {left_out} nodes", others.len()));
            let nodes = components.nodes(0);
            (self.graph, self.ids) = (self.graph.subgraph(&nodes), self.ids.select(&nodes));
            self.points = self.points.take().map(|points| points.select(&nodes));
            self.recipe = self.recipe.take().map(|(transform, kernel)| (transform, kernel.select(&nodes)));
            self.labels =
                self.labels.take().map(|labels| nodes.iter().map(|&node| labels.get(node as usize)).collect());
        }
    }
}
