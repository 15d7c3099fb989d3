//! Eigenpairs from an exact factor.
//!
//! A low eigenvector is nearly harmonic on the nodes that are eliminated first. So Lanczos runs on the much smaller
//! pencil that they leave (Guyan 1965), its vectors are extended to all nodes, and a few steps of inverse iteration on
//! the whole block finish them. Where the reduction could hide an eigenvalue, Lanczos runs at full size.

use lanczos::{Block, Convergence, Eigenpairs, Error, Options, Preconditioner, Reference, Tolerance};

use crate::inverse::Inverse;
use crate::operator::Laplacian;
use crate::pencil::Pencil;

/// A reduced pencil needs this many nodes for each vector to resolve them all.
const NODES_PER_VECTOR: usize = 1000;
/// A node costs a Lanczos step as much as this many entries of the factor. A stage that saves less than the factor
/// costs is not worth the error that it adds.
const ENTRIES_PER_NODE: usize = 60;
/// Past this, Lanczos is lost in a cluster of eigenvalues below the shift.
const SOLVES_PER_PAIR: usize = 20;
/// More steps in a row would let the null vector grow out of its rounding error.
const STEPS_PER_CHECK: usize = 2;
/// If inverse iteration needs more, Lanczos at full size is faster.
const MOST_STEPS_LEFT: f64 = 10.0;

pub(super) fn eigenpairs(
    pencil: &Pencil,
    inverse: &Inverse,
    shift: f64,
    options: &Options,
) -> Result<Eigenpairs, Error> {
    let (operator, null_vector) = (Laplacian::new(pencil), pencil.null_vector());
    let fallback = Options { locked: null_vector.as_ref(), preconditioner: Some(inverse), ..*options };
    // A factor mostly resolves even negligible eigenvalues at no cost, which a very long graph needs.
    let tolerance = Tolerance { negligible: 0.0, ..options.tolerance };
    let options = Options { tolerance, max_products: SOLVES_PER_PAIR * (options.count + 16), ..fallback };
    let mut work = Convergence::default();
    let mut guesses = reduced_guesses(inverse, shift, &options, &mut work)?;
    let mut before = f64::INFINITY;
    let mut pairs = loop {
        let Some(mut vectors) = guesses.take() else {
            break lanczos::shift_invert(&operator, inverse, -shift, &options).or_else(|error| match error {
                Error::NotConverged(_) => lanczos::lobpcg(&operator, &fallback),
                other => Err(other),
            })?;
        };
        for _ in 0..STEPS_PER_CHECK {
            inverse.apply(&mut vectors);
            (work.iterations, work.solves) = (work.iterations + 1, work.solves + vectors.columns());
        }
        let ritz = lanczos::rayleigh_ritz(&operator, vectors, options.locked, &mut work)?;
        let excess = ritz.excess(&options);
        if excess <= 1.0 {
            break ritz.finish(options.count, Convergence::default());
        }
        let residual = Some(ritz.largest_residual(options.count));
        options.monitor.progress(lanczos::Progress { done: 0, total: options.count, residual })?;
        // The residuals fall by about the same factor with each step.
        let steps_left = excess.ln() / (before / excess).powf(1.0 / STEPS_PER_CHECK as f64).ln();
        guesses = (0.0..=MOST_STEPS_LEFT).contains(&steps_left).then_some(ritz.vectors);
        before = excess;
    };
    pairs.convergence.include(&work);
    Ok(pairs)
}

/// Vectors from the smallest reduced pencil that is sure to show every wanted eigenvalue, if there is one.
fn reduced_guesses(
    inverse: &Inverse,
    shift: f64,
    options: &Options,
    work: &mut Convergence,
) -> Result<Option<Block>, Error> {
    let width = if options.count == 1 { 2 } else { (options.count + 1 + options.count / 16).next_multiple_of(4) };
    let depth = inverse
        .stage_sizes()
        .take_while(|&(before, after)| {
            after >= NODES_PER_VECTOR * width && (before - after) * ENTRIES_PER_NODE >= inverse.core_entries()
        })
        .count();
    if depth == 0 {
        return Ok(None);
    }
    let pencil = inverse.reduced(depth);
    let relative = options.tolerance.relative.min(3e-3);
    let tolerance = Tolerance {
        absolute: 0.3 * options.tolerance.absolute,
        relative,
        reference: Reference::Own,
        ..options.tolerance
    };
    let null_vector = pencil.null_vector();
    let request = Options { count: width, tolerance, locked: null_vector.as_ref(), ..*options };
    let solve = |vectors: &mut Block| inverse.apply_reduced(depth, vectors);
    let mut pairs = match lanczos::shift_invert(&Laplacian::new(pencil), &solve, -shift, &request) {
        Err(Error::NotConverged(_)) => return Ok(None),
        result => result?,
    };
    work.include(&pairs.convergence);
    // The block ends where the eigenvalues beyond it, whatever the reduction did to them, are above the wanted ones.
    let is_unwanted = |value: f64| 1.0 / (inverse.hidden_time(depth) + 1.0 / value) > pairs.values[options.count - 1];
    let needed = pairs.values.iter().position(|&value| is_unwanted(value));
    Ok(needed.map(|needed| {
        pairs.vectors.truncate(if needed < 3 { needed } else { needed.next_multiple_of(4) });
        inverse.extend(depth, &pairs.vectors)
    }))
}
