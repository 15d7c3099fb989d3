//! What the solvers ask of a matrix.

mod matrix;

use std::ops::Range;

use faer::Mat;
pub use matrix::SymmetricMatrix;

use crate::Block;
use crate::algebra::vectors;

/// A real symmetric matrix A, known by its products.
///
/// Only the first two methods are needed. The others let an operator that knows more make the solvers faster.
pub trait Operator: Sync {
    /// The number of rows.
    fn dimension(&self) -> usize;

    /// product ← A · vectors. The two blocks have the same shape.
    fn apply(&self, vectors: &Block, product: &mut Block);

    /// A number that no eigenvalue exceeds. Without one, Lanczos estimates it.
    fn upper_bound(&self) -> Option<f64> {
        None
    }

    /// Products a few rows at a time, which lets the solvers use them in cache and never store them.
    fn by_rows(&self) -> Option<&dyn RowOperator> {
        None
    }

    /// Chebyshev steps that are fused with the product.
    fn recurrence(&self) -> Option<&dyn Recurrence<f64>> {
        None
    }

    /// Chebyshev steps in single precision. Lanczos then does most of its work in `f32` and finishes in `f64`.
    fn single_precision(&self) -> Option<&dyn Recurrence<f32>> {
        None
    }
}

/// An operator that can compute part of a product.
pub trait RowOperator: Sync {
    /// Writes those `rows` of A · vectors to `product`, row by row, on the calling thread.
    fn apply_rows(&self, vectors: &Block, rows: Range<usize>, product: &mut [f64]);
}

/// One step of a three-term recurrence: xⱼ₊₁ = scale · (A − shift · I) xⱼ + carry · xⱼ₋₁.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The factor of the shifted product.
    pub scale: f64,
    /// What is taken from the diagonal.
    pub shift: f64,
    /// The factor of the vector before the last.
    pub carry: f64,
}

/// Evaluates a polynomial of an operator.
pub trait Recurrence<T>: Sync {
    /// Replaces x₀ in `vectors` by the last xⱼ. `spare` has the same shape and finite entries, and the first step's
    /// `carry` is zero. The two blocks may be swapped.
    fn run(&self, steps: &[Step], vectors: &mut Block<T>, spare: &mut Block<T>);
}

/// An approximate or exact inverse of an operator, symmetric and positive definite.
pub trait Preconditioner: Sync {
    /// Replaces each column r by the approximation of A⁻¹ r.
    fn apply(&self, vectors: &mut Block);
}

impl<F: Fn(&mut Block) + Sync> Preconditioner for F {
    fn apply(&self, vectors: &mut Block) {
        self(vectors);
    }
}

/// An operator given by a closure that multiplies one vector.
pub struct MatrixFree<F> {
    dimension: usize,
    multiply: F,
}

impl<F: Fn(&[f64], &mut [f64]) + Sync> MatrixFree<F> {
    /// `multiply(x, y)` must set y to A x.
    pub fn new(dimension: usize, multiply: F) -> Self {
        Self { dimension, multiply }
    }
}

impl<F: Fn(&[f64], &mut [f64]) + Sync> Operator for MatrixFree<F> {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn apply(&self, vectors: &Block, product: &mut Block) {
        let (mut input, mut output) = (Block::default(), Block::zeros(self.dimension, 1));
        for column in 0..vectors.columns() {
            input.assign(vectors.view().subcols(column, 1));
            (self.multiply)(input.as_slice(), output.as_mut_slice());
            vectors::copy(product.view_mut().subcols_mut(column, 1), output.view());
        }
    }
}

/// Double-precision Chebyshev steps of any operator: its own, or else plain products.
pub(crate) struct DoublePrecision<'a>(pub &'a dyn Operator);

impl Recurrence<f64> for DoublePrecision<'_> {
    fn run(&self, steps: &[Step], vectors: &mut Block, spare: &mut Block) {
        if let Some(fused) = self.0.recurrence() {
            return fused.run(steps, vectors, spare);
        }
        let mut product = Block::zeros(vectors.rows(), vectors.columns());
        for step in steps {
            self.0.apply(vectors, &mut product);
            spare.for_each_row(|row, older| {
                for (older, (product, current)) in older.iter_mut().zip(product.row(row).iter().zip(vectors.row(row))) {
                    *older = step.scale * (product - step.shift * current) + step.carry * *older;
                }
            });
            std::mem::swap(vectors, spare);
        }
    }
}

type ProductTerm<'a> = dyn Fn(Range<usize>, &mut [f64]) -> Mat<f64> + Sync + 'a;

/// Sums `term(rows, those rows of A · block)` over the pieces of the product. A term may overwrite its piece.
pub(crate) fn sum_over_product(operator: &dyn Operator, block: &Block, term: &ProductTerm<'_>) -> Mat<f64> {
    let all = 0..block.rows();
    if let Some(by_rows) = operator.by_rows() {
        return vectors::sum_over(all, &|rows| {
            let mut product = Block::zeros(rows.len(), block.columns());
            by_rows.apply_rows(block, rows.clone(), product.as_mut_slice());
            term(rows, product.as_mut_slice())
        });
    }
    let mut product = Block::zeros(block.rows(), block.columns());
    operator.apply(block, &mut product);
    vectors::sum_changing(vec![product.view_mut()], all, &|rows, pieces| {
        term(rows, vectors::entries_mut(&mut pieces[0]))
    })
}
