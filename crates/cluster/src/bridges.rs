//! Weak edges between the components of a graph of points, so that with fewer clusters than components, the nearest
//! ones share a cluster.

use graph_core::affinity::{GraphOptions, graph_from_points};
use graph_core::points::Points;
use graph_core::{Graph, Groups};
use monitor::Silent;

use crate::Error;
use crate::merging::upper_edges;

/// The points that stand for a component.
const LANDMARKS: usize = 32;
/// The weight of the shortest bridge and the least of any, as shares of the mean weight.
const STRONGEST: f64 = 1e-3;
const WEAKEST: f64 = 1e-9;

/// The squared distance between two points.
#[inline]
pub(crate) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

/// The graph with a tree of bridges, whose weights fall with their squared lengths. Node i is the point `rows[i]`.
pub(crate) fn connect(graph: &Graph, points: &Points, rows: &[u32]) -> Result<Graph, Error> {
    let components = graph.components();
    let groups = Groups::new(&components.labels, components.sizes.len());
    let spread = |group| groups.members(group).iter().copied().step_by(components.sizes[group].div_ceil(LANDMARKS));
    let landmarks: Vec<u32> = (0..groups.count()).flat_map(spread).collect();
    let places = points.select(&landmarks.iter().map(|&node| rows[node as usize]).collect::<Vec<_>>());
    let (tree, _) =
        graph_from_points(&places, &GraphOptions { neighbors: 1, connect: true, ..Default::default() }, &Silent)?;

    let (mut edges, mut lengths) = (Vec::new(), Vec::new());
    for (a, b, _) in upper_edges(&tree) {
        if components.labels[landmarks[a] as usize] != components.labels[landmarks[b] as usize] {
            edges.push([landmarks[a], landmarks[b]]);
            lengths.push(squared_distance(&places.row(a), &places.row(b)).clamp(f64::MIN_POSITIVE, f64::MAX));
        }
    }
    let shortest = lengths.iter().copied().fold(f64::MAX, f64::min);
    let unit = graph.weights().map_or(1.0, |weights| weights.iter().sum::<f64>() / weights.len() as f64);
    let mut weights: Vec<f64> =
        lengths.iter().map(|length| unit * WEAKEST.max(STRONGEST * (shortest / length))).collect();
    for (a, b, weight) in upper_edges(graph) {
        edges.push([a as u32, b as u32]);
        weights.push(weight);
    }
    Ok(Graph::from_weighted_edges(graph.node_count(), &edges, &weights).expect("the edges are valid"))
}
