//! The smallest eigenpairs of a graph: split it into components, solve each, and merge the results.

mod choice;
mod factored;
mod graded;
mod leaves;
mod options;
mod rough;
mod walk;

use std::borrow::Cow;

use choice::Solved;
use graph_core::{Graph, Span, Traversal};
use lanczos::{Block, Convergence, Eigenpairs};
use monitor::{Monitor, Silent};
pub use options::{Accuracy, EigenOptions, Kind, Solver};
use rayon::prelude::*;

use crate::Error;
use crate::pencil::{Pencil, per_node, pick};

/// The most entries of the eigenvectors together: 128 GiB.
const MOST_ENTRIES: usize = 1 << 34;
/// Below this share of the norm, an eigenvalue's last digits are lost in a product, and it is recomputed edge by edge.
const TINY: f64 = 1e-8;
/// Components above this size are solved one at a time, with progress reports.
const LARGE_COMPONENT: usize = 5000;
const NO_PART: u32 = u32::MAX;

/// The smallest eigenpairs of a Laplacian.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// Ascending, with a zero for each component and every copy of a repeated value.
    pub values: Vec<f64>,
    /// One row a node and one unit column a value. The entry of largest magnitude in each column is positive.
    pub vectors: Block,
    /// ‖Lx − λx‖ of each pair.
    pub residuals: Vec<f64>,
    /// How the largest component was solved, and each other one that is large.
    pub solves: Vec<SolveRecord>,
}

/// Which solver ran on one component, and why.
#[derive(Clone, Debug, serde::Serialize)]
pub struct SolveRecord {
    /// The size of the component.
    pub nodes: usize,
    /// The name of the [`Solver`] that gave the result, or `subspace` for the iteration behind [`Accuracy::Rough`].
    pub solver: &'static str,
    /// The reason for the choice, in words.
    pub reason: String,
    /// The work, with that of any solver that was tried first.
    pub convergence: Convergence,
}

/// The eigenpairs of one component.
struct Part {
    /// The graph's node behind each row of the vectors.
    nodes: Vec<u32>,
    /// Beside `pairs`, unless the graph is regularised.
    null_vector: Option<Block>,
    pairs: Eigenpairs,
    record: Option<SolveRecord>,
}

/// The `options.count` smallest eigenpairs of a graph's Laplacian.
///
/// A node without edges counts as a component, with the eigenvalue zero. Where there are more components than wanted
/// pairs, the vectors are those of the largest components.
pub fn eigenpairs(graph: &Graph, options: &EigenOptions, monitor: &dyn Monitor) -> Result<Spectrum, Error> {
    solve(graph, options, true, monitor)
}

/// [`eigenpairs`] with no columns in [`Spectrum::vectors`], which saves the time and memory of putting them in order.
pub fn eigenvalues(graph: &Graph, options: &EigenOptions, monitor: &dyn Monitor) -> Result<Spectrum, Error> {
    solve(graph, options, false, monitor)
}

fn solve(graph: &Graph, options: &EigenOptions, with_vectors: bool, monitor: &dyn Monitor) -> Result<Spectrum, Error> {
    let (nodes, count) = (graph.node_count(), options.count);
    options.check(nodes)?;
    if nodes.saturating_mul(count) > MOST_ENTRIES {
        let gigabytes = nodes as f64 * count as f64 * 8e-9;
        return Err(Error::TooLarge(format!(
            "{count} eigenvectors of {nodes} nodes need {gigabytes:.0} GB; ask for fewer"
        )));
    }
    // Entering the pool once spares every parallel loop the cost of waking a worker from outside it.
    rayon::scope(|_| {
        monitor.phase("reordering");
        let Traversal { order, mut spans } = graph.traverse();
        let wanted = if options.regularization > 0.0 {
            // Without null vectors, nothing says which components matter, so all are solved as one.
            spans = vec![Span { nodes: 0..nodes, ..spans[0] }];
            count
        } else {
            spans.truncate(count);
            count - spans.len()
        };
        let solve = |span: &Span, monitor: &dyn Monitor| {
            solve_component(graph, &order[span.nodes.clone()], span, wanted, options, monitor)
        };
        let large = spans.partition_point(|span| span.nodes.len() > LARGE_COMPONENT).max(1);
        let mut parts = spans[..large].iter().map(|span| solve(span, monitor)).collect::<Result<Vec<_>, _>>()?;
        let solves = parts.iter_mut().filter_map(|part| part.record.take()).collect();
        for part in spans[large..].par_iter().map(|span| solve(span, &Silent)).collect::<Vec<_>>() {
            parts.push(part?);
        }
        let chosen = lowest(&parts, count);
        let after_zeros = |each: fn(&Eigenpairs) -> &[f64]| {
            let rest = chosen.iter().map(|&(part, column)| each(&parts[part].pairs)[column]);
            std::iter::repeat_n(0.0, count - chosen.len()).chain(rest).collect()
        };
        let (values, residuals) = (after_zeros(|pairs| &pairs.values), after_zeros(|pairs| &pairs.residuals));
        let vectors = if with_vectors { gather_vectors(parts, &chosen, nodes, count) } else { Block::zeros(nodes, 0) };
        Ok(Spectrum { values, vectors, residuals, solves })
    })
}

