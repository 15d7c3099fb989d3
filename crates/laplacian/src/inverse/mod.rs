//! Exact and approximate inverses of a pencil's operator.
//!
//! Both first eliminate nodes of low degree, in stages. The core that is left goes to sparse Cholesky for an exact
//! inverse, or to multigrid for an approximate one. Elimination wants the nodes in its own order, so an inverse comes
//! with the order in which the problem must then be stated.

mod aggregation;
mod cholesky;
mod elimination;
mod multigrid;
mod stage;
mod strips;
mod subtrees;

use std::sync::Mutex;

pub(crate) use aggregation::aggregate;
use cholesky::Analysis;
use elimination::Elimination;
use graph_core::{Graph, Span, positions};
use lanczos::{Block, Preconditioner};
use multigrid::Multigrid;
use stage::Stage;
use subtrees::Subtrees;

use crate::Error;
use crate::pencil::{Pencil, pick};

/// Eliminating a node with no more neighbours than this never adds edges.
const FREE_DEGREE: usize = 3;
/// Past this degree, minimum-degree ordering with supernodes beats elimination in rounds.
const FACTOR_DEGREE: usize = 12;
/// A cheap factor has at most this many entries for each one of the graph.
const FILL_LIMIT: f64 = 20.0;
/// The cube of the widest breadth-first level, for each entry of the graph, above which a mesh has no cheap factor.
const MOST_WIDTH_CUBED: f64 = 30_000.0;
/// A hub has this many times the mean number of neighbours.
const HUB_DEGREE: usize = 20;
/// A larger core with hubs takes long even to order, and its factor is almost always dense.
const MOST_CORE_EDGES_WITH_HUBS: usize = 1_500_000;

enum Core {
    Exact(Subtrees),
    Approximate(Multigrid),
}

/// The inverse of M^-½ (L + G + shift · M) M^-½.
pub(crate) struct Inverse {
    stages: Vec<Stage>,
    core: Core,
}

/// An inverse, and the pencil in the order that it needs.
pub(crate) struct Prepared {
    pub inverse: Inverse,
    pub pencil: Pencil<'static>,
    /// The node of the given pencil that stands in each place.
    pub order: Vec<u32>,
}

/// The work of an exact factor, known before any of its arithmetic is done.
pub(crate) struct FactorPlan<'a> {
    pencil: &'a Pencil<'a>,
    shift: f64,
    eliminations: Vec<Elimination>,
    analysis: Analysis,
}

impl<'a> FactorPlan<'a> {
    pub fn new(pencil: &'a Pencil<'a>, shift: f64) -> Result<Self, Error> {
        Self::after(elimination::in_stages(pencil, shift, FACTOR_DEGREE), pencil, shift)
    }

    /// The plan, if the factor is sparse and takes at most this many multiplications for each entry of the graph.
    pub fn if_cheap(pencil: &'a Pencil<'a>, shift: f64, multiplications: f64) -> Result<Option<Self>, Error> {
        let eliminations = elimination::in_stages(pencil, shift, FACTOR_DEGREE);
        let core = &core_of(pencil, &eliminations).graph;
        if core.edge_count() > MOST_CORE_EDGES_WITH_HUBS && has_hubs(core) {
            return Ok(None);
        }
        let (plan, size) = (Self::after(eliminations, pencil, shift)?, size_of_graph(&pencil.graph));
        let is_cheap =
            plan.entries() <= FILL_LIMIT * size + 1e6 && plan.analysis.multiplications <= multiplications * size + 1e8;
        Ok(is_cheap.then_some(plan))
    }

    fn after(eliminations: Vec<Elimination>, pencil: &'a Pencil<'a>, shift: f64) -> Result<Self, Error> {
        let analysis = Analysis::new(&core_of(pencil, &eliminations).graph)?;
        Ok(Self { pencil, shift, eliminations, analysis })
    }

    /// The number of entries in the factor.
    pub fn entries(&self) -> f64 {
        self.eliminations.iter().map(|stage| stage.entries() as f64).sum::<f64>() + self.analysis.entries
    }

    pub fn factorize(self) -> Result<Prepared, Error> {
        let Self { pencil, shift, eliminations, analysis } = self;
        assemble(pencil, &eliminations, |core| Ok(Core::Exact(analysis.factorize(core, shift)?)))
    }
}

/// An approximate inverse, whose cost is linear in the size of any graph.
pub(crate) fn multigrid(pencil: &Pencil, shift: f64) -> Result<Prepared, Error> {
    let eliminations = elimination::in_stages(pencil, shift, FREE_DEGREE);
    assemble(pencil, &eliminations, |core| Ok(Core::Approximate(Multigrid::new(core, shift)?)))
}

fn core_of<'a>(pencil: &'a Pencil<'a>, eliminations: &'a [Elimination]) -> &'a Pencil<'a> {
    eliminations.last().map_or(pencil, |last| &last.reduced)
}

