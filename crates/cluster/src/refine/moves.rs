//! Moves of single nodes: greedy ones, then short searches that may climb out of a local minimum.
//!
//! A search is that of Fiduccia and Mattheyses (1982), started from one node so that it stays in one place (Sanders
//! and Schulz 2011): it makes the best move on offer even at a loss, and in the end takes back all after its best state.

use std::collections::BinaryHeap;

use rand::seq::SliceRandom;

use super::partition::Partition;
use crate::random::Random;
use crate::ranked::Ranked;

const GREEDY_ROUNDS: usize = 12;
/// Moves are made one at a time, so threads first rid a list this long of the nodes that will stay.
const LONG_LIST: usize = 1 << 17;
/// A search starts only from a node with this much weight to another cluster, relative to that to its own.
const HOPEFUL_PULL: f64 = 0.3;
/// A search ends this many moves, or this much effort, after its best state.
const PATIENT_MOVES: usize = 30;
const PATIENT_EFFORT: usize = 3000;
/// A gain below this share of the cost may be rounding error.
const NOISE: f64 = 1e-10;

/// Scratch space for improving partitions of one level.
pub(super) struct Mover {
    /// The last round in which each node moved. It moves once a round.
    moved: Vec<u32>,
    /// The last round for which each node was listed.
    listed: Vec<u32>,
    round: u32,
    offers: BinaryHeap<Ranked>,
    /// The nodes that the current search moved, each with the cluster it left.
    trail: Vec<(u32, u32)>,
}

impl Mover {
    pub fn new(nodes: usize) -> Self {
        Self { moved: vec![0; nodes], listed: vec![0; nodes], round: 0, offers: BinaryHeap::new(), trail: Vec::new() }
    }

    /// Lowers the cost by moves that spread from the `seeds`. Searches stop once they have used up `effort`.
    pub fn improve(&mut self, partition: &mut Partition, seeds: Vec<u32>, effort: usize, random: &mut Random) {
        let mut hopeful = self.descend(partition, seeds);
        let limit = partition.effort + effort;
        while !hopeful.is_empty() && partition.effort < limit {
            self.round += 1;
            hopeful.shuffle(random);
            let least = partition.cost() * NOISE;
            for seed in std::mem::take(&mut hopeful) {
                if self.moved[seed as usize] != self.round && partition.effort < limit {
                    self.search(partition, seed, least);
                    for at in 0..self.trail.len() {
                        self.list_neighbors(partition, self.trail[at].0, &mut hopeful);
                    }
                }
            }
        }
    }

    /// Makes every move that gains. Returns the nodes that came close to moving.
    fn descend(&mut self, partition: &mut Partition, mut active: Vec<u32>) -> Vec<u32> {
        let mut hopeful = Vec::new();
        for _ in 0..GREEDY_ROUNDS {
            self.round += 1;
            let least = partition.cost() * NOISE;
            if active.len() > LONG_LIST {
                active = partition.sift(&active, |step| step.gain > least || step.pull >= HOPEFUL_PULL);
            }
            let listed = std::mem::take(&mut active);
            for (at, &node) in listed.iter().enumerate() {
                partition.level.graph.prefetch_around(&listed[at..], &partition.labels);
                match partition.best_move(node as usize) {
                    Some(step) if step.gain > least => {
                        partition.shift(node as usize, step.target);
                        self.list_neighbors(partition, node, &mut active);
                    }
                    Some(step) if step.pull >= HOPEFUL_PULL => hopeful.push(node),
                    _ => {}
                }
            }
            active.sort_unstable();
        }
        hopeful.append(&mut active);
        hopeful.sort_unstable();
        hopeful.dedup();
        hopeful
    }

    /// Lists, once a round, the neighbours of a node that are outside its cluster.
    fn list_neighbors(&mut self, partition: &Partition, node: u32, list: &mut Vec<u32>) {
        for &other in partition.level.graph.neighbors(node as usize) {
            if partition.labels[other as usize] != partition.labels[node as usize]
                && std::mem::replace(&mut self.listed[other as usize], self.round) != self.round
            {
                list.push(other);
            }
        }
    }

    /// One search. It leaves the moves that it kept in the trail.
    fn search(&mut self, partition: &mut Partition, seed: u32, least: f64) {
        let graph = &*partition.level.graph;
        self.trail.clear();
        self.offers.clear();
        self.offers.push(Ranked::new(0.0, seed));
        let (mut gain, mut best, mut kept, mut since) = (0.0, 0.0, 0, partition.effort);
        while let Some(Ranked { key, item: node }) = self.offers.pop() {
            if self.moved[node as usize] == self.round {
                continue;
            }
            let Some(step) = partition.best_move(node as usize) else { continue };
            if self.trail.is_empty() && step.pull < HOPEFUL_PULL && step.gain <= least {
                break;
            }
            // The offer may be out of date.
            if step.gain < key && self.offers.peek().is_some_and(|next| next.key > step.gain + 0.05 * step.gain.abs()) {
                self.offers.push(Ranked::new(step.gain, node));
                continue;
            }
            self.trail.push((node, partition.labels[node as usize]));
            self.moved[node as usize] = self.round;
            partition.shift(node as usize, step.target);
            gain += step.gain;
            if gain > best + least {
                (best, kept, since) = (gain, self.trail.len(), partition.effort);
            } else if self.trail.len() - kept > PATIENT_MOVES || partition.effort - since > PATIENT_EFFORT {
                break;
            }
            // One move changes little for a neighbour with far more edges, and looking costs much.
            let most_edges = 16 + 4 * graph.neighbors(node as usize).len();
            for &other in graph.neighbors(node as usize) {
                if self.moved[other as usize] != self.round
                    && partition.labels[other as usize] != step.target
                    && graph.neighbors(other as usize).len() <= most_edges
                    && let Some(offer) = partition.best_move(other as usize)
                {
                    self.offers.push(Ranked::new(offer.gain, other));
                }
            }
        }
        for (node, cluster) in self.trail.drain(kept..).rev() {
            partition.shift(node as usize, cluster);
        }
    }
}
