//! From distances to weights. The formulas are at [`Weighting`].

use rayon::prelude::*;

use super::{Connection, Weighting};
use crate::Graph;
use crate::neighbors::Neighbors;

const LOCAL_SCALING_NEIGHBOR: usize = 7;
/// No Gaussian weight is smaller, so that an outlier keeps its edges.
const SMALLEST_WEIGHT: f64 = 1e-30;

/// A weighting with the scales that it needs.
pub(super) struct Weights {
    /// A Gaussian one has its σ.
    pub weighting: Weighting,
    /// The distance from each point to the neighbour that sets its scale; never 0.
    pub scales: Vec<f64>,
}

impl Weights {
    pub fn new(neighbors: &Neighbors, weighting: Weighting) -> Self {
        let scale = |point| weighting.scale(neighbors.distances_of(point).iter().copied());
        let mut scales: Vec<f64> = (0..neighbors.point_count()).map(scale).collect();
        let mut positive: Vec<f64> = scales.iter().copied().filter(|&scale| scale > 0.0).collect();
        let middle = positive.len() / 2;
        let median = if positive.is_empty() { 1.0 } else { *positive.select_nth_unstable_by(middle, f64::total_cmp).1 };
        // Lists from elsewhere can be full of copies of their point.
        scales.iter_mut().filter(|scale| **scale == 0.0).for_each(|scale| *scale = median);
        match weighting {
            Weighting::Gaussian { sigma: None } => {
                Self { weighting: Weighting::Gaussian { sigma: Some(median) }, scales }
            }
            _ => Self { weighting, scales },
        }
    }

    pub fn sigma(&self) -> Option<f64> {
        if let Weighting::Gaussian { sigma } = self.weighting { sigma } else { None }
    }

    /// The weight of an edge as one end sees it.
    #[inline]
    pub fn one_way(&self, from: usize, to: usize, distance: f64) -> f64 {
        self.weighting.one_way(distance, self.scales[from], || self.scales[to])
    }
}

impl Weighting {
    /// A point's scale, from the ascending distances to its neighbours.
    pub(super) fn scale(self, distances: impl Iterator<Item = f64>) -> f64 {
        let rank = if self == Self::LocalScaling { LOCAL_SCALING_NEIGHBOR } else { usize::MAX };
        distances.take(rank).last().unwrap_or(0.0)
    }

    /// The weight of an edge as the end with `own_scale` sees it.
    #[inline]
    pub(super) fn one_way(self, distance: f64, own_scale: f64, other_scale: impl FnOnce() -> f64) -> f64 {
        let exponent = match self {
            Self::Binary => return 1.0,
            Self::Cosine => return (1.0 - distance).max(0.0),
            Self::Adaptive => 4.0 * (distance / own_scale).powi(2),
            Self::Gaussian { sigma } => (distance / sigma.unwrap_or(own_scale)).powi(2),
            Self::LocalScaling => (distance / own_scale) * (distance / other_scale()),
        };
        (-exponent).exp().max(SMALLEST_WEIGHT)
    }

    /// The weight of an edge from what its two ends see, which is 0 for an end that does not list the other.
    #[inline]
    pub(super) fn combine(self, a: f64, b: f64) -> f64 {
        if self == Self::Adaptive { (a + b) / 2.0 } else { a.max(b) }
    }

    /// The same in a graph of neighbours, where a mutual connection needs both ends.
    #[inline]
    pub(super) fn join(self, [a, b]: [f64; 2], connection: Connection) -> f64 {
        if connection == Connection::Mutual && a.min(b) == 0.0 { 0.0 } else { self.combine(a, b) }
    }
}

/// W ← D^-α W D^-α, and the diagonal of D^-α, which is empty where nothing changes.
pub(super) fn normalize_density(graph: Graph, exponent: f64) -> (Graph, Vec<f64>) {
    if exponent == 0.0 || graph.edge_count() == 0 {
        return (graph, Vec::new());
    }
    let factor = |degree: f64| if degree > 0.0 { degree.powf(-exponent) } else { 1.0 };
    let factors: Vec<f64> = graph.degrees().into_par_iter().map(factor).collect();
    let graph = super::assemble::by_rows([graph.node_count(), graph.targets().len()], |node, row| {
        row.extend(graph.edges(node).map(|(other, weight)| (other as u32, weight * (factors[node] * factors[other]))));
    });
    (graph, factors)
}
