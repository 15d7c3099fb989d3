//! The cost that refinement lowers: the objective, plus a penalty on clusters that break the size bounds.

use std::ops::RangeInclusive;

use graph_core::Graph;

use super::RefineOptions;
use crate::objective::ratio;
use crate::{Objective, Tally, numbering};

/// Stands in for the infinite MinMaxCut of a cluster with no edge inside, so that gains stay finite.
const HIGHEST_RATIO: f64 = 1e6;
/// A cluster with this share of the mean volume counts as leaking half of it, so that no twig is kept for its small cut.
const TWIG: f64 = 0.01;
/// The effort of a search that takes about a millisecond or two.
const BRIEF_SEARCH: usize = 200_000;

#[derive(Clone)]
pub(super) struct Goal {
    pub count: usize,
    pub volume: f64,
    objective: Objective,
    ncut_weight: f64,
    /// Added to the cut and the volume in the Ncut term.
    padding: f64,
    sizes: RangeInclusive<usize>,
    /// The cost of the first node by which a cluster breaks a bound. It doubles by each `mean_size` more.
    pub penalty: f64,
    pub mean_size: f64,
}

impl Goal {
    pub fn new(nodes: &[Tally], count: usize, options: &RefineOptions) -> Self {
        let volume = nodes.iter().map(|node| node.volume).sum();
        Self {
            count,
            volume,
            objective: options.objective,
            ncut_weight: options.ncut_weight,
            padding: TWIG * volume / count as f64,
            sizes: options.sizes.clone(),
            penalty: 0.0,
            mean_size: nodes.len() as f64 / count as f64,
        }
    }

    #[inline]
    pub fn cost(&self, cluster: Tally) -> f64 {
        let mut cost = self.objective.term(cluster, self.volume);
        if self.objective == Objective::MinMaxCut {
            cost = cost.min(HIGHEST_RATIO);
        }
        if self.ncut_weight > 0.0 {
            cost += self.ncut_weight * ratio(cluster.cut + self.padding, cluster.volume + self.padding);
        }
        if self.penalty > 0.0 && cluster.size > 0 {
            let excess = cluster.size.abs_diff(cluster.size.clamp(*self.sizes.start(), *self.sizes.end())) as f64;
            cost += self.penalty * excess * (1.0 + excess / self.mean_size);
        }
        cost
    }

    /// Whether the exact course of a border matters. A slightly lighter one changes a modularity too little to pay for
    /// long searches or flows.
    pub fn needs_fine_borders(&self) -> bool {
        !matches!(self.objective, Objective::Modularity { .. })
    }

    /// The effort of the searches on a level of this size.
    pub fn search_effort(&self, work: usize) -> usize {
        if self.needs_fine_borders() { 2 * work } else { (2 * work).min(BRIEF_SEARCH) }
    }

    /// Moves as few nodes as it takes to meet the bounds, whatever that costs. They go in breadth-first order.
    pub fn enforce_sizes(&self, graph: &Graph, labels: &mut [u32]) {
        let (least, most) = (*self.sizes.start(), *self.sizes.end());
        let mut sizes = numbering::sizes(labels, self.count);
        let order = graph.traverse().order;
        // First empty the clusters that are too large, and then fill those that are too small.
        for limit in [most, least] {
            let mut takers = (0..self.count).filter(|&cluster| sizes[cluster] < limit).collect::<Vec<_>>();
            for &node in &order {
                let own = labels[node as usize] as usize;
                let Some(&taker) = takers.last().filter(|_| sizes[own] > limit) else { continue };
                labels[node as usize] = taker as u32;
                sizes[own] -= 1;
                sizes[taker] += 1;
                takers.pop_if(|taker| sizes[*taker] == limit);
            }
        }
    }
}
