//! Principal components: the top eigenvectors of the covariance C = XᵀX/n of the centred points X.
//!
//! In moderately many dimensions C is formed and decomposed, which is exact. In more, a random basis is multiplied by
//! C a few times (Halko, Martinsson and Tropp 2011), which never forms C and keeps sparse rows sparse.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};
use rand::RngExt;
use rayon::prelude::*;

use super::standardize::{Moments, parts};
use super::{Points, PointsError};
use crate::random;

const MOST_EXACT_DIMENSIONS: usize = 1024;
const SPARE_DIRECTIONS: usize = 20;
const POWER_STEPS: usize = 7;
const BLOCK_ROWS: usize = 256;
/// Each part of the points keeps a basis of its own while it runs.
const MOST_BASIS_VALUES: usize = 50_000_000;

/// Points in the coordinates of their principal components.
#[derive(Clone, Debug, PartialEq)]
pub struct Projection {
    /// A column for each component, by falling variance.
    pub points: Points<'static>,
    /// The share of the whole variance that they keep.
    pub variance_kept: f64,
    pub(super) axes: Axes,
}

/// Principal components, on which any points can be projected.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Axes {
    pub means: Vec<f64>,
    /// The largest standard deviation of a column.
    unit: f64,
    /// For each dimension, its share in each component.
    pub loadings: Vec<f64>,
}

impl Axes {
    pub fn project(&self, points: &Points) -> Result<Points<'static>, PointsError> {
        let count = self.loadings.len() / self.means.len();
        let components = MatRef::from_column_major_slice(&self.loadings, count, self.means.len());
        let centred = Centred { points, means: &self.means, per_unit: 1.0 / self.unit };
        let mut values = vec![0.0; points.len() * count];
        let shift = centred.shift(components);
        values.par_chunks_mut(BLOCK_ROWS * count).enumerate().for_each(|(block, slots)| {
            let rows = block * BLOCK_ROWS..block * BLOCK_ROWS + slots.len() / count;
            let scores = MatMut::from_column_major_slice_mut(slots, count, rows.len());
            centred.project(rows, components, &shift, scores);
            slots.iter_mut().for_each(|slot| *slot *= self.unit);
        });
        Points::dense(values, count)
    }
}

/// Centres the points and projects them on their first `count` principal components.
pub fn principal_components(points: &Points, count: usize, seed: u64) -> Result<Projection, PointsError> {
    let dimensions = points.dimensions();
    if count == 0 || count > dimensions.min(points.len()) {
        return Err(PointsError::BadComponentCount { count, points: points.len(), dimensions });
    }
    let width = count + SPARE_DIRECTIONS;
    if dimensions.saturating_mul(width) > MOST_BASIS_VALUES {
        return Err(PointsError::TooManyComponents { count, dimensions });
    }
    let Moments { means, deviations } = Moments::new(points);
    let unit = deviations.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let centred = Centred { points, means: &means, per_unit: 1.0 / unit };
    let eigen = |matrix: Mat<f64>| matrix.self_adjoint_eigen(Side::Lower).map_err(|_| PointsError::NotConverged);

    // Bases hold a direction in each row, so that the part of them that a coordinate meets is contiguous.
    let (decomposition, basis) = if dimensions <= MOST_EXACT_DIMENSIONS.max(width) {
        (eigen(centred.scatter())?, Mat::identity(dimensions, dimensions))
    } else {
        let mut random = random::stream(seed, 0);
        let mut image = Mat::from_fn(width, dimensions, |_, _| random.random_range(-1.0..1.0));
        let mut basis = Mat::new();
        for _ in 0..=POWER_STEPS {
            basis = image.transpose().qr().compute_thin_Q().transpose().to_owned();
            image = centred.times_scatter(basis.as_ref());
        }
        (eigen(&image * basis.transpose())?, basis)
    };
    let mut components = decomposition.U().reverse_cols().subcols(0, count).transpose() * basis;
    for mut component in components.row_iter_mut() {
        let largest = component.as_ref().iter().fold(0.0, |a: f64, &b| if b.abs() > a.abs() { b } else { a });
        component *= faer::Scale(largest.signum());
    }

    let kept: f64 = decomposition.S().column_vector().iter().rev().take(count).sum();
    let whole = points.len() as f64 * deviations.iter().map(|deviation| (deviation / unit).powi(2)).sum::<f64>();
    let variance_kept = if whole > 0.0 { (kept / whole).min(1.0) } else { 1.0 };
    let loadings = components.col_iter().flat_map(|column| column.iter().copied()).collect();
    let axes = Axes { means, unit, loadings };
    Ok(Projection { points: axes.project(points)?, variance_kept, axes })
}

