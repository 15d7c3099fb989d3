//! The methods that are one linear system (L + G) Y = B, with G diagonal.

use laplacian::{Block, Convergence, LinearSystem, Preconditioning};

use super::problem::Problem;
use super::{LabelMethod, LabelOptions, LabelRecord, Labeling};
use crate::Error;
use crate::numbering::inherit;

/// The relative residual of the textbook methods.
pub(super) const TOLERANCE: f64 = 1e-9;
const DEFAULT_ALPHA: f64 = 0.99;
/// Classes that share one run of conjugate gradient, which keeps some copies of their columns.
const WIDTH: usize = 16;
/// With more rows than this, only half as many.
const MANY_ROWS: usize = 1 << 18;
/// Below so many tolerances of the largest score, an iterative solution has too few digits left.
const FAINT: f64 = 1e4;
/// An exact factor keeps the digits of every score down to here.
const UNDERFLOW: f64 = 1e-280;
const MOST_ROUNDS: usize = 32;

/// Replaces each column of `block` by the solution for it.
fn solve(
    problem: &Problem,
    system: &LinearSystem,
    block: &mut Block,
    tolerance: f64,
    work: &mut Convergence,
) -> Result<(), Error> {
    let width = if block.rows() > MANY_ROWS { WIDTH / 2 } else { WIDTH };
    for columns in (0..block.columns()).collect::<Vec<_>>().chunks(width) {
        let is_all = columns.len() == block.columns();
        let right = if is_all { std::mem::take(block) } else { block.select(columns) };
        let solution = system.solve(&right, tolerance, problem.monitor)?;
        work.include(&solution.convergence);
        work.residual = work.residual.max(solution.convergence.residual);
        if is_all {
            *block = solution.vectors;
        } else {
            block.for_each_row(|node, row| {
                row[columns[0]..][..columns.len()].copy_from_slice(solution.vectors.row(node))
            });
        }
    }
    Ok(())
}

/// Makes (L + γD) Y = 0 hold at the `free` nodes, with the scores of the others held fixed.
fn extend(
    problem: &Problem,
    scores: &mut Block,
    free: &[u32],
    gamma: f64,
    tolerance: f64,
    work: &mut Convergence,
) -> Result<(), Error> {
    if free.is_empty() {
        return Ok(());
    }
    let mut is_free = vec![false; problem.len()];
    free.iter().for_each(|&node| is_free[node as usize] = true);
    let border = |node: u32| problem.graph.edges(node as usize).filter(|edge| !is_free[edge.0]);
    let ground = |&node: &u32| gamma * problem.degrees[node as usize] + border(node).map(|edge| edge.1).sum::<f64>();
    let system = LinearSystem::new(&problem.graph.subgraph(free), Some(&free.iter().map(ground).collect::<Vec<_>>()))?;
    let mut block = Block::zeros(free.len(), problem.classes);
    block.for_each_row(|at, row| {
        for (other, weight) in border(free[at]) {
            row.iter_mut().zip(scores.row(other)).for_each(|(sum, score)| *sum += weight * score);
        }
    });
    // The squares of faint scores would underflow.
    let unit = magnitude(block.as_slice()).max(UNDERFLOW);
    block.scale_rows(|_| unit.recip());
    solve(problem, &system, &mut block, tolerance, work)?;
    block.scale_rows(|_| unit);
    free.iter().enumerate().for_each(|(at, &node)| scores.row_mut(node as usize).copy_from_slice(block.row(at)));
    Ok(())
}

fn magnitude(scores: &[f64]) -> f64 {
    scores.iter().fold(0.0, |largest, score| if score.abs() > largest { score.abs() } else { largest })
}

/// Solves (L + γD) Y = `sources`, which are zero but at the seeds.
///
/// The scores fall exponentially with the distance from the seeds, and soon lie below any tolerance. So the far nodes
/// are solved again, on their own scale, with the nearer ones held fixed.
fn screened(problem: &Problem, mut scores: Block, gamma: f64, tolerance: f64) -> Result<Labeling, Error> {
    let ground: Vec<_> = problem.degrees.iter().map(|degree| gamma * degree).collect();
    let (system, mut work) = (LinearSystem::new(&problem.graph, Some(&ground))?, Convergence::default());
    solve(problem, &system, &mut scores, tolerance, &mut work)?;
    let rounds = if system.preconditioning() == Preconditioning::Factor { 0 } else { MOST_ROUNDS };
    drop(system);

    let size = |scores: &Block, node: u32| magnitude(scores.row(node as usize));
    let mut far: Vec<_> = (0..problem.len() as u32).filter(|&node| problem.choices(node as usize).len() > 1).collect();
    far.retain(|&node| problem.seeds.binary_search_by_key(&(node as usize), |seed| seed.0).is_err());
    let mut floor = magnitude(scores.as_slice());
    for _ in 0..rounds {
        floor *= (FAINT * tolerance).min(tolerance.sqrt());
        far.retain(|&node| size(&scores, node) < floor);
        if far.is_empty() || floor < UNDERFLOW {
            break;
        }
        extend(problem, &mut scores, &far, gamma, tolerance, &mut work)?;
        floor = far.iter().map(|&node| size(&scores, node)).fold(0.0, f64::max);
    }
    far.retain(|&node| size(&scores, node) < UNDERFLOW);
    let mut found = problem.decide(scores, LabelRecord { convergence: work, faded: far.len(), balanced: None });
    inherit(&problem.graph, &mut found.labels, &far);
    Ok(found)
}

