//! The graph type and its accessors.

use rayon::prelude::*;
use simd::{CACHED_BYTES, prefetch_line};

/// The most nodes that a graph can have. Nodes are `u32`, and the largest value marks "no node".
pub const MAX_NODES: usize = u32::MAX as usize - 1;
/// In a list with a cluster or a class for each node, the entry of a node that has none.
pub const NO_GROUP: u32 = u32::MAX;

/// Why data does not describe a graph.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GraphError {
    /// The node count is above [`MAX_NODES`].
    #[error("{nodes} nodes are more than the limit of {MAX_NODES}")]
    TooManyNodes {
        /// That count.
        nodes: usize,
    },
    /// An end of an edge is not a node.
    #[error("edge {edge} names node {node}, but the graph has {nodes} nodes")]
    NodeOutOfRange {
        /// The edge's place in the list, from 0.
        edge: usize,
        /// That end.
        node: u32,
        /// The nodes of the graph.
        nodes: usize,
    },
    /// A weight is negative, infinite or not a number.
    #[error("edge {edge} has weight {weight}, but weights must be finite and not negative")]
    BadWeight {
        /// The edge's place in the list, from 0.
        edge: usize,
        /// Its weight.
        weight: f64,
    },
    /// The sum of the weights is not finite.
    #[error("the weights add up to more than a 64-bit float holds; scale them down")]
    WeightOverflow,
    /// A matrix is not square.
    #[error("an adjacency matrix must be square, and this one is {rows} x {columns}")]
    NotSquare {
        /// Its rows.
        rows: usize,
        /// Its columns.
        columns: usize,
    },
}

/// An undirected graph with positive weights and no self-loops.
///
/// Each edge is stored in the rows of both its ends, and each row is sorted. A graph whose weights are all 1 stores
/// none.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    // Unchecked kernels rely on these: the offsets rise from 0 to `targets.len()`, every target is below the node
    // count, and there are as many weights as targets. Only `append` and `from_symmetric_parts` set them.
    pub(crate) offsets: Vec<usize>,
    pub(crate) targets: Vec<u32>,
    pub(crate) weights: Option<Vec<f64>>,
}

impl Graph {
    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of undirected edges.
    pub fn edge_count(&self) -> usize {
        self.targets.len() / 2
    }

    /// Where each node's row starts in [`targets`](Self::targets), and after them where the last row ends.
    #[inline]
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// All rows of neighbours, one after the other. Every entry is below the node count.
    #[inline]
    pub fn targets(&self) -> &[u32] {
        &self.targets
    }

    /// The weight of each entry of [`targets`](Self::targets), or `None` where all are 1.
    #[inline]
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// Takes the graph apart into its offsets, targets and weights.
    pub fn into_parts(self) -> (Vec<usize>, Vec<u32>, Option<Vec<f64>>) {
        (self.offsets, self.targets, self.weights)
    }

    /// The neighbours of a node, ascending.
    #[inline]
    pub fn neighbors(&self, node: usize) -> &[u32] {
        &self.targets[self.offsets[node]..self.offsets[node + 1]]
    }

    /// The neighbours of a node, ascending, each with the weight of its edge.
    #[inline]
    pub fn edges(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone + '_ {
        let weights = self.weights().map_or(&[][..], |all| &all[self.offsets[node]..self.offsets[node + 1]]);
        let neighbors = self.neighbors(node).iter().enumerate();
        neighbors.map(move |(at, &target)| (target as usize, weights.get(at).copied().unwrap_or(1.0)))
    }

    /// The sum of the weights at a node.
    #[inline]
    pub fn degree(&self, node: usize) -> f64 {
        let row = self.offsets[node]..self.offsets[node + 1];
        match self.weights() {
            Some(weights) => weights[row].iter().fold(0.0, |sum, weight| sum + weight),
            None => row.len() as f64,
        }
    }

    /// Hints that the rows of these nodes will be read one after the other. Call it before each.
    #[inline]
    pub(crate) fn prefetch_rows(&self, upcoming: &[u32]) {
        const AHEAD: usize = 8;
        if let Some(&far) = upcoming.get(2 * AHEAD) {
            prefetch_line(&self.offsets[far as usize]);
            let start = self.offsets[upcoming[AHEAD] as usize];
            let (targets, weights) = (self.targets[start..].as_ptr(), self.weights().map(|all| all[start..].as_ptr()));
            [0, 16].into_iter().for_each(|entry| prefetch_line(targets.wrapping_add(entry)));
            weights
                .inspect(|weights| [0, 8, 16].into_iter().for_each(|entry| prefetch_line(weights.wrapping_add(entry))));
        }
    }

    /// Hints that `values` will soon be read at the neighbours of a node, which need not exist. Values that fit in the
    /// cache need no hint, and get none.
    #[inline]
    pub fn prefetch_neighbors<T>(&self, node: usize, values: &[T]) {
        if size_of_val(values) > CACHED_BYTES && node < self.node_count() {
            self.neighbors(node).iter().for_each(|&other| prefetch_line(values.as_ptr().wrapping_add(other as usize)));
        }
    }

    /// Hints that the rows of these nodes will be read one after the other, and `values` at their neighbours. Call it
    /// before each.
    #[inline]
    pub fn prefetch_around<T>(&self, upcoming: &[u32], values: &[T]) {
        self.prefetch_rows(upcoming);
        upcoming.get(3).inspect(|&&node| self.prefetch_neighbors(node as usize, values));
    }

    /// The [`degree`](Self::degree) of every node.
    pub fn degrees(&self) -> Vec<f64> {
        (0..self.node_count()).into_par_iter().with_min_len(1 << 14).map(|node| self.degree(node)).collect()
    }

    /// Consecutive ranges of nodes that each hold about `work` entries and rows, for threads to share.
    ///
    /// The ranges depend on the graph alone, so sums over them do not depend on the thread count.
    pub fn balanced_ranges(&self, work: usize) -> Vec<std::ops::Range<usize>> {
        let mut ranges = Vec::new();
        let mut start = 0;
        while start < self.node_count() {
            let goal = self.offsets[start] + start + work;
            let (mut low, mut high) = (start + 1, self.node_count());
            while low < high {
                let middle = low.midpoint(high);
                if self.offsets[middle] + middle < goal { low = middle + 1 } else { high = middle }
            }
            ranges.push(start..low);
            start = low;
        }
        ranges
    }
}
