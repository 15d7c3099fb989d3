//! Spectral transforms: functions of the operator that turn its smallest eigenvalues into well separated largest ones.

use faer::{MatMut, MatRef};

use super::krylov::{Krylov, Projection};
use crate::algebra::vectors;
use crate::{Block, Convergence, Error, Preconditioner, Real};

pub(super) trait Transform<T: Real> {
    /// Starts the factorisation, and chooses the transform's parameters if it has any.
    fn start(
        &mut self,
        krylov: &mut Krylov<T>,
        _wanted: usize,
        guesses: Option<&Block>,
        _work: &mut Convergence,
    ) -> Result<(), Error> {
        krylov.start(guesses)
    }

    /// output ← B · input.
    fn apply(&mut self, input: MatRef<'_, T>, output: MatMut<'_, T>, work: &mut Convergence);

    /// The operator's eigenvalue for one of B.
    fn eigenvalue(&self, ritz_value: f64) -> f64;

    /// The operator's residual that a Ritz pair of B is expected to have; infinite if the pair cannot be trusted.
    fn residual(&self, ritz_value: f64, ritz_residual: f64) -> f64;

    /// Ritz vectors whose value is above this improve when B is applied to them.
    fn purifies_above(&self) -> f64;

    /// Called when the basis is full. Returns true if the transform has changed, so that the basis is void.
    fn adapt(&mut self, _projection: &Projection, _wanted: usize, _work: &Convergence) -> Result<bool, Error> {
        Ok(false)
    }

    /// Whether the `converged` leading pairs lie so far from the other wanted ones that those are found faster alone.
    fn gains_by_locking(&self, _projection: &Projection, _converged: usize) -> bool {
        false
    }

    /// The residual that rounding alone leaves in a converged pair, if polishing is the way to remove it.
    fn rounding_residual(&self) -> f64 {
        0.0
    }

    /// Damps, in double precision, the error of nearly converged pairs whose residuals are `excess` times too large.
    fn polish(&self, vectors: &mut Block, values: &[f64], excess: f64, round: i32, work: &mut Convergence);
}

/// B = (A − shift · I)⁻¹, for a shift below the spectrum.
pub(super) struct Inverse<'a> {
    pub inverse: &'a dyn Preconditioner,
    pub shift: f64,
    pub panel: Block,
}

impl Transform<f64> for Inverse<'_> {
    fn apply(&mut self, input: MatRef<'_, f64>, output: MatMut<'_, f64>, work: &mut Convergence) {
        self.panel.assign(input);
        self.inverse.apply(&mut self.panel);
        vectors::copy(output, self.panel.view());
        work.solves += input.ncols();
    }

    fn eigenvalue(&self, ritz_value: f64) -> f64 {
        self.shift + 1.0 / ritz_value.max(f64::MIN_POSITIVE)
    }

    fn residual(&self, ritz_value: f64, ritz_residual: f64) -> f64 {
        if ritz_value > 0.0 { ritz_residual / ritz_value / ritz_value } else { f64::INFINITY }
    }

    fn purifies_above(&self) -> f64 {
        0.0
    }

    fn polish(&self, vectors: &mut Block, _values: &[f64], _excess: f64, _round: i32, work: &mut Convergence) {
        self.inverse.apply(vectors);
        work.solves += vectors.columns();
    }
}
