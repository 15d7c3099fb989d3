//! Energies bᵀL⁺b of many sparse currents b, such as effective resistances, straight from a sparse factor.
//!
//! With L = (I − S) diag(p) (I − S)ᵀ, the energy is Σ yᵢ²/pᵢ for y = (I − S)⁻¹ b. That forward solve touches only the
//! paths from the nodes of b to the root of the elimination tree, and no backward solve is needed.
//!
//! The factor is multifrontal. Each pivot is the sum of the weights that are left at its node, never a difference, so
//! even the weakest link keeps its digits (Grassmann, Taksar and Heyman 1985).

mod currents;

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::SupernodalThreshold;
use faer::sparse::linalg::cholesky::supernodal::SymbolicSupernodalCholesky;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, SymbolicCholesky, SymbolicCholeskyRaw, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::{Accum, MatMut, MatRef, Par, Side};
use graph_core::{Graph, Span};
use monitor::{Cancelled, Monitor, Progress};

/// Columns of a front that are eliminated between two dense products.
const PANEL: usize = 32;
/// The multiplications of a factor that take as long as one iterative solve, for each entry of the graph.
const MULTIPLICATIONS_PER_SOLVE: f64 = 400.0;
/// A graph that is not thin is ordered only if it is this small, or has this many solves to make.
const ALWAYS_ORDERED: f64 = 2e4;
const SOLVES_WORTH_ORDERING: usize = 64;
const MOST_ORDERED: f64 = 1e7;
/// Weights that span more than this cost an iterative solve its digits, so more is spent on avoiding it.
const WIDE_WEIGHTS: f64 = 1e8;
/// A factor may always have this many entries, and beyond that `FILL_LIMIT` for each entry of the graph.
const ALLOWED_ENTRIES: f64 = 6e7;
const FILL_LIMIT: f64 = 30.0;

/// A graph as an electrical network, with its weights as conductances, factored once.
pub struct Circuit {
    symbolic: SymbolicCholesky<usize>,
    /// The supernode of each place in the order of elimination.
    owners: Vec<u32>,
    /// S, supernode by supernode and column by column, with 1/p on the diagonal.
    shares: Vec<f64>,
}

impl Circuit {
    /// Factors a graph, unless `solves` iterative solves would be faster. `largest` is its largest component.
    pub fn if_worthwhile(
        graph: &Graph,
        largest: &Span,
        solves: usize,
        monitor: &dyn Monitor,
    ) -> Result<Option<Self>, Cancelled> {
        let (nodes, size) = (graph.node_count(), (graph.targets().len() + graph.node_count()) as f64);
        let weights = || graph.weights().unwrap_or_default().iter().copied();
        let is_wide = weights().fold(0.0, f64::max) > WIDE_WEIGHTS * weights().fold(f64::INFINITY, f64::min);
        let is_promising = (solves >= SOLVES_WORTH_ORDERING || is_wide) && size <= MOST_ORDERED;
        if !(largest.has_small_separators() || size <= ALWAYS_ORDERED || is_promising) {
            return Ok(None);
        }
        monitor.phase("factoring");
        let rows: Vec<_> = graph.targets().iter().map(|&target| target as usize).collect();
        let pattern = SymbolicSparseColMatRef::new_checked(nodes, nodes, graph.offsets(), None, &rows);
        let parameters = CholeskySymbolicParams {
            supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SUPERNODAL,
            ..Default::default()
        };
        let Ok(symbolic) = factorize_symbolic_cholesky(pattern, Side::Upper, SymmetricOrdering::Amd, parameters) else {
            return Ok(None);
        };
        let mut circuit = Self { symbolic, owners: Vec::with_capacity(nodes), shares: Vec::new() };
        let mut multiplications = 0.0;
        for supernode in 0..circuit.shape().n_supernodes() {
            let (own, below) = circuit.rows_of(supernode);
            let (width, below) = (own.len(), below.len());
            multiplications += (((width + below) as f64).powi(3) - (below as f64).powi(3)) / 6.0;
            circuit.owners.extend(std::iter::repeat_n(supernode as u32, width));
        }
        let budget = MULTIPLICATIONS_PER_SOLVE * size * (solves + 8) as f64 + if is_wide { 1e11 } else { 1e8 };
        if multiplications > budget || circuit.symbolic.len_val() as f64 > ALLOWED_ENTRIES.max(FILL_LIMIT * size) {
            return Ok(None);
        }
        circuit.shares = circuit.factorize(graph, monitor)?;
        Ok(Some(circuit))
    }

