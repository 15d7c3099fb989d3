//! The default method's refinement, on modularity.
//!
//! Modularity pulls the volumes together. That saves a noisy graph from a split into one giant cluster and some twigs,
//! and it harms clusters that are distinct but unequal. So its resolution falls where little weight is cut and where
//! the spectrum backs the start. If the spectrum shows the start to be right, only single nodes move.

use super::Start;
use crate::modes::{Job, Modes};
use crate::numbering::inherit;
use crate::objective::{cut_share, ratio};
use crate::{Error, Objective, RefineOptions};

/// On a graph, the resolution is one of these times the root of the share of weight that the start cuts.
const BACKED_RESOLUTION: f64 = 0.5;
const DOUBTFUL_RESOLUTION: f64 = 2.25;
/// A start gets the full resolution of 1 if the cluster at an edge is, on average, this many times the mean cluster.
const LOPSIDED: f64 = 4.0;
/// The weight in the cost of the clusters' mean cut(A) / vol(A).
const LEAK_WEIGHT: f64 = 0.4;

pub(super) fn refine(job: Job, modes: &Modes, start: Start) -> Result<Vec<u32>, Error> {
    let Start { mut labels, clusters, fit } = start;
    let count = clusters.len();
    let volume = clusters.iter().map(|set| set.volume).sum();
    let cut_share = cut_share(&clusters);
    let resolution = if job.is_of_points {
        // The cut of points depends on how many there are, so only its relative change is weighed against the balance.
        (cut_share * count as f64).min(1.0)
    } else if fit.is_some_and(|fit| fit.is_backed()) {
        BACKED_RESOLUTION * cut_share.sqrt()
    } else {
        // In a small world the start may cut little only because it leaves the whole core in one cluster.
        let imbalance = count as f64 * clusters.iter().map(|set| ratio(set.volume, volume).powi(2)).sum::<f64>();
        let least = if job.is_geometric { 0.0 } else { (imbalance / LOPSIDED).min(1.0) };
        least.max(DOUBTFUL_RESOLUTION * cut_share.sqrt())
    };
    let is_settled = fit.is_some_and(|fit| fit.is_clear() || (!job.is_geometric && fit.is_stable()));
    if is_settled && !job.is_geometric {
        // Regularised vectors die out in a tail or a mesh on the rim of a network, which is then rounded at random.
        inherit(job.graph, &mut labels, &modes.unseen_nodes(job.graph, count));
    }
    let options = RefineOptions {
        ncut_weight: LEAK_WEIGHT / count as f64,
        cycles: (is_settled && !job.options.bounds_sizes()).then_some(0),
        ..RefineOptions::new(Objective::Modularity { resolution })
    };
    job.refine(labels, count, options)
}
