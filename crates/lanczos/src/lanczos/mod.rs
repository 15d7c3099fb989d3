//! Restarted Lanczos: the two entry points, and the search for every copy of a repeated eigenvalue.
//!
//! A block of b vectors sees at most b copies of an eigenvalue. So where it finds fewer there are no more, and where
//! it finds b, those are locked and a fresh random block looks again.

mod chebyshev;
mod filter;
mod krylov;
mod panels;
mod run;
mod subspace;
mod transform;

use filter::Filter;
use run::{Batch, Run};
pub use subspace::Subspace;
use transform::{Inverse, Transform};

use crate::operator::DoublePrecision;
use crate::{
    Block, Convergence, Eigenpairs, Error, Operator, Options, Preconditioner, Real, Ritz, dense, rayleigh_ritz,
};

const POLISHING_ROUNDS: i32 = 5;
/// Polishing ends when a round leaves more than this share of the residual.
const STALLED: f64 = 0.9;

/// The smallest eigenpairs by thick-restart block Lanczos on a Chebyshev filter that it tunes itself.
///
/// The number of products grows with √(‖A‖ / λ), where λ is the width of the wanted part of the spectrum.
pub fn lanczos(operator: &dyn Operator, options: &Options) -> Result<Eigenpairs, Error> {
    if dense::is_small(options.check(operator)?, options.count) {
        return dense::dense(operator, options);
    }
    let (mut work, mut rough) = (Convergence::default(), None);
    if let Some(single) = operator.single_precision() {
        let mut filter = Filter::new(operator, single, options, &mut work)?;
        match solve(operator, &mut filter, options, &mut work) {
            Ok((ritz, excess)) if excess <= 1.0 => return Ok(ritz.finish(options.count, work)),
            Ok((ritz, _)) => rough = Some(ritz.vectors),
            Err(Error::NotConverged(_)) if filter.is_too_narrow() => {}
            Err(error) => return Err(error),
        }
    }
    let (double, options) =
        (DoublePrecision(operator), Options { start: rough.as_ref().or(options.start), ..*options });
    let mut filter = Filter::new(operator, &double, &options, &mut work)?;
    accept(solve(operator, &mut filter, &options, &mut work)?.0, &options, work)
}

/// The smallest eigenpairs by thick-restart block Lanczos on (A − shift · I)⁻¹, which `inverse` must apply exactly.
///
/// The shift must lie below every eigenvalue. The number of solves does not depend on how small the eigenvalues are.
pub fn shift_invert(
    operator: &dyn Operator,
    inverse: &dyn Preconditioner,
    shift: f64,
    options: &Options,
) -> Result<Eigenpairs, Error> {
    if dense::is_small(options.check(operator)?, options.count) {
        return dense::dense(operator, options);
    }
    let (mut work, mut transform) = (Convergence::default(), Inverse { inverse, shift, panel: Block::default() });
    accept(solve(operator, &mut transform, options, &mut work)?.0, options, work)
}

/// A wider block needs more products, but each costs less, since one pass over the matrix serves them all.
fn block_width(wanted: usize) -> usize {
    match wanted {
        ..=2 => wanted,
        3..48 => 4,
        _ => 8,
    }
}

fn accept(ritz: Ritz, options: &Options, work: Convergence) -> Result<Eigenpairs, Error> {
    let converged = ritz.excess(options) <= 1.0;
    let pairs = ritz.finish(options.count, work);
    if converged { Ok(pairs) } else { Err(Error::NotConverged(pairs.convergence)) }
}

/// Finds the pairs, checks them against the operator, and polishes them while that helps. Also returns how many times
/// too large the worst residual still is.
fn solve<T: Real>(
    operator: &dyn Operator,
    transform: &mut dyn Transform<T>,
    options: &Options,
    work: &mut Convergence,
) -> Result<(Ritz, f64), Error> {
    let Batch { values, mut vectors, next, .. } = find_every_copy(operator.dimension(), transform, options, work)?;
    let rounding = transform.rounding_residual();
    let foreseen = options.tolerance.excess(&values, &vec![rounding; values.len()]);
    if foreseen > 2.0 {
        transform.polish(&mut vectors, &values, foreseen, 0, work);
    }
    let mut ritz = rayleigh_ritz(operator, vectors, options.locked, work)?;
    // Single precision can mix a pair with a close one that is not wanted, which costs its value residual² / gap.
    let excess_of = |ritz: &Ritz| {
        let pairs = ritz.values.iter().zip(&ritz.residuals).zip(options.tolerance.value_limits(&ritz.values));
        let mixing = pairs.map(|((value, residual), limit)| residual / (limit * (next - value).max(limit)).sqrt());
        mixing.filter(|_| T::PRECISION > f64::EPSILON).fold(ritz.excess(options), f64::max)
    };
    let mut before = f64::INFINITY;
    for round in 0..POLISHING_ROUNDS {
        let excess = excess_of(&ritz);
        if excess <= 1.0 || excess > STALLED * before {
            break;
        }
        transform.polish(&mut ritz.vectors, &ritz.values, excess, round, work);
        (ritz, before) = (rayleigh_ritz(operator, ritz.vectors, options.locked, work)?, excess);
    }
    let excess = excess_of(&ritz);
    Ok((ritz, excess))
}

fn find_every_copy<T: Real>(
    dimension: usize,
    transform: &mut dyn Transform<T>,
    options: &Options,
    work: &mut Convergence,
) -> Result<Batch, Error> {
    let count = options.count;
    let mut found =
        Batch { values: Vec::new(), errors: Vec::new(), vectors: Block::zeros(dimension, 0), next: f64::INFINITY };
    let (mut wanted, mut bar) = (count, f64::INFINITY);
    for pass in 0.. {
        let locked = [options.locked_views(), vec![found.vectors.view()]].concat();
        let width = block_width(wanted);
        let batch = Run { options, locked, wanted, width, bar, pass }.converge(transform, work)?;
        let unsure_from = batch.may_hide_more(width);
        found = found.merge(batch, count);
        if found.values.len() < count {
            wanted = count - found.values.len();
            continue;
        }
        bar = found.values[count - 1] - 2.0 * found.errors[count - 1];
        if unsure_from >= bar {
            break;
        }
        // The first look mostly finds nothing new, so it asks for little.
        let most = if pass == 0 { 4 } else { 16 };
        wanted = found.values.iter().filter(|&&value| value > unsure_from).count().clamp(1, most);
    }
    Ok(found)
}
