//! Locally optimal block preconditioned conjugate gradient (Knyazev 2001).
//!
//! Each step takes the best vectors in the span of the current ones X, their preconditioned residuals W and the last
//! directions P. The three stay orthonormal (Hetmaniuk and Lehoucq 2006), which keeps the step sound near convergence.
//! A converged pair is locked softly: it stays in X but gets no W or P.

use faer::{Mat, MatRef};
use monitor::Progress;

use crate::algebra::{orthogonal, small, vectors};
use crate::operator::sum_over_product;
use crate::{Block, Convergence, Eigenpairs, Error, Operator, Options, Ritz, dense, rayleigh_ritz};

/// Steps between fresh starts from X alone, which shed the rounding error of the projected matrix.
const STEPS_PER_CYCLE: usize = 200;
/// Cycles in a row that may fail to lower the residuals or the eigenvalues.
const IDLE_CYCLES: usize = 3;

/// The smallest eigenpairs by LOBPCG, with `options.preconditioner` if there is one.
///
/// The block is wider than `options.count`, so it finds every copy of a repeated eigenvalue.
pub fn lobpcg(operator: &dyn Operator, options: &Options) -> Result<Eigenpairs, Error> {
    if dense::is_small(options.check(operator)?, options.count) {
        return dense::dense(operator, options);
    }
    let guards = (options.count / 5).max(2);
    let width = (options.count + guards).next_multiple_of(4);
    let mut block = Block::random(operator.dimension(), width, options.seed);
    if let Some(start) = options.start {
        let (guesses, norms) = (start.columns().min(width), start.column_norms());
        let scale = |i: usize, j: usize| if i == j { vectors::guess_weight(norms[j], start.rows()) } else { 0.0 };
        let weights = Mat::from_fn(start.columns(), guesses, scale);
        vectors::subtract(block.view_mut().subcols_mut(0, guesses), &[start.view()], weights.as_ref());
    }
    let mut work = Convergence::default();
    let (mut best_excess, mut best_trace, mut idle) = (f64::INFINITY, f64::INFINITY, 0);
    loop {
        let ritz = rayleigh_ritz(operator, block, options.locked, &mut work)?;
        let (excess, trace) = (ritz.excess(options), ritz.values[..options.count].iter().sum::<f64>());
        if excess <= 1.0 && work.iterations > 0 {
            return Ok(ritz.finish(options.count, work));
        }
        work.residual = ritz.largest_residual(options.count);
        idle = if excess < 0.9 * best_excess || trace < best_trace - 1e-6 * trace.abs() { 0 } else { idle + 1 };
        (best_excess, best_trace) = (best_excess.min(excess), best_trace.min(trace));
        if idle == IDLE_CYCLES {
            return Err(Error::NotConverged(work));
        }
        block = Iteration::new(operator, options, ritz).run(&mut work)?;
    }
}

struct Iteration<'a> {
    operator: &'a dyn Operator,
    options: &'a Options<'a>,
    values: Vec<f64>,
    current: Block,
    directions: Block,
    /// The operator on the span of `directions`, which is A-orthogonal to `current`.
    directions_projected: Mat<f64>,
    corrections: Block,
}

impl<'a> Iteration<'a> {
    fn new(operator: &'a dyn Operator, options: &'a Options<'a>, ritz: Ritz) -> Self {
        let (values, current) = (ritz.values, ritz.vectors);
        let (directions, corrections) = (Block::zeros(current.rows(), 0), Block::default());
        Self { operator, options, values, current, directions, directions_projected: Mat::new(), corrections }
    }

