//! The Chebyshev polynomial that stays within ±1 from a cut-off to the top of the spectrum, and soars below it.

use crate::Step;

/// The logarithm of the highest gain at a locked eigenvalue, whose rounding error must not outgrow the wanted vectors.
pub(super) const LOCKED_GAIN: f64 = 10.0;

/// p(λ) = T_degree((centre − λ) / radius).
#[derive(Clone, Copy, Debug)]
pub(super) struct Chebyshev {
    pub centre: f64,
    pub radius: f64,
    pub degree: usize,
}

impl Chebyshev {
    pub fn new(cutoff: f64, top: f64, degree: usize) -> Self {
        Self { centre: cutoff.midpoint(top), radius: (top - cutoff) / 2.0, degree }
    }

    pub fn cutoff(&self) -> f64 {
        self.centre - self.radius
    }

    /// How fast p(λ) grows with the degree: it is the hyperbolic cosine of their product. Zero above the cut-off.
    pub fn growth(&self, eigenvalue: f64) -> f64 {
        ((self.centre - eigenvalue) / self.radius).max(1.0).acosh()
    }

    /// The λ at which p takes this value. A value that p takes more than once gives the cut-off.
    pub fn eigenvalue(&self, value: f64) -> f64 {
        let argument = if self.degree == 1 { value } else { (value.max(1.0).acosh() / self.degree as f64).cosh() };
        self.centre - self.radius * argument
    }

    pub fn steps(&self) -> Vec<Step> {
        let first = Step { scale: -1.0 / self.radius, shift: self.centre, carry: 0.0 };
        let later = Step { scale: -2.0 / self.radius, carry: -1.0, ..first };
        (0..self.degree).map(|step| if step == 0 { first } else { later }).collect()
    }
}
