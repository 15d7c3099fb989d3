//! Products and copies of tall matrices.
//!
//! Work is halved by rows until a piece fits in cache, and faer does each piece on one thread. The pieces and the
//! order in which their sums are added depend on the shape alone, so no thread count can change a result.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Block, Real, skinny};

pub(crate) const ROWS_PER_TASK: usize = 2048;

/// Where to halve a range of rows, or `None` if it is one task.
fn halfway(rows: usize) -> Option<usize> {
    (rows > ROWS_PER_TASK).then(|| rows.div_ceil(ROWS_PER_TASK) / 2 * ROWS_PER_TASK)
}

/// The sum of `term` over the pieces of `rows`.
pub(crate) fn sum_over(rows: Range<usize>, term: &(dyn Fn(Range<usize>) -> Mat<f64> + Sync)) -> Mat<f64> {
    sum_changing::<f64>(Vec::new(), rows, &|rows, _| term(rows))
}

type Change<'a, T, R> = dyn Fn(Range<usize>, &mut [MatMut<'_, T>]) -> R + Sync + 'a;

/// The sum of `term`, which may also change its rows of each target.
pub(crate) fn sum_changing<T: Real>(
    mut targets: Vec<MatMut<'_, T>>,
    rows: Range<usize>,
    term: &Change<'_, T, Mat<f64>>,
) -> Mat<f64> {
    let Some(half) = halfway(rows.len()) else {
        return term(rows, &mut targets);
    };
    let (tops, bottoms) = targets.into_iter().map(|target| target.split_at_row_mut(half)).unzip();
    let (mut sum, rest) = rayon::join(
        || sum_changing(tops, rows.start..rows.start + half, term),
        || sum_changing(bottoms, rows.start + half..rows.end, term),
    );
    if rest.ncols() > 0 {
        sum += rest;
    }
    sum
}

/// Lets `change` work on each piece of the targets' rows.
pub(crate) fn change_rows<T: Real>(targets: Vec<MatMut<'_, T>>, change: &Change<'_, T, ()>) {
    let rows = 0..targets[0].nrows();
    sum_changing(targets, rows, &|rows, pieces| {
        change(rows, pieces);
        Mat::new()
    });
}

pub(crate) fn piece<'a, T>(matrix: MatRef<'a, T>, rows: &Range<usize>) -> MatRef<'a, T> {
    matrix.subrows(rows.start, rows.len())
}

