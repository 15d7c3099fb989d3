//! The count of the highest modularity, for networks with communities of every size and so without a gap.

use graph_core::Graph;

use crate::modes::{Job, Modes};
use crate::{Basis, Candidate, Error, Objective, RefineOptions, Tally, refine};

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
    let labels = refine(graph, job.tidy_partition(modes, most)?, most, &options, job.monitor)?;
    let (mut between, mut clusters) = (graph.contract(&labels, most), Tally::of_clusters(graph, &labels, most));
    let volume: f64 = clusters.iter().map(|set| set.volume).sum();
    loop {
        let pairs = (0..clusters.len()).flat_map(|a| between.edges(a).map(move |(b, link)| (a.min(b), a.max(b), link)));
        let gains = pairs.map(|(a, b, link)| (link - clusters[a].volume / volume * clusters[b].volume, a, b, link));
        let Some((_, kept, freed, link)) = gains.filter(|pair| pair.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        let renamed =
            (0..clusters.len()).map(|at| if at == freed { kept } else { at - usize::from(at > freed) } as u32);
        between = between.contract(&renamed.collect::<Vec<_>>(), clusters.len() - 1);
        clusters[kept] = clusters[kept].with(clusters[freed], link);
        clusters.remove(freed);
    }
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
