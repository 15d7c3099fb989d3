//! The point set and the checks on its data.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Coordinate, PointsError, Values, with_slice};
use crate::MAX_NODES;

/// Where the stored values of sparse rows belong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pattern<'a> {
    offsets: Cow<'a, [usize]>,
    indices: Cow<'a, [u32]>,
}

impl Pattern<'_> {
    fn into_owned(self) -> Pattern<'static> {
        Pattern { offsets: self.offsets.into_owned().into(), indices: self.indices.into_owned().into() }
    }
}

/// Points with finite coordinates, in dense or compressed sparse rows.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Points<'a> {
    #[serde(skip)]
    len: usize,
    dimensions: usize,
    values: Values<'a>,
    pattern: Option<Pattern<'a>>,
}

impl<'de> Deserialize<'de> for Points<'_> {
    /// Makes the checks of the constructors.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Unchecked {
            dimensions: usize,
            values: Values<'static>,
            pattern: Option<Pattern<'static>>,
        }
        let Unchecked { dimensions, values, pattern } = Unchecked::deserialize(deserializer)?;
        let points = match pattern {
            Some(Pattern { offsets, indices }) => Points::sparse(offsets, indices, values, dimensions),
            None => Points::dense(values, dimensions),
        };
        points.map_err(serde::de::Error::custom)
    }
}

impl<'a> Points<'a> {
    /// Points whose rows of `dimensions` values lie one after the other, in a `Vec` or a slice of any number type.
    pub fn dense(values: impl Into<Values<'a>>, dimensions: usize) -> Result<Self, PointsError> {
        let values = values.into();
        if dimensions == 0 {
            return Err(PointsError::NoColumns);
        } else if !values.len().is_multiple_of(dimensions) {
            return Err(PointsError::Ragged { values: values.len(), columns: dimensions });
        }
        Self { len: values.len() / dimensions, dimensions, values, pattern: None }.checked()
    }

    /// Points in compressed sparse rows: row `i` holds the entries `offsets[i]..offsets[i + 1]` of `indices`, which
    /// ascend within a row, and of `values`.
    pub fn sparse(
        offsets: impl Into<Cow<'a, [usize]>>,
        indices: impl Into<Cow<'a, [u32]>>,
        values: impl Into<Values<'a>>,
        dimensions: usize,
    ) -> Result<Self, PointsError> {
        let (offsets, indices, values) = (offsets.into(), indices.into(), values.into());
        let spans_all = offsets.first() == Some(&0) && offsets.last() == Some(&values.len());
        if dimensions == 0 {
            return Err(PointsError::NoColumns);
        } else if !(spans_all && offsets.is_sorted() && indices.len() == values.len()) {
            return Err(PointsError::BadOffsets);
        }
        let bad_row = offsets.par_windows(2).position_first(|ends| {
            let row = &indices[ends[0]..ends[1]];
            !row.is_sorted_by(|a, b| a < b) || row.last().is_some_and(|&last| last as usize >= dimensions)
        });
        if let Some(row) = bad_row {
            return Err(PointsError::BadIndices { row, columns: dimensions });
        }
        Self { len: offsets.len() - 1, dimensions, values, pattern: Some(Pattern { offsets, indices }) }.checked()
    }

    fn checked(self) -> Result<Self, PointsError> {
        if self.len > MAX_NODES {
            return Err(PointsError::TooManyPoints { points: self.len });
        }
        let bad = match &self.values {
            Values::F32(values) => first_not_finite(values),
            Values::F64(values) => first_not_finite(values),
            _ => None,
        };
        let Some(at) = bad else { return Ok(self) };
        let (row, column) = match &self.pattern {
            Some(Pattern { offsets, indices }) => (offsets.partition_point(|&end| end <= at) - 1, indices[at] as usize),
            None => (at / self.dimensions, at % self.dimensions),
        };
        Err(PointsError::NotFinite { row, column, value: self.values.get(at) })
    }

