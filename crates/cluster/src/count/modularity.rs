//! The count of the highest modularity, for networks with communities of every size and so without a gap.

use graph_core::Graph;

use crate::merging::merge_clusters;
use crate::modes::{Job, Modes};
use crate::{Basis, Candidate, Error, Objective, RefineOptions, refine};

const MODULARITY: Objective = Objective::Modularity { resolution: 1.0 };
/// A modularity counts if it is this many times that of a random graph.
const ABOVE_CHANCE: f64 = 1.2;

/// Refines too many clusters, and merges them for as long as that gains.
pub(super) fn best(job: Job, modes: &Modes) -> Result<Option<Candidate>, Error> {
    let (graph, most) = (job.graph, job.options.max_count.min(job.graph.node_count() / 4));
    if most < 2 || graph.edge_count() == 0 {
        return Ok(None);
    }
    let options = RefineOptions { cycles: Some(2), seed: job.options.seed, ..RefineOptions::new(MODULARITY) };
    let mut labels = refine(graph, job.tidy_partition(modes, most)?, most, &options, job.monitor)?;
    let clusters = merge_clusters(graph, &mut labels, most, 1, MODULARITY);
    let volume = clusters.iter().map(|set| set.volume).sum();
    let (score, chance) = (1.0 - MODULARITY.value(&clusters), by_chance(graph, volume));
    Ok((score >= ABOVE_CHANCE * chance).then_some(Candidate {
        count: clusters.len(),
        score,
        basis: Basis::Modularity { chance },
    }))
}

/// About the highest modularity of a random graph with these degrees: ⟨√d⟩ / ⟨d⟩ (Reichardt and Bornholdt 2006), or if
/// that is more, the share of the edges in a spanning tree.
fn by_chance(graph: &Graph, volume: f64) -> f64 {
    let spread = |node| graph.edges(node).map(|edge| (edge.1 / volume).powi(2)).sum::<f64>().sqrt();
    (0..graph.node_count()).map(spread).sum::<f64>().max(graph.node_count() as f64 / graph.edge_count() as f64)
}
