//! Chebyshev-filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky 2006), a round at a time.
//!
//! It needs more products than Lanczos for each digit. But it stores no basis, starts from any number of guesses, and
//! sees every copy of an eigenvalue at once, which makes it the cheaper way to the first digit.

use super::chebyshev::{Chebyshev, LOCKED_GAIN};
use super::panels::Panels;
use crate::operator::DoublePrecision;
use crate::{Block, Convergence, Eigenpairs, Error, Operator, ritz};

/// The logarithm of the least damping above the cut-off, which sets how low a cut-off a degree allows.
const LEAST_GAIN: f64 = 3.0;
/// The logarithm of the gain in one round that settles a vector.
const SETTLING_GAIN: f64 = 6.0;
/// The cut-off stays below this share of the spectrum.
const HIGHEST_CUTOFF: f64 = 0.75;

/// Vectors on their way to the lowest eigenvectors of a positive semidefinite operator.
pub struct Subspace {
    /// Ascending upper bounds on the eigenvalues; before the first round, guesses.
    pub values: Vec<f64>,
    /// One column a value. They are orthonormal after a round.
    pub vectors: Block,
    /// The leading vectors that a round has lifted so far above the rest of the spectrum that they need no other.
    settled: usize,
    panels: Panels<f32>,
}

impl Subspace {
    /// A start from these vectors, and a guess of the eigenvalue of each.
    pub fn new(values: Vec<f64>, vectors: Block) -> Self {
        Self { values, vectors, settled: 0, panels: Panels::default() }
    }

    /// One round: damps the spectrum above the last value by a polynomial of at most this degree, and takes the Ritz
    /// pairs that are orthogonal to `locked`.
    ///
    /// # Panics
    /// If the operator has no upper bound.
    pub fn filter(
        &mut self,
        operator: &dyn Operator,
        locked: Option<&Block>,
        degree: usize,
        work: &mut Convergence,
    ) -> Result<(), Error> {
        let top = operator.upper_bound().expect("subspace iteration needs an upper bound");
        let lowest_cutoff = top * (LEAST_GAIN / (2 * degree) as f64).powi(2);
        let cutoff = self.values[self.values.len() - 1].max(lowest_cutoff).min(HIGHEST_CUTOFF * top);
        let shape = Chebyshev::new(cutoff, top, 1);
        let filter = Chebyshev { degree: degree.min((LOCKED_GAIN / shape.growth(0.0)) as usize), ..shape };
        let open = self.vectors.view_mut().get_mut(.., self.settled..);
        (work.iterations, work.products) = (work.iterations + 1, work.products + filter.degree * open.ncols());
        match operator.single_precision() {
            Some(single) => self.panels.run(single, &filter.steps(), None, open),
            None => Panels::default().run(&DoublePrecision(operator), &filter.steps(), None, open),
        }
        let before = std::mem::replace(&mut self.values, ritz::rotate(operator, &mut self.vectors, locked, work)?);
        // A vector counts if it was well below the cut-off already, and so mostly made of what the round amplified.
        let is_settled = |(now, before): &(&f64, f64)| {
            *before < 0.95 * cutoff && filter.degree as f64 * filter.growth(**now) >= SETTLING_GAIN
        };
        self.settled = self.settled.max(self.values.iter().zip(before).take_while(is_settled).count());
        Ok(())
    }

    /// The first `count` pairs after a round, with their residuals, however large those are.
    pub fn finish(self, operator: &dyn Operator, count: usize, mut work: Convergence) -> Eigenpairs {
        drop(self.panels);
        ritz::measure(operator, self.vectors, &self.values, &mut work).finish(count, work)
    }
}
