//! A block of long vectors, and the two precisions that it comes in.

use std::ops::{Add, Mul, Sub};

use faer::{MatMut, MatRef};
use rayon::prelude::*;
use simd::CACHE_LINE;

use super::vectors::{self, ROWS_PER_TASK};

/// `f32` or `f64`.
pub trait Real:
    faer::traits::RealField
    + super::skinny::GroupDots
    + bytemuck::Pod
    + Default
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    /// The gap between 1 and the next number.
    const PRECISION: f64;

    /// The nearest number of this type.
    fn narrow(value: f64) -> Self;

    /// The same number as an `f64`.
    fn widen(self) -> f64;
}

macro_rules! real {
    ($($float:ty),*) => {$(
        impl Real for $float {
            const PRECISION: f64 = <$float>::EPSILON as f64;

            #[inline(always)]
            fn narrow(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                self as f64
            }
        }
    )*};
}
real!(f32, f64);

/// Vectors side by side, one a column, stored row by row so that one pass over a sparse matrix serves them all.
#[derive(Debug, Default)]
pub struct Block<T = f64> {
    storage: Vec<T>,
    /// Where the first row starts: on a cache line, so that no short row straddles two.
    start: usize,
    rows: usize,
    columns: usize,
}

impl<T: Real> Block<T> {
    /// A block of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let mut storage = vec![T::default(); rows * columns + CACHE_LINE / size_of::<T>()];
        prefer_huge_pages(bytemuck::cast_slice_mut(&mut storage));
        let start = storage.as_ptr().align_offset(CACHE_LINE);
        Self { storage, start, rows, columns }
    }

    /// The block with `entry(row, column)` in each place.
    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> T + Sync) -> Self {
        let mut block = Self::zeros(rows, columns);
        block.for_each_row(|row, values| (0..).zip(values).for_each(|(column, value)| *value = entry(row, column)));
        block
    }

    /// Seeded entries, uniform between -1 and 1.
    pub fn random(rows: usize, columns: usize, seed: u64) -> Self {
        let mut block = Self::zeros(rows, columns);
        vectors::randomize(block.view_mut(), seed);
        block
    }

    /// The length of each vector.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of vectors.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One entry of every vector.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.as_slice()[row * self.columns..][..self.columns]
    }

    /// One entry of every vector.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let columns = self.columns;
        &mut self.as_mut_slice()[row * columns..][..columns]
    }

    /// The entries of one vector.
    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = T> + Clone + '_ {
        assert!(column < self.columns, "no such column");
        self.as_slice().chunks_exact(self.columns).map(move |row| row[column])
    }

    /// All entries, row by row.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.storage[self.start..][..self.rows * self.columns]
    }

    /// All entries, row by row.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.storage[self.start..][..self.rows * self.columns]
    }

    /// All entries, row by row.
    pub fn into_vec(mut self) -> Vec<T> {
        self.storage.truncate(self.start + self.rows * self.columns);
        self.storage.drain(..self.start);
        self.storage
    }

    /// The block as a faer matrix.
    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_row_major_slice(self.as_slice(), self.rows, self.columns)
    }

    /// The block as a faer matrix.
    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        let (rows, columns) = (self.rows, self.columns);
        MatMut::from_row_major_slice_mut(self.as_mut_slice(), rows, columns)
    }

    /// Calls `change(index, row)` on every row, in parallel.
    pub fn for_each_row(&mut self, change: impl Fn(usize, &mut [T]) + Sync) {
        let columns = self.columns;
        for_each_row(self.as_mut_slice(), columns, change);
    }

    /// Multiplies each row by `factor(row)`.
    pub fn scale_rows(&mut self, factor: impl Fn(usize) -> f64 + Sync) {
        let columns = self.columns;
        scale_rows(self.as_mut_slice(), columns, factor);
    }

    /// The listed columns, in that order.
    pub fn select(&self, columns: &[usize]) -> Self {
        Self::from_fn(self.rows, columns.len(), |row, column| self.row(row)[columns[column]])
    }

    /// The listed rows, in that order.
    pub fn select_rows(&self, rows: &[u32]) -> Self {
        let mut selected = Self::zeros(rows.len(), self.columns);
        selected.for_each_row(|at, row| row.copy_from_slice(self.row(rows[at] as usize)));
        selected
    }

    /// Changes the shape, reusing the memory where it suffices. The entries are then arbitrary.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        if self.start + rows * columns > self.storage.len() {
            *self = Self::zeros(rows, columns);
        }
        (self.rows, self.columns) = (rows, columns);
    }

    /// Keeps the first `columns` vectors.
    pub fn truncate(&mut self, columns: usize) {
        let (rows, old) = (self.rows, self.columns);
        if columns < old {
            let entries = self.as_mut_slice();
            (1..rows).for_each(|row| entries.copy_within(row * old..row * old + columns, row * columns));
            self.columns = columns;
        }
    }

    /// Becomes a copy of a matrix of any layout and precision.
    pub fn assign<S: Real>(&mut self, source: MatRef<'_, S>) {
        self.reshape(source.nrows(), source.ncols());
        vectors::copy(self.view_mut(), source);
    }
}

