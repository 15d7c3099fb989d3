//! Conversion to and from compressed sparse matrices.

use std::ops::Range;

use rayon::prelude::*;
use sprs::{CsMatI, CsMatViewI, SpIndex};

use crate::{Cleanup, Graph, GraphError, MAX_NODES, Repeats, Rows};

const ROWS_PER_TASK: usize = 4096;

/// The sprs matrix that a graph converts to.
pub type SparseMatrix = CsMatI<f64, u32, usize>;

impl Graph {
    /// The graph of an adjacency matrix in either storage order.
    ///
    /// The diagonal is dropped, and where the matrix is not symmetric an edge gets the larger of its two entries.
    pub fn from_sprs<I, P>(matrix: CsMatViewI<f64, I, P>) -> Result<(Self, Cleanup), GraphError>
    where
        I: SpIndex,
        P: SpIndex,
    {
        let (rows, columns) = matrix.shape();
        if rows != columns {
            return Err(GraphError::NotSquare { rows, columns });
        }
        let offsets: Vec<_> = matrix.proper_indptr().iter().map(|offset| offset.index()).collect();
        let symmetric = Self::from_symmetric_rows(&offsets, |entries, targets, weights| {
            targets.iter_mut().zip(&matrix.indices()[entries.clone()]).for_each(|(to, from)| *to = from.index() as u32);
            weights.copy_from_slice(&matrix.data()[entries]);
        });
        symmetric.map_or_else(
            || {
                let edges: Vec<_> = matrix.iter().map(|(_, (u, v))| [u.index() as u32, v.index() as u32]).collect();
                Self::build(rows, &edges, Some(matrix.data()), Repeats::Largest)
            },
            Ok,
        )
    }

    /// The graph of a symmetric matrix in compressed rows, several times faster than [`Self::build`] on its entries.
    ///
    /// Row `i` has the entries `offsets[i]..offsets[i + 1]`, and `read` copies out the columns and values of a range of
    /// entries. Zeros and the diagonal are dropped. Gives `None` for anything else that needs cleaning or refusing: an
    /// entry that is repeated, out of range, negative, not finite, or unequal to its mirror image.
    pub fn from_symmetric_rows(
        offsets: &[usize],
        read: impl Fn(Range<usize>, &mut [u32], &mut [f64]) + Sync,
    ) -> Option<(Self, Cleanup)> {
        let nodes = offsets.len().checked_sub(1).filter(|&nodes| nodes <= MAX_NODES && offsets.is_sorted())?;
        let runs = (0..nodes).into_par_iter().step_by(ROWS_PER_TASK).map_init(
            || (Vec::new(), Vec::new()),
            |(targets, weights), first| {
                let offsets = &offsets[first..=nodes.min(first + ROWS_PER_TASK)];
                let entries = offsets[0]..offsets[offsets.len() - 1];
                targets.resize(entries.len(), 0);
                weights.resize(entries.len(), 0.0);
                read(entries, targets, weights);
                clean_rows(nodes, first as u32, offsets, targets, weights)
            },
        );
        let (runs, self_loops): (Vec<_>, Vec<_>) = runs.collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let graph = Self::from_rows(runs);
        let self_loops = self_loops.iter().sum();
        let zero_weights = offsets[nodes] - offsets[0] - graph.targets.len() - self_loops;
        let cleanup = Cleanup { self_loops, zero_weights, repeats: graph.edge_count() };
        let volume: f64 = graph.weights().unwrap_or_default().par_iter().with_min_len(1 << 16).sum();
        (volume.is_finite() && graph.is_symmetric()).then_some((graph, cleanup))
    }

    /// The weight of the edge between two nodes, if there is one.
    #[inline]
    pub fn weight_between(&self, node: usize, other: usize) -> Option<f64> {
        let place = self.neighbors(node).binary_search(&(other as u32)).ok()?;
        Some(self.weights().map_or(1.0, |weights| weights[self.offsets[node] + place]))
    }

    /// Whether half of the entries lie above the diagonal, each with its mirror image below.
    fn is_symmetric(&self) -> bool {
        let mirrored = |nodes: Range<usize>| {
            let mut count = 0;
            for node in nodes {
                for (target, weight) in self.edges(node).filter(|&(target, _)| target > node) {
                    count += usize::from(self.weight_between(target, node) == Some(weight));
                }
            }
            count
        };
        2 * self.balanced_ranges(1 << 16).into_par_iter().map(mirrored).sum::<usize>() == self.targets.len()
    }

    /// The symmetric adjacency matrix, in compressed rows.
    pub fn to_sprs(&self) -> SparseMatrix {
        let weights = self.weights.clone().unwrap_or_else(|| vec![1.0; self.targets.len()]);
        let nodes = self.node_count();
        SparseMatrix::new((nodes, nodes), self.offsets.clone(), self.targets.clone(), weights)
    }
}

/// Sorted rows without zeros and the diagonal, and the number of diagonal entries.
fn clean_rows(
    nodes: usize,
    first: u32,
    offsets: &[usize],
    targets: &mut [u32],
    weights: &mut [f64],
) -> Option<(Rows, usize)> {
    let in_range = targets.iter().copied().max().is_none_or(|largest| (largest as usize) < nodes);
    if !(in_range && weights.iter().fold(true, |valid, &weight| valid & (weight >= 0.0))) {
        return None;
    }
    let mut rows = Rows::with_capacity(offsets.len() - 1, targets.len());
    let mut self_loops = 0;
    let mut unsorted = Vec::new();
    for (node, ends) in (first..).zip(offsets.windows(2)) {
        let row = ends[0] - offsets[0]..ends[1] - offsets[0];
        let (targets, weights) = (&mut targets[row.clone()], &mut weights[row]);
        if !targets.is_sorted_by(|a, b| a < b) {
            unsorted.extend(targets.iter().copied().zip(weights.iter().copied()));
            unsorted.sort_unstable_by_key(|entry| entry.0);
            unsorted.drain(..).enumerate().for_each(|(at, entry)| (targets[at], weights[at]) = entry);
            targets.is_sorted_by(|a, b| a < b).then_some(())?;
        }
        for (&target, &weight) in targets.iter().zip(&*weights) {
            if target == node {
                self_loops += 1;
            } else if weight > 0.0 {
                rows.push(target, weight);
            }
        }
        rows.end_row();
    }
    Some((rows, self_loops))
}
