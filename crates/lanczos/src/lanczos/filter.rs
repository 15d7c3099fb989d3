//! The polynomial transform, and how its cut-off and degree are found without knowing the spectrum.
//!
//! Products are cheap and orthogonalisation is not, so each Lanczos step applies a Chebyshev polynomial of the
//! operator. From a random start, the first rows of T's eigenvectors weigh each Ritz value by the share of the spectrum
//! that it stands for (Gauss quadrature: Golub and Meurant 1994). A few steps therefore show where the wanted
//! eigenvalues end, and each such survey allows a sharper filter for the next.

use faer::{MatMut, MatRef};

use super::chebyshev::{Chebyshev, LOCKED_GAIN};
use super::krylov::{Krylov, Projection};
use super::panels::Panels;
use super::transform::Transform;
use crate::algebra::vectors;
use crate::operator::DoublePrecision;
use crate::{Block, Convergence, Error, Operator, Options, Real, Recurrence, rayleigh_ritz};

const SURVEY_STEPS: usize = 7;
/// The cut-off lies this share of the wanted range above it.
const MARGIN: f64 = 0.3;
/// The logarithm of the filter's gain at the lowest wanted eigenvalue. More wastes products; less, orthogonalisation.
const WANTED_GAIN: f64 = 4.0;
/// The wanted range is taken to be up to this many times as wide as its extrapolation.
const GUESS_SAFETY: f64 = 4.0;
/// The first survey can miss a few eigenvalues far below the rest, at which a steeper filter would overflow.
const FIRST_DEGREE: usize = 6;
/// From this degree on, a sharper filter does not win back the basis that it throws away.
const RETUNE_BELOW: usize = 14;
/// The ratio of the filter's values across a gap that makes it sharp enough.
const GAP_GAIN: f64 = 3.0;
/// Past this, orthogonalisation is already a small part of a step.
const MOST_DEGREE: f64 = 100.0;
/// The spectrum is taken to span at least this share of its distance from zero.
const NARROWEST: f64 = 1e-6;

pub(super) struct Filter<'a, T> {
    operator: &'a dyn Operator,
    recurrence: &'a dyn Recurrence<T>,
    patience: usize,
    top: f64,
    /// The lowest eigenvalue that is locked or has been seen.
    bottom: f64,
    /// An estimate of where the wanted eigenvalues end.
    wanted_end: f64,
    polynomial: Chebyshev,
    /// Restarts in a row at which the last wanted eigenvalue was not below the cut-off.
    misses: usize,
    panels: Panels<T>,
}

impl<'a, T: Real> Filter<'a, T> {
    pub fn new(
        operator: &'a dyn Operator,
        recurrence: &'a dyn Recurrence<T>,
        options: &Options,
        work: &mut Convergence,
    ) -> Result<Self, Error> {
        let top = operator.upper_bound().map_or_else(|| estimate_top(operator, options.seed, work), Ok)?;
        let bottom = match options.locked.filter(|locked| locked.columns() > 0) {
            Some(locked) => rayleigh_ritz(operator, locked.clone(), None, work)?.values[0],
            None => f64::INFINITY,
        };
        let (polynomial, patience) = (linear(top), options.patience);
        Ok(Self {
            operator,
            recurrence,
            patience,
            top,
            bottom,
            wanted_end: top,
            polynomial,
            misses: 0,
            panels: Panels::default(),
        })
    }

    /// Whether the spectrum lies so far from zero that this precision blurs it.
    pub fn is_too_narrow(&self) -> bool {
        self.bottom.is_finite() && self.top - self.bottom < 1e5 * T::PRECISION * self.top.abs()
    }

    /// Whether an eigenvalue lower than expected has turned up, and drowns the others.
    fn is_too_steep(&self, projection: &Projection) -> bool {
        self.polynomial.degree > 1 && projection.values[0] > LOCKED_GAIN.exp()
    }

    /// Whether a gap soon after the wanted eigenvalues lets this filter part them from the rest as well as a sharper one.
    fn ends_at_a_gap(&self, Projection { values, residuals, .. }: &Projection, wanted: usize) -> bool {
        let mut ends = wanted..values.len().min(wanted + 2 * super::block_width(wanted));
        self.polynomial.degree > 1
            && ends.any(|end| {
                values[end - 1] > GAP_GAIN * values[end].max(1.0) && residuals[end - 1] < 0.3 * values[end - 1]
            })
    }

    /// The filter for eigenvalues from `lowest` to `wanted_end`.
    fn design(&self, lowest: f64) -> Chebyshev {
        let resolution = (self.top - lowest) * (0.5 / MOST_DEGREE).powi(2);
        let cutoff = self.wanted_end + (MARGIN * (self.wanted_end - lowest)).max(resolution);
        if cutoff >= lowest.midpoint(self.top) {
            return linear(self.top);
        }
        let shape = Chebyshev::new(cutoff, self.top, 1);
        let degree = (WANTED_GAIN / shape.growth(lowest)).min(LOCKED_GAIN / shape.growth(self.bottom));
        Chebyshev { degree: degree.clamp(1.0, MOST_DEGREE).round() as usize, ..shape }
    }

