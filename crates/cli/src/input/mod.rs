//! The input of a command. Each file here has a group of options, and the step towards a graph that they steer.

mod affinity;
mod args;
mod edges;
mod images;
mod links;
mod points;
mod search;

use formats::{NodeIds, Texts};
use graph_core::Graph;
use graph_core::affinity::{Kernel, Links};
use graph_core::points::{Points, Transform};

pub use args::{InputArgs, Needs};
pub use images::{Picture, SegmentArgs};
pub use points::{PointFileArgs, PointSet, TransformArgs};
pub use search::{SearchArgs, describe_search, search_quality};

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

impl Input {
    fn new(name: String, graph: Graph, ids: NodeIds, changes: Vec<String>) -> Self {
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
