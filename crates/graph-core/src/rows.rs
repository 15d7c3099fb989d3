//! Assembling a graph from runs of rows that threads wrote independently.

use rayon::prelude::*;

use crate::{Graph, MAX_NODES};

/// Consecutive rows of a graph under construction. See [`Graph::from_rows`].
#[derive(Clone, Debug, Default)]
pub struct Rows {
    ends: Vec<usize>,
    targets: Vec<u32>,
    /// Empty until a weight other than 1 arrives.
    weights: Vec<f64>,
}

impl Rows {
    /// No rows yet, with room for this many rows and entries.
    pub fn with_capacity(rows: usize, entries: usize) -> Self {
        Self { ends: Vec::with_capacity(rows), targets: Vec::with_capacity(entries), weights: Vec::new() }
    }

    /// Adds an entry to the open row. Targets must ascend within a row, and weights be positive.
    #[inline]
    pub fn push(&mut self, target: u32, weight: f64) {
        if !self.weights.is_empty() {
            self.weights.push(weight);
        } else if weight != 1.0 {
            self.weights.reserve(self.targets.capacity());
            self.weights.resize(self.targets.len(), 1.0);
            self.weights.push(weight);
        }
        self.targets.push(target);
    }

    /// Closes the open row.
    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.targets.len());
    }
}

/// Collects one row whose entries arrive in any order, and adds up those with the same target.
#[derive(Clone, Debug)]
pub struct RowAccumulator {
    sums: Vec<f64>,
    touched: Vec<u32>,
}

impl RowAccumulator {
    /// An empty row of a graph with this many nodes.
    pub fn new(nodes: usize) -> Self {
        Self { sums: vec![0.0; nodes], touched: Vec::new() }
    }

    /// Adds a weight that is not negative.
    #[inline]
    pub fn add(&mut self, target: u32, weight: f64) {
        let sum = &mut self.sums[target as usize];
        if *sum == 0.0 && weight > 0.0 {
            self.touched.push(target);
        }
        *sum += weight;
    }

    /// Writes the row, leaving out the self-loop of `node`, and starts an empty one.
    #[inline]
    pub fn flush(&mut self, node: u32, rows: &mut Rows) {
        sort_distinct(&mut self.touched);
        for target in self.touched.drain(..) {
            let weight = std::mem::take(&mut self.sums[target as usize]);
            if target != node {
                rows.push(target, weight);
            }
        }
        rows.end_row();
    }
}

/// Sorts distinct nodes. A short row is placed by counting, which has no branch to mispredict.
#[inline]
fn sort_distinct(nodes: &mut [u32]) {
    match nodes.len() {
        ..=8 => place_by_rank::<8>(nodes),
        9..=16 => place_by_rank::<16>(nodes),
        17..=32 => place_by_rank::<32>(nodes),
        _ => nodes.sort_unstable(),
    }
}

#[inline]
fn place_by_rank<const MOST: usize>(nodes: &mut [u32]) {
    let padded: [u32; MOST] = std::array::from_fn(|at| nodes.get(at).copied().unwrap_or(u32::MAX));
    for &node in &padded[..nodes.len()] {
        nodes[padded.iter().map(|&other| u32::from(other < node)).sum::<u32>() as usize] = node;
    }
}

impl Graph {
    /// Joins runs of rows into a graph, for code that already has each edge in the rows of both its ends.
    ///
    /// Symmetry is the caller's promise and is not checked.
    ///
    /// # Panics
    /// If a target is not below the number of rows, or a run ends in an open row.
    pub fn from_rows(runs: Vec<Rows>) -> Self {
        let nodes: usize = runs.iter().map(|run| run.ends.len()).sum();
        let entries: usize = runs.iter().map(|run| run.targets.len()).sum();
        assert!(nodes <= MAX_NODES, "too many nodes");
        let weighted = runs.iter().any(|run| !run.weights.is_empty());
        let (mut offsets, mut targets) = (vec![0; nodes + 1], vec![0; entries]);
        let mut weights = vec![0.0; if weighted { entries } else { 0 }];

        let mut rest = (&mut offsets[1..], &mut targets[..], &mut weights[..]);
        let mut jobs = Vec::with_capacity(runs.len());
        for run in runs {
            let (base, length) = (entries - rest.1.len(), run.targets.len());
            assert_eq!(run.ends.last().copied().unwrap_or(0), length, "a row was left open");
            let (offsets, later_offsets) = rest.0.split_at_mut(run.ends.len());
            let (targets, later_targets) = rest.1.split_at_mut(length);
            let (weights, later_weights) = rest.2.split_at_mut(if weighted { length } else { 0 });
            rest = (later_offsets, later_targets, later_weights);
            jobs.push((run, base, offsets, targets, weights));
        }
        jobs.into_par_iter().for_each(|(run, base, offsets, targets, weights)| {
            let largest = run.targets.iter().copied().max();
            assert!(largest.is_none_or(|target| (target as usize) < nodes), "a target is out of range");
            offsets.iter_mut().zip(&run.ends).for_each(|(offset, end)| *offset = base + end);
            targets.copy_from_slice(&run.targets);
            if run.weights.is_empty() { weights.fill(1.0) } else { weights.copy_from_slice(&run.weights) }
        });
        Self { offsets, targets, weights: weighted.then_some(weights) }
    }
}
