//! Assembling a graph from runs of rows that threads wrote independently.

use std::ops::Range;
use std::sync::Mutex;

use rayon::iter::repeat_n;
use rayon::prelude::*;

use crate::{Graph, MAX_NODES};

/// The runs that each thread writes before they are moved into the graph, and their memory is used again.
const RUNS_PER_THREAD: usize = 16;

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

    /// Makes room for this many more rows and entries.
    pub fn reserve(&mut self, rows: usize, entries: usize) {
        self.ends.reserve(rows);
        self.targets.reserve(entries);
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

    fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
        self.weights.clear();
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
        let mut graph = Self { offsets: vec![0], targets: Vec::new(), weights: None };
        graph.append(&runs, runs.iter().map(|run| run.ends.len()).sum());
        graph
    }

    /// [`from_rows`](Self::from_rows) of the runs that `fill` writes in parallel, for `run_length` nodes at a time. Only
    /// a few runs exist at once, so the graph is never held twice.
    ///
    /// `entries` is the room to reserve. Each thread gets a `scratch` of its own.
    pub fn from_runs<Scratch: Send>(
        [nodes, entries]: [usize; 2],
        run_length: usize,
        scratch: impl Fn() -> Scratch + Sync,
        fill: impl Fn(&mut Scratch, Range<usize>, &mut Rows) + Sync,
    ) -> Self {
        let ranges: Vec<_> = (0..nodes).step_by(run_length).map(|first| first..nodes.min(first + run_length)).collect();
        let mut runs = vec![Rows::default(); RUNS_PER_THREAD * rayon::current_num_threads()];
        let room = if ranges.len() > runs.len() { entries } else { 0 };
        let mut graph =
            Self { offsets: Vec::with_capacity(nodes + 1), targets: Vec::with_capacity(room), weights: None };
        graph.offsets.push(0);
        let idle = Mutex::new(Vec::new());
        for ranges in ranges.chunks(runs.len()) {
            runs.par_iter_mut().zip(ranges).with_max_len(1).for_each(|(rows, range)| {
                let taken = idle.lock().expect("never poisoned").pop();
                let mut own = taken.unwrap_or_else(&scratch);
                rows.clear();
                fill(&mut own, range.clone(), rows);
                assert_eq!(rows.ends.len(), range.len(), "one row a node");
                idle.lock().expect("never poisoned").push(own);
            });
            graph.append(&runs[..ranges.len()], nodes);
        }
        if graph.targets.len() < graph.targets.capacity() / 2 {
            graph.targets.shrink_to_fit();
            graph.weights.iter_mut().for_each(Vec::shrink_to_fit);
        }
        graph
    }

    /// Adds rows to a graph that will have so many nodes.
    fn append(&mut self, runs: &[Rows], nodes: usize) {
        assert!(nodes <= MAX_NODES, "too many nodes");
        let starts: Vec<_> = runs
            .iter()
            .scan(self.targets.len(), |end, run| Some(std::mem::replace(end, *end + run.targets.len())))
            .collect();
        if self.weights.is_none() && runs.iter().any(|run| !run.weights.is_empty()) {
            self.weights.insert(Vec::with_capacity(self.targets.capacity())).resize(self.targets.len(), 1.0);
        }
        extend(
            &mut self.offsets,
            runs,
            |run| run.ends.len(),
            |at, offsets| {
                assert_eq!(runs[at].ends.last().copied().unwrap_or(0), runs[at].targets.len(), "a row was left open");
                offsets.iter_mut().zip(&runs[at].ends).for_each(|(offset, end)| *offset = starts[at] + end);
            },
        );
        extend(
            &mut self.targets,
            runs,
            |run| run.targets.len(),
            |at, targets| {
                let largest = runs[at].targets.iter().copied().max();
                assert!(largest.is_none_or(|target| (target as usize) < nodes), "a target is out of range");
                targets.copy_from_slice(&runs[at].targets);
            },
        );
        if let Some(all) = &mut self.weights {
            extend(
                all,
                runs,
                |run| run.targets.len(),
                |at, weights| match &runs[at].weights[..] {
                    [] => weights.fill(1.0),
                    given => weights.copy_from_slice(given),
                },
            );
        }
    }
}

/// Adds a piece to `all` for each run, and lets `write(number of the run, its piece)` fill them in parallel.
fn extend<T: Copy + Default + Send>(
    all: &mut Vec<T>,
    runs: &[Rows],
    length: impl Fn(&Rows) -> usize,
    write: impl Fn(usize, &mut [T]) + Sync,
) {
    const ENTRIES_PER_TASK: usize = 1 << 16;
    let (start, added) = (all.len(), runs.iter().map(&length).sum());
    all.par_extend(repeat_n(T::default(), added).with_min_len(ENTRIES_PER_TASK));
    let mut rest = &mut all[start..];
    let pieces: Vec<_> = runs.iter().filter_map(|run| rest.split_off_mut(..length(run))).collect();
    let least = if added < ENTRIES_PER_TASK { runs.len() } else { 1 };
    pieces.into_par_iter().enumerate().with_min_len(least).for_each(|(at, piece)| write(at, piece));
}