    /// The number of eigenvalues that a Ritz value stands for, in a factorisation with a random start.
    fn weight(&self, projection: &Projection, width: usize, node: usize) -> f64 {
        let share = projection.coordinates.subrows(0, width).col(node).squared_norm_l2() / width as f64;
        share * self.operator.dimension() as f64
    }

    /// Where the spectrum holds more than `wanted` eigenvalues.
    fn quantile(&self, projection: &Projection, width: usize, wanted: usize) -> f64 {
        let (enough, mut seen) = (wanted as f64 + 2.0 * (wanted as f64 / width as f64).sqrt() + 1.0, 0.0);
        let reached = (0..projection.values.len()).position(|node| {
            seen += self.weight(projection, width, node);
            seen >= enough
        });
        // The Ritz values themselves are upper bounds, and the quadrature is sure only one node further on.
        let node = reached.map_or(usize::MAX, |node| node + width).min(wanted).min(projection.values.len() - 1);
        self.eigenvalue(projection.values[node])
    }

    /// A guess at where the wanted eigenvalues end, while the survey is still too coarse to tell them apart.
    ///
    /// Above a known lowest eigenvalue their number tends to grow as a power, which the first two nodes give.
    fn extrapolate(&self, projection: &Projection, width: usize, wanted: usize) -> Option<f64> {
        let nodes = projection.values.get(..2 * width).filter(|nodes| nodes[2 * width - 1] > 1.0)?;
        let [(near, first), (far, second)] = [0..width, width..2 * width].map(|group| {
            let place = nodes[group.clone()].iter().map(|&node| self.eigenvalue(node) - self.bottom).sum::<f64>();
            (place / width as f64, group.map(|node| self.weight(projection, width, node)).sum::<f64>())
        });
        // About half of a node's weight lies below it.
        let power = ((2.0 + second / first).ln() / (far / near).ln()).max(1.0);
        let is_coarse = first > 4.0 * (wanted + 4) as f64 && self.eigenvalue(nodes[0]) > self.bottom;
        is_coarse.then(|| self.bottom + near * (2.0 * (wanted + 1) as f64 / first).powf(power.recip()))
    }

    /// Gives up at once if eigenvalues that end there are too small a part of the spectrum for the caller's patience.
    fn check_outlook(&self, wanted_end: f64, wanted: usize, work: &Convergence) -> Result<(), Error> {
        let share = (wanted_end - self.bottom) / (self.top - self.bottom);
        let expected =
            (20 * super::block_width(wanted) + 5 * wanted) as f64 / share.max(MOST_DEGREE.powi(-2) / 10.0).sqrt();
        let hopeless = self.polynomial.degree > 1 && expected > (self.patience.saturating_add(work.products)) as f64;
        if hopeless { Err(Error::NotConverged(*work)) } else { Ok(()) }
    }
}

