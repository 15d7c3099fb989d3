//! A sprs matrix as an operator.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use sprs::CsMatViewI;

use super::{Operator, Recurrence, RowOperator, Step};
use crate::{Block, Error, Real, SparseRows};

/// Entries that mirror each other may differ by this share of the largest one.
const ASYMMETRY: f64 = 1e-14;

/// A sparse symmetric matrix, with both triangles stored, borrowed as an [`Operator`].
pub struct SymmetricMatrix<'a> {
    dimension: usize,
    pattern: SparseRows<'a>,
    values: &'a [f64],
    single_values: OnceLock<Vec<f32>>,
    largest_entry: f64,
    upper_bound: f64,
}

impl<'a> SymmetricMatrix<'a> {
    /// Checks that a matrix, in either storage order, is square, finite and symmetric.
    pub fn new(matrix: CsMatViewI<'a, f64, u32, usize>) -> Result<Self, Error> {
        let (dimension, columns) = matrix.shape();
        if dimension != columns {
            return Err(Error::Invalid(format!("the matrix is {dimension} x {columns}, not square")));
        }
        if !matrix.data().iter().all(|value| value.is_finite()) {
            return Err(Error::NotFinite);
        }
        let largest_entry = matrix.data().iter().fold(0.0, |largest, value| value.abs().max(largest));
        let gershgorin = |row: usize| {
            let mut bound = 0.0;
            for (column, &value) in matrix.outer_view(row).iter().flat_map(|entries| entries.iter()) {
                let mirror = matrix.get_outer_inner(column, row).copied().unwrap_or(0.0);
                if (value - mirror).abs() > ASYMMETRY * largest_entry {
                    return Err(Error::Invalid(format!("the matrix is not symmetric at ({row}, {column})")));
                }
                bound += if column == row { value } else { value.abs() };
            }
            Ok(bound)
        };
        let bounds: Vec<_> = (0..dimension).into_par_iter().map(gershgorin).collect();
        let upper_bound = bounds.into_iter().try_fold(f64::MIN, |top, bound| bound.map(|bound| top.max(bound)))?;
        let offsets = matrix.proper_indptr().into_owned();
        let (_, indices, values) = matrix.into_raw_storage();
        let pattern = SparseRows::new(offsets, indices);
        Ok(Self { dimension, pattern, values, single_values: OnceLock::new(), largest_entry, upper_bound })
    }

    fn run_with<T: Real>(&self, values: &[T], steps: &[Step], vectors: &mut Block<T>, spare: &mut Block<T>) {
        for step in steps {
            let [scale, shift, carry] = [step.scale, step.shift, step.carry].map(T::narrow);
            let finish = move |_, sum, older, [own]: [T; 1]| scale * (sum - shift * own) + carry * older;
            let (current, rows) = (vectors.as_slice(), 0..self.dimension);
            self.pattern.gather(rows, current, [current], spare.as_mut_slice(), move |entry, _| values[entry], finish);
            std::mem::swap(vectors, spare);
        }
    }
}

impl Operator for SymmetricMatrix<'_> {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn apply(&self, vectors: &Block, product: &mut Block) {
        let (values, rows) = (self.values, 0..self.dimension);
        let weight = move |entry: usize, _| values[entry];
        self.pattern.gather(rows, vectors.as_slice(), [], product.as_mut_slice(), weight, |_, sum, _, []| sum);
    }

    fn upper_bound(&self) -> Option<f64> {
        Some(self.upper_bound)
    }

    fn by_rows(&self) -> Option<&dyn RowOperator> {
        Some(self)
    }

    fn recurrence(&self) -> Option<&dyn Recurrence<f64>> {
        Some(self)
    }

    fn single_precision(&self) -> Option<&dyn Recurrence<f32>> {
        (1e-15..1e15).contains(&self.largest_entry).then_some(self)
    }
}

impl RowOperator for SymmetricMatrix<'_> {
    fn apply_rows(&self, vectors: &Block, rows: Range<usize>, product: &mut [f64]) {
        let values = self.values;
        let weight = move |entry: usize, _| values[entry];
        self.pattern.gather_serial(rows, vectors.as_slice(), [], product, weight, |_, sum, _, []| sum);
    }
}

impl Recurrence<f64> for SymmetricMatrix<'_> {
    fn run(&self, steps: &[Step], vectors: &mut Block, spare: &mut Block) {
        self.run_with(self.values, steps, vectors, spare);
    }
}

impl Recurrence<f32> for SymmetricMatrix<'_> {
    fn run(&self, steps: &[Step], vectors: &mut Block<f32>, spare: &mut Block<f32>) {
        let values = self.single_values.get_or_init(|| self.values.iter().map(|&value| value as f32).collect());
        self.run_with(values, steps, vectors, spare);
    }
}