fn total_columns<T>(matrices: &[MatRef<'_, T>]) -> usize {
    matrices.iter().map(|matrix| matrix.ncols()).sum()
}

fn convert<T: Real, S: Real>(matrix: MatRef<'_, S>) -> Mat<T> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| T::narrow(matrix[(row, column)].widen()))
}

/// [A₁ A₂ …]ᵀ B over some rows of the Aᵢ, on this thread. `right` holds just those rows.
pub(crate) fn gram_of_piece<T: Real>(left: &[MatRef<'_, T>], rows: &Range<usize>, right: MatRef<'_, T>) -> Mat<f64> {
    let mut product = Mat::zeros(total_columns(left), right.ncols());
    let mut first = 0;
    for &matrix in left {
        let target = product.as_mut().subrows_mut(first, matrix.ncols());
        if skinny::suits(matrix, right) {
            skinny::dots(target, piece(matrix, rows), right);
        } else {
            matmul(target, Accum::Replace, piece(matrix, rows).transpose(), right, T::narrow(1.0), Par::Seq);
        }
        first += matrix.ncols();
    }
    convert(product.as_ref())
}

/// [A₁ A₂ …]ᵀ B.
pub(crate) fn gram<T: Real>(left: &[MatRef<'_, T>], right: MatRef<'_, T>) -> Mat<f64> {
    sum_over(0..right.nrows(), &|rows| gram_of_piece(left, &rows, piece(right, &rows)))
}

/// target ← target + factor · [A₁ A₂ …] C over some rows of the Aᵢ, on this thread.
fn add_to_piece<T: Real>(
    mut target: MatMut<'_, T>,
    factor: f64,
    sources: &[MatRef<'_, T>],
    rows: &Range<usize>,
    coefficients: MatRef<'_, T>,
) {
    let mut first = 0;
    for &source in sources {
        let coefficients = coefficients.subrows(first, source.ncols());
        if skinny::suits(source, target.rb()) {
            skinny::add(target.rb_mut(), T::narrow(factor), piece(source, rows), coefficients);
        } else {
            matmul(target.rb_mut(), Accum::Add, piece(source, rows), coefficients, T::narrow(factor), Par::Seq);
        }
        first += source.ncols();
    }
}

/// B ← B − [A₁ A₂ …] C. Returns the new BᵀB, which comes almost free while B is in cache.
pub(crate) fn subtract<T: Real>(
    target: MatMut<'_, T>,
    sources: &[MatRef<'_, T>],
    coefficients: MatRef<'_, f64>,
) -> Mat<f64> {
    let (coefficients, rows) = (convert::<T, f64>(coefficients), 0..target.nrows());
    sum_changing(vec![target], rows, &|rows, pieces| {
        add_to_piece(pieces[0].rb_mut(), -1.0, sources, &rows, coefficients.as_ref());
        gram_of_piece(&[pieces[0].rb()], &(0..rows.len()), pieces[0].rb())
    })
}

/// [A₁ A₂ …] C for pieces Aᵢ, by rows or by columns as A₁ is.
struct PieceProduct<T> {
    entries: Vec<T>,
    shape: (usize, usize),
    by_columns: bool,
}

impl<T: Real> PieceProduct<T> {
    fn new(pieces: &[MatRef<'_, T>], coefficients: MatRef<'_, T>) -> Self {
        let (rows, columns, by_columns) = (pieces[0].nrows(), coefficients.ncols(), pieces[0].row_stride() == 1);
        let mut entries = vec![T::default(); rows * columns];
        let target = match by_columns {
            true => MatMut::from_column_major_slice_mut(&mut entries, rows, columns),
            false => MatMut::from_row_major_slice_mut(&mut entries, rows, columns),
        };
        add_to_piece(target, 1.0, pieces, &(0..rows), coefficients);
        Self { entries, shape: (rows, columns), by_columns }
    }

    fn view(&self) -> MatRef<'_, T> {
        match self.by_columns {
            true => MatRef::from_column_major_slice(&self.entries, self.shape.0, self.shape.1),
            false => MatRef::from_row_major_slice(&self.entries, self.shape.0, self.shape.1),
        }
    }
}

/// Overwrites the leading columns of [T₁ T₂ …] with [T₁ T₂ … S₁ S₂ …] C.
pub(crate) fn combine_in_place<T: Real>(
    targets: Vec<MatMut<'_, T>>,
    sources: &[MatRef<'_, T>],
    coefficients: MatRef<'_, f64>,
) {
    let coefficients = convert::<T, f64>(coefficients);
    change_rows(targets, &|rows, pieces| {
        let mut inputs: Vec<_> = pieces.iter().map(|piece| piece.rb()).collect();
        inputs.extend(sources.iter().map(|&source| piece(source, &rows)));
        let product = PieceProduct::new(&inputs, coefficients.as_ref());
        let mut rest = product.view();
        for target in pieces {
            let (head, tail) = rest.split_at_col(target.ncols().min(rest.ncols()));
            copy_piece(target.rb_mut().subcols_mut(0, head.ncols()), head);
            rest = tail;
        }
    });
}

/// target ← source · C, in the target's own precision and layout.
pub(crate) fn combine<T: Real, S: Real>(target: MatMut<'_, T>, source: MatRef<'_, S>, coefficients: MatRef<'_, f64>) {
    let coefficients = convert::<S, f64>(coefficients);
    change_rows(vec![target], &|rows, pieces| {
        copy_piece(pieces[0].rb_mut(), PieceProduct::new(&[piece(source, &rows)], coefficients.as_ref()).view());
    });
}

fn copy_piece<T: Real, S: Real>(target: MatMut<'_, T>, source: MatRef<'_, S>) {
    // The inner loop runs along the target's rows only if they are contiguous and long enough to be worth a loop.
    let along_rows = target.col_stride() == 1 && target.ncols() >= 8;
    let (target, source) = if along_rows { (target.transpose_mut(), source.transpose()) } else { (target, source) };
    for (mut target, source) in target.col_iter_mut().zip(source.col_iter()) {
        let assign = |(to, from): (&mut T, &S)| *to = T::narrow(from.widen());
        match (target.rb_mut().try_as_col_major_mut(), source.try_as_col_major()) {
            (Some(to), Some(from)) => to.as_slice_mut().iter_mut().zip(from.as_slice()).for_each(assign),
            _ => target.iter_mut().zip(source.iter()).for_each(assign),
        }
    }
}

/// target ← source, in the target's own precision and layout.
pub(crate) fn copy<T: Real, S: Real>(target: MatMut<'_, T>, source: MatRef<'_, S>) {
    change_rows(vec![target], &|rows, pieces| copy_piece(pieces[0].rb_mut(), piece(source, &rows)));
}

/// Fills a matrix with seeded entries, uniform between -1 and 1.
pub(crate) fn randomize<T: Real>(target: MatMut<'_, T>, seed: u64) {
    let base: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
    change_rows(vec![target], &|rows, pieces| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(base ^ rows.start as u64);
        for column in pieces[0].rb_mut().col_iter_mut() {
            column.iter_mut().for_each(|entry| *entry = T::narrow(2.0 * random.random::<f64>() - 1.0));
        }
    });
}

/// What to multiply a guess of this norm by before adding it to a random vector of this length.
///
/// A hundredth of noise stays, in case the guesses miss an eigenvector altogether.
pub(crate) fn guess_weight(norm: f64, length: usize) -> f64 {
    if norm > 0.0 { 100.0 * (length as f64).sqrt() / norm } else { 0.0 }
}

/// The entries of a row-major piece.
pub(crate) fn entries_mut<'a>(piece: &'a mut MatMut<'_, f64>) -> &'a mut [f64] {
    let (rows, columns) = piece.shape();
    if rows * columns == 0 {
        return &mut [];
    }
    assert!(piece.col_stride() == 1 && piece.row_stride() == columns as isize, "rows must be contiguous");
    // SAFETY: by the strides just checked, the view is exactly `rows * columns` adjacent entries, and it is borrowed
    // exclusively for as long as the slice lives.
    unsafe { std::slice::from_raw_parts_mut(piece.rb_mut().as_ptr_mut(), rows * columns) }
}

/// Σᵢ aᵢⱼ bᵢⱼ for each column j of two row-major pieces.
pub(crate) fn column_dots(left: &[f64], right: &[f64], columns: usize) -> Vec<f64> {
    // Several rows at a time, so that a narrow block still fills the SIMD lanes.
    let lanes = columns.max(1) * (32 / columns.max(1)).max(1);
    let mut sums = vec![0.0; lanes];
    simd::vectorized(
        #[inline(always)]
        || {
            for (left, right) in left.chunks(lanes).zip(right.chunks(lanes)) {
                sums.iter_mut().zip(left.iter().zip(right)).for_each(|(sum, (a, b))| *sum += a * b);
            }
        },
    );
    (0..columns).map(|column| sums[column..].iter().step_by(columns).sum()).collect()
}

/// targetᵢⱼ ← update(targetᵢⱼ, sourceᵢⱼ, factorsⱼ) on two row-major pieces.
#[inline]
pub(crate) fn update_columns(
    target: &mut [f64],
    source: &[f64],
    factors: &[f64],
    update: impl Fn(f64, f64, f64) -> f64,
) {
    let factors = factors.repeat((32 / factors.len()).max(1));
    simd::vectorized(
        #[inline(always)]
        || {
            for (target, source) in target.chunks_mut(factors.len()).zip(source.chunks(factors.len())) {
                let inputs = source.iter().zip(&factors);
                target.iter_mut().zip(inputs).for_each(|(to, (&from, &factor))| *to = update(*to, from, factor));
            }
        },
    );
}

pub(crate) fn as_column(values: &[f64]) -> Mat<f64> {
    Mat::from_fn(values.len(), 1, |row, _| values[row])
}

/// The dot product of each column with its counterpart.
pub(crate) fn dots(left: &Block, right: &Block) -> Vec<f64> {
    let width = left.columns();
    let sums = sum_over(0..left.rows(), &|rows| {
        let entries = rows.start * width..rows.end * width;
        as_column(&column_dots(&left.as_slice()[entries.clone()], &right.as_slice()[entries], width))
    });
    sums.col_as_slice(0).to_vec()
}
