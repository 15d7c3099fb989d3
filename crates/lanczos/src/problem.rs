//! What every eigensolver takes and returns.

use faer::MatRef;
use monitor::{Cancelled, Monitor, Silent};

use crate::{Block, Operator, Preconditioner};

/// The eigenvalue that a relative tolerance is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// The pair's own, for correct digits in every eigenvalue.
    Own,
    /// The largest wanted one, where only the subspace matters.
    Largest,
}

/// When a pair has converged: ‖Ax − λx‖ ≤ min(absolute, max(relative · |λ|, floor)).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// No residual is above this.
    pub absolute: f64,
    /// Tightens the limit for small eigenvalues. With [`Reference::Own`], the relative error of λ is at most about
    /// ten times the square of this.
    pub relative: f64,
    /// The relative limit goes no lower. Keep it above the rounding error of a product, about 1e-15 ‖A‖.
    pub floor: f64,
    /// Eigenvalues below this count as zero and need not be told apart. Their floor is a hundred times this.
    pub negligible: f64,
    /// Which λ `relative` multiplies.
    pub reference: Reference,
}

impl Tolerance {
    /// The same limit for every pair.
    pub fn absolute(residual: f64) -> Self {
        Self { absolute: residual, relative: 0.0, floor: residual, negligible: 0.0, reference: Reference::Own }
    }

    /// The residual that each pair may have.
    pub fn limits(&self, values: &[f64]) -> Vec<f64> {
        let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        let reference = |value: f64| if self.reference == Reference::Own { value.abs() } else { largest };
        let floor = |value: f64| {
            if value.abs() < self.negligible { self.floor.max(100.0 * self.negligible) } else { self.floor }
        };
        values.iter().map(|&value| (self.relative * reference(value)).max(floor(value)).min(self.absolute)).collect()
    }

    /// The error that each eigenvalue may have.
    ///
    /// Within a tight cluster it is as large as the residual and not its square, so the solvers iterate on to this.
    pub(crate) fn value_limits(&self, values: &[f64]) -> Vec<f64> {
        let factor = if self.reference == Reference::Own { (10.0 * self.relative).min(1.0) } else { 1.0 };
        Self { relative: factor * self.relative, ..*self }.limits(values)
    }

    /// The largest ratio of a residual to its limit: at most 1 once all pairs have converged.
    pub fn excess(&self, values: &[f64], residuals: &[f64]) -> f64 {
        residuals.iter().zip(self.limits(values)).fold(0.0, |worst, (residual, limit)| worst.max(residual / limit))
    }
}

/// What to compute, and what the caller knows that helps.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// How many of the smallest eigenpairs.
    pub count: usize,
    /// By default, a residual of 1e-8.
    pub tolerance: Tolerance,
    /// Orthonormal eigenvectors that are already known. The search is for the smallest pairs orthogonal to them.
    pub locked: Option<&'a Block>,
    /// Guesses of the eigenvectors, in any number of columns.
    pub start: Option<&'a Block>,
    /// An approximate inverse, for [`lobpcg`](crate::lobpcg). Lanczos needs an exact one, and takes it through
    /// [`shift_invert`](crate::shift_invert).
    pub preconditioner: Option<&'a dyn Preconditioner>,
    /// The most products and solves, counted by the vector.
    pub max_products: usize,
    /// [`lanczos`](crate::lanczos) gives up as soon as it foresees that it needs more products than this, for callers
    /// that have another solver to turn to.
    pub patience: usize,
    /// Seeds the random start.
    pub seed: u64,
    /// Hears of each iteration, and may cancel.
    pub monitor: &'a dyn Monitor,
}

impl<'a> Options<'a> {
    /// The defaults for `count` pairs.
    pub fn new(count: usize) -> Self {
        Self {
            count,
            tolerance: Tolerance::absolute(1e-8),
            locked: None,
            start: None,
            preconditioner: None,
            max_products: count.saturating_add(10).saturating_mul(100_000),
            patience: usize::MAX,
            seed: 0,
            monitor: &Silent,
        }
    }

    pub(crate) fn locked_views(&self) -> Vec<MatRef<'a, f64>> {
        self.locked.iter().map(|block| block.view()).collect()
    }

    /// Checks the options against an operator, and returns the dimension that is left beside the locked vectors.
    pub(crate) fn check(&self, operator: &dyn Operator) -> Result<usize, Error> {
        let dimension = operator.dimension();
        if let Some(block) = [self.locked, self.start].into_iter().flatten().find(|block| block.rows() != dimension) {
            return Err(Error::Invalid(format!("vectors of length {} for a dimension of {dimension}", block.rows())));
        }
        if !(self.tolerance.absolute > 0.0 && self.tolerance.floor > 0.0) {
            return Err(Error::Invalid("the tolerance must be positive".into()));
        }
        let free = dimension.saturating_sub(self.locked.map_or(0, Block::columns));
        if !(1..=free).contains(&self.count) {
            return Err(Error::Invalid(format!("{} eigenpairs were asked for, but there are {free}", self.count)));
        }
        Ok(free)
    }
}

/// The work that a solver did. Every solver keeps the same record.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Convergence {
    /// Block steps.
    pub iterations: usize,
    /// Products of the operator with one vector.
    pub products: usize,
    /// Applications of the inverse or the preconditioner to one vector.
    pub solves: usize,
    /// The largest residual at the end, or its estimate if the solver gave up.
    pub residual: f64,
}

impl Convergence {
    /// Counts the work of an earlier attempt too.
    pub fn include(&mut self, earlier: &Self) {
        self.iterations += earlier.iterations;
        self.products += earlier.products;
        self.solves += earlier.solves;
    }

    pub(crate) fn check_budget(&self, max_products: usize) -> Result<(), Error> {
        if self.products + self.solves > max_products { Err(Error::NotConverged(*self)) } else { Ok(()) }
    }
}

/// Converged eigenpairs.
#[derive(Clone, Debug, Default)]
pub struct Eigenpairs {
    /// Ascending, with every copy of a repeated one.
    pub values: Vec<f64>,
    /// Orthonormal, one column a value.
    pub vectors: Block,
    /// ‖Ax − λx‖ of each pair, from a fresh product.
    pub residuals: Vec<f64>,
    /// The work that it took.
    pub convergence: Convergence,
}

/// Why a solver gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The matrix or the options make no sense.
    #[error("{0}")]
    Invalid(String),
    /// The operator or the preconditioner gave a NaN or an infinity.
    #[error("the matrix or its preconditioner gave a number that is not finite")]
    NotFinite,
    /// The budget of products was spent, or the residual stopped falling.
    #[error("not converged: the residual is {:.1e} after {} products", .0.residual, .0.products + .0.solves)]
    NotConverged(Convergence),
    /// The monitor asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
