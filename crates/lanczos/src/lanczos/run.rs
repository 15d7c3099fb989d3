//! One run of restarted Lanczos from one start block.

use faer::MatRef;
use monitor::Progress;

use super::krylov::{Krylov, Projection};
use super::transform::Transform;
use crate::{Block, Convergence, Error, Options, Real};

/// Eigenvalues closer than this many times their error may be copies of one.
const COPY_DISTANCE: f64 = 30.0;
/// A Ritz value this far below the largest drowns in its rounding error, and waits until that one is locked.
const DYNAMIC_RANGE: f64 = 1e6;
/// With residuals this many times too large, little is lost by starting afresh.
const FAR_FROM_CONVERGED: f64 = 300.0;
/// A restart drops this share of the basis beyond the wanted vectors.
const RENEWED_SHARE: f64 = 0.55;

/// Converged pairs, ascending.
pub(super) struct Batch {
    pub values: Vec<f64>,
    /// How far each value may be from an eigenvalue.
    pub errors: Vec<f64>,
    pub vectors: Block,
    /// The lowest Ritz value that was left out.
    pub next: f64,
}

impl Batch {
    /// The lowest value at which the run that found these may have left an eigenvalue unseen.
    pub fn may_hide_more(&self, width: usize) -> f64 {
        let mut blocks = self.values.windows(width).zip(&self.errors);
        let full = blocks.find(|(copies, error)| copies[width - 1] - copies[0] <= COPY_DISTANCE * **error);
        full.map_or(self.values[self.values.len() - 1], |(copies, _)| copies[0])
    }

    /// The `count` lowest pairs of both.
    pub fn merge(self, other: Self, count: usize) -> Self {
        if self.values.is_empty() {
            return other;
        }
        let both = [&self, &other].into_iter();
        let mut pairs: Vec<_> = both.flat_map(|batch| (0..batch.values.len()).map(move |j| (batch, j))).collect();
        pairs.sort_by(|(a, i), (b, j)| a.values[*i].total_cmp(&b.values[*j]));
        let dropped = pairs.get(count).map_or(f64::INFINITY, |(batch, j)| batch.values[*j]);
        pairs.truncate(count);
        Self {
            next: other.next.min(dropped),
            values: pairs.iter().map(|(batch, j)| batch.values[*j]).collect(),
            errors: pairs.iter().map(|(batch, j)| batch.errors[*j]).collect(),
            vectors: Block::from_fn(self.vectors.rows(), pairs.len(), |row, j| pairs[j].0.vectors.row(row)[pairs[j].1]),
        }
    }
}

pub(super) struct Run<'a> {
    pub options: &'a Options<'a>,
    pub locked: Vec<MatRef<'a, f64>>,
    pub wanted: usize,
    pub width: usize,
    /// Pairs above this will be thrown away, so it is enough to be sure that they are above it.
    pub bar: f64,
    /// The number of runs before this one.
    pub pass: u64,
}

/// The wanted Ritz pairs in terms of the operator.
struct Estimates {
    values: Vec<f64>,
    errors: Vec<f64>,
    /// The residual of each pair that has not converged.
    open: Vec<f64>,
    /// The number of pairs before the first of those.
    leading_converged: usize,
}

impl Run<'_> {
    /// Returns the `wanted` lowest pairs that the start block sees, or fewer if their scales differ too much.
    pub fn converge<T: Real>(&self, transform: &mut dyn Transform<T>, work: &mut Convergence) -> Result<Batch, Error> {
        let (wanted, width, options) = (self.wanted, self.width, self.options);
        let dimension = self.locked[0].nrows();
        let free = dimension - self.locked.iter().map(|vectors| vectors.ncols()).sum::<usize>();
        let capacity = (2 * wanted + (8 * width).max(20)).min(free - 2 * width);
        let mut krylov = Krylov::new(dimension, &self.locked, width, capacity, options.seed ^ self.pass << 32);
        if self.pass > 0 {
            krylov.straighten_locked()?;
        }
        transform.start(&mut krylov, wanted, options.start.filter(|_| self.pass == 0), work)?;
        let mut unchecked_steps = 0;
        loop {
            if !krylov.is_full() {
                krylov.extend(&mut |input, output| transform.apply(input, output, work))?;
                work.iterations += 1;
                unchecked_steps += 1;
            }
            // On a small operator, decomposing T costs as much as several steps.
            let worth_a_check = krylov.size > wanted && unchecked_steps * dimension * width > 10 * krylov.size.pow(2);
            if !(worth_a_check || krylov.is_full()) {
                continue;
            }
            unchecked_steps = 0;
            let projection = krylov.project()?;
            let Estimates { mut values, mut errors, open, leading_converged } = self.estimate(transform, &projection);
            work.residual = open.iter().copied().fold(0.0, f64::max);
            let residual = Some(work.residual).filter(|residual| residual.is_finite());
            options.monitor.progress(Progress { done: options.count - open.len(), total: options.count, residual })?;
            if !open.is_empty() {
                work.check_budget(options.max_products)?;
                if !krylov.is_full() {
                    continue;
                }
                if transform.adapt(&projection, wanted, work)? {
                    krylov.start_from_ritz(&projection, wanted + width)?;
                    continue;
                }
                let is_early = work.residual > FAR_FROM_CONVERGED * errors[errors.len() - 1];
                if !(is_early && transform.gains_by_locking(&projection, leading_converged)) {
                    let steps = ((RENEWED_SHARE * (capacity - wanted) as f64) as usize / width).max(2);
                    krylov.restart(&projection, capacity - steps * width);
                    continue;
                }
            }
            values.truncate(leading_converged);
            errors.truncate(leading_converged);
            let vectors = krylov.ritz_vectors(&projection, leading_converged, transform.purifies_above());
            let next = transform.eigenvalue(projection.values[leading_converged]);
            return Ok(Batch { values, errors, vectors, next });
        }
    }

    fn estimate<T: Real>(&self, transform: &dyn Transform<T>, projection: &Projection) -> Estimates {
        let (largest, leading) = (projection.values[0], &projection.values[..self.wanted]);
        let amplified = |value: f64| value > transform.purifies_above();
        let count =
            leading.partition_point(|&value| !amplified(largest / DYNAMIC_RANGE) || value > largest / DYNAMIC_RANGE);
        let values: Vec<_> = leading[..count].iter().map(|&value| transform.eigenvalue(value)).collect();
        let (mut errors, mut open) = (self.options.tolerance.limits(&values), Vec::new());
        let (value_limits, mut leading_converged) = (self.options.tolerance.value_limits(&values), count);
        for (j, limit) in errors.iter_mut().enumerate() {
            let (ritz_value, ritz_residual) = (leading[j], projection.residuals[j]);
            let residual = transform.residual(ritz_value, ritz_residual);
            // What this precision cannot resolve is left to the polishing.
            let rounding = T::PRECISION * largest.abs().max(ritz_value.abs());
            let above_bar = transform.eigenvalue(ritz_value + 10.0 * ritz_residual) > self.bar
                && ritz_residual <= 1e-4 * ritz_value.abs();
            let near_error = (values[j] - transform.eigenvalue(ritz_value + ritz_residual)).abs();
            let converged =
                residual <= 0.5 * *limit && near_error <= value_limits[j] || ritz_residual <= rounding || above_bar;
            if !(converged && residual.is_finite()) {
                open.push(residual);
                leading_converged = leading_converged.min(j);
            }
            *limit = limit.max((values[j] - transform.eigenvalue(ritz_value + rounding)).abs());
        }
        Estimates { values, errors, open, leading_converged }
    }
}