/// The matrix X, in a unit in which its squares cannot overflow. Its points are columns here.
struct Centred<'a> {
    points: &'a Points<'a>,
    means: &'a [f64],
    per_unit: f64,
}

impl Centred<'_> {
    fn block(&self, rows: Range<usize>) -> Mat<f64> {
        let mut block = Mat::zeros(self.means.len(), rows.len());
        for (column, point) in rows.enumerate() {
            let values = block.col_as_slice_mut(column);
            self.points.read_row(point, values);
            values.iter_mut().zip(self.means).for_each(|(value, mean)| *value = (*value - mean) * self.per_unit);
        }
        block
    }

    /// A matrix with a column for each dimension, to which each block of points adds its share.
    fn sum(&self, height: usize, add: impl Fn(Range<usize>, &mut Mat<f64>) + Sync) -> Mat<f64> {
        let zeros = || Mat::zeros(height, self.means.len());
        let sums = parts(self.points).into_par_iter().map(|part| {
            let mut sum = zeros();
            part.clone().step_by(BLOCK_ROWS).for_each(|start| add(start..part.end.min(start + BLOCK_ROWS), &mut sum));
            sum
        });
        sums.collect::<Vec<_>>().into_iter().fold(zeros(), |total, sum| total + sum)
    }

    /// The lower triangle of XᵀX.
    fn scatter(&self) -> Mat<f64> {
        self.sum(self.means.len(), |rows, sum| {
            let (block, lower, full) = (self.block(rows), BlockStructure::TriangularLower, BlockStructure::Rectangular);
            triangular::matmul(sum, lower, Accum::Add, &block, full, block.transpose(), full, 1.0, Par::Seq);
        })
    }

    /// The scores of the origin, from which those of a sparse row start.
    fn shift(&self, basis: MatRef<f64>) -> Vec<f64> {
        let score = |row: faer::RowRef<f64>| row.iter().zip(self.means).map(|(a, mean)| a * mean).sum::<f64>();
        basis.row_iter().map(|row| -score(row) * self.per_unit).collect()
    }

    /// Writes the products of some points with the directions of a basis.
    fn project(&self, rows: Range<usize>, basis: MatRef<f64>, shift: &[f64], mut scores: MatMut<f64>) {
        if !self.points.is_sparse() {
            return matmul(scores, Accum::Replace, basis, self.block(rows), 1.0, Par::Seq);
        }
        for (point, mut scores) in rows.zip(scores.as_mut().col_iter_mut()) {
            scores.copy_from(faer::ColRef::from_slice(shift));
            self.points.for_each_entry(point, |column, value| {
                add_multiple(scores.as_mut(), value * self.per_unit, basis.col(column));
            });
        }
    }

    /// A basis times XᵀX. The scores add up to zero, so the second product needs no centring.
    fn times_scatter(&self, basis: MatRef<f64>) -> Mat<f64> {
        let shift = self.shift(basis);
        self.sum(basis.nrows(), |rows, sum| {
            let mut scores = Mat::zeros(basis.nrows(), rows.len());
            self.project(rows.clone(), basis, &shift, scores.as_mut());
            if !self.points.is_sparse() {
                return matmul(sum, Accum::Add, scores, self.block(rows).transpose(), 1.0, Par::Seq);
            }
            for (point, scores) in rows.zip(scores.col_iter()) {
                self.points.for_each_entry(point, |column, value| {
                    add_multiple(sum.col_mut(column), value * self.per_unit, scores);
                });
            }
        })
    }
}

fn add_multiple(sum: faer::ColMut<f64>, factor: f64, term: faer::ColRef<f64>) {
    faer::zip!(sum, term).for_each(|faer::unzip!(sum, term)| *sum += factor * *term);
}
