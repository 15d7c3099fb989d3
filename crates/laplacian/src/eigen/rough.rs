//! The first digit of the lowest eigenpairs of a large graph, in time and memory that grow like its size.
//!
//! A regularised graph has no tiny eigenvalues, so a few rounds of subspace iteration from random vectors do. Any other
//! is contracted level by level. The smallest level is solved properly, and on the way back each level takes the
//! vectors of the one below and smooths away their steps (cascadic multigrid: Bornemann and Deuflhard 1996).

use graph_core::Graph;
use lanczos::{Block, Convergence, Options, Progress, Subspace};

use super::choice::{self, Solved};
use super::{Accuracy, EigenOptions, Solver};
use crate::Error;
use crate::inverse::{aggregate, has_hubs, is_treelike};
use crate::operator::Laplacian;
use crate::pencil::Pencil;

/// Smaller components are solved to a residual.
const LEAST_ENTRIES: usize = 2_000_000;
/// The nodes that a level needs for each vector.
const NODES_PER_VECTOR: usize = 50;
/// A level with no more nodes than this for each vector is not contracted.
const COARSEST_PER_VECTOR: usize = 1000;
/// The highest degree of a round from random vectors, and on the finest level.
const RANDOM_DEGREE: usize = 40;
const FINEST_DEGREE: usize = 12;
/// The share of the spectrum that the first round lets through.
const FIRST_CUTOFF: f64 = 0.4;
/// Rounds from random vectors end once no wanted value falls by this share of itself, or by the next of the spectrum.
const SETTLED: f64 = 0.08;
const SETTLED_OF_TOP: f64 = 0.005;
const MOST_ROUNDS: usize = 30;

/// Whether a graph is solved here.
pub(super) fn suits(graph: &Graph, options: &EigenOptions) -> bool {
    (options.accuracy, options.solver) == (Accuracy::Rough, Solver::Auto)
        && graph.targets().len() >= LEAST_ENTRIES
        && graph.node_count() > NODES_PER_VECTOR * width_for(options.count)
        // The exact factor of a road network costs no more, and contraction would swallow the twigs around hubs.
        && (options.regularization > 0.0 || !(is_treelike(graph) || has_hubs(graph)))
}

/// The wanted vectors and a few guards.
fn width_for(count: usize) -> usize {
    (count + (count / 8).max(3)).next_multiple_of(4)
}

pub(super) fn solve(pencil: &Pencil, options: &Options) -> Result<Solved, Error> {
    let (operator, mut work) = (Laplacian::new(pencil), Convergence::default());
    let (subspace, start) = match pencil.ground[0] > 0.0 {
        true => (from_random(&operator, pencil, options, &mut work)?, "random vectors"),
        false => (from_coarse(&operator, pencil, FINEST_DEGREE, options, &mut work)?, "those of contracted graphs"),
    };
    let reason = format!("the graph is large and rough vectors suffice, so a few filtering rounds start from {start}");
    Ok(Solved { pairs: subspace.finish(&operator, options.count, work), reordered: None, solver: "subspace", reason })
}

fn from_random(
    operator: &Laplacian,
    pencil: &Pencil,
    options: &Options,
    work: &mut Convergence,
) -> Result<Subspace, Error> {
    options.monitor.phase("eigenpairs");
    let (total, width) = (options.count, width_for(options.count));
    let top = pencil.upper_bound();
    let mut subspace = Subspace::new(vec![FIRST_CUTOFF * top; width], Block::random(pencil.len(), width, options.seed));
    for round in 0..MOST_ROUNDS {
        let before = subspace.values.clone();
        subspace.filter(operator, None, RANDOM_DEGREE, work)?;
        let settled =
            |(now, before): &(&f64, &f64)| round > 0 && *before - *now <= (SETTLED * **now).min(SETTLED_OF_TOP * top);
        let done = subspace.values.iter().zip(&before).take(total).filter(settled).count();
        options.monitor.progress(Progress { done, total, residual: None })?;
        if done == total {
            break;
        }
    }
    Ok(subspace)
}

fn from_coarse(
    operator: &Laplacian,
    pencil: &Pencil,
    degree: usize,
    options: &Options,
    work: &mut Convergence,
) -> Result<Subspace, Error> {
    let width = width_for(options.count);
    options.monitor.phase("contracting");
    let contraction = (pencil.len() > COARSEST_PER_VECTOR * width).then(|| aggregate(&pencil.graph));
    let is_useful = |count: usize| (NODES_PER_VECTOR * width..pencil.len() * 3 / 4).contains(&count);
    let Some((groups, count)) = contraction.filter(|contraction| is_useful(contraction.1)) else {
        return solve_coarsest(pencil, &Options { count: width, ..*options }, work);
    };
    let coarse = pencil.contracted(&groups, count);
    // A level with half the entries can afford a higher degree.
    let is_cheap = 2 * coarse.graph.edge_count() < pencil.graph.edge_count();
    let coarse_degree = if is_cheap { 3 * degree / 2 } else { degree };
    let Subspace { values, vectors, .. } =
        from_coarse(&Laplacian::new(&coarse), &coarse, coarse_degree, options, work)?;

    options.monitor.phase("eigenpairs");
    options.monitor.progress(Progress::default())?;
    let mut subspace = Subspace::new(values, pencil.spread(&coarse.mass, &groups, &vectors));
    drop((coarse, vectors));
    subspace.filter(operator, pencil.null_vector().as_ref(), degree, work)?;
    Ok(subspace)
}

fn solve_coarsest(pencil: &Pencil, options: &Options, work: &mut Convergence) -> Result<Subspace, Error> {
    let pairs = choice::solve(pencil, &pencil.graph.traverse().spans[0], Solver::Auto, options)?.in_given_order().pairs;
    work.include(&pairs.convergence);
    Ok(Subspace::new(pairs.values, pairs.vectors))
}
