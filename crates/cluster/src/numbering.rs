//! Bookkeeping on lists of labels.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use graph_core::Groups;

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
