//! Points with a metric, as rows between which the Euclidean distance ranks neighbours.
//!
//! Each row is multiplied by a factor. For the cosine it is 1/‖x‖, since 1 − cos ∠(x, y) = ‖x/‖x‖ − y/‖y‖‖²/2.
//! Otherwise it is one power of two for all rows, which changes no digit and keeps the squares within `f64`.

use std::ops::Range;

use rayon::prelude::*;

use super::distance::{Row, squared_between};
use super::{Metric, SearchError};
use crate::points::{Coordinate, Points, Values, with_slice};
use simd::{prefetch, vectorized};

/// How many rows before its use a row is worth a [`Space::prefetch`].
pub(super) const LOOKAHEAD: usize = 8;

/// Some points of a set, numbered from 0, and the metric between them.
///
/// A space may have *guests*: further points, numbered after its own. A search then finds the neighbours of the guests
/// among the space's own points.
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
    guests: Option<Box<Space<'a>>>,
}

impl<'a> Space<'a> {
    pub fn new(points: &'a Points<'a>, metric: Metric) -> Result<Self, SearchError> {
        Self::up_to(magnitude(points), points, metric)
    }

    /// The guests must come from [`Points::stored_like`].
    pub fn with_guests(points: &'a Points<'a>, guests: &'a Points<'a>, metric: Metric) -> Result<Self, SearchError> {
        let magnitude = magnitude(points).max(magnitude(guests));
        let (own, guests) = (Self::up_to(magnitude, points, metric)?, Self::up_to(magnitude, guests, metric)?);
        let has_zero_dimension = own.has_zero_dimension || guests.has_zero_dimension;
        Ok(Self { has_zero_dimension, guests: Some(Box::new(guests)), ..own })
    }

    fn up_to(magnitude: f64, points: &'a Points<'a>, metric: Metric) -> Result<Self, SearchError> {
        if metric == Metric::Euclidean && (2.0 * magnitude * (points.dimensions() as f64).sqrt()).is_infinite() {
            return Err(SearchError::Overflow);
        }
        let scale = power_of_two_towards(magnitude, 400);
        let (rows, factors, largest) = (None, Vec::new(), magnitude * scale);
        let mut space = Self { points, metric, rows, factors, scale, largest, has_zero_dimension: false, guests: None };
        if metric == Metric::Cosine {
            let factors = (0..points.len()).into_par_iter().with_min_len(256).map(|point| {
                let row = Row { points, span: points.span(point), factor: scale };
                let length = squared_between(row.clone(), Row { factor: 0.0, ..row }).sqrt();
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
        Self { rows, factors, guests: self.guests.clone(), ..*self }
    }

    /// The number of points, without the guests.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.points.len(), Vec::len)
    }

    pub fn has_guests(&self) -> bool {
        self.guests.is_some()
    }

    /// The points whose neighbours a search finds.
    pub fn askers(&self) -> Range<usize> {
        self.guests.as_ref().map_or(0..self.len(), |guests| self.len()..self.len() + guests.len())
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

    /// The space that holds a point or a guest, and its number there.
    #[inline(always)]
    fn owner(&self, point: usize) -> (&Self, usize) {
        match &self.guests {
            Some(guests) if point >= self.len() => (guests, point - self.len()),
            _ => (self, point),
        }
    }

    #[inline(always)]
    fn factor(&self, point: usize) -> f64 {
        self.factors.get(point).copied().unwrap_or(self.scale)
    }

    #[inline(always)]
    fn locate(&self, point: usize) -> Row<'a> {
        let (owner, point) = self.owner(point);
        Row { points: owner.points, span: owner.points.span(owner.row(point)), factor: owner.factor(point) }
    }

    /// Hints that a point will be read soon.
    #[inline(always)]
    pub fn prefetch(&self, point: u32) {
        let (owner, point) = self.owner(point as usize);
        let span = owner.points.span(owner.row(point));
        with_slice!(owner.points.values(), values => prefetch(&values[span]))
    }

    /// Writes all coordinates of a point, after its factor.
    #[inline(always)]
    pub fn read(&self, point: usize, row: &mut [f64]) {
        let (given, rest) = row.split_at_mut(self.points.dimensions());
        let (owner, point) = self.owner(point);
        let factor = owner.factor(point);
        owner.points.read_row(owner.row(point), given);
        given.iter_mut().for_each(|value| *value *= factor);
        if self.has_zero_dimension {
            rest[0] = f64::from(factor == 0.0);
        }
    }

    /// Visits the stored coordinates of a point as (column, value after its factor).
    #[inline(always)]
    pub fn for_each_entry(&self, point: usize, mut visit: impl FnMut(usize, f64)) {
        let (owner, point) = self.owner(point);
        let factor = owner.factor(point);
        owner.points.for_each_entry(owner.row(point), |column, value| visit(column, value * factor));
        if factor == 0.0 {
            visit(self.points.dimensions(), 1.0);
        }
    }

    /// The squared Euclidean distance between two rows after their factors. It is symmetric to the last bit. Only `a`
    /// may be a guest.
    #[inline]
    pub fn squared(&self, a: usize, b: usize) -> f64 {
        let (a, b) = (self.locate(a), self.locate(b));
        if (a.factor == 0.0) != (b.factor == 0.0) { 2.0 } else { squared_between(a, b) }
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

/// No coordinate is larger than this.
fn magnitude(points: &Points) -> f64 {
    match points.values() {
        Values::F32(values) => largest_magnitude(values),
        Values::F64(values) => largest_magnitude(values),
        _ => u64::MAX as f64,
    }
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