impl<T: Real> Transform<T> for Filter<'_, T> {
    fn start(
        &mut self,
        krylov: &mut Krylov<T>,
        wanted: usize,
        guesses: Option<&Block>,
        work: &mut Convergence,
    ) -> Result<(), Error> {
        (self.polynomial, self.misses) = (linear(self.top), 0);
        loop {
            krylov.start(None)?;
            while krylov.size < SURVEY_STEPS * krylov.width && !krylov.is_full() {
                krylov.extend(&mut |input, output| self.apply(input, output, work))?;
                work.iterations += 1;
            }
            let projection = krylov.project()?;
            let lowest = self.eigenvalue(projection.values[0]);
            self.bottom = self.bottom.min(lowest);
            let magnitude = self.top.abs().max(self.bottom.abs()).max(self.polynomial.radius);
            self.top = self.top.max(self.bottom + NARROWEST * magnitude);
            if self.is_too_narrow() {
                return Err(Error::NotConverged(*work));
            }
            self.wanted_end = self.quantile(&projection, krylov.width, wanted);
            work.residual = self.residual(projection.values[0], projection.residuals[0]);
            let guess = self.extrapolate(&projection, krylov.width, wanted);
            self.check_outlook(guess.unwrap_or(self.wanted_end), wanted, work)?;
            if let Some(guess) = guess {
                self.wanted_end = self.wanted_end.min(self.bottom + GUESS_SAFETY * (guess - self.bottom));
            }
            let degree = self.polynomial.degree;
            let mut better = self.design(if degree == 1 { self.bottom } else { lowest.min(guess.unwrap_or(lowest)) });
            if degree == 1 {
                better.degree = better.degree.min(FIRST_DEGREE);
            }
            if 2 * better.degree <= 3 * degree && !self.is_too_steep(&projection) {
                return if guesses.is_some() { krylov.start(guesses) } else { Ok(()) };
            }
            self.polynomial = better;
            if degree > 1 {
                let leading =
                    projection.values.partition_point(|&value| value > 1.0).clamp(krylov.width, wanted + krylov.width);
                return if guesses.is_some() {
                    krylov.start(guesses)
                } else {
                    krylov.start_from_ritz(&projection, leading)
                };
            }
        }
    }

    fn apply(&mut self, input: MatRef<'_, T>, output: MatMut<'_, T>, work: &mut Convergence) {
        self.panels.run(self.recurrence, &self.polynomial.steps(), Some(input), output);
        work.products += self.polynomial.degree * input.ncols();
    }

    fn eigenvalue(&self, ritz_value: f64) -> f64 {
        self.polynomial.eigenvalue(ritz_value)
    }

    fn residual(&self, ritz_value: f64, ritz_residual: f64) -> f64 {
        let gain = match self.polynomial.degree {
            1 => 1.0,
            _ if ritz_value > self.purifies_above() => ritz_value * (ritz_value - 1.0),
            _ => return f64::INFINITY,
        };
        self.polynomial.radius * ritz_residual / gain
    }

    fn purifies_above(&self) -> f64 {
        if self.polynomial.degree == 1 { f64::INFINITY } else { 1.01 }
    }

    fn adapt(&mut self, projection: &Projection, wanted: usize, work: &Convergence) -> Result<bool, Error> {
        let last = projection.values[wanted - 1];
        let (lowest, degree) = (self.eigenvalue(projection.values[0]), self.polynomial.degree);
        self.bottom = self.bottom.min(lowest);
        if degree > 1 && last <= 1.05 {
            self.misses += 1;
            if self.misses < 3 {
                return Ok(false);
            }
            self.wanted_end = lowest + 3.0 * (self.polynomial.cutoff() - lowest.min(self.wanted_end));
            (self.polynomial, self.misses) = (self.design(lowest), 0);
            return Ok(true);
        }
        self.misses = 0;
        self.wanted_end = self.eigenvalue(last);
        self.check_outlook(self.wanted_end, wanted, work)?;
        let better = self.design(lowest);
        let is_too_blunt =
            better.degree >= 3 * degree && degree < RETUNE_BELOW && !self.ends_at_a_gap(projection, wanted);
        let changed = is_too_blunt || self.is_too_steep(projection);
        if changed {
            self.polynomial = better;
        }
        Ok(changed)
    }

    fn gains_by_locking(&self, projection: &Projection, converged: usize) -> bool {
        let [now, then] = [0, converged].map(|first| self.design(self.eigenvalue(projection.values[first])).degree);
        now < RETUNE_BELOW && then >= 2 * now
    }

    fn rounding_residual(&self) -> f64 {
        4.0 * T::PRECISION * self.polynomial.radius
    }

    fn polish(&self, vectors: &mut Block, values: &[f64], excess: f64, round: i32, work: &mut Convergence) {
        // Rounding error is spread over the whole spectrum, and the part of it at eigenvalue μ adds μ − λ times itself
        // to a residual. So only the part above a cut-off needs damping, and each round lowers the cut-off.
        let (lowest, last) = (values[0].min(self.bottom), values[values.len() - 1]);
        let share = (1.0 / excess).clamp(1e-3, 0.1) / 4f64.powi(round);
        let shape = Chebyshev::new(last + share * (self.top - last), self.top, 1);
        let degree =
            ((1.5 * excess.max(3.0)).acosh() / shape.growth(last)).min(2.0 * LOCKED_GAIN / shape.growth(lowest));
        if !(degree.is_finite() && shape.radius > 0.0) {
            return;
        }
        let steps = Chebyshev { degree: degree.ceil().min(10.0 * MOST_DEGREE) as usize, ..shape }.steps();
        self.panels.converted().run(&DoublePrecision(self.operator), &steps, None, vectors.view_mut());
        work.products += steps.len() * vectors.columns();
    }
}

/// The filter that only turns the spectrum over.
fn linear(top: f64) -> Chebyshev {
    let scale = if top == 0.0 { 1.0 } else { top.abs() };
    Chebyshev::new(top - scale, top, 1)
}

/// An upper bound from a short Lanczos run: its largest Ritz value plus its last coupling (Zhou and Li 2011).
fn estimate_top(operator: &dyn Operator, seed: u64, work: &mut Convergence) -> Result<f64, Error> {
    const STEPS: usize = 24;
    let mut krylov = Krylov::<f64>::new(operator.dimension(), &[], 1, STEPS, seed);
    let mut product = Block::zeros(operator.dimension(), 1);
    krylov.start(None)?;
    while !krylov.is_full() {
        krylov.extend(&mut |input, output| {
            operator.apply(&input.into(), &mut product);
            vectors::copy(output, product.view());
        })?;
    }
    work.products += STEPS;
    let projection = krylov.project()?;
    Ok(projection.values[0] + projection.residuals.iter().map(|residual| residual * residual).sum::<f64>().sqrt())
}