    fn shape(&self) -> &SymbolicSupernodalCholesky<usize> {
        let SymbolicCholeskyRaw::Supernodal(shape) = self.symbolic.raw() else {
            unreachable!("the factor was forced to be supernodal")
        };
        shape
    }

    /// The node in each place, and the place of each node.
    fn order(&self) -> (&[usize], &[usize]) {
        self.symbolic.perm().expect("an order was asked for").arrays()
    }

    /// A supernode's own places, and the later ones that its columns reach.
    fn rows_of(&self, supernode: usize) -> (std::ops::Range<usize>, &[usize]) {
        let shape = self.shape();
        (shape.supernode_begin()[supernode]..shape.supernode_end()[supernode], shape.supernode(supernode).pattern())
    }

    fn parent(&self, supernode: usize) -> Option<usize> {
        self.rows_of(supernode).1.first().map(|&place| self.owners[place] as usize)
    }

    fn factorize(&self, graph: &Graph, monitor: &dyn Monitor) -> Result<Vec<f64>, Cancelled> {
        let ((order, places), total) = (self.order(), self.shape().n_supernodes());
        let mut shares = Vec::with_capacity(self.symbolic.len_val());
        // The weights that each supernode's children have added between its rows.
        let mut inherited: Vec<Vec<(usize, Vec<f64>)>> = vec![Vec::new(); total];
        let (mut front, mut slots) = (Vec::new(), vec![0; order.len()]);
        for supernode in 0..total {
            let (own, below) = self.rows_of(supernode);
            let (width, height) = (own.len(), own.len() + below.len());
            own.clone().chain(below.iter().copied()).enumerate().for_each(|(slot, place)| slots[place] = slot);
            front.clear();
            front.resize(height * height, 0.0);
            for (column, place) in front.chunks_exact_mut(height).zip(own) {
                for (other, weight) in graph.edges(order[place]).filter(|edge| places[edge.0] > place) {
                    column[slots[places[other]]] = weight;
                }
            }
            for (child, weights) in std::mem::take(&mut inherited[supernode]) {
                let (rows, mut weights) = (self.rows_of(child).1, weights.iter());
                for (at, &place) in rows.iter().enumerate() {
                    let column = &mut front[slots[place] * height..][..height];
                    rows[at + 1..].iter().zip(&mut weights).for_each(|(&row, weight)| column[slots[row]] += weight);
                }
            }
            eliminate(&mut front, height, width, &mut shares);
            if let Some(parent) = self.parent(supernode).filter(|_| below.len() > 1) {
                let mut left = Vec::with_capacity(below.len() * (below.len() - 1) / 2);
                (width..height).for_each(|at| left.extend_from_slice(&front[at * height..][at + 1..height]));
                inherited[parent].push((supernode, left));
            }
            if height > 8 * PANEL {
                monitor.progress(Progress { done: supernode, total, residual: None })?;
            }
        }
        Ok(shares)
    }
}

/// Eliminates the first `width` nodes of a front, which holds weights below its diagonal, column by column.
fn eliminate(front: &mut [f64], height: usize, width: usize, shares: &mut Vec<f64>) {
    for first in (0..width).step_by(PANEL) {
        let (end, panel_start) = (width.min(first + PANEL), shares.len());
        // In a small front a dense product costs more than it saves.
        let updated = if height <= PANEL / 2 { height } else { end };
        for at in first..end {
            let (own, later) = front[at * height..updated * height].split_at_mut(height);
            let pivot: f64 = own[at + 1..].iter().sum();
            // The last node of a component has no weight left, and no current either.
            let inverse = if pivot >= f64::MIN_POSITIVE { pivot.recip() } else { 0.0 };
            own[at] = 1.0;
            shares.extend(own.iter().map(|weight| weight * inverse));
            for (next, column) in (at + 1..).zip(later.chunks_exact_mut(height)) {
                let share = own[next] * inverse;
                column[next + 1..].iter_mut().zip(&own[next + 1..]).for_each(|(sum, weight)| *sum += share * weight);
            }
        }
        if updated < height {
            let (panel, rest) = front[first * height..].split_at_mut((end - first) * height);
            let lower_rows = |panel| MatRef::from_column_major_slice(panel, height, end - first).get(end.., ..);
            let rest = MatMut::from_column_major_slice_mut(rest, height, height - end).get_mut(end.., ..);
            let (weights, shares) = (lower_rows(panel), lower_rows(&shares[panel_start..]).transpose());
            let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
            matmul(rest, lower, Accum::Add, weights, full, shares, full, 1.0, Par::Seq);
        }
    }
}
