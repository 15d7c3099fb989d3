//! Nodes as points: rows of eigenvectors, scaled for a rounding.

use rayon::prelude::*;

use crate::UNCLUSTERED;

const ROWS_PER_TASK: usize = 4096;

/// A row-major matrix with one row a node. Single precision is ample for a rounding, and twice as fast.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding {
    values: Vec<f32>,
    dimensions: usize,
}

impl Embedding {
    /// Rows of `dimensions` values each, which must be at least one, that `fill(node, row)` writes.
    pub fn from_fn(rows: usize, dimensions: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut values = vec![0.0; rows * dimensions];
        let tasks = values.par_chunks_mut(dimensions).with_min_len(ROWS_PER_TASK);
        tasks.enumerate().for_each(|(node, row)| fill(node, row));
        Self { values, dimensions }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.dimensions
    }

    /// The length of a row.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// One row.
    #[inline]
    pub fn row(&self, node: usize) -> &[f32] {
        &self.values[node * self.dimensions..][..self.dimensions]
    }

    /// The listed rows.
    pub(crate) fn select(&self, nodes: &[usize]) -> Self {
        Self::from_fn(nodes.len(), self.dimensions, |at, row| row.copy_from_slice(self.row(nodes[at])))
    }

    /// The sum of the rows of each cluster, one after the other.
    pub(crate) fn sums(&self, labels: &[u32], count: usize) -> Vec<f64> {
        let (width, task) = (self.dimensions, ROWS_PER_TASK.max(16 * count));
        let parts = self.values.par_chunks(task * width).zip(labels.par_chunks(task)).map(|(rows, labels)| {
            let mut sums = vec![0.0; count * width];
            for (row, &label) in rows.chunks_exact(width).zip(labels).filter(|row| *row.1 != UNCLUSTERED) {
                sums[label as usize * width..].iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
            }
            sums
        });
        let mut totals = vec![0.0; count * width];
        for part in parts.collect::<Vec<_>>() {
            totals.iter_mut().zip(part).for_each(|(total, sum)| *total += sum);
        }
        totals
    }

    /// For each row x, the j that minimises `offsets[j]` − x · `directions[j]`, and that minimum.
    ///
    /// With half the squared lengths of the directions as offsets, j is the nearest of them.
    pub(crate) fn assign(&self, directions: &[f64], offsets: &[f64]) -> (Vec<u32>, Vec<f32>) {
        let width = self.dimensions;
        // Each panel holds LANES directions side by side: their offsets, and then one coordinate after the other.
        let mut panels = vec![[0.0; LANES]; offsets.len().div_ceil(LANES) * (width + 1)];
        panels.iter_mut().step_by(width + 1).for_each(|lanes| *lanes = [f32::INFINITY; LANES]);
        for (at, (direction, offset)) in directions.chunks_exact(width).zip(offsets).enumerate() {
            let panel = panels[at / LANES * (width + 1)..].iter_mut();
            panel
                .zip([offset].into_iter().chain(direction))
                .for_each(|(lanes, &value)| lanes[at % LANES] = value as f32);
        }
        let (mut labels, mut minima) = (vec![0; self.rows()], vec![f32::INFINITY; self.rows()]);
        let outputs = labels.par_chunks_mut(ROWS_PER_TASK).zip(minima.par_chunks_mut(ROWS_PER_TASK));
        self.values.par_chunks(ROWS_PER_TASK * width).zip(outputs).for_each(|(rows, (labels, minima))| {
            pulp::Arch::new().dispatch(Assign { rows, width, panels: &panels, labels, minima });
        });
        (labels, minima)
    }
}

/// Directions that one pass over a row serves.
const LANES: usize = 16;

struct Assign<'a> {
    rows: &'a [f32],
    width: usize,
    panels: &'a [[f32; LANES]],
    labels: &'a mut [u32],
    minima: &'a mut [f32],
}

impl pulp::WithSimd for Assign<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, simd: S) {
        for ((row, label), minimum) in self.rows.chunks_exact(self.width).zip(self.labels).zip(self.minima) {
            for (first, panel) in (0..).step_by(LANES).zip(self.panels.chunks_exact(self.width + 1)) {
                let mut scores = panel[0];
                let sums = S::as_mut_simd_f32s(&mut scores).0;
                for (&value, lanes) in row.iter().zip(&panel[1..]) {
                    for (sum, &lanes) in sums.iter_mut().zip(S::as_simd_f32s(lanes).0) {
                        *sum = simd.mul_add_e_f32s(simd.splat_f32s(-value), lanes, *sum);
                    }
                }
                let least = sums.iter().fold(f32::INFINITY, |least, &sum| least.min(simd.reduce_min_f32s(sum)));
                if least < *minimum {
                    let matches = (0..LANES).fold(0u32, |mask, lane| mask | u32::from(scores[lane] == least) << lane);
                    (*minimum, *label) = (least, first + matches.trailing_zeros());
                }
            }
        }
    }
}

#[inline]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}
