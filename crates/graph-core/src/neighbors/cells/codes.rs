//! Rows as 8-bit codes of their offset from a centre nearby.
//!
//! An offset v becomes round(v/s) with the step s = max|vᵢ|/127. Since the centre is near and each row has its own
//! step, the precision follows the local scale of the data, whatever outliers and far clusters there are.

use super::frame::{LANES, Lanes, Table};
use super::kernel::{Group, Kernel, ROW_OFFSET, ROWS, WIDTH};
use crate::neighbors::distance::add_lanes;
use simd::vectorized;

/// Rows that a [`Batch`] takes at once: few enough for their products with a cell to stay in the first-level cache.
pub(super) const BATCH_ROWS: usize = 16;
/// The smallest step. Products of two steps stay clear of the slow, imprecise numbers below the normal range.
pub(super) const SMALLEST_STEP: f32 = 1e-18;

/// What the codes of a row leave out.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub step: f32,
    /// The squared length of the offset.
    pub norm: f32,
}

#[inline(always)]
fn measure(row: &[Lanes], centre: &[Lanes]) -> Scale {
    let (mut sums, mut largest) = ([0.0; LANES], [0; LANES]);
    for (row, centre) in row.iter().zip(centre) {
        for lane in 0..LANES {
            let offset = row[lane] - centre[lane];
            sums[lane] += offset * offset;
            largest[lane] = offset.abs().to_bits().max(largest[lane]);
        }
    }
    let largest = f32::from_bits(largest.into_iter().fold(0, u32::max));
    Scale { step: (largest * (1.0 / 127.0)).max(SMALLEST_STEP), norm: add_lanes(sums) }
}

/// Writes each code plus [`ROW_OFFSET`].
#[inline(always)]
fn quantize(row: &[Lanes], centre: &[Lanes], step: f32, bytes: &mut [[u8; LANES]]) {
    // Adding 1.5 · 2²³ rounds to an integer, and leaves it in the low bits.
    const ROUNDER: f32 = ((3 << 22) + ROW_OFFSET) as f32;
    let per_step = 1.0 / step;
    for ((row, centre), bytes) in row.iter().zip(centre).zip(bytes) {
        let mut codes = [0; LANES];
        for lane in 0..LANES {
            codes[lane] = ((row[lane] - centre[lane]) * per_step + ROUNDER).to_bits() as u8;
        }
        *bytes = codes;
        std::hint::black_box(bytes);
    }
}

/// The codes of some rows around one centre, in panels for the kernel.
pub(super) struct Block {
    centre: Vec<Lanes>,
    /// Groups in each panel.
    depth: usize,
    groups: Vec<Group>,
    sums: Vec<[i32; WIDTH]>,
    /// Each row's [`Scale::step`], padded to whole panels like the next two.
    pub steps: Vec<f32>,
    /// Each row's [`Scale::norm`]. The padding is NaN, which fails every comparison.
    pub norms: Vec<f32>,
    /// The square roots of the norms.
    pub lengths: Vec<f32>,
    /// The largest length.
    pub radius: f32,
}

impl Block {
    pub fn new(rows: &Table, centre: &[Lanes], dimensions: usize) -> Self {
        let (depth, panels) = (dimensions.div_ceil(4), rows.len().div_ceil(WIDTH));
        let (mut groups, mut sums) = (vec![Group([[0; 4]; WIDTH]); panels * depth], vec![[0; WIDTH]; panels]);
        let (mut steps, mut norms) = (vec![0.0; panels * WIDTH], vec![f32::NAN; panels * WIDTH]);
        let mut bytes = vec![[0; LANES]; centre.len()];
        vectorized(
            #[inline(always)]
            || {
                for row in 0..rows.len() {
                    Scale { step: steps[row], norm: norms[row] } = measure(rows.row(row), centre);
                    quantize(rows.row(row), centre, steps[row], &mut bytes);
                    let (panel, place, bytes) = (row / WIDTH, row % WIDTH, bytes.as_flattened());
                    sums[panel][place] = bytes.iter().map(|&byte| i32::from(byte) - ROW_OFFSET).sum();
                    for (group, word) in groups[panel * depth..][..depth].iter_mut().zip(bytes.as_chunks::<4>().0) {
                        let offsets = u32::from_ne_bytes([ROW_OFFSET as u8; 4]);
                        group.0[place] = pulp::cast(u32::from_ne_bytes(*word) ^ offsets);
                    }
                }
            },
        );
        let lengths: Vec<f32> = norms.iter().map(|norm| norm.sqrt()).collect();
        let radius = lengths.iter().copied().fold(0.0, f32::max);
        Self { centre: centre.to_vec(), depth, groups, sums, steps, norms, lengths, radius }
    }