    /// The number of points.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of coordinates of each point.
    #[inline]
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// Whether the rows are compressed.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.pattern.is_some()
    }

    /// The stored values of all rows, one row after the other.
    #[inline]
    pub fn values(&self) -> &Values<'a> {
        &self.values
    }

    /// Where a point's row lies in [`values`](Self::values).
    #[inline]
    pub fn span(&self, point: usize) -> Range<usize> {
        match &self.pattern {
            Some(pattern) => pattern.offsets[point]..pattern.offsets[point + 1],
            None => point * self.dimensions..(point + 1) * self.dimensions,
        }
    }

    /// The column of each of the [`values`](Self::values), or `None` for dense rows.
    #[inline]
    pub fn indices(&self) -> Option<&[u32]> {
        self.pattern.as_ref().map(|pattern| &pattern.indices[..])
    }

    /// Writes all coordinates of a point into a slice of [`dimensions`](Self::dimensions) values.
    #[inline(always)]
    pub fn read_row(&self, point: usize, row: &mut [f64]) {
        assert_eq!(row.len(), self.dimensions, "one slot a coordinate");
        let span = self.span(point);
        with_slice!(&self.values, values => match self.indices() {
            None => row.iter_mut().zip(&values[span]).for_each(|(slot, value)| *slot = value.to_f64()),
            Some(indices) => {
                row.fill(0.0);
                span.for_each(|at| row[indices[at] as usize] = values[at].to_f64());
            }
        })
    }

    /// All coordinates of a point.
    pub fn row(&self, point: usize) -> Vec<f64> {
        let mut row = vec![0.0; self.dimensions];
        self.read_row(point, &mut row);
        row
    }

    /// The same points, borrowed.
    pub fn view(&self) -> Points<'_> {
        let pattern = self.pattern.as_ref().map(|pattern| Pattern {
            offsets: Cow::Borrowed(&pattern.offsets[..]),
            indices: Cow::Borrowed(&pattern.indices[..]),
        });
        Points { len: self.len, dimensions: self.dimensions, values: self.values.view(), pattern }
    }

    /// The same points with no tie to a lifetime. Only what is borrowed is copied.
    pub fn into_owned(self) -> Points<'static> {
        let (values, pattern) = (self.values.into_owned(), self.pattern.map(Pattern::into_owned));
        Points { len: self.len, dimensions: self.dimensions, values, pattern }
    }

    /// The same points with no tie to a lifetime, unless their values are borrowed.
    pub fn try_into_static(self) -> Option<Points<'static>> {
        self.values.is_owned().then(|| self.into_owned())
    }

    /// Points of the same shape, with a new value for each stored one.
    pub(super) fn with_values(&self, values: Vec<f64>) -> Result<Points<'static>, PointsError> {
        let pattern = self.pattern.clone().map(Pattern::into_owned);
        Points { len: self.len, dimensions: self.dimensions, values: values.into(), pattern }.checked()
    }

    /// The same points, dense or sparse as `other` is, and in its number type or else in `f64`.
    pub(crate) fn stored_like(&self, other: &Points) -> Points<'_> {
        let same_type = std::mem::discriminant(&self.values) == std::mem::discriminant(&other.values);
        if self.is_sparse() == other.is_sparse() && (same_type || matches!(self.values, Values::F64(_))) {
            return self.view();
        } else if !other.is_sparse() {
            return self.to_dense();
        }
        let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        for point in 0..self.len {
            self.for_each_entry(point, |column, value| {
                indices.extend((value != 0.0).then_some(column as u32));
                values.extend((value != 0.0).then_some(value));
            });
            offsets.push(values.len());
        }
        let pattern = Some(Pattern { offsets: offsets.into(), indices: indices.into() });
        Points { len: self.len, dimensions: self.dimensions, values: values.into(), pattern }
    }

    /// The same points in dense rows of `f64`.
    pub(super) fn to_dense(&self) -> Points<'static> {
        let mut values = vec![0.0; self.len * self.dimensions];
        values.par_chunks_mut(self.dimensions).enumerate().for_each(|(point, row)| self.read_row(point, row));
        Points { len: self.len, dimensions: self.dimensions, values: values.into(), pattern: None }
    }

    /// Visits the stored coordinates of a point as (column, value).
    #[inline(always)]
    pub(crate) fn for_each_entry(&self, point: usize, mut visit: impl FnMut(usize, f64)) {
        let span = self.span(point);
        with_slice!(&self.values, values => match self.indices() {
            None => values[span].iter().enumerate().for_each(|(column, value)| visit(column, value.to_f64())),
            Some(indices) => span.for_each(|at| visit(indices[at] as usize, values[at].to_f64())),
        })
    }

    /// A copy of some points, in the order given and in the same number type.
    pub fn select(&self, points: &[u32]) -> Points<'static> {
        let spans = || points.iter().map(|&point| self.span(point as usize));
        let pattern = self.indices().map(|indices| {
            let mut offsets: Vec<_> = std::iter::once(0).chain(spans().map(|span| span.len())).collect();
            crate::edges::accumulate(&mut offsets);
            Pattern { offsets: offsets.into(), indices: gather(indices, spans()).into() }
        });
        let values = with_slice!(&self.values, values => gather(values, spans()).into());
        Points { len: points.len(), dimensions: self.dimensions, values, pattern }
    }
}

fn gather<T: Copy>(values: &[T], spans: impl Iterator<Item = Range<usize>>) -> Vec<T> {
    spans.map(|span| &values[span]).collect::<Vec<_>>().concat()
}

fn first_not_finite<T: Coordinate>(values: &[T]) -> Option<usize> {
    const CHUNK: usize = 1 << 16;
    // Without an early exit, the test of a chunk vectorises.
    let is_bad = |chunk: &[T]| chunk.iter().fold(false, |bad, value| bad | !value.to_f64().is_finite());
    let start = values.par_chunks(CHUNK).position_first(is_bad)? * CHUNK;
    Some(start + values[start..].iter().position(|value| !value.to_f64().is_finite())?)
}