fn solve_component(
    graph: &Graph,
    breadth_first: &[u32],
    span: &Span,
    wanted: usize,
    options: &EigenOptions,
    monitor: &dyn Monitor,
) -> Result<Part, Error> {
    // A rough solve takes too few products to repay a copy in a better order.
    let (nodes, pencil) = if breadth_first.len() == graph.node_count() && rough::suits(graph, options) {
        (per_node(graph.node_count(), |node| node as u32), pencil_of(Cow::Borrowed(graph), options))
    } else {
        let nodes = graph.order_for_locality(breadth_first);
        let pencil = pencil_of(Cow::Owned(graph.subgraph(&nodes)), options);
        (nodes, pencil)
    };
    let count = wanted.min(nodes.len() - usize::from(options.regularization == 0.0));
    if count == 0 {
        let pairs = Eigenpairs { vectors: Block::zeros(nodes.len(), 0), ..Eigenpairs::default() };
        return finish(&pencil, nodes, pairs, options);
    }
    let unit = match options.laplacian {
        Kind::Symmetric => 1.0,
        Kind::Combinatorial => (0..pencil.len()).map(|node| pencil.diagonal(node)).fold(0.0, f64::max),
        Kind::RandomWalk => walk::residual_unit(&pencil),
    };
    let tolerance = options.accuracy.tolerance(unit, pencil.upper_bound());
    let request = lanczos::Options { tolerance, seed: options.seed, monitor, ..lanczos::Options::new(count) };
    let solve = |given: &Pencil| match rough::suits(&given.graph, options) {
        true => rough::solve(given, &request),
        false => choice::solve(given, span, options.solver, &request),
    };
    let Solved { mut pairs, reordered, solver, reason } = leaves::solve(&pencil, count, solve)?;
    let (pencil, nodes) = match reordered {
        Some((pencil, order)) => (pencil, pick(&nodes, &order)),
        None => (pencil, nodes),
    };
    if options.laplacian == Kind::Combinatorial && matches!(options.accuracy, Accuracy::Residual(..=1e-8)) {
        graded::sharpen(&pencil, &mut pairs, &request)?;
    }
    let record = Some(SolveRecord { nodes: nodes.len(), solver, reason, convergence: pairs.convergence });
    Ok(Part { record, ..finish(&pencil, nodes, pairs, options)? })
}

fn pencil_of<'a>(graph: Cow<'a, Graph>, options: &EigenOptions) -> Pencil<'a> {
    let (nodes, ground) = (graph.node_count(), options.regularization);
    let mass = per_node(nodes, |node| match graph.degree(node) + ground {
        degree if degree > 0.0 && options.laplacian != Kind::Combinatorial => degree,
        _ => 1.0,
    });
    Pencil { graph, ground: vec![ground; nodes], mass }
}

/// Sharpens tiny eigenvalues, and turns the symmetric operator's vectors into those of the wanted Laplacian.
fn finish(pencil: &Pencil, nodes: Vec<u32>, mut pairs: Eigenpairs, options: &EigenOptions) -> Result<Part, Error> {
    let tiny = TINY * pencil.upper_bound();
    for (column, value) in pairs.values.iter_mut().enumerate().filter(|(_, value)| **value < tiny) {
        *value = pencil.energy(&pairs.vectors, column);
    }
    let mut null_vector = pencil.null_vector();
    if options.laplacian == Kind::RandomWalk {
        walk::convert(pencil, &mut pairs)?;
        null_vector.iter_mut().for_each(|vector| vector.as_mut_slice().fill((nodes.len() as f64).sqrt().recip()));
        if let Accuracy::Residual(limit) = options.accuracy
            && let Some(&residual) = pairs.residuals.iter().find(|residual| residual.is_nan() || **residual > limit)
        {
            return Err(Error::NotConverged { residual, products: pairs.convergence.products });
        }
    }
    Ok(Part { nodes, null_vector, pairs, record: None })
}

/// The part and column of each of the `count` smallest pairs that is no null vector.
fn lowest(parts: &[Part], count: usize) -> Vec<(usize, usize)> {
    let zeros = parts.iter().filter(|part| part.null_vector.is_some()).count();
    let pairs =
        parts.iter().enumerate().flat_map(|(at, part)| (0..part.pairs.values.len()).map(move |column| (at, column)));
    let mut chosen: Vec<_> = pairs.collect();
    let value = |&(part, column): &(usize, usize)| parts[part].pairs.values[column];
    chosen.sort_by(|a, b| value(a).total_cmp(&value(b)));
    chosen.truncate(count - zeros);
    chosen
}

/// The null vectors and then the chosen ones, in the graph's own order of nodes.
fn gather_vectors(mut parts: Vec<Part>, chosen: &[(usize, usize)], nodes: usize, count: usize) -> Block {
    let signs: Vec<_> = parts.iter().map(|part| part.pairs.vectors.column_signs()).collect();
    if let [Part { nodes: order, null_vector: None, pairs, .. }] = &mut parts[..]
        && order.is_sorted()
        && pairs.values.is_sorted()
    {
        pairs.vectors.for_each_row(|_, row| row.iter_mut().zip(&signs[0]).for_each(|(entry, sign)| *entry *= sign));
        return std::mem::take(&mut pairs.vectors);
    }
    let mut moves = vec![Vec::new(); parts.len()];
    for (target, &(part, column)) in (count - chosen.len()..).zip(chosen) {
        moves[part].push((column, target, signs[part][column]));
    }
    let mut homes = vec![(NO_PART, 0); nodes];
    for (index, part) in (0..).zip(&parts) {
        (0u32..).zip(&part.nodes).for_each(|(row, &node)| homes[node as usize] = (index, row));
    }
    let mut vectors = Block::zeros(nodes, count);
    vectors.for_each_row(|node, entries| {
        let (index, row) = (homes[node].0 as usize, homes[node].1 as usize);
        let Some(part) = parts.get(index) else { return };
        if let Some(null_vector) = &part.null_vector {
            entries[index] = null_vector.row(row)[0];
        }
        let source = part.pairs.vectors.row(row);
        moves[index].iter().for_each(|&(column, target, sign)| entries[target] = sign * source[column]);
    });
    vectors
}