    /// Iterates for one cycle or until all looks converged, and returns the vectors.
    fn run(mut self, work: &mut Convergence) -> Result<Block, Error> {
        let count = self.options.count;
        for step in 0..STEPS_PER_CYCLE {
            let residuals = self.residuals(work);
            let limits = self.options.tolerance.value_limits(&self.values[..count]);
            let mut active: Vec<_> = (0..count).filter(|&j| residuals[j] > 0.9 * limits[j]).collect();
            work.residual = active.iter().map(|&j| residuals[j]).fold(0.0, f64::max);
            let progress = Progress { done: count - active.len(), total: count, residual: Some(work.residual) };
            self.options.monitor.progress(progress)?;
            if active.is_empty() && step > 0 {
                break;
            }
            work.check_budget(self.options.max_products)?;
            active.extend(count..self.values.len());
            self.step(&active, work)?;
        }
        Ok(self.current)
    }

    /// Puts A X − X Λ in `corrections`, and returns the norms of its columns.
    fn residuals(&mut self, work: &mut Convergence) -> Vec<f64> {
        let (length, width) = (self.current.rows(), self.current.columns());
        self.corrections.reshape(length, width);
        self.operator.apply(&self.current, &mut self.corrections);
        work.products += width;
        let squares = vectors::sum_changing(vec![self.corrections.view_mut()], 0..length, &|rows, pieces| {
            let (product, own) = (vectors::entries_mut(&mut pieces[0]), &self.current.as_slice()[rows.start * width..]);
            vectors::update_columns(product, own, &self.values, |product, own, value| product - value * own);
            let squares = vectors::column_dots(product, product, width);
            Mat::from_fn(width, 1, |column, _| squares[column])
        });
        squares.col(0).iter().map(|square| square.sqrt()).collect()
    }

    fn step(&mut self, active: &[usize], work: &mut Convergence) -> Result<(), Error> {
        let (width, moving) = (self.current.columns(), self.directions.columns());
        if active.len() < width {
            self.corrections = self.corrections.select(active);
        }
        if let Some(preconditioner) = self.options.preconditioner {
            preconditioner.apply(&mut self.corrections);
            work.solves += active.len();
        }
        let known = [self.options.locked_views(), vec![self.current.view(), self.directions.view()]].concat();
        orthogonal::orthonormalize(self.corrections.view_mut(), &known, self.options.seed ^ work.products as u64)?;

        let basis = [self.current.view(), self.directions.view(), self.corrections.view()];
        let border = sum_over_product(self.operator, &self.corrections, &|rows, product| {
            vectors::gram_of_piece(&basis, &rows, MatRef::from_row_major_slice(product, rows.len(), active.len()))
        });
        work.products += active.len();
        work.iterations += 1;
        let (old, size) = (width + moving, border.nrows());
        let projected = Mat::from_fn(size, size, |i, j| match (i.max(j), i.min(j)) {
            (high, low) if high >= old => border[(low, high - old)],
            (high, low) if low >= width => self.directions_projected[(high - width, low - width)],
            (high, low) if high == low => self.values[low],
            _ => 0.0,
        });
        let (values, rotation) = small::eigen(projected.as_ref())?;

        // The new directions are the part of the old active vectors that the new vectors leave behind. They are made
        // orthonormal here, in the small space (Duersch, Shao, Yang and Gu 2018).
        let (kept, rest) = rotation.as_ref().split_at_col(width);
        let left_behind = Mat::from_fn(size - width, active.len(), |i, j| rest[(active[j], i)]).qr().compute_thin_Q();
        let rest_values = faer::ColRef::from_slice(&values[width..]).as_diagonal();
        self.directions_projected = left_behind.transpose() * (rest_values * &left_behind);
        self.values.copy_from_slice(&values[..width]);

        // The directions overwrite the corrections, which have the right shape, and the two then change roles.
        let coefficients = faer::concat![[kept, rest * left_behind]];
        let reordered = Mat::from_fn(size, coefficients.ncols(), |i, j| {
            let row = if i < width {
                i
            } else if i < width + active.len() {
                i + moving
            } else {
                i - active.len()
            };
            coefficients[(row, j)]
        });
        let targets = vec![self.current.view_mut(), self.corrections.view_mut()];
        vectors::combine_in_place(targets, &[self.directions.view()], reordered.as_ref());
        std::mem::swap(&mut self.directions, &mut self.corrections);
        Ok(())
    }
}
