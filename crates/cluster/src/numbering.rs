//! Bookkeeping on lists of labels.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use graph_core::{Graph, Groups};

/// The label of a node that is in no cluster.
pub const UNCLUSTERED: u32 = graph_core::NO_GROUP;

/// The node count of each label below `count`.
pub(crate) fn sizes(labels: &[u32], count: usize) -> Vec<usize> {
    let mut sizes = vec![0; count];
    labels.iter().filter(|&&label| label != UNCLUSTERED).for_each(|&label| sizes[label as usize] += 1);
    sizes
}

/// Gives each unused label below `count` one node of the largest cluster. There must be enough nodes.
pub(crate) fn fill_empty(labels: &mut [u32], count: usize) {
    let sizes = sizes(labels, count);
    if !sizes.contains(&0) {
        return;
    }
    let groups = Groups::new(labels, count);
    let mut largest: BinaryHeap<_> = sizes.iter().copied().zip(0..).collect();
    for empty in (0..count).filter(|&label| sizes[label] == 0) {
        let mut donor = largest.peek_mut().expect("there is a cluster");
        donor.0 -= 1;
        labels[groups.members(donor.1)[donor.0] as usize] = empty as u32;
    }
}

/// Gives each of the `heirs` the label of the nearest other node. One that reaches no other keeps its own.
pub(crate) fn inherit(graph: &Graph, labels: &mut [u32], heirs: &[u32]) {
    let mut waits = vec![false; labels.len()];
    heirs.iter().for_each(|&node| waits[node as usize] = true);
    let around = heirs.iter().flat_map(|&node| graph.neighbors(node as usize)).copied();
    let mut queue: VecDeque<_> = around.filter(|&node| !waits[node as usize]).collect();
    let mut is_done = vec![false; labels.len()];
    while let Some(node) = queue.pop_front() {
        if std::mem::replace(&mut is_done[node as usize], true) {
            continue;
        }
        for &other in graph.neighbors(node as usize) {
            if std::mem::take(&mut waits[other as usize]) {
                labels[other as usize] = labels[node as usize];
                queue.push_back(other);
            }
        }
    }
}

/// Numbers the clusters by falling size and then by their first node. Returns the sizes, without those of zero.
pub(crate) fn number_by_size(labels: &mut [u32]) -> Vec<usize> {
    let clustered = || labels.iter().enumerate().filter(|(_, label)| **label != UNCLUSTERED);
    let count = clustered().map(|(_, &label)| label as usize + 1).max().unwrap_or(0);
    let sizes = sizes(labels, count);
    let mut first = vec![0; count];
    clustered().rev().for_each(|(node, &label)| first[label as usize] = node);
    let mut order: Vec<usize> = (0..count).filter(|&label| sizes[label] > 0).collect();
    order.sort_by_key(|&label| (Reverse(sizes[label]), first[label]));
    let mut numbers = vec![0; count];
    (0..).zip(&order).for_each(|(number, &label)| numbers[label] = number);
    labels.iter_mut().filter(|label| **label != UNCLUSTERED).for_each(|label| *label = numbers[*label as usize]);
    order.iter().map(|&label| sizes[label]).collect()
}
