//! Superpixels by k-means on colour and place (SLIC; Achanta et al. 2012).
//!
//! The image is laid out in square cells, each of which starts one patch. A pixel only ever joins the patch of its own
//! cell or of the eight around it. Cells of one pixel stay as they are.

use std::ops::Range;

use rayon::prelude::*;

use super::lab::{Lab, squared, to_lab};
use super::median;
use crate::Image;

const STEPS: usize = 4;
/// The difference of colour that counts as much as the side of a cell. In noise, which patches should average and not
/// sort, it is a multiple of the median difference between adjacent pixels.
const COMPACTNESS: f64 = 10.0;
const COMPACTNESS_PER_NOISE: f64 = 6.0;

/// The means of a patch's pixels.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    color: Lab,
    /// From the centre of its own cell, in cells.
    offset: [f32; 2],
}

/// The patch of each cell, unless it has lost all its pixels.
pub(super) struct Patches {
    patches: Vec<Option<Patch>>,
    /// The columns and the rows of cells.
    grid: [usize; 2],
    /// The pixels along a cell.
    side: usize,
}

impl Patches {
    /// About `count` patches, and the cell of each pixel's patch.
    pub fn new(image: &Image, count: Option<usize>) -> (Self, Vec<u32>) {
        let (colors, width) = (to_lab(image.pixels()), image.width());
        let side =
            count.map_or(1, |count| (colors.len() as f64 / count.max(1) as f64).sqrt().round().max(1.0) as usize);
        let grid = [width.div_ceil(side), image.height().div_ceil(side)];
        let own_cell = |pixel: usize| (pixel / width / side * grid[0] + pixel % width / side) as u32;
        let mut cells: Vec<u32> = (0..colors.len()).into_par_iter().map(own_cell).collect();
        if side == 1 {
            let patches = colors.into_iter().map(|color| Some(Patch { color, offset: [0.0; 2] })).collect();
            return (Self { patches, grid, side }, cells);
        }
        let adjacent = colors.windows(2).step_by((colors.len() / 50_000) | 1);
        let noise = median(adjacent.map(|pair| f64::from(squared(pair[0], pair[1]))).collect()).sqrt();
        let compactness = COMPACTNESS.max(COMPACTNESS_PER_NOISE * noise) as f32;

        let mut patches = Self { patches: Vec::new(), grid, side };
        patches.average(&colors, width, &cells);
        for _ in 0..STEPS {
            patches.assign(&colors, width, compactness, &mut cells);
            patches.average(&colors, width, &cells);
        }
        (patches, cells)
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.patches.len()
    }

    /// The pixels in a cell.
    pub fn area(&self) -> usize {
        self.side * self.side
    }

    pub fn get(&self, cell: usize) -> Option<Patch> {
        self.patches[cell]
    }

    /// Visits, in ascending order, the other patches within a radius of a cell's patch or in a cell beside it, as
    /// (cell, squared distance, squared difference of colour).
    pub fn for_each_near(&self, cell: usize, radius: f64, mut visit: impl FnMut(usize, f64, f64)) {
        let Some(own) = self.patches[cell] else { return };
        let place = [cell % self.grid[0], cell / self.grid[0]];
        // A patch lies within one and a half cells of its own.
        let reach = radius as usize + if self.side == 1 { 0 } else { 3 };
        for (at, other, patch) in self.around(place, reach).filter(|found| found.1 != cell) {
            let apart =
                |axis: usize| (at[axis] as f64 - place[axis] as f64) + f64::from(patch.offset[axis] - own.offset[axis]);
            let squared_distance = apart(0).powi(2) + apart(1).powi(2);
            if squared_distance <= radius * radius || at[0].abs_diff(place[0]) + at[1].abs_diff(place[1]) == 1 {
                visit(other, squared_distance, squared(own.color, patch.color).into());
            }
        }
    }

    /// The cells along an axis that are within some cells of one.
    fn window(&self, axis: usize, middle: usize, reach: usize) -> Range<usize> {
        middle.saturating_sub(reach)..self.grid[axis].min(middle + reach + 1)
    }

    /// The patches around a column and row of the grid, as (column and row, cell, patch).
    fn around(&self, [x, y]: [usize; 2], reach: usize) -> impl Iterator<Item = ([usize; 2], usize, Patch)> {
        let places = self.window(1, y, reach).flat_map(move |y| self.window(0, x, reach).map(move |x| [x, y]));
        places.filter_map(|[x, y]| Some(([x, y], y * self.grid[0] + x, self.patches[y * self.grid[0] + x]?)))
    }

    /// Where a pixel lies from the centre of a cell along one axis, in cells.
    fn offset(&self, pixel: usize, cell: usize) -> f32 {
        ((pixel as i64 - (cell * self.side) as i64) as f32 + 0.5) / self.side as f32 - 0.5
    }

    /// Moves each pixel to the nearest patch.
    fn assign(&self, colors: &[Lab], width: usize, compactness: f32, cells: &mut [u32]) {
        cells.par_chunks_mut(width).zip(colors.par_chunks(width)).enumerate().for_each(|(y, (cells, colors))| {
            let mut least = vec![f32::INFINITY; self.side];
            for (column, (cells, colors)) in cells.chunks_mut(self.side).zip(colors.chunks(self.side)).enumerate() {
                least.fill(f32::INFINITY);
                for (at, cell, patch) in self.around([column, y / self.side], 1) {
                    let down = compactness * (self.offset(y, at[1]) - patch.offset[1]);
                    let first = compactness * (self.offset(column * self.side, at[0]) - patch.offset[0]);
                    let per_pixel = compactness / self.side as f32;
                    for (x, ((slot, &color), least)) in cells.iter_mut().zip(colors).zip(&mut least).enumerate() {
                        let cost = squared(color, patch.color) + down * down + (first + per_pixel * x as f32).powi(2);
                        (*slot, *least) = if cost < *least { (cell as u32, cost) } else { (*slot, *least) };
                    }
                }
            }
        });
    }

    /// Sets each patch to the means of its pixels.
    fn average(&mut self, colors: &[Lab], width: usize, cells: &[u32]) {
        let patches = (0..self.grid[0] * self.grid[1]).into_par_iter().map(|cell| {
            let place = [cell % self.grid[0], cell / self.grid[0]];
            let [columns, rows] = [(0, width), (1, colors.len() / width)].map(|(axis, end)| {
                let window = self.window(axis, place[axis], 1);
                window.start * self.side..end.min(window.end * self.side)
            });
            let (mut sums, mut count) = ([0.0; 5], 0.0);
            for y in rows {
                for x in columns.clone().filter(|x| cells[y * width + x] as usize == cell) {
                    let [l, a, b] = colors[y * width + x];
                    let terms = [l, a, b, self.offset(x, place[0]), self.offset(y, place[1])];
                    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += f64::from(term));
                    count += 1.0;
                }
            }
            let [l, a, b, x, y] = sums.map(|sum| (sum / count) as f32);
            (count > 0.0).then_some(Patch { color: [l, a, b], offset: [x, y] })
        });
        self.patches = patches.collect();
    }
}
