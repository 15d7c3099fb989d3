//! Points with a metric, as rows between which the Euclidean distance ranks neighbours.
//!
//! Each row is multiplied by a factor. For the cosine it is 1/‖x‖, since 1 − cos ∠(x, y) = ‖x/‖x‖ − y/‖y‖‖²/2.
//! Otherwise it is one power of two for all rows, which changes no digit and keeps the squares within `f64`.

use std::ops::Range;

use rayon::prelude::*;

use super::{Metric, SearchError};
use crate::points::{Coordinate, Points, Values, with_slice};
use crate::simd::{prefetch, vectorized};

/// Partial sums of a distance. They are fixed, so that every processor rounds alike.
const LANES: usize = 16;
/// How many rows before its use a row is worth a [`Space::prefetch`].
pub(super) const LOOKAHEAD: usize = 8;

/// Some points of a set, numbered from 0, and the metric between them.
#[derive(Clone)]
pub(crate) struct Space<'a> {
    points: &'a Points<'a>,
    metric: Metric,
    /// The row in `points` of each point, unless they are all there in order.
    rows: Option<Vec<u32>>,
    /// For the cosine, each point's factor, which is 0 for a row of zeros.
    factors: Vec<f64>,
    scale: f64,
    /// No coordinate is larger in magnitude, after its factor.
    largest: f64,
    /// Under the cosine, rows of zeros stand at 1 in a further dimension, at right angles to all others.
    has_zero_dimension: bool,
}

impl<'a> Space<'a> {
    pub fn new(points: &'a Points<'a>, metric: Metric) -> Result<Self, SearchError> {
        let magnitude = match points.values() {
            Values::F32(values) => largest_magnitude(values),
            Values::F64(values) => largest_magnitude(values),
            _ => u64::MAX as f64,
        };
        if metric == Metric::Euclidean && (2.0 * magnitude * (points.dimensions() as f64).sqrt()).is_infinite() {
            return Err(SearchError::Overflow);
        }
        let scale = power_of_two_towards(magnitude, 400);
        let (rows, largest) = (None, magnitude * scale);
        let mut space = Self { points, metric, rows, factors: Vec::new(), scale, largest, has_zero_dimension: false };
        if metric == Metric::Cosine {
            let factors = (0..points.len()).into_par_iter().with_min_len(256).map(|point| {
                let span = points.span(point);
                let length = space.dense_squared((span.clone(), scale), (span, 0.0)).sqrt();
                if length > 0.0 { (scale / length).min(f64::MAX) } else { 0.0 }
            });
            space.factors = factors.collect();
            (space.largest, space.has_zero_dimension) = (1.0, space.factors.contains(&0.0));
        }
        Ok(space)
    }

