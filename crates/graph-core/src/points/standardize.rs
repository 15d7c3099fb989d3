//! The mean and the spread of each column, and points in those units.

use rayon::prelude::*;

use super::{Points, PointsError};

/// Sums over the points are split into this many parts, whatever the thread count.
const PARTS: usize = 16;

/// The ranges of points that threads share.
pub(super) fn parts(points: &Points) -> Vec<std::ops::Range<usize>> {
    let size = points.len().div_ceil(PARTS).max(256);
    (0..points.len()).step_by(size).map(|start| start..points.len().min(start + size)).collect()
}

/// The mean and the standard deviation of each column.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Moments {
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
}

impl Moments {
    /// Sums offsets from the first point, in units of the largest offset. So a constant column has a deviation of
    /// exactly 0, and no square overflows.
    pub fn new(points: &Points) -> Self {
        let first = if points.is_empty() { vec![0.0; points.dimensions()] } else { points.row(0) };
        let count = points.len().max(1) as f64;
        let add = |a, b| a + b;
        let ranges = fold_columns(points, |column, value| (value - first[column]).abs(), f64::max);
        let per_range: Vec<f64> = ranges.iter().map(|range| 1.0 / range.max(f64::MIN_POSITIVE)).collect();
        let offset = |column: usize, value: f64| (value - first[column]) * per_range[column];
        let shifts: Vec<f64> = fold_columns(points, offset, add).iter().map(|sum| sum / count).collect();
        let squares = fold_columns(points, |column, value| (offset(column, value) - shifts[column]).powi(2), add);
        Self {
            means: (0..first.len()).map(|column| first[column] + shifts[column] / per_range[column]).collect(),
            deviations: squares.iter().zip(&per_range).map(|(sum, per)| (sum / count).sqrt() / per).collect(),
        }
    }
}

/// Combines a term for each value of a column, by a sum or a maximum, counting the zeros of sparse rows too.
fn fold_columns(
    points: &Points,
    term: impl Fn(usize, f64) -> f64 + Sync,
    combine: impl Fn(f64, f64) -> f64 + Sync,
) -> Vec<f64> {
    let partial = parts(points).into_par_iter().map(|part| {
        let (mut totals, mut unstored) = (vec![0.0; points.dimensions()], vec![part.len(); points.dimensions()]);
        for point in part {
            points.for_each_entry(point, |column, value| {
                totals[column] = combine(totals[column], term(column, value));
                unstored[column] -= 1;
            });
        }
        for (column, mut copies) in unstored.into_iter().enumerate() {
            // Combines the copies of one term by doubling.
            let mut power = term(column, 0.0);
            while copies > 0 {
                totals[column] = if copies % 2 == 1 { combine(totals[column], power) } else { totals[column] };
                (power, copies) = (combine(power, power), copies / 2);
            }
        }
        totals
    });
    let partial: Vec<Vec<f64>> = partial.collect();
    (0..points.dimensions()).map(|column| partial.iter().map(|totals| totals[column]).fold(0.0, &combine)).collect()
}

/// Gives each column mean 0 and standard deviation 1, and makes a constant column 0.
///
/// Sparse rows are scaled but not centred, which keeps them sparse and changes no Euclidean distance.
pub fn standardize(points: &Points) -> Result<Points<'static>, PointsError> {
    rescale(points, &standard_units(points))
}

/// The moments by which [`standardize`] rescales.
pub(super) fn standard_units(points: &Points) -> Moments {
    let mut moments = Moments::new(points);
    if points.is_sparse() {
        moments.means.fill(0.0);
    }
    moments
}

/// Subtracts the means and divides by the deviations.
pub(super) fn rescale(points: &Points, units: &Moments) -> Result<Points<'static>, PointsError> {
    let Moments { means, deviations } = units;
    if points.is_sparse() && means.iter().any(|&mean| mean != 0.0) {
        return rescale(&points.to_dense(), units);
    }
    let mut values = vec![0.0; points.values().len()];
    let mut rest = &mut values[..];
    let mut jobs = Vec::new();
    for part in parts(points) {
        let (slots, later) = rest.split_at_mut(points.span(part.end - 1).end - points.span(part.start).start);
        jobs.push((part, slots));
        rest = later;
    }
    jobs.into_par_iter().for_each(|(part, slots)| {
        let mut at = 0;
        for point in part {
            points.for_each_entry(point, |column, value| {
                slots[at] = if deviations[column] == 0.0 { 0.0 } else { (value - means[column]) / deviations[column] };
                at += 1;
            });
        }
    });
    points.with_values(values)
}
