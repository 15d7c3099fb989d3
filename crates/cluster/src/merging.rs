//! Greedy merging of neighbouring clusters.

use graph_core::Graph;

use crate::{Objective, Tally};

/// Merges the neighbouring clusters whose union lowers the objective most, until `least` of the `count` are left or no
/// merge lowers it. Renumbers the labels, and returns the tallies of what is left.
pub(crate) fn merge_clusters(
    graph: &Graph,
    labels: &mut [u32],
    count: usize,
    least: usize,
    objective: Objective,
) -> Vec<Tally> {
    let (mut between, mut clusters) = (graph.contract(labels, count), Tally::of_clusters(graph, labels, count));
    let volume = clusters.iter().map(|set| set.volume).sum();
    let term = |set| objective.term(set, volume);
    let mut holders: Vec<u32> = (0..count as u32).collect();
    while clusters.len() > least {
        let change = |(a, b, link): (usize, usize, f64)| {
            (term(clusters[a].with(clusters[b], link)) - term(clusters[a]) - term(clusters[b]), a, b, link)
        };
        let mut merges: Vec<_> = upper_edges(&between).map(change).filter(|merge| merge.0 < 0.0).collect();
        if merges.is_empty() {
            break;
        }
        // One round makes those of the best few merges that have no cluster in common.
        let few = (clusters.len() - least).div_ceil(8).min(merges.len());
        merges.select_nth_unstable_by(few - 1, |a, b| a.0.total_cmp(&b.0));
        merges[..few].sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut partners = vec![None; clusters.len()];
        for &(_, a, b, link) in &merges[..few] {
            if partners[a].is_none() && partners[b].is_none() {
                (partners[a], partners[b]) = (Some((b, link)), Some((a, link)));
            }
        }
        let (mut numbers, mut merged) = (Vec::new(), Vec::<Tally>::new());
        for (at, (&set, partner)) in clusters.iter().zip(partners).enumerate() {
            if let Some((earlier, link)) = partner.filter(|partner| partner.0 < at) {
                let number: u32 = numbers[earlier];
                merged[number as usize] = merged[number as usize].with(set, link);
                numbers.push(number);
            } else {
                numbers.push(merged.len() as u32);
                merged.push(set);
            }
        }
        holders.iter_mut().for_each(|holder| *holder = numbers[*holder as usize]);
        (between, clusters) = (between.contract(&numbers, merged.len()), merged);
    }
    labels.iter_mut().for_each(|label| *label = holders[*label as usize]);
    clusters
}

/// Each edge once, as its lower end, its higher end and its weight.
pub(crate) fn upper_edges(graph: &Graph) -> impl Iterator<Item = (usize, usize, f64)> {
    let from = |a| graph.edges(a).filter(move |edge| a < edge.0).map(move |(b, weight)| (a, b, weight));
    (0..graph.node_count()).flat_map(from)
}