pub(super) fn joachims(problem: &Problem, by_degree: bool) -> Result<Labeling, Error> {
    let weight = |node: usize| if by_degree { problem.degrees[node] } else { 1.0 };
    let (mut ground, mut scores, mut record) =
        (vec![0.0; problem.len()], problem.sources(weight), LabelRecord::default());
    problem.seeds.iter().for_each(|&(node, _)| ground[node] = weight(node));
    solve(
        problem,
        &LinearSystem::new(&problem.graph, Some(&ground))?,
        &mut scores,
        TOLERANCE,
        &mut record.convergence,
    )?;
    Ok(problem.decide(scores, record))
}

/// With `shares`, the unlabelled rows get class-mass normalisation.
pub(super) fn harmonic(problem: &Problem, shares: Option<Vec<f64>>) -> Result<Labeling, Error> {
    let (mut scores, mut record) = (problem.sources(|_| 1.0), LabelRecord::default());
    let mut seeds = problem.seeds.iter().peekable();
    let free: Vec<_> =
        (0..problem.len() as u32).filter(|&node| seeds.next_if(|seed| seed.0 == node as usize).is_none()).collect();
    extend(problem, &mut scores, &free, 0.0, TOLERANCE, &mut record.convergence)?;
    if let Some(shares) = shares {
        let mut masses = vec![f64::MIN_POSITIVE; problem.classes];
        for &node in &free {
            masses.iter_mut().zip(scores.row(node as usize)).for_each(|(mass, score)| *mass += score);
        }
        for &node in &free {
            let factors = shares.iter().zip(&masses);
            let row = scores.row_mut(node as usize).iter_mut().zip(factors);
            row.for_each(|(score, (share, mass))| *score = *score / mass * share * free.len() as f64);
        }
    }
    Ok(problem.decide(scores, record))
}

/// The symmetric form is D^½ (L + γD)⁻¹ γ D^½ S.
pub(super) fn zhou(problem: &Problem, options: &LabelOptions) -> Result<Labeling, Error> {
    let alpha = options.alpha.unwrap_or(DEFAULT_ALPHA);
    let (gamma, is_symmetric) = ((1.0 - alpha) / alpha, options.method == LabelMethod::Zhou);
    let scale = |node: usize| if is_symmetric { problem.degrees[node].sqrt() } else { 1.0 };
    let mut found = screened(problem, problem.sources(|node| gamma * scale(node)), gamma, TOLERANCE)?;
    found.scores.scale_rows(scale);
    Ok(found)
}

/// (L + γD) Y = the centred S. The textbook method has γ = 0.
pub(super) fn poisson(problem: &Problem, gamma: f64, tolerance: f64) -> Result<Labeling, Error> {
    let (mut scores, mut record) = (problem.centred_sources(), LabelRecord::default());
    if gamma > 0.0 {
        return screened(problem, scores, gamma, tolerance);
    }
    solve(problem, &LinearSystem::new(&problem.graph, None)?, &mut scores, tolerance, &mut record.convergence)?;
    let (mut sums, mut volumes) =
        (Block::zeros(problem.present.len(), problem.classes), vec![0.0; problem.present.len()]);
    for (node, (&component, degree)) in problem.components.iter().zip(&problem.degrees).enumerate() {
        volumes[component as usize] += degree;
        sums.row_mut(component as usize)
            .iter_mut()
            .zip(scores.row(node))
            .for_each(|(sum, y): (&mut f64, _)| *sum += degree * y);
    }
    scores.for_each_row(|node, row| {
        let component = problem.components[node] as usize;
        row.iter_mut().zip(sums.row(component)).for_each(|(score, sum)| *score -= sum / volumes[component]);
    });
    Ok(problem.decide(scores, record))
}