    /// The space in which point `i` is `members[i]`.
    pub fn subset(&self, members: &[u32]) -> Self {
        let rows: Vec<u32> = members.iter().map(|&member| self.row(member as usize) as u32).collect();
        let rows = (!rows.iter().copied().eq(0..self.points.len() as u32)).then_some(rows);
        let factors = members.iter().filter_map(|&member| self.factors.get(member as usize).copied()).collect();
        Self { rows, factors, ..*self }
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.points.len(), Vec::len)
    }

    #[inline(always)]
    fn row(&self, point: usize) -> usize {
        self.rows.as_ref().map_or(point, |rows| rows[point] as usize)
    }

    pub fn dimensions(&self) -> usize {
        self.points.dimensions() + usize::from(self.has_zero_dimension)
    }

    pub fn is_sparse(&self) -> bool {
        self.points.is_sparse()
    }

    pub fn largest(&self) -> f64 {
        self.largest
    }

    /// Where a point's values lie, and their factor.
    #[inline(always)]
    fn locate(&self, point: usize) -> (Range<usize>, f64) {
        (self.points.span(self.row(point)), self.factors.get(point).copied().unwrap_or(self.scale))
    }

    /// Hints that a point will be read soon.
    #[inline(always)]
    pub fn prefetch(&self, point: u32) {
        let span = self.points.span(self.row(point as usize));
        with_slice!(self.points.values(), values => prefetch(&values[span]))
    }

    /// Writes all coordinates of a point, after its factor.
    #[inline(always)]
    pub fn read(&self, point: usize, row: &mut [f64]) {
        let (given, rest) = row.split_at_mut(self.points.dimensions());
        let factor = self.locate(point).1;
        self.points.read_row(self.row(point), given);
        given.iter_mut().for_each(|value| *value *= factor);
        if self.has_zero_dimension {
            rest[0] = f64::from(factor == 0.0);
        }
    }

    /// Visits the stored coordinates of a point as (column, value after its factor).
    #[inline(always)]
    pub fn for_each_entry(&self, point: usize, mut visit: impl FnMut(usize, f64)) {
        let factor = self.locate(point).1;
        self.points.for_each_entry(self.row(point), |column, value| visit(column, value * factor));
        if factor == 0.0 {
            visit(self.points.dimensions(), 1.0);
        }
    }

    /// The squared Euclidean distance between two rows after their factors. It is symmetric to the last bit.
    #[inline]
    pub fn squared(&self, a: usize, b: usize) -> f64 {
        let (a, b) = (self.locate(a), self.locate(b));
        if (a.1 == 0.0) != (b.1 == 0.0) {
            return 2.0;
        }
        match self.points.indices() {
            None => self.dense_squared(a, b),
            Some(indices) => with_slice!(self.points.values(), values => sparse_squared(indices, values, a, b)),
        }
    }

    fn dense_squared(&self, a: (Range<usize>, f64), b: (Range<usize>, f64)) -> f64 {
        with_slice!(self.points.values(), values => vectorized(
            #[inline(always)]
            || dense_squared(&values[a.0.clone()], a.1, &values[b.0.clone()], b.1)
        ))
    }

    /// The distance in the metric that a result of [`squared`](Self::squared) stands for.
    #[inline]
    pub fn distance(&self, squared: f64) -> f64 {
        match self.metric {
            Metric::Euclidean => squared.sqrt() / self.scale,
            Metric::Cosine => (squared / 2.0).min(2.0),
        }
    }

    /// A little more than the largest result of [`squared`](Self::squared) that lies within a distance.
    pub fn squared_within(&self, distance: f64) -> f64 {
        let squared = match self.metric {
            Metric::Euclidean => (distance * self.scale).powi(2),
            Metric::Cosine => 2.0 * distance,
        };
        squared * (1.0 + 1e-12)
    }
}

/// The power of two that brings a magnitude close to 2 to the `exponent`, as far as an `f64` can.
pub(super) fn power_of_two_towards(magnitude: f64, exponent: i32) -> f64 {
    2f64.powi((exponent - magnitude.max(f64::MIN_POSITIVE).log2() as i32).clamp(-1000, 1000))
}

fn largest_magnitude<T: Coordinate>(values: &[T]) -> f64 {
    // Magnitudes order as their bits do, and an integer maximum vectorises.
    let largest_bits = values.par_chunks(1 << 16).map(|chunk| {
        vectorized(
            #[inline(always)]
            || chunk.iter().fold(0, |largest, value| value.to_f64().abs().to_bits().max(largest)),
        )
    });
    f64::from_bits(largest_bits.max().unwrap_or(0))
}

#[inline(always)]
fn dense_squared<T: Coordinate>(a: &[T], a_factor: f64, b: &[T], b_factor: f64) -> f64 {
    let square = |a: T, b: T| (a.to_f64() * a_factor - b.to_f64() * b_factor).powi(2);
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += square(a[lane], b[lane]);
        }
    }
    let mut sum = add_lanes(sums);
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum += square(a, b);
    }
    sum
}

/// Adds partial sums by halves, as vector instructions do.
#[inline(always)]
pub(super) fn add_lanes<T: Copy + std::ops::Add<Output = T>>(sums: [T; LANES]) -> T {
    // Without the barriers the compiler shapes all additions after the last ones, two lanes at a time.
    let sums = std::hint::black_box(sums);
    let mut four = [sums[0]; 4];
    for lane in 0..4 {
        four[lane] = (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    }
    let four = std::hint::black_box(four);
    (four[0] + four[2]) + (four[1] + four[3])
}

fn sparse_squared<T: Coordinate>(
    indices: &[u32],
    values: &[T],
    (mut a, a_factor): (Range<usize>, f64),
    (mut b, b_factor): (Range<usize>, f64),
) -> f64 {
    let column = |span: &Range<usize>| if span.is_empty() { u64::MAX } else { u64::from(indices[span.start]) };
    let take = |span: &mut Range<usize>, wanted: bool| {
        span.start += usize::from(wanted);
        if wanted { values[span.start - 1].to_f64() } else { 0.0 }
    };
    let mut sum = 0.0;
    while !(a.is_empty() && b.is_empty()) {
        let order = column(&a).cmp(&column(&b));
        sum += (take(&mut a, order.is_le()) * a_factor - take(&mut b, order.is_ge()) * b_factor).powi(2);
    }
    sum
}
