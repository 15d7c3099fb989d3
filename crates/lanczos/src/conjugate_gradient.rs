//! Preconditioned conjugate gradient (Hestenes and Stiefel 1952) on many right-hand sides at once.
//!
//! Each column has its own step lengths, and all share each pass over the matrix. The directions use the flexible
//! formula (Notay 2000), so the preconditioner may vary a little between calls, as a multigrid K-cycle does.

use monitor::{Monitor, Progress, Silent};

use crate::algebra::vectors::{self, as_column, column_dots, dots, entries_mut, update_columns};
use crate::{Block, Convergence, Error, Operator, Preconditioner};

/// How tightly to solve, and what helps.
#[derive(Clone, Copy)]
pub struct SolveOptions<'a> {
    /// Each column ends with ‖b − Ax‖ ≤ tolerance · ‖b‖.
    pub tolerance: f64,
    /// For each row, the size of a product's rounding error where the entries of x are 1. With it, a solution also
    /// counts as converged once nothing but that error is left in its residual.
    pub rounding: Option<&'a [f64]>,
    /// An approximate inverse.
    pub preconditioner: Option<&'a dyn Preconditioner>,
    /// The most steps.
    pub max_iterations: usize,
    /// Hears of each step, and may cancel.
    pub monitor: &'a dyn Monitor,
}

impl Default for SolveOptions<'_> {
    fn default() -> Self {
        Self { tolerance: 1e-8, rounding: None, preconditioner: None, max_iterations: 100_000, monitor: &Silent }
    }
}

/// The solution of A X = B.
#[derive(Clone, Debug)]
pub struct Solution {
    /// One column a right-hand side.
    pub vectors: Block,
    /// The work that it took. Its residual is the largest ‖b − Ax‖ / ‖b‖, from a fresh product.
    pub convergence: Convergence,
}

/// Solves A X = B for a positive definite A, or for a semidefinite one whose null space is orthogonal to B.
pub fn conjugate_gradient(operator: &dyn Operator, right: &Block, options: &SolveOptions) -> Result<Solution, Error> {
    let (length, width) = (right.rows(), right.columns());
    if length != operator.dimension() || width == 0 {
        let dimension = operator.dimension();
        return Err(Error::Invalid(format!(
            "{width} right-hand sides of length {length} for a dimension of {dimension}"
        )));
    }
    let targets = dots(right, right);
    if !targets.iter().all(|square| square.is_finite()) {
        return Err(Error::NotFinite);
    }
    let (solution, residual) = (Block::zeros(length, width), right.clone());
    let mut state = State { operator, options, targets, solution, residual, work: Convergence::default() };
    let mut best = f64::INFINITY;
    // The updated residual drifts from the true one, so each run ends with a check and, if need be, a restart.
    loop {
        state.iterate()?;
        operator.apply(&state.solution, &mut state.residual);
        state.work.products += width;
        update(&mut state.residual, right, &vec![1.0; width], |product, right, _| right - product);
        let squares = dots(&state.residual, &state.residual);
        let open = state.open_columns(&squares);
        if !open.contains(&true) || state.only_rounding_is_left(&open, &squares) {
            return Ok(Solution { vectors: state.solution, convergence: state.work });
        }
        if state.work.residual > 0.5 * best || state.work.iterations >= options.max_iterations {
            return Err(Error::NotConverged(state.work));
        }
        best = state.work.residual;
    }
}

struct State<'a> {
    operator: &'a dyn Operator,
    options: &'a SolveOptions<'a>,
    /// ‖b‖² of each column.
    targets: Vec<f64>,
    solution: Block,
    residual: Block,
    work: Convergence,
}

impl State<'_> {
    /// Records the largest relative residual, and says which columns have not converged.
    fn open_columns(&mut self, squares: &[f64]) -> Vec<bool> {
        let relative: Vec<_> = squares.iter().zip(&self.targets).map(|(&r, &b)| ratio(r, b).sqrt()).collect();
        self.work.residual = relative.iter().copied().fold(0.0, f64::max);
        relative.iter().map(|&residual| residual > self.options.tolerance).collect()
    }

    fn only_rounding_is_left(&self, open: &[bool], squares: &[f64]) -> bool {
        self.options.rounding.is_some_and(|rounding| {
            let mut errors = self.solution.clone();
            errors.scale_rows(|row| rounding[row]);
            dots(&errors, &errors).iter().zip(squares).zip(open).all(|((floor, square), open)| !open || square <= floor)
        })
    }

    fn iterate(&mut self) -> Result<(), Error> {
        let (length, width) = (self.residual.rows(), self.residual.columns());
        let (mut direction, mut product) = (Block::zeros(length, width), Block::zeros(length, width));
        let (mut smoothed, mut curvature) = (Block::default(), vec![0.0; width]);
        let mut open = vec![true; width];
        while open.contains(&true) && self.work.iterations < self.options.max_iterations {
            smoothed.assign(self.residual.view());
            if let Some(preconditioner) = self.options.preconditioner {
                preconditioner.apply(&mut smoothed);
                self.work.solves += width;
            }
            let carry: Vec<_> = dots(&smoothed, &product).iter().zip(&curvature).map(|(&a, &b)| ratio(-a, b)).collect();
            update(&mut direction, &smoothed, &carry, |old, new, carry| new + carry * old);
            self.operator.apply(&direction, &mut product);
            curvature = dots(&direction, &product);
            if !curvature.iter().all(|value| value.is_finite()) {
                return Err(Error::NotFinite);
            }
            let slopes = dots(&direction, &self.residual);
            let steps: Vec<_> =
                (0..width).map(|j| if open[j] { ratio(slopes[j], curvature[j]) } else { 0.0 }).collect();
            let changed = vec![self.solution.view_mut(), self.residual.view_mut()];
            let squares = vectors::sum_changing(changed, 0..length, &|rows, pieces| {
                let from = rows.start * width;
                update_columns(entries_mut(&mut pieces[0]), &direction.as_slice()[from..], &steps, |x, p, step| {
                    x + step * p
                });
                let residual = entries_mut(&mut pieces[1]);
                update_columns(residual, &product.as_slice()[from..], &steps, |r, q, step| r - step * q);
                as_column(&column_dots(residual, residual, width))
            });
            // A column that can take no step is left to the check of the true residual.
            open = self
                .open_columns(squares.col_as_slice(0))
                .iter()
                .zip(&steps)
                .map(|(&open, &step)| open && step != 0.0)
                .collect();
            self.work.iterations += 1;
            self.work.products += width;
            let done = open.iter().filter(|open| !**open).count();
            self.options.monitor.progress(Progress { done, total: width, residual: Some(self.work.residual) })?;
        }
        Ok(())
    }
}

fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { numerator / denominator } else { 0.0 }
}

fn update(target: &mut Block, source: &Block, factors: &[f64], rule: impl Fn(f64, f64, f64) -> f64 + Copy + Sync) {
    vectors::change_rows(vec![target.view_mut()], &|rows, pieces| {
        update_columns(entries_mut(&mut pieces[0]), &source.as_slice()[rows.start * factors.len()..], factors, rule);
    });
}