    /// For each row x of a panel, ‖x − c‖² − ‖x − centre‖², given the scale and the products of another point c.
    #[inline(always)]
    pub fn gaps(&self, panel: usize, scale: Scale, products: &[i32; WIDTH]) -> [f32; WIDTH] {
        let (steps, mut gaps) = (&self.steps.as_chunks::<WIDTH>().0[panel], [0.0; WIDTH]);
        for at in 0..WIDTH {
            gaps[at] = scale.norm - 2.0 * scale.step * steps[at] * products[at] as f32;
        }
        gaps
    }
}

/// The products of a few rows with all those of a block.
pub(super) struct Batch {
    kernel: Kernel,
    /// Each row by its number in its table.
    rows: Vec<(u32, Scale)>,
    bytes: Vec<[u8; LANES]>,
    products: Vec<[i32; WIDTH]>,
    panels: usize,
}

impl Batch {
    pub fn new() -> Self {
        Self { kernel: Kernel::fastest(), rows: Vec::new(), bytes: Vec::new(), products: Vec::new(), panels: 0 }
    }

    /// Multiplies a block by up to [`BATCH_ROWS`] rows of a table, leaving out those that `keep` rejects.
    #[inline(always)]
    pub fn multiply(&mut self, block: &Block, table: &Table, rows: &[u32], keep: impl Fn(usize, Scale) -> bool) {
        let (stride, panels) = (block.centre.len(), block.sums.len());
        self.panels = panels;
        self.bytes.resize(BATCH_ROWS * stride, [0; LANES]);
        self.products.resize(self.products.len().max(BATCH_ROWS * panels), [0; WIDTH]);
        self.rows.clear();
        for &row in rows {
            let scale = measure(table.row(row as usize), &block.centre);
            if keep(row as usize, scale) {
                self.rows.push((row, scale));
            }
        }
        for (&(row, scale), bytes) in self.rows.iter().zip(self.bytes.chunks_exact_mut(stride)) {
            quantize(table.row(row as usize), &block.centre, scale.step, bytes);
        }
        let words = |row: usize| &self.bytes[row * stride..].as_flattened().as_chunks().0[..block.depth];
        for (panel, (groups, sums)) in block.groups.chunks_exact(block.depth).zip(&block.sums).enumerate() {
            for first in (0..self.rows.len()).step_by(ROWS) {
                let (a, rest) = self.products[first * panels + panel..].split_at_mut(panels);
                let (b, rest) = rest.split_at_mut(panels);
                let (c, d) = rest.split_at_mut(panels);
                let rows = [words(first), words(first + 1), words(first + 2), words(first + 3)];
                self.kernel.multiply(rows, groups, sums, [&mut a[0], &mut b[0], &mut c[0], &mut d[0]]);
            }
        }
    }

    /// Each row's number and scale, and the products of its codes with those of the block.
    #[inline(always)]
    pub fn results(&self) -> impl Iterator<Item = (usize, Scale, &[[i32; WIDTH]])> {
        let rows = self.rows.iter().zip(self.products.chunks_exact(self.panels));
        rows.map(|(&(row, scale), products)| (row as usize, scale, products))
    }
}
