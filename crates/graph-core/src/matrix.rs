//! Conversion to and from compressed sparse matrices.

use std::ops::Range;

use rayon::prelude::*;
use sprs::{CsMatI, CsMatViewI, SpIndex};

use crate::{Cleanup, Graph, GraphError, MAX_NODES, Repeats, Rows};

const ENTRIES_PER_TASK: usize = 1 << 16;

/// The sprs matrix that a graph converts to.
pub type SparseMatrix = CsMatI<f64, u32, usize>;

/// What one pass over the rows of a matrix finds.
#[derive(Clone, Copy, Default)]
struct Survey {
    /// An entry is out of range or negative.
    invalid: bool,
    /// A row is out of order, or has a repeat, a zero or a diagonal entry.
    untidy: bool,
    /// A hash of each entry, added above the diagonal and subtracted below, so that mirror images cancel.
    imbalance: u64,
    volume: f64,
}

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
        let offsets = matrix.proper_indptr().iter().map(|offset| offset.index()).collect();
        let targets = matrix.indices().iter().map(|index| index.index() as u32).collect();
        let weights = matrix.data().iter().any(|&weight| weight != 1.0).then(|| matrix.data().to_vec());
        Self::from_symmetric_parts(offsets, targets, weights).map_or_else(
            || {
                let edges: Vec<_> = matrix.iter().map(|(_, (u, v))| [u.index() as u32, v.index() as u32]).collect();
                Self::build(rows, &edges, Some(matrix.data()), Repeats::Largest)
            },
            Ok,
        )
    }

    /// The reverse of [`into_parts`](Self::into_parts): the graph of a symmetric matrix in compressed rows.
    ///
    /// Sorted rows without zeros and the diagonal are checked in one pass and not copied. Other rows are made so. Gives
    /// `None` for an entry that is repeated, out of range, negative, not finite, or unequal to its mirror image.
    pub fn from_symmetric_parts(
        offsets: Vec<usize>,
        targets: Vec<u32>,
        weights: Option<Vec<f64>>,
    ) -> Option<(Self, Cleanup)> {
        let (nodes, entries) = (offsets.len().checked_sub(1).filter(|&nodes| nodes <= MAX_NODES)?, targets.len());
        let spans_all = offsets[0] == 0 && offsets[nodes] == entries && offsets.is_sorted();
        (spans_all && weights.as_ref().is_none_or(|weights| weights.len() == entries)).then_some(())?;
        let weights = weights.filter(|weights| weights.iter().any(|&weight| weight != 1.0));
        let mut graph = Self { offsets, targets, weights };
        let tasks = graph.balanced_ranges(ENTRIES_PER_TASK);
        let found = tasks.par_iter().map(|rows| graph.survey(rows.clone())).reduce(Survey::default, Survey::join);
        if found.invalid || found.imbalance != 0 || !found.volume.is_finite() {
            return None;
        }
        let mut self_loops = 0;
        if found.untidy {
            let runs: Vec<_> = tasks.into_par_iter().map(|rows| graph.tidied(rows)).collect::<Option<_>>()?;
            self_loops = runs.iter().map(|run| run.1).sum();
            graph = Self::from_rows(runs.into_iter().map(|run| run.0).collect());
        }
        let zero_weights = entries - graph.targets.len() - self_loops;
        let cleanup = Cleanup { self_loops, zero_weights, repeats: graph.edge_count(), outweighed: 0 };
        Some((graph, cleanup))
    }

    /// The weight of the edge between two nodes, if there is one.
    #[inline]
    pub fn weight_between(&self, node: usize, other: usize) -> Option<f64> {
        let place = self.neighbors(node).binary_search(&(other as u32)).ok()?;
        Some(self.weights().map_or(1.0, |weights| weights[self.offsets[node] + place]))
    }

    /// The symmetric adjacency matrix, in compressed rows.
    pub fn to_sprs(&self) -> SparseMatrix {
        let weights = self.weights.clone().unwrap_or_else(|| vec![1.0; self.targets.len()]);
        let nodes = self.node_count();
        SparseMatrix::new((nodes, nodes), self.offsets.clone(), self.targets.clone(), weights)
    }

    /// Hashing tests symmetry without a random access for each entry, and errs with a chance of about 2⁻⁶⁴.
    fn survey(&self, rows: Range<usize>) -> Survey {
        let (mut found, nodes) = (Survey::default(), self.node_count());
        for node in rows {
            let mut least = 0;
            for (target, weight) in self.edges(node) {
                found.invalid |= (target >= nodes) | (weight < 0.0);
                let is_edge = (target != node) & (weight != 0.0);
                found.untidy |= (target < least) | !is_edge;
                least = target + 1;
                let pair = (node.min(target) as u64) << 32 | node.max(target) as u64;
                let hash = scramble(scramble(pair) ^ weight.to_bits()) * u64::from(is_edge);
                found.imbalance = found.imbalance.wrapping_add(if node < target { hash } else { hash.wrapping_neg() });
                found.volume += weight;
            }
        }
        found
    }

    /// Sorted rows without zeros and the diagonal, and the number of diagonal entries. `None` if an entry repeats.
    fn tidied(&self, nodes: Range<usize>) -> Option<(Rows, usize)> {
        let mut rows = Rows::with_capacity(nodes.len(), self.offsets[nodes.end] - self.offsets[nodes.start]);
        let (mut row, mut self_loops) = (Vec::new(), 0);
        for node in nodes {
            row.extend(self.edges(node));
            row.sort_unstable_by_key(|entry| entry.0);
            row.is_sorted_by(|a, b| a.0 < b.0).then_some(())?;
            for (target, weight) in row.drain(..) {
                if target == node {
                    self_loops += 1;
                } else if weight > 0.0 {
                    rows.push(target as u32, weight);
                }
            }
            rows.end_row();
        }
        Some((rows, self_loops))
    }
}

impl Survey {
    fn join(self, other: Self) -> Self {
        Self {
            invalid: self.invalid | other.invalid,
            untidy: self.untidy | other.untidy,
            imbalance: self.imbalance.wrapping_add(other.imbalance),
            volume: self.volume + other.volume,
        }
    }
}

/// The two halves of a product with the golden ratio, folded together.
#[inline]
fn scramble(bits: u64) -> u64 {
    let product = u128::from(bits ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
