//! Roundings that look for k orthogonal axes near the rows, and give each row to the axis nearest to it.

use faer::MatRef;
use rayon::prelude::*;

use super::embedding::{Embedding, dot};
use crate::numbering::fill_empty;

const MOST_ITERATIONS: usize = 30;

/// One cluster a dimension, by column-pivoted QR (Damle, Minden and Ying 2019). There must be that many rows.
///
/// The pivots are one typical row of each cluster, and the axes are the orthogonal matrix nearest to them.
pub fn pivoted_qr(points: &Embedding) -> Vec<u32> {
    assign_by_magnitude(points, &pivot_axes(points))
}

/// One cluster a dimension, by the discretisation of Yu and Shi (2003), for rows of unit length.
///
/// It alternates between the indicator matrix nearest to the rotated rows and the rotation nearest to that.
pub fn discretize(points: &Embedding) -> Vec<u32> {
    let count = points.dimensions();
    let offsets = vec![0.0; count];
    let mut labels = points.assign(&pivot_axes(points), &offsets).0;
    for _ in 0..MOST_ITERATIONS {
        let next = points.assign(&nearest_orthogonal(&points.sums(&labels, count), count), &offsets).0;
        if std::mem::replace(&mut labels, next) == labels {
            break;
        }
    }
    fill_empty(&mut labels, count);
    labels
}

/// Gives each row to the axis along which it reaches furthest, in either direction.
pub(super) fn assign_by_magnitude(points: &Embedding, axes: &[f64]) -> Vec<u32> {
    let count = points.dimensions();
    let both_ways: Vec<f64> = axes.iter().copied().chain(axes.iter().map(|x| -x)).collect();
    let mut labels = points.assign(&both_ways, &vec![0.0; 2 * count]).0;
    labels.iter_mut().for_each(|label| *label %= count as u32);
    fill_empty(&mut labels, count);
    labels
}

/// Orthonormal axes, one after the other, near the rows that QR with pivoting picks.
pub(super) fn pivot_axes(points: &Embedding) -> Vec<f64> {
    let count = points.dimensions();
    // The squared length of what the pivots so far leave of each row.
    let mut remainders: Vec<f64> = (0..points.rows()).map(|node| dot(points.row(node), points.row(node))).collect();
    let (mut pivots, mut basis) = (Vec::new(), Vec::<Vec<f32>>::new());
    for _ in 0..count {
        let pivot = (0..remainders.len()).max_by(|&a, &b| remainders[a].total_cmp(&remainders[b])).unwrap_or(0);
        pivots.extend(points.row(pivot).iter().map(|&x| f64::from(x)));
        let mut direction = points.row(pivot).to_vec();
        for earlier in &basis {
            let along = dot(earlier, &direction) as f32;
            direction.iter_mut().zip(earlier).for_each(|(x, earlier)| *x -= along * earlier);
        }
        let length = (dot(&direction, &direction).sqrt() as f32).max(f32::MIN_POSITIVE);
        direction.iter_mut().for_each(|x| *x /= length);
        let rows = remainders.par_iter_mut().enumerate().with_min_len(4096);
        rows.for_each(|(node, remainder)| *remainder -= dot(points.row(node), &direction).powi(2));
        basis.push(direction);
    }
    nearest_orthogonal(&pivots, count)
}

/// U Vᵀ from the singular value decomposition of a square row-major matrix.
fn nearest_orthogonal(matrix: &[f64], size: usize) -> Vec<f64> {
    let Ok(svd) = MatRef::from_row_major_slice(matrix, size, size).svd() else { return matrix.to_vec() };
    let product = svd.U() * svd.V().transpose();
    (0..size * size).map(|at| product[(at / size, at % size)]).collect()
}
