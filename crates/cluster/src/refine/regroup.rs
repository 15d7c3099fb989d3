//! Changes that single moves cannot make: split one cluster, merge two others, and keep the result if it is better.

use std::collections::BinaryHeap;

use graph_core::Groups;
use rand::RngExt;

use super::moves::Mover;
use super::partition::Partition;
use crate::Tally;
use crate::links::Links;
use crate::random::Random;
use crate::ranked::Ranked;

const FAILURES_PER_CLUSTER: usize = 8;

/// Tries random splits, each followed by the best merge, until `effort` is used up or they stop helping.
pub(super) fn regroup<'a>(mut best: Partition<'a>, effort: usize, random: &mut Random) -> Partition<'a> {
    let nodes = best.labels.len();
    let mut mover = Mover::new(nodes);
    let limit = best.effort + effort;
    let mut failures = 0;
    while best.effort < limit && failures < FAILURES_PER_CLUSTER * best.goal.count {
        failures += 1;
        let mut trial = best.clone();
        trial.effort += best.level.work() / 4;
        let part = grow(&mut trial, random.random_range(0..nodes));
        if !part.is_empty() {
            part.iter().for_each(|&node| trial.shift(node as usize, best.goal.count as u32));
            let search = trial.effort - best.effort;
            let seeds = around(&trial, &part);
            mover.improve(&mut trial, seeds, search, random);
            let merged = merge(&mut trial, random);
            let seeds = around(&trial, &merged);
            mover.improve(&mut trial, seeds, search, random);
        }
        best.effort = trial.effort;
        if trial.cost() < best.cost() * (1.0 - 1e-9) {
            (best, failures) = (trial, 0);
        }
    }
    best
}

/// These nodes and their neighbours.
fn around(partition: &Partition, nodes: &[u32]) -> Vec<u32> {
    let mut near = vec![false; partition.labels.len()];
    for &node in nodes {
        near[node as usize] = true;
        partition.level.graph.neighbors(node as usize).iter().for_each(|&other| near[other as usize] = true);
    }
    (0..).zip(near).filter_map(|(node, near)| near.then_some(node)).collect()
}

/// Grows a region from a seed through its cluster, most attached node first, and returns its best stage as a split.
fn grow(partition: &mut Partition, seed: usize) -> Vec<u32> {
    let (level, goal, own) = (partition.level, partition.goal, partition.labels[seed]);
    let (mut region, mut rest) = (Tally::default(), partition.clusters[own as usize]);
    let mut attachment = vec![0.0; level.nodes.len()];
    let mut taken = vec![false; level.nodes.len()];
    let mut frontier = BinaryHeap::from([Ranked::new(0.0, seed as u32)]);
    let (mut order, mut best) = (Vec::new(), (f64::INFINITY, 0));
    while let Some(Ranked { item, .. }) = frontier.pop() {
        let node = item as usize;
        if std::mem::replace(&mut taken[node], true) {
            continue;
        }
        let mut to_rest = 0.0;
        for (other, weight) in level.graph.edges(node) {
            if partition.labels[other] == own && !taken[other] {
                to_rest += weight;
                attachment[other] += weight;
                frontier.push(Ranked::new(attachment[other] / level.nodes[other].cut, other as u32));
            }
        }
        partition.effort += 4 * level.graph.neighbors(node).len();
        (region, rest) = (region.with(level.nodes[node], attachment[node]), rest.without(level.nodes[node], to_rest));
        order.push(item);
        let cost = goal.cost(region) + goal.cost(rest);
        if rest.size > 0 && cost < best.0 {
            best = (cost, order.len());
        }
    }
    order.truncate(best.1);
    order
}

/// Merges the two clusters that cost least to merge, so that the spare label is free again. Returns their nodes.
fn merge(partition: &mut Partition, random: &mut Random) -> Vec<u32> {
    let (level, goal, clusters) = (partition.level, partition.goal, &partition.clusters);
    let spare = goal.count as u32;
    let groups = Groups::new(&partition.labels, clusters.len());
    let mut links = Links::new(clusters.len());
    // Often the best merge undoes the split, so half of the trials rule out the new cluster.
    let last = spare - u32::from(spare > 1 && random.random_bool(0.5));
    let smallest = (0..=last).min_by(|&a, &b| clusters[a as usize].volume.total_cmp(&clusters[b as usize].volume));
    let mut best = (f64::INFINITY, 0, spare);
    for first in 0..=last {
        let edges = groups.members(first as usize).iter().flat_map(|&node| level.graph.edges(node as usize));
        links.gather(edges.map(|(other, weight)| (partition.labels[other], weight)));
        for second in links.iter().map(|link| link.0).chain(smallest).filter(|&other| other != first && other <= last) {
            let (a, b) = (clusters[first as usize], clusters[second as usize]);
            let loss = goal.cost(a.with(b, links.to(second))) - goal.cost(a) - goal.cost(b);
            if loss < best.0 {
                best = (loss, first.min(second), first.max(second));
            }
        }
    }
    let (_, kept, freed) = best;
    groups.members(freed as usize).iter().for_each(|&node| partition.shift(node as usize, kept));
    if freed != spare {
        groups.members(spare as usize).iter().for_each(|&node| partition.shift(node as usize, freed));
    }
    [groups.members(kept as usize), groups.members(freed as usize)].concat()
}
