//! From distances to weights. The formulas are at [`Weighting`].

use rayon::prelude::*;

use super::Weighting;
use crate::Graph;
use crate::neighbors::Neighbors;

const LOCAL_SCALING_NEIGHBOR: usize = 7;
/// No Gaussian weight is smaller, so that an outlier keeps its edges.
const SMALLEST_WEIGHT: f64 = 1e-30;

/// A weighting with the scales that it needs.
pub(super) struct Weights {
    weighting: Weighting,
    /// The distance from each point to the neighbour that sets its scale; never 0.
    scales: Vec<f64>,
    sigma: f64,
}

impl Weights {
    pub fn new(neighbors: &Neighbors, weighting: Weighting) -> Self {
        let rank = if weighting == Weighting::LocalScaling { LOCAL_SCALING_NEIGHBOR } else { usize::MAX };
        let scale = |point| neighbors.distances_of(point).iter().take(rank).next_back().copied().unwrap_or(0.0);
        let mut scales: Vec<f64> = (0..neighbors.point_count()).map(scale).collect();
        let mut positive: Vec<f64> = scales.iter().copied().filter(|&scale| scale > 0.0).collect();
        let middle = positive.len() / 2;
        let median = if positive.is_empty() { 1.0 } else { *positive.select_nth_unstable_by(middle, f64::total_cmp).1 };
        // Lists from elsewhere can be full of copies of their point.
        scales.iter_mut().filter(|scale| **scale == 0.0).for_each(|scale| *scale = median);
        let sigma = if let Weighting::Gaussian { sigma: Some(sigma) } = weighting { sigma } else { median };
        Self { weighting, scales, sigma }
    }

    pub fn sigma(&self) -> Option<f64> {
        matches!(self.weighting, Weighting::Gaussian { .. }).then_some(self.sigma)
    }

    /// The weight of an edge as one end sees it.
    #[inline]
    pub fn one_way(&self, from: usize, to: usize, distance: f64) -> f64 {
        let exponent = match self.weighting {
            Weighting::Binary => return 1.0,
            Weighting::Cosine => return (1.0 - distance).max(0.0),
            Weighting::Adaptive => 4.0 * (distance / self.scales[from]).powi(2),
            Weighting::Gaussian { .. } => (distance / self.sigma).powi(2),
            Weighting::LocalScaling => (distance / self.scales[from]) * (distance / self.scales[to]),
        };
        (-exponent).exp().max(SMALLEST_WEIGHT)
    }

    /// The weight of an edge from what its two ends see, which is 0 for an end that does not list the other.
    #[inline]
    pub fn combine(&self, a: f64, b: f64) -> f64 {
        if self.weighting == Weighting::Adaptive { (a + b) / 2.0 } else { a.max(b) }
    }
}

/// W ← D^-α W D^-α.
pub(super) fn normalize_density(graph: Graph, exponent: f64) -> Graph {
    if exponent == 0.0 || graph.edge_count() == 0 {
        return graph;
    }
    let factors: Vec<f64> = graph.degrees().into_par_iter().map(|degree| degree.powf(-exponent)).collect();
    super::assemble::by_rows(graph.node_count(), |node, row| {
        row.extend(graph.edges(node).map(|(other, weight)| (other as u32, weight * (factors[node] * factors[other]))));
    })
}
