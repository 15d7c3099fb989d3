//! The points in `f32`, around an origin among them and at a scale at which their squares fit.

use crate::neighbors::Space;
use crate::neighbors::distance::add_lanes;
use crate::neighbors::space::{LOOKAHEAD, power_of_two_towards};
use simd::vectorized;

/// Rows are padded with zeros to a multiple of this.
pub(super) const LANES: usize = 16;
/// A part of a row.
pub(super) type Lanes = [f32; LANES];

/// Rows of one length, one after the other.
#[derive(Clone)]
pub(super) struct Table {
    values: Vec<Lanes>,
    stride: usize,
}

impl Table {
    pub fn zeros(rows: usize, dimensions: usize) -> Self {
        let stride = dimensions.div_ceil(LANES);
        Self { values: vec![[0.0; LANES]; rows * stride], stride }
    }

    /// The length of a row with its padding.
    pub fn width(&self) -> usize {
        self.stride * LANES
    }

    pub fn values(&self) -> &[f32] {
        self.values.as_flattened()
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        self.values.as_flattened_mut()
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.stride
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Lanes] {
        &self.values[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Lanes] {
        &mut self.values[row * self.stride..][..self.stride]
    }

    pub fn push(&mut self, row: &[Lanes]) {
        self.values.extend_from_slice(row);
    }
}

/// Reads the points of a space as rows of a [`Table`].
pub(super) struct Frame<'a> {
    pub space: &'a Space<'a>,
    /// The median of a few points, which an outlier cannot drag away.
    origin: Vec<f64>,
    /// What a distance in the space is multiplied by.
    pub zoom: f64,
    /// The rows of all points and guests, if the frame has fewer dimensions than the space.
    pub projected: Option<Table>,
}

impl<'a> Frame<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        let read = |point| {
            let mut row = vec![0.0; space.dimensions()];
            space.read(point, &mut row);
            row
        };
        let sample: Vec<_> = (0..space.len()).step_by(space.len().div_ceil(15)).map(read).collect();
        let median = |column: usize| {
            let mut values: Vec<f64> = sample.iter().map(|row| row[column]).collect();
            *values.select_nth_unstable_by(sample.len() / 2, f64::total_cmp).1
        };
        let origin = (0..space.dimensions()).map(median).collect();
        Self { space, origin, zoom: power_of_two_towards(space.largest(), 45), projected: None }
    }

    pub fn dimensions(&self) -> usize {
        self.projected.as_ref().map_or(self.origin.len(), Table::width)
    }

    /// A squared distance of the space in the frame's unit.
    pub fn zoomed(&self, squared: f64) -> f32 {
        (squared.sqrt() * self.zoom).powi(2) as f32
    }

    /// A table of rows of zeros.
    pub fn table(&self, rows: usize) -> Table {
        Table::zeros(rows, self.dimensions())
    }

    /// Replaces the rows of a table by those of some points.
    pub fn read(&self, points: &[u32], table: &mut Table) {
        if let Some(projected) = &self.projected {
            table.values.clear();
            return points.iter().for_each(|&point| table.push(projected.row(point as usize)));
        }
        table.values.resize(points.len() * table.stride, [0.0; LANES]);
        let mut exact = vec![0.0; self.origin.len()];
        vectorized(
            #[inline(always)]
            || {
                for (row, &point) in points.iter().enumerate() {
                    if let Some(&later) = points.get(row + LOOKAHEAD) {
                        self.space.prefetch(later);
                    }
                    self.space.read(point as usize, &mut exact);
                    let slots = table.row_mut(row).as_flattened_mut().iter_mut();
                    for ((slot, value), origin) in slots.zip(&exact).zip(&self.origin) {
                        *slot = ((value - origin) * self.zoom) as f32;
                    }
                }
            },
        );
    }
}

/// The squared distance between two rows.
#[inline(always)]
pub(super) fn squared(a: &[Lanes], b: &[Lanes]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += (a[lane] - b[lane]).powi(2);
        }
    }
    add_lanes(sums)
}
