//! The rotation of Zelnik-Manor and Perona (2004): Givens rotations turn X into Z, to minimise
//! J = Σᵢⱼ Zᵢⱼ² / maxⱼ Zᵢⱼ², which is n when every row lies on an axis.

use faer::Mat;

use super::Embedding;
use super::axes::{assign_by_magnitude, pivot_axes};

/// About this many evenly spaced rows stand for all.
const SAMPLE: usize = 2048;
const MOST_STEPS: usize = 100;
/// A step that lowers J / n by less than this is the last.
const LEAST_GAIN: f64 = 1e-5;

pub(crate) struct Rotation {
    /// One axis a column.
    axes: Mat<f64>,
    /// J / n.
    cost: f64,
}

impl Rotation {
    /// Descends from the pivots of QR, and from the rotation of one dimension fewer if there is one.
    pub fn fit(points: &Embedding, smaller: Option<&Self>) -> Self {
        let count = points.dimensions();
        let stride = points.rows().div_ceil(SAMPLE.max(32 * count));
        let rows = Mat::from_fn(points.rows().div_ceil(stride), count, |i, j| f64::from(points.row(i * stride)[j]));
        let pivots = pivot_axes(points);
        let cold = Self::descend(&rows, Mat::from_fn(count, count, |i, j| pivots[j * count + i]));
        let warm = smaller.map(|smaller| {
            let mut axes = Mat::identity(count, count);
            axes.submatrix_mut(0, 0, count - 1, count - 1).copy_from(&smaller.axes);
            Self::descend(&rows, axes)
        });
        warm.filter(|warm| warm.cost < cold.cost).unwrap_or(cold)
    }

    /// 1 − (J / n − 1) / C for C axes, which is 1 for perfect clusters.
    pub fn quality(&self) -> f64 {
        1.0 - (self.cost - 1.0) / self.axes.ncols() as f64
    }

    /// The axis of each row's largest entry.
    pub fn labels(&self, points: &Embedding) -> Vec<u32> {
        let axes: Vec<f64> = self.axes.col_iter().flat_map(|axis| axis.iter().copied()).collect();
        assign_by_magnitude(points, &axes)
    }

    fn descend(rows: &Mat<f64>, mut axes: Mat<f64>) -> Self {
        let (mut cost, mut slopes) = cost_and_slopes(&(rows * &axes));
        let mut step = 0.25 * axes.ncols() as f64;
        for _ in 0..MOST_STEPS {
            let mut turned = axes.clone();
            for (first, second) in (0..axes.ncols()).flat_map(|second| (0..second).map(move |first| (first, second))) {
                let (sin, cos) = (step * (slopes[(second, first)] - slopes[(first, second)])).sin_cos();
                for row in 0..turned.nrows() {
                    let (a, b) = (turned[(row, first)], turned[(row, second)]);
                    (turned[(row, first)], turned[(row, second)]) = (cos * a + sin * b, cos * b - sin * a);
                }
            }
            let (new_cost, new_slopes) = cost_and_slopes(&(rows * &turned));
            let change = (cost - new_cost).abs();
            if new_cost < cost {
                (axes, cost, slopes) = (turned, new_cost, new_slopes);
            } else {
                step /= 2.0;
            }
            if change < LEAST_GAIN {
                break;
            }
        }
        Self { axes, cost }
    }
}

/// J / n, and in entry (m, j) its slope when the rows that peak on axis m see that axis turn towards axis j.
fn cost_and_slopes(rotated: &Mat<f64>) -> (f64, Mat<f64>) {
    let (share, count) = (1.0 / rotated.nrows() as f64, rotated.ncols());
    let (mut cost, mut slopes) = (0.0, Mat::zeros(count, count));
    for row in rotated.row_iter() {
        let peak = (0..count).max_by(|&a, &b| row[a].abs().total_cmp(&row[b].abs())).unwrap_or(0);
        if row[peak] == 0.0 {
            // A node that no vector reaches fits no axis.
            cost += share * count as f64;
            continue;
        }
        let term = share * row.iter().map(|x| (x / row[peak]).powi(2)).sum::<f64>();
        cost += term;
        (0..count).for_each(|axis| slopes[(peak, axis)] -= 2.0 * term * row[axis] / row[peak]);
    }
    (cost, slopes)
}
