//! Fewer dimensions for the approximate search: a projection on the directions in which the points vary most.
//!
//! The directions come from two steps of subspace iteration on a sample. They are orthonormal, so a projected distance
//! never exceeds the true one. As many are kept as hold most of the distance between close points of the sample.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use super::frame::{Frame, LANES, Table};
use crate::random;

/// In fewer dimensions a projection saves too little, and in more the sample takes too much memory.
const DIMENSIONS: std::ops::RangeInclusive<usize> = 96..=8192;
const SAMPLE_SIZE: usize = 2048;
/// The points of the sample that are paired with their nearest in it.
const PAIRS: usize = 128;
/// At most a third of the dimensions are kept, and at most this many.
const MOST_DIRECTIONS: usize = 256;
/// The mean share of a pair's squared distance to keep. A search then measures two or three points for each neighbour.
const SHARE_KEPT: f32 = 0.8;
const POINTS_PER_TASK: usize = 128;

/// All points and guests in a few of their dimensions, or `None` if a few do not describe them.
pub(super) fn project(frame: &Frame, seed: u64) -> Option<Table> {
    let (points, dimensions) = (frame.space.len(), frame.dimensions());
    if !DIMENSIONS.contains(&dimensions) || points < SAMPLE_SIZE {
        return None;
    }
    let chosen = rand::seq::index::sample(&mut random::stream(seed, 1), points, SAMPLE_SIZE);
    let mut sample = frame.table(0);
    frame.read(&chosen.into_iter().map(|point| point as u32).collect::<Vec<_>>(), &mut sample);
    let sample = columns(&sample);
    let width = MOST_DIRECTIONS.min(dimensions / 3 / LANES * LANES);
    let (basis, differences) = rayon::join(|| directions(sample, width), || close_differences(sample));

    let scores = product(basis.transpose(), differences.as_ref());
    let share = |count: usize| scores.subrows(0, count).squared_norm_l2() / PAIRS as f32;
    let count = (2 * LANES..=width).step_by(LANES).find(|&count| share(count) >= SHARE_KEPT)?;

    let total = frame.space.askers().end;
    let mut projected = Table::zeros(total, count);
    let basis = basis.subcols(0, count).transpose().to_owned();
    projected.values_mut().par_chunks_mut(POINTS_PER_TASK * count).enumerate().for_each_init(
        || frame.table(0),
        |rows, (task, slots)| {
            let points: Vec<u32> = ((task * POINTS_PER_TASK) as u32..).take(slots.len() / count).collect();
            frame.read(&points, rows);
            let slots = MatMut::from_column_major_slice_mut(slots, count, points.len());
            matmul(slots, Accum::Replace, &basis, columns(rows), 1.0, Par::Seq);
        },
    );
    Some(projected)
}

/// The rows of a table as the columns of a matrix.
fn columns(table: &Table) -> MatRef<'_, f32> {
    MatRef::from_column_major_slice(table.values(), table.width(), table.len())
}

fn product(a: MatRef<f32>, b: MatRef<f32>) -> Mat<f32> {
    let mut product = Mat::zeros(a.nrows(), b.ncols());
    matmul(&mut product, Accum::Replace, a, b, 1.0, Par::Seq);
    product
}

fn normalized(mut vectors: Mat<f32>) -> Mat<f32> {
    for mut vector in vectors.col_iter_mut() {
        let length = vector.norm_l2();
        vector *= faer::Scale(if length.is_normal() { 1.0 / length } else { 0.0 });
    }
    vectors
}

/// Orthonormal columns, roughly by falling variance. Each point counts alike, however far out it lies.
fn directions(sample: MatRef<f32>, width: usize) -> Mat<f32> {
    let mean = |axis: usize| sample.row(axis).iter().step_by(8).sum::<f32>() / sample.ncols().div_ceil(8) as f32;
    let means: Vec<f32> = (0..sample.nrows()).map(mean).collect();
    let sample =
        normalized(Mat::from_fn(sample.nrows(), sample.ncols(), |axis, point| sample[(axis, point)] - means[axis]));
    (0..2).fold(sample.subcols(0, width).to_owned(), |basis, _| {
        let half = |first: usize| {
            let points = sample.subcols(first, SAMPLE_SIZE / 2);
            product(points, product(points.transpose(), basis.as_ref()).as_ref())
        };
        let (a, b) = rayon::join(|| half(0), || half(SAMPLE_SIZE / 2));
        let image = Mat::from_fn(a.nrows(), width, |axis, column| f64::from(a[(axis, column)] + b[(axis, column)]));
        let basis = image.qr().compute_thin_Q();
        Mat::from_fn(basis.nrows(), width, |axis, column| basis[(axis, column)] as f32)
    })
}

/// The unit vectors from some points of the sample to their nearest in it.
fn close_differences(sample: MatRef<f32>) -> Mat<f32> {
    let products = product(sample.transpose(), sample.subcols(0, PAIRS));
    let norms: Vec<f32> = sample.col_iter().map(|point| point.squared_norm_l2()).collect();
    let nearest = |point: usize| {
        let rank = |other: usize| norms[other] - 2.0 * products[(other, point)];
        (0..SAMPLE_SIZE).filter(|&other| other != point).min_by(|&a, &b| rank(a).total_cmp(&rank(b))).unwrap_or(0)
    };
    let nearest: Vec<usize> = (0..PAIRS).map(nearest).collect();
    normalized(Mat::from_fn(sample.nrows(), PAIRS, |axis, pair| sample[(axis, pair)] - sample[(axis, nearest[pair])]))
}
