//! Straightens the border of two clusters by a minimum cut through a corridor around it (Sanders and Schulz 2011).
//!
//! On a mesh this shifts a whole sheet of nodes at once, which no short series of single moves finds.

use std::collections::BTreeMap;

use graph_core::{Graph, Repeats};
use rayon::prelude::*;

use super::partition::Partition;
use crate::flow::min_st_cut;

/// Each half of a corridor holds this many nodes for each one on the border, and a few more.
const WIDTH: usize = 4;
const EXTRA_NODES: usize = 500;
const OUTSIDE: u32 = u32::MAX;

/// Cuts every border anew, side by side, and keeps each new cut that lowers the cost.
pub(super) fn straighten(partition: &mut Partition) {
    let (graph, labels) = (&*partition.level.graph, &partition.labels);
    let boundary = partition.boundary();
    // Where borders are everywhere, as in a social graph, there is no room for a corridor.
    if boundary.iter().map(|&node| graph.neighbors(node as usize).len()).sum::<usize>() > graph.targets().len() / 4 {
        return;
    }
    let mut borders = BTreeMap::<[u32; 2], [Vec<u32>; 2]>::new();
    for node in boundary {
        let own = labels[node as usize];
        for other in
            graph.neighbors(node as usize).iter().map(|&other| labels[other as usize]).filter(|&other| other != own)
        {
            let bank = &mut borders.entry([own.min(other), own.max(other)]).or_default()[usize::from(own > other)];
            if bank.last() != Some(&node) {
                bank.push(node);
            }
        }
    }
    let places = || vec![OUTSIDE; labels.len()];
    let recut = |places: &mut Vec<u32>, (pair, banks)| (pair, recut(partition, pair, banks, places));
    let changes: Vec<_> = borders.into_par_iter().map_init(places, recut).collect();
    for (pair, mut nodes) in changes {
        // Another border may have taken a node since.
        nodes.retain(|&(node, from)| partition.labels[node as usize] == pair[from]);
        let before = partition.cost();
        nodes.iter().for_each(|&(node, from)| partition.shift(node as usize, pair[1 - from]));
        if partition.cost() >= before || pair.iter().any(|&cluster| partition.clusters[cluster as usize].size == 0) {
            nodes.iter().for_each(|&(node, from)| partition.shift(node as usize, pair[from]));
        }
    }
}

/// The nodes that change sides in the lightest cut near a border, each with the side that it leaves.
///
/// `places` is scratch space for each node's number in the corridor, where 0 and 1 are the rest of the two clusters.
fn recut(partition: &Partition, pair: [u32; 2], banks: [Vec<u32>; 2], places: &mut [u32]) -> Vec<(u32, usize)> {
    let (graph, labels) = (&*partition.level.graph, &partition.labels);
    let mut corridor = Vec::new();
    for (side, bank) in banks.into_iter().enumerate() {
        let room = (WIDTH * bank.len() + EXTRA_NODES).min(partition.clusters[pair[side] as usize].size / 3);
        let (start, mut head) = (corridor.len(), corridor.len());
        let mut candidates = &bank[..];
        loop {
            for &node in candidates {
                if labels[node as usize] == pair[side]
                    && places[node as usize] == OUTSIDE
                    && corridor.len() - start < room
                {
                    places[node as usize] = corridor.len() as u32 + 2;
                    corridor.push((node, side));
                }
            }
            let Some(&(next, _)) = corridor.get(head).filter(|_| corridor.len() - start < room) else { break };
            (candidates, head) = (graph.neighbors(next as usize), head + 1);
        }
    }
    let (mut edges, mut weights) = (Vec::new(), Vec::new());
    for (place, &(node, _)) in (2..).zip(&corridor) {
        for (other, weight) in graph.edges(node as usize) {
            let Some(side) = pair.iter().position(|&cluster| cluster == labels[other]) else { continue };
            let end = if places[other] == OUTSIDE { side as u32 } else { places[other] };
            if end < place {
                edges.push([end, place]);
                weights.push(weight);
            }
        }
    }
    corridor.iter().for_each(|&(node, _)| places[node as usize] = OUTSIDE);
    let (network, _) =
        Graph::build(corridor.len() + 2, &edges, Some(&weights), Repeats::Sum).expect("the edges are valid");
    let cut = min_st_cut(&network, &[0], &[1]);
    corridor
        .into_iter()
        .zip(&cut.side[2..])
        .filter(|((_, side), first)| **first != (*side == 0))
        .map(|(node, _)| node)
        .collect()
}
