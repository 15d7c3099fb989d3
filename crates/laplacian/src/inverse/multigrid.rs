//! Aggregation multigrid with a polynomial W-cycle (AMLI: Axelsson and Vassilevski 1989; Napov and Notay 2012).
//!
//! Each level smooths by damped Jacobi, sums the residual over groups of nodes, corrects from the graph of groups, and
//! smooths again. Piecewise constant corrections lose accuracy with every level, and two visits to the next level,
//! combined by a Chebyshev polynomial, win it back. The cycle is linear, symmetric and positive definite.

use std::borrow::Cow;
use std::sync::Mutex;

use graph_core::{Graph, Groups};
use lanczos::{Block, SparseRows, scale_rows};

use super::aggregation::aggregate;
use super::cholesky::Analysis;
use super::subtrees::Subtrees;
use crate::Error;
use crate::pencil::{Pencil, per_node, sums};

const DAMPING: f64 = 0.8;
/// The polynomial assumes that a cycle times its matrix has eigenvalues between this and 1.
const LOWEST: f64 = 0.2;
/// The next level is visited twice only if that costs less than this share of the level above.
const REVISIT_COST: f64 = 0.8;
/// Nodes times edges at which a level is cheap enough to factor.
const COARSEST_WORK: usize = 2_000_000;

struct Level {
    pattern: SparseRows<'static>,
    weights: Option<Vec<f64>>,
    diagonal: Vec<f64>,
    /// `DAMPING` over the diagonal.
    relaxation: Vec<f64>,
    /// The members of each group, and the group of each node.
    restriction: SparseRows<'static>,
    prolongation: SparseRows<'static>,
}

/// The blocks that a cycle needs at one level.
#[derive(Default)]
struct Scratch {
    guess: Block,
    coarse_right: Block,
    coarse_solution: Block,
}

pub(super) struct Multigrid {
    levels: Vec<Level>,
    coarsest: Subtrees,
    /// M^½, which leads from the operator's coordinates to the Laplacian's and back.
    roots: Vec<f64>,
    scratch: Mutex<Vec<Scratch>>,
}

impl Multigrid {
    pub fn new(pencil: &Pencil, shift: f64) -> Result<Self, Error> {
        let mut graph = Graph::clone(&pencil.graph);
        let mut ground = per_node(pencil.len(), |node| pencil.ground[node] + shift * pencil.mass[node]);
        let mut levels = Vec::new();
        while graph.node_count() * graph.edge_count() > COARSEST_WORK {
            let (nodes, (labels, count)) = (graph.node_count(), aggregate(&graph));
            let groups = Groups::new(&labels, count);
            let diagonal = per_node(nodes, |node| graph.degree(node) + ground[node]);
            ground = sums(&ground, &groups);
            let coarse = graph.contract(&labels, count);
            let ((offsets, targets, weights), (starts, members)) = (graph.into_parts(), groups.into_parts());
            levels.push(Level {
                pattern: SparseRows::new(offsets, targets),
                weights,
                relaxation: per_node(nodes, |node| DAMPING / diagonal[node]),
                diagonal,
                restriction: SparseRows::new(starts, members),
                prolongation: SparseRows::new((0..=nodes).collect::<Vec<_>>(), labels),
            });
            graph = coarse;
        }
        let coarsest = Pencil { mass: vec![1.0; ground.len()], graph: Cow::Owned(graph), ground };
        Ok(Self {
            coarsest: Analysis::new(&coarsest.graph)?.factorize(&coarsest, 0.0)?,
            roots: per_node(pencil.len(), |node| pencil.mass[node].sqrt()),
            scratch: Mutex::default(),
            levels,
        })
    }

    /// One cycle on the columns of a row-major block, in place.
    pub fn apply(&self, vectors: &mut [f64], width: usize) {
        scale_rows(vectors, width, |node| self.roots[node]);
        super::with_scratch(&self.scratch, self.levels.len(), |scratch| self.cycle(0, vectors, width, scratch));
        scale_rows(vectors, width, |node| self.roots[node]);
    }

    /// Replaces a right-hand side at one level by its approximate solution.
    fn cycle(&self, depth: usize, vectors: &mut [f64], width: usize, scratch: &mut [Scratch]) {
        let (Some(level), [own, deeper @ ..]) = (self.levels.get(depth), scratch) else {
            return self.coarsest.apply(vectors, width);
        };
        let (nodes, groups) = (level.diagonal.len(), level.restriction.row_count());
        let relaxation = &level.relaxation[..];
        own.guess.reshape(nodes, width);
        own.coarse_solution.reshape(groups, width);
        let (guess, right) = (own.guess.as_mut_slice(), &*vectors);

        // The first guess is x = relaxation · b, and only its residual needs storing.
        let residual = |_, sum, _, [right]: [f64; 1]| (1.0 - DAMPING) * right + sum;
        match level.weights.as_deref() {
            Some(weights) => level.pattern.gather(
                0..nodes,
                right,
                [right],
                guess,
                move |at, other| weights[at] * relaxation[other],
                residual,
            ),
            None => level.pattern.gather(0..nodes, right, [right], guess, move |_, other| relaxation[other], residual),
        }
        let coarse = own.coarse_solution.as_mut_slice();
        level.restriction.gather(0..groups, guess, [], coarse, |_, _| 1.0, |_, sum, _, []| sum);

        match self.levels.get(depth + 1).filter(|next| 2.0 * next.work() < REVISIT_COST * level.work()) {
            None => self.cycle(depth + 1, coarse, width, deeper),
            Some(next) => {
                // With B the cycle, B (first − second · A B) is the best such inverse of A that never overshoots.
                let (first, second) = (4.0 / (1.0 + LOWEST), 4.0 / (1.0 + LOWEST).powi(2));
                own.coarse_right.reshape(groups, width);
                let once = own.coarse_right.as_mut_slice();
                once.copy_from_slice(coarse);
                self.cycle(depth + 1, once, width, deeper);
                let diagonal = &next.diagonal[..];
                next.neighbor_sums(once, coarse, move |node, sum, right, own| {
                    first * right - second * (diagonal[node] * own - sum)
                });
                self.cycle(depth + 1, coarse, width, deeper);
            }
        }

        let corrected = move |node: usize, correction, _, [right]: [f64; 1]| relaxation[node] * right + correction;
        level.prolongation.gather(0..nodes, coarse, [right], guess, |_, _| 1.0, corrected);
        level.neighbor_sums(guess, vectors, move |node, sum, right, own| {
            (1.0 - DAMPING) * own + relaxation[node] * (right + sum)
        });
    }
}

impl Level {
    fn work(&self) -> f64 {
        (self.pattern.entry_count() + 4 * self.diagonal.len()) as f64
    }

    /// Sets each entry of `target` to `finish(node, Σ weight · neighbour in source, old entry, own entry in source)`.
    fn neighbor_sums(
        &self,
        source: &[f64],
        target: &mut [f64],
        finish: impl Fn(usize, f64, f64, f64) -> f64 + Copy + Send + Sync,
    ) {
        let (rows, finish) =
            (0..self.diagonal.len(), move |node, sum, old, [own]: [f64; 1]| finish(node, sum, old, own));
        match self.weights.as_deref() {
            Some(weights) => self.pattern.gather(rows, source, [source], target, move |at, _| weights[at], finish),
            None => self.pattern.gather(rows, source, [source], target, |_, _| 1.0, finish),
        }
    }
}
