//! Labels for every node from those of a few seeds.
//!
//! ```
//! use cluster::labels::{LabelMethod, LabelOptions, UNKNOWN, label};
//!
//! // A path of four nodes with a seed at each end, and a node that no seed reaches.
//! let graph = graph_core::Graph::from_edges(5, &[[0, 1], [1, 2], [2, 3]])?;
//! let options = LabelOptions { method: LabelMethod::Harmonic, ..LabelOptions::default() };
//! let found = label(&graph, &[Some(0), None, None, Some(1), None], &options, &monitor::Silent)?;
//! assert_eq!(found.labels, [0, 0, 1, 1, UNKNOWN]);
//! assert!((found.score(1) - 2.0 / 3.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod automatic;
mod cuts;
mod heat;
mod options;
mod problem;
mod spills;
mod systems;
mod thresholding;

use graph_core::Graph;
use laplacian::{Block, Convergence};
use monitor::Monitor;
pub use options::{LabelMethod, LabelOptions};
use problem::Problem;

use crate::Error;

/// The label of a node that no seed can reach.
pub const UNKNOWN: u32 = graph_core::NO_GROUP;
/// The most nodes times classes: 32 GiB of scores.
pub const MAX_SCORES: usize = 1 << 32;

/// The class of every node, and the evidence.
#[derive(Clone, Debug)]
pub struct Labeling {
    /// The class of highest score among those with a seed in the node's component, or [`UNKNOWN`].
    pub labels: Vec<u32>,
    /// The method's Y: a row for each node and a column for each class. The row of an unknown node is zero.
    pub scores: Block,
    /// How it went.
    pub record: LabelRecord,
}

/// What a method did.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct LabelRecord {
    /// The work of all linear solves, and their largest relative residual.
    pub convergence: Convergence,
    /// Nodes so far from every seed that their scores underflow. Each has the label of the nearest node that has any.
    pub faded: usize,
    /// Whether the automatic method kept classes of like size, if it tried them.
    pub balanced: Option<bool>,
}

impl Labeling {
    /// A node's score for its own label, which is 0 if that is unknown.
    pub fn score(&self, node: usize) -> f64 {
        self.scores.row(node).get(self.labels[node] as usize).copied().unwrap_or(0.0)
    }
}

/// Spreads the classes in `seeds`, which has an entry for each node. Classes are numbered from 0.
pub fn label(
    graph: &Graph,
    seeds: &[Option<u32>],
    options: &LabelOptions,
    monitor: &dyn Monitor,
) -> Result<Labeling, Error> {
    let nodes = graph.node_count();
    if seeds.len() != nodes {
        return Err(Error::BadInput(format!("the seeds have {} entries for {nodes} nodes", seeds.len())));
    }
    let highest = seeds.iter().flatten().max().ok_or_else(|| Error::BadInput("no node is a seed".into()))?;
    let classes = *highest as usize + 1;
    if classes.saturating_mul(nodes) > MAX_SCORES {
        return Err(Error::TooLarge(format!("{classes} classes of {nodes} nodes are over {MAX_SCORES} scores")));
    }
    options.check(classes)?;
    rayon::scope(|_| {
        monitor.phase("labels");
        let problem = Problem::new(graph, seeds, classes, monitor);
        let found = match options.method {
            _ if problem.len() == 0 => problem.decide(Block::zeros(0, classes), LabelRecord::default()),
            LabelMethod::Auto => automatic::label(&problem)?,
            LabelMethod::Mincut => cuts::label(&problem)?,
            LabelMethod::Joachims => systems::joachims(&problem, options.degree_weights)?,
            LabelMethod::Harmonic => systems::harmonic(&problem, options.shares(&problem))?,
            LabelMethod::Zhou | LabelMethod::ZhouWalk => systems::zhou(&problem, options)?,
            LabelMethod::Poisson => systems::poisson(&problem, 0.0, systems::TOLERANCE)?,
            LabelMethod::PoissonMbo => thresholding::poisson_mbo(&problem, options)?,
        };
        Ok(problem.in_whole_graph(found, seeds))
    })
}
