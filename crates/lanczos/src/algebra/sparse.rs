//! The one sparse kernel: each row gathers a weighted sum of rows of a block.
//!
//! Products, Chebyshev steps, smoothers and triangular solves differ only in the weights and in what becomes of the
//! sum, so both are closures that the compiler inlines into a SIMD loop for each instruction set.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use simd::{CACHE_LINE, CACHED_BYTES, prefetch_line};

use super::Real;

/// Entries and rows that one task handles: some tens of microseconds of work.
const WORK_PER_TASK: usize = 1 << 14;
/// The rows of a source that is not in the cache are prefetched so many entries ahead.
const LOOKAHEAD: usize = 64;
/// In a longer row, like terms would pile up their rounding errors.
const LONG_ROW: usize = 1 << 12;
const PIECE: usize = 16;

/// The pattern of a sparse matrix in compressed rows, checked once so that the kernel needs no bounds checks.
#[derive(Clone, Debug)]
pub struct SparseRows<'a> {
    offsets: Cow<'a, [usize]>,
    indices: Cow<'a, [u32]>,
    /// One more than the largest index.
    reach: usize,
    /// The rows with more than `LONG_ROW` entries, ascending.
    long_rows: Vec<usize>,
}

impl<'a> SparseRows<'a> {
    /// Row `i` has the columns `indices[offsets[i]..offsets[i + 1]]`.
    ///
    /// # Panics
    /// Unless the offsets ascend and end at the number of indices.
    pub fn new(offsets: impl Into<Cow<'a, [usize]>>, indices: impl Into<Cow<'a, [u32]>>) -> Self {
        let (offsets, indices) = (offsets.into(), indices.into());
        assert!(offsets.is_sorted() && offsets.last() == Some(&indices.len()), "malformed offsets");
        let largest = indices.par_chunks(1 << 16).map(|chunk| chunk.iter().fold(0, |a, &b| b.max(a))).max();
        let long_rows = (0..offsets.len() - 1).filter(|&row| offsets[row + 1] - offsets[row] > LONG_ROW).collect();
        Self { offsets, indices, reach: largest.map_or(0, |index| index as usize + 1), long_rows }
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of stored entries.
    pub fn entry_count(&self) -> usize {
        self.indices.len()
    }

    /// For each of `rows` and each column of the row-major blocks, sets the target's entry to
    /// `finish(row, sum, old entry, entries of the extras)`, where `sum` adds `weight(entry, index) * source[index]`
    /// over the row. `target` and `extras` hold just those rows. Threads split the work by entries.
    ///
    /// # Panics
    /// If the shapes do not agree, or `source` lacks a row that the pattern names.
    pub fn gather<T: Real, const EXTRAS: usize>(
        &self,
        rows: Range<usize>,
        source: &[T],
        extras: [&[T]; EXTRAS],
        target: &mut [T],
        weight: impl Fn(usize, usize) -> T + Copy + Send + Sync,
        finish: impl Fn(usize, T, T, [T; EXTRAS]) -> T + Copy + Send + Sync,
    ) {
        let entries = self.offsets[rows.end] - self.offsets[rows.start];
        let width = target.len() / rows.len().max(1);
        if rows.len() < 2 || (entries + rows.len()) * width.div_ceil(8) <= WORK_PER_TASK {
            return self.gather_serial(rows, source, extras, target, weight, finish);
        }
        let by_entries = self.offsets[rows.clone()].partition_point(|&at| at < self.offsets[rows.start] + entries / 2);
        let half = by_entries.midpoint(rows.len() / 2).clamp(1, rows.len() - 1);
        let (top, bottom) = target.split_at_mut(half * width);
        let (upper, lower) = (extras.map(|extra| &extra[..half * width]), extras.map(|extra| &extra[half * width..]));
        rayon::join(
            || self.gather(rows.start..rows.start + half, source, upper, top, weight, finish),
            || self.gather(rows.start + half..rows.end, source, lower, bottom, weight, finish),
        );
    }

    /// [`gather`](Self::gather) on the calling thread.
    pub(crate) fn gather_serial<T: Real, const EXTRAS: usize>(
        &self,
        rows: Range<usize>,
        source: &[T],
        extras: [&[T]; EXTRAS],
        target: &mut [T],
        weight: impl Fn(usize, usize) -> T + Copy,
        finish: impl Fn(usize, T, T, [T; EXTRAS]) -> T + Copy,
    ) {
        if target.is_empty() {
            return;
        }
        let width = target.len() / rows.len();
        // A pattern without entries reads no source, which may then be empty.
        let source = if self.reach == 0 { &vec![T::default(); width] } else { source };
        assert!(target.len() == rows.len() * width && extras.iter().all(|extra| extra.len() == target.len()));
        assert!(source.len() / width >= self.reach, "the source has too few rows");
        let offsets = &self.offsets[rows.start..=rows.end];
        let mut job = Job { offsets, indices: &self.indices, first_row: rows.start, width, source, extras, target };
        // The usual case, one strip of short rows from the cache, gets a loop that provides for nothing else.
        let next_long = self.long_rows.get(self.long_rows.partition_point(|&row| row < rows.start));
        let is_usual = size_of_val(source) <= CACHED_BYTES && next_long.is_none_or(|&row| row >= rows.end);
        macro_rules! strips {
            ($($lanes:literal)*) => {
                $(if is_usual && width == $lanes {
                    return job.strip::<$lanes, true>(0, weight, finish);
                })*
                let mut column = 0;
                $(while width - column >= $lanes {
                    job.strip::<$lanes, false>(column, weight, finish);
                    column += $lanes;
                })*
            };
        }
        strips!(16 8 4 2 1);
    }
}

/// The operands of one call of the kernel, whose shapes have been checked.
struct Job<'a, T, const EXTRAS: usize> {
    offsets: &'a [usize],
    indices: &'a [u32],
    first_row: usize,
    width: usize,
    source: &'a [T],
    extras: [&'a [T]; EXTRAS],
    target: &'a mut [T],
}

impl<T: Real, const EXTRAS: usize> Job<'_, T, EXTRAS> {
    /// Does `LANES` columns from `column` on, in registers. In the `USUAL` case those are all.
    #[inline(never)]
    fn strip<const LANES: usize, const USUAL: bool>(
        &mut self,
        column: usize,
        weight: impl Fn(usize, usize) -> T,
        finish: impl Fn(usize, T, T, [T; EXTRAS]) -> T,
    ) {
        assert!(column + LANES <= self.width && (!USUAL || LANES == self.width));
        let Self { offsets, indices, first_row, width, .. } = *self;
        let (source, extras) = (self.source[column..].as_ptr(), self.extras.map(|extra| extra[column..].as_ptr()));
        let target = self.target[column..].as_mut_ptr();
        let hints_end =
            if size_of_val(self.source) > CACHED_BYTES { indices.len().saturating_sub(LOOKAHEAD + 3) } else { 0 };
        simd::vectorized(
            #[inline(always)]
            move || {
                // Moved into locals, which the compiler knows that no store to the target can change.
                let (weight, finish, source, extras, target, hints_end) =
                    (weight, finish, source, extras, target, hints_end);
                let (indices, first_row, width) = (indices, first_row, if USUAL { LANES } else { width });
                // SAFETY: `SparseRows::new` checked that no offset exceeds the number of indices. `gather_serial`
                // checked that the source has a row for every index, and that the target and the extras have one for
                // every pair of offsets. The strip lies inside a row, and hints end before the indices do.
                unsafe {
                    for (row, ends) in offsets.windows(2).enumerate() {
                        let mut sums = [T::default(); LANES];
                        let operands = |entry: usize| {
                            let index = *indices.get_unchecked(entry) as usize;
                            (weight(entry, index), source.add(index * width))
                        };
                        let term = |(weight, values): (T, *const T), lane: usize| weight * *values.add(lane);
                        let hint = |entry: usize| {
                            let values = source.add(*indices.get_unchecked(entry + LOOKAHEAD) as usize * width);
                            (0..LANES)
                                .step_by(CACHE_LINE / size_of::<T>())
                                .for_each(|lane| prefetch_line(values.add(lane)));
                            if width != LANES {
                                prefetch_line(values.add(LANES - 1));
                            }
                        };
                        let mut entry = ends[0];
                        if !USUAL && ends[1] - entry > LONG_ROW {
                            // Compensated sums of short pieces (Kahan 1965), which keep a hub's row exact to rounding.
                            let mut lost = [T::default(); LANES];
                            while entry + PIECE <= ends[1] {
                                for operands in (entry..entry + PIECE).map(operands) {
                                    (0..LANES).for_each(|lane| lost[lane] += term(operands, lane));
                                }
                                for (sum, lost) in sums.iter_mut().zip(&mut lost) {
                                    let total = *sum + *lost;
                                    (*sum, *lost) = (total, *lost - (total - *sum));
                                }
                                entry += PIECE;
                            }
                        }
                        // Four terms are added among themselves first, so that a row is no chain of waiting sums.
                        while entry + 4 <= ends[1] {
                            if !USUAL && entry < hints_end {
                                (entry..entry + 4).for_each(hint);
                            }
                            let (a, b) = (operands(entry), operands(entry + 1));
                            let (c, d) = (operands(entry + 2), operands(entry + 3));
                            for (lane, sum) in sums.iter_mut().enumerate() {
                                *sum += (term(a, lane) + term(b, lane)) + (term(c, lane) + term(d, lane));
                            }
                            entry += 4;
                        }
                        for entry in entry..ends[1].min(entry + 3) {
                            if !USUAL && entry < hints_end {
                                hint(entry);
                            }
                            let last = operands(entry);
                            for (lane, sum) in sums.iter_mut().enumerate() {
                                *sum += term(last, lane);
                            }
                        }
                        for (lane, sum) in sums.iter_mut().enumerate() {
                            let mut others = [T::default(); EXTRAS];
                            for (other, extra) in others.iter_mut().zip(&extras) {
                                *other = *extra.add(row * width + lane);
                            }
                            *sum = finish(first_row + row, *sum, *target.add(row * width + lane), others);
                        }
                        target.add(row * width).cast::<[T; LANES]>().write(sums);
                    }
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Block;

    #[test]
    fn a_long_row_of_like_terms_keeps_its_digits() {
        let (length, mut sums) = (1_000_003, [0.0_f32; 4]);
        let pattern = SparseRows::new(vec![0, length], vec![0; length]);
        pattern.gather(0..1, &[0.1; 4], [], &mut sums, |_, _| 1.0, |_, sum, _, []| sum);
        assert!(sums.iter().all(|sum| (sum / 100_000.3 - 1.0).abs() < 1e-6), "{sums:?}");
    }

    #[test]
    fn a_source_beyond_the_cache_gives_the_same_sums() {
        let (rows, source) = (500, Block::<f32>::random(CACHED_BYTES / 64 + 1, 16, 1));
        let indices: Vec<_> = (0..7 * rows as u32).map(|entry| entry * 31 % 1000).collect();
        let pattern = SparseRows::new((0..=rows).map(|row| 7 * row).collect::<Vec<_>>(), indices);
        let [far, near] = [source.as_slice(), &source.as_slice()[..16_000]].map(|source| {
            let mut sums = vec![0.0; 16 * rows];
            pattern.gather(0..rows, source, [], &mut sums, |_, _| 1.0, |_, sum, _, []| sum);
            sums
        });
        assert_eq!(far, near);
    }

    #[test]
    fn the_kernel_equals_a_checked_loop_at_every_width() {
        let rows = 3000;
        let offsets: Vec<_> = (0..=rows).map(|row| row * row / 300).collect();
        let indices: Vec<_> = (0..offsets[rows]).map(|entry| (entry * 7919 % 500) as u32).collect();
        let pattern = SparseRows::new(&offsets[..], &indices[..]);
        for width in [1, 2, 3, 4, 8, 15, 16, 37] {
            let (source, extra) = (Block::<f64>::random(500, width, 1), Block::random(rows, width, 2));
            let mut target = Block::random(rows, width, 3);
            let expected = Block::from_fn(rows, width, |row, column| {
                let terms =
                    (offsets[row]..offsets[row + 1]).map(|at| at as f64 * source.row(indices[at] as usize)[column]);
                terms.sum::<f64>() + row as f64 * target.row(row)[column] - extra.row(row)[column]
            });
            let finish = |row, sum, old, [extra]: [f64; 1]| sum + row as f64 * old - extra;
            pattern.gather(
                0..rows,
                source.as_slice(),
                [extra.as_slice()],
                target.as_mut_slice(),
                |at, _| at as f64,
                finish,
            );
            assert!((target.view() - expected.view()).norm_max() < 1e-8);
        }
    }
}