fn assemble(
    pencil: &Pencil,
    eliminations: &[Elimination],
    invert: impl FnOnce(&Pencil) -> Result<Core, Error> + Send,
) -> Result<Prepared, Error> {
    let core = core_of(pencil, eliminations);
    // Each stage's order is its pivots, then the order of the next. Built from the core upwards.
    let mut orders = vec![(0..core.len() as u32).collect::<Vec<_>>()];
    for stage in eliminations.iter().rev() {
        orders.insert(0, [stage.pivots(), &pick(&stage.kept, &orders[0])].concat());
    }
    let stages = || {
        let inputs = std::iter::once(pencil).chain(eliminations.iter().map(|stage| &stage.reduced));
        let parts = eliminations.iter().zip(inputs).zip(orders.windows(2));
        parts
            .map(|((stage, input), orders)| Stage::new(stage, &input.mass, &positions(&orders[0]), &orders[1]))
            .collect()
    };
    let (core, (stages, pencil)) =
        rayon::join(|| invert(core), || rayon::join(stages, || pencil.reordered(&orders[0])));
    Ok(Prepared { inverse: Inverse { stages, core: core? }, pencil, order: orders.swap_remove(0) })
}

impl Inverse {
    /// The size of the pencil before and after each stage. The nodes that it leaves are the last ones in the order.
    pub fn stage_sizes(&self) -> impl Iterator<Item = (usize, usize)> {
        self.stages.iter().map(|stage| (stage.len(), stage.reduced.len()))
    }

    /// The entries of the core's factor, which every solve reads however far the pencil is reduced.
    pub fn core_entries(&self) -> usize {
        match &self.core {
            Core::Exact(factor) => factor.entries(),
            Core::Approximate(_) => 0,
        }
    }

    /// The pencil that `depth` stages leave, with the mass of the eliminated nodes lumped onto the others.
    pub fn reduced(&self, depth: usize) -> &Pencil<'static> {
        &self.stages[depth - 1].reduced
    }

    /// A bound τ on what `depth` stages hide: each eigenvalue has 1/λ ≤ τ + 1/λ', where λ' is the reduced pencil's.
    pub fn hidden_time(&self, depth: usize) -> f64 {
        self.stages[..depth].iter().map(|stage| stage.hidden_time).sum()
    }

    /// The inverse of the pencil that `depth` stages leave.
    pub fn apply_reduced(&self, depth: usize, vectors: &mut Block) {
        let (width, entries) = (vectors.columns(), vectors.as_mut_slice());
        self.stages[depth..].iter().for_each(|stage| stage.forward(entries, width));
        let start = entries.len() - self.stages.last().map_or(entries.len(), |last| last.reduced.len() * width);
        match &self.core {
            Core::Exact(cholesky) => cholesky.apply(&mut entries[start..], width),
            Core::Approximate(multigrid) => multigrid.apply(&mut entries[start..], width),
        }
        self.stages[depth..].iter().rev().for_each(|stage| stage.backward(entries, width));
    }

    /// Extends vectors of a reduced pencil harmonically to all nodes.
    pub fn extend(&self, depth: usize, reduced: &Block) -> Block {
        let mut vectors = Block::zeros(self.stages[0].len(), reduced.columns());
        let entries = vectors.as_mut_slice();
        let start = entries.len() - reduced.as_slice().len();
        entries[start..].copy_from_slice(reduced.as_slice());
        self.stages[..depth].iter().rev().for_each(|stage| stage.backward(entries, reduced.columns()));
        vectors
    }
}

impl Preconditioner for Inverse {
    fn apply(&self, vectors: &mut Block) {
        self.apply_reduced(0, vectors);
    }
}

/// Lends `count` pieces of scratch. They are taken out for the call, so that no lock is held while rayon runs other work.
fn with_scratch<T: Default>(store: &Mutex<Vec<T>>, count: usize, work: impl FnOnce(&mut [T])) {
    let exchange = |pieces| std::mem::replace(&mut *store.lock().expect("never poisoned"), pieces);
    let mut scratch = exchange(Vec::new());
    scratch.resize_with(count, T::default);
    work(&mut scratch);
    exchange(scratch);
}

/// Whether a factor is likely to be cheap. The widest level of a mesh shows its cost, but trees and graphs with hubs have
/// wide levels whatever their fill.
pub(crate) fn may_factor_well(graph: &Graph, span: &Span) -> bool {
    (span.width as f64).powi(3) <= MOST_WIDTH_CUBED * size_of_graph(graph) || is_treelike(graph) || has_hubs(graph)
}

/// Whether a graph has so few edges that elimination leaves little of it.
pub(crate) fn is_treelike(graph: &Graph) -> bool {
    2 * graph.edge_count() < 3 * graph.node_count()
}

pub(crate) fn has_hubs(graph: &Graph) -> bool {
    let largest = graph.offsets().windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
    largest * graph.node_count() > HUB_DEGREE * graph.targets().len()
}

fn size_of_graph(graph: &Graph) -> f64 {
    (graph.targets().len() + graph.node_count()) as f64
}
