//! Digits of small eigenvalues of D − W where the weights span many orders of magnitude.
//!
//! No residual falls below the rounding error of the heaviest edges, and that can exceed these eigenvalues. The inverse
//! has them as its largest, so they are found again from linear solves, which keep their digits.

use lanczos::{Block, Eigenpairs, Operator, Options, Reference, Tolerance};
use monitor::Silent;

use super::options::NEGLIGIBLE;
use crate::operator::Flows;
use crate::pencil::{Pencil, per_node};
use crate::{Error, LinearSystem};

/// Below this share of the norm, the floor of the residual leaves an eigenvalue short of six digits.
const UNRESOLVED: f64 = 5e-11;
/// Pairs below this share are found again with those, which leaves the others orthogonal to them.
const NEARBY: f64 = 1e-8;
/// Up to this norm, only negligible eigenvalues lie below the solvers' shift.
const SAFE_NORM: f64 = 100.0;

/// −(L + G + shift)⁻¹, whose smallest eigenvalues stand for those of L + G.
struct NegatedInverse(LinearSystem, usize);

impl Operator for NegatedInverse {
    fn dimension(&self) -> usize {
        self.1
    }

    fn apply(&self, vectors: &Block, product: &mut Block) {
        let solution = self.0.solve(vectors, 1e-11, &Silent).map(|solution| solution.vectors);
        // The eigensolver turns a NaN into an error.
        let entry = |node, column: usize| solution.as_ref().map_or(f64::NAN, |solution| -solution.row(node)[column]);
        *product = Block::from_fn(vectors.rows(), vectors.columns(), entry);
    }
}

/// Replaces the unresolved pairs, if there are any, of a pencil whose masses are 1.
pub(super) fn sharpen(pencil: &Pencil, pairs: &mut Eigenpairs, options: &Options) -> Result<(), Error> {
    let (norm, nodes, null_vector) = (pencil.upper_bound(), pencil.len(), pencil.null_vector());
    if norm <= SAFE_NORM || !pairs.values.iter().any(|value| (NEGLIGIBLE..UNRESOLVED * norm).contains(&value.abs())) {
        return Ok(());
    }
    let count = pairs.values.partition_point(|&value| value < NEARBY * norm);
    let shift = 0.01 * pairs.values[0].abs().max(pairs.values[count - 1]);
    let ground = per_node(nodes, |node| pencil.ground[node] + shift);
    let inverse = NegatedInverse(LinearSystem::new(&pencil.graph, Some(&ground))?, nodes);
    let tolerance = Tolerance {
        absolute: f64::INFINITY,
        relative: 1e-9,
        reference: Reference::Largest,
        ..Tolerance::absolute(1e-10 / shift)
    };
    let locked = null_vector.as_ref();
    let found = lanczos::lobpcg(&inverse, &Options { count, tolerance, locked, ..*options })?;
    pairs.convergence.include(&found.convergence);

    // Two more solves smooth the error, which would otherwise cost its square times the norm.
    let (mut vectors, mut spare) = (found.vectors, Block::default());
    inverse.apply(&vectors, &mut spare);
    inverse.apply(&spare, &mut vectors);
    let ritz = lanczos::rayleigh_ritz(&Flows(pencil), vectors, locked, &mut pairs.convergence)?;
    let (sharp, mut others) =
        (ritz.vectors.view(), pairs.vectors.view_mut().subcols_mut(count, pairs.values.len() - count));
    let overlap = sharp.transpose() * others.as_ref();
    others -= sharp * overlap;
    pairs.vectors.view_mut().subcols_mut(0, count).copy_from(sharp);
    pairs.values[..count].copy_from_slice(&ritz.values);
    pairs.residuals[..count].copy_from_slice(&ritz.residuals);
    Ok(())
}
