//! Eigenpairs that are computed only to be drawn.

use graph_core::Graph;
use laplacian::{Accuracy, EigenOptions, Error, Kind, Spectrum};

use super::{Figure, Plane, spectrum};

/// The fewest eigenvalues in a spectrum, and the fewest after its gap.
const EIGENVALUES: usize = 20;
const AFTER_GAP: usize = 5;
/// A residual that does not show in a picture.
const RESIDUAL: f64 = 1e-6;

/// Plots the [`spectrum`](spectrum()) of a graph's normalised Laplacian, to a little past the first `count` values.
pub fn graph_spectrum(title: &str, graph: &Graph, count: Option<usize>, seed: u64) -> Result<Figure, Error> {
    let shown = EIGENVALUES.max(count.map_or(0, |count| count + AFTER_GAP));
    Ok(spectrum(title, &walk_modes(graph, shown, seed)?.values, count))
}

impl Plane {
    /// The Laplacian eigenmap of the largest component. Other nodes have no position, and a plot counts them.
    pub fn of_graph(graph: &Graph, seed: u64) -> Result<Self, Error> {
        let nodes = graph.components().nodes(0);
        let vectors = walk_modes(&graph.subgraph(&nodes), 3, seed)?.vectors;
        let mut positions = vec![[f64::NAN; 2]; graph.node_count()];
        for (row, &node) in nodes.iter().enumerate() {
            positions[node as usize] = [1, 2].map(|column| vectors.row(row).get(column).copied().unwrap_or(0.0));
        }
        let of = if nodes.len() < graph.node_count() { " of the largest component" } else { "" };
        Ok(Self { positions, names: [2, 3].map(|number| format!("eigenvector {number}{of}")), is_isometric: false })
    }
}

/// Up to `count` eigenpairs of the random walk's Laplacian.
fn walk_modes(graph: &Graph, count: usize, seed: u64) -> Result<Spectrum, Error> {
    let options = EigenOptions {
        laplacian: Kind::RandomWalk,
        accuracy: Accuracy::Residual(RESIDUAL),
        seed,
        ..EigenOptions::new(count.min(graph.node_count()))
    };
    laplacian::eigenpairs(graph, &options, &monitor::Silent)
}
