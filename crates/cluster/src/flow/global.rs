//! The global minimum cut, by contracting edges that no lighter cut than the best so far can cross.
//!
//! A maximum-adjacency scan bounds from below the connectivity of the two ends of each edge (Nagamochi, Ono and
//! Ibaraki 1994). An edge that carries half the degree of an end goes too (Padberg and Rinaldi 1990).

use std::borrow::Cow;
use std::collections::BinaryHeap;

use graph_core::Graph;

use super::Cut;
use crate::ranked::Ranked;

/// The lightest cut with a node on each side, or `None` if there are not two nodes.
pub fn global_min_cut(graph: &Graph) -> Option<Cut> {
    if graph.node_count() < 2 {
        return None;
    }
    let components = graph.components();
    if components.sizes.len() > 1 {
        return Some(Cut { weight: 0.0, side: components.labels.iter().map(|&label| label == 0).collect() });
    }
    let mut best = Cut { weight: f64::INFINITY, side: Vec::new() };
    let mut current = Cow::Borrowed(graph);
    // The node of `current` that holds each node of the graph.
    let mut holders: Vec<u32> = (0..graph.node_count() as u32).collect();
    while current.node_count() > 1 {
        let degrees = current.degrees();
        let lightest = (0..degrees.len()).min_by(|&a, &b| degrees[a].total_cmp(&degrees[b]))?;
        if degrees[lightest] < best.weight {
            best = Cut { weight: degrees[lightest], side: holders.iter().map(|&at| at as usize == lightest).collect() };
        }
        let mut safe = well_connected(&current, best.weight);
        safe.extend(dominant(&current, &degrees));
        let merged = Graph::from_edges(degrees.len(), &safe).expect("the edges are the graph's").components();
        holders.iter_mut().for_each(|holder| *holder = merged.labels[*holder as usize]);
        current = Cow::Owned(current.contract(&merged.labels, merged.sizes.len()));
    }
    Some(best)
}

/// Pairs of nodes that only cuts of at least `bound` separate. There is one if no degree is under the bound.
fn well_connected(graph: &Graph, bound: f64) -> Vec<[u32; 2]> {
    let mut attachment = vec![0.0; graph.node_count()];
    let mut scanned = vec![false; graph.node_count()];
    let mut queue = BinaryHeap::from([Ranked::new(0.0, 0)]);
    let (mut pairs, mut last_two) = (Vec::new(), [0, 0]);
    while let Some(Ranked { item: node, .. }) = queue.pop() {
        if std::mem::replace(&mut scanned[node as usize], true) {
            continue;
        }
        last_two = [last_two[1], node];
        for (other, weight) in graph.edges(node as usize).filter(|edge| !scanned[edge.0]) {
            // Priorities may stop at the bound (Henzinger, Noe and Schulz 2019), which saves most updates.
            if attachment[other] < bound {
                attachment[other] += weight;
                queue.push(Ranked::new(attachment[other].min(bound), other as u32));
            }
            if attachment[other] >= bound {
                pairs.push([node, other as u32]);
            }
        }
    }
    // Rounding may leave the last node's attachment just under its degree.
    if pairs.is_empty() { vec![last_two] } else { pairs }
}

/// A matching of edges that each carry half of an end's degree: that end can change sides at no loss.
fn dominant(graph: &Graph, degrees: &[f64]) -> Vec<[u32; 2]> {
    let mut matched = vec![false; degrees.len()];
    let mut pairs = Vec::new();
    for (node, &degree) in degrees.iter().enumerate() {
        let mut edges = graph.edges(node);
        if !matched[node]
            && let Some((other, _)) = edges.find(|&(other, weight)| 2.0 * weight >= degree && !matched[other])
        {
            (matched[node], matched[other]) = (true, true);
            pairs.push([node as u32, other as u32]);
        }
    }
    pairs
}