impl Block {
    /// The length of each column.
    pub fn column_norms(&self) -> Vec<f64> {
        vectors::dots(self, self).into_iter().map(f64::sqrt).collect()
    }

    /// For each column, 1 or -1: the sign of its entry of largest magnitude, and 1 in a tie.
    pub fn column_signs(&self) -> Vec<f64> {
        let extremes = |rows: &[f64]| {
            let (mut lowest, mut highest) = (vec![0.0; self.columns], vec![0.0; self.columns]);
            for row in rows.chunks_exact(self.columns) {
                for ((lowest, highest), &entry) in lowest.iter_mut().zip(&mut highest).zip(row) {
                    *lowest = if entry < *lowest { entry } else { *lowest };
                    *highest = if entry > *highest { entry } else { *highest };
                }
            }
            [lowest, highest]
        };
        let pieces: Vec<_> = self.as_slice().par_chunks(ROWS_PER_TASK * self.columns.max(1)).map(extremes).collect();
        let largest =
            |side: usize, column: usize| pieces.iter().fold(0.0, |most, piece| piece[side][column].abs().max(most));
        (0..self.columns).map(|column| if largest(0, column) > largest(1, column) { -1.0 } else { 1.0 }).collect()
    }
}

impl<T: Real, S: Real> From<MatRef<'_, S>> for Block<T> {
    fn from(source: MatRef<'_, S>) -> Self {
        let mut block = Self::default();
        block.assign(source);
        block
    }
}

impl<T: Real> Clone for Block<T> {
    fn clone(&self) -> Self {
        self.view().into()
    }
}

impl<T: Real> PartialEq for Block<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.columns) == (other.rows, other.columns) && self.as_slice() == other.as_slice()
    }
}

fn for_each_row<T: Real>(entries: &mut [T], columns: usize, change: impl Fn(usize, &mut [T]) + Sync) {
    entries.par_chunks_mut(ROWS_PER_TASK * columns.max(1)).enumerate().for_each(|(task, chunk)| {
        let first = task * ROWS_PER_TASK;
        // The common narrow widths as constants, so that a row costs no loop.
        match columns {
            1 => change_each(chunk, 1, first, &change),
            2 => change_each(chunk, 2, first, &change),
            4 => change_each(chunk, 4, first, &change),
            8 => change_each(chunk, 8, first, &change),
            _ => change_each(chunk, columns, first, &change),
        }
    });
}

#[inline(always)]
fn change_each<T>(entries: &mut [T], columns: usize, first: usize, change: &impl Fn(usize, &mut [T])) {
    for (index, row) in (first..).zip(entries.chunks_exact_mut(columns)) {
        change(index, row);
    }
}

/// Multiplies each row of a row-major matrix by `factor(row)`.
pub fn scale_rows<T: Real>(entries: &mut [T], columns: usize, factor: impl Fn(usize) -> f64 + Sync) {
    for_each_row(entries, columns, |index, row| {
        let factor = T::narrow(factor(index));
        row.iter_mut().for_each(|entry| *entry *= factor);
    });
}

/// Huge pages spare a large block most of its page faults, and a sparse product most of its TLB misses.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(bytes: &mut [u8]) {
    const HUGE_PAGE: usize = 1 << 21;
    if bytes.len() >= 2 * HUGE_PAGE {
        let skip = bytes.as_ptr().align_offset(HUGE_PAGE);
        let length = (bytes.len() - skip) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies inside `bytes`, and this advice never changes the contents of memory.
        unsafe { libc::madvise(bytes[skip..].as_mut_ptr().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_bytes: &mut [u8]) {}
