//! Spectral transforms: functions of the operator that turn its smallest eigenvalues into well separated largest ones.

use super::krylov::{Krylov, Projection};
use crate::{Block, Convergence, Error, Preconditioner, Real, Ritz};

pub(super) trait Transform<T: Real> {
    /// The block width for this many pairs.
    fn width(&self, wanted: usize) -> usize;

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

    /// block ← B · block.
    fn apply(&mut self, block: &mut Block<T>, work: &mut Convergence);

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

    /// Damps, in double precision, the error of nearly converged pairs whose residuals are `excess` times too large.
    fn polish(&self, ritz: &mut Ritz, excess: f64, round: i32, work: &mut Convergence);
}

/// B = (A − shift · I)⁻¹, for a shift below the spectrum.
pub(super) struct Inverse<'a> {
    pub inverse: &'a dyn Preconditioner,
    pub shift: f64,
}

impl Transform<f64> for Inverse<'_> {
    fn width(&self, wanted: usize) -> usize {
        super::knob(
            "IW",
            match wanted {
                ..=2 => wanted,
                3..48 => 4,
                _ => 8,
            } as f64,
        ) as usize
    }

    fn apply(&mut self, block: &mut Block, work: &mut Convergence) {
        self.inverse.apply(block);
        work.solves += block.columns();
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

    fn polish(&self, ritz: &mut Ritz, _excess: f64, _round: i32, work: &mut Convergence) {
        self.inverse.apply(&mut ritz.vectors);
        work.solves += ritz.vectors.columns();
    }
}
