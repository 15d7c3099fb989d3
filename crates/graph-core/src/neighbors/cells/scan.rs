//! Comparing points with cells.
//!
//! With offsets x and y from the cell's centre, steps s and t, and codes a and b,
//! ‖x − y‖² = ‖x‖² + ‖y‖² − 2st a·b ± κ(s‖y‖ + t‖x‖ + κst/2).
//! In d dimensions this always holds for κ = √d, and nearly always for a small constant, since rounding errors mostly
//! cancel. The k-th smallest upper bound rules out nearly every point; those left are measured in `f64` at the end.

use super::Index;
use super::codes::{BATCH_ROWS, Batch, SMALLEST_STEP};
use super::frame::{LANES, Lanes, Table, squared};
use super::kernel::WIDTH;
use crate::neighbors::Goal;
use crate::neighbors::found::{Found, Run};
use crate::neighbors::space::LOOKAHEAD;
use simd::{bits_where, vectorized};

/// Candidates wait for the bounds to tighten, but no more than this many.
const MOST_PENDING: usize = 1 << 18;
/// This κ is three standard deviations of the error, where the roundings are independent.
const USUAL_DOUBT: f32 = 1.25;
/// Rounding the points to `f32` moves distances by some ε, and (d + ε)² ≤ (1 + SLACK)d² + (1 + 1/SLACK)ε².
const SLACK: f32 = 1e-4;

/// The search around some points, the queries, which are numbered from 0.
pub(super) struct Scan<'a> {
    index: &'a Index<'a>,
    goal: Goal,
    shortlist: usize,
    /// κ in the formula above.
    doubt: f32,
    points: &'a [u32],
    pub rows: Table,
    /// For each query, the smallest upper bounds so far, ascending, after a padding of −∞.
    uppers: Vec<f32>,
    upper_stride: usize,
    /// For each query, the squared distance in the frame beyond which no point belongs to the goal. NaN pads
    /// them to whole panels.
    pub limits: Vec<f32>,
    /// What each limit allows for the rounding of the query and its neighbours to `f32`.
    allowances: Vec<f32>,
    /// Candidates as (query, point, lower bound).
    pending: Vec<(u32, u32, f32)>,
    found: Vec<Found>,
    batch: Batch,
    /// In a projection without a shortlist: for each query, the squared distance there of every point measured.
    pub measured: Vec<Vec<f32>>,
}

impl<'a> Scan<'a> {
    /// Only the `shortlist` nearest in the frame are measured. That loses nothing if it is the goal's count, unless the
    /// frame is a projection. A shortlist of 0 loses nothing in any frame: each visit is then measured at once, and the
    /// true distances set the limits.
    ///
    /// With `certain`, the bounds hold whatever the data, at the cost of measuring more points.
    pub fn new(index: &'a Index<'a>, points: &'a [u32], goal: Goal, shortlist: usize, certain: bool) -> Self {
        let frame = &index.frame;
        let mut rows = frame.table(0);
        frame.read(points, &mut rows);
        let (origin, dimensions) = (frame.table(1), frame.dimensions() as f32);
        // A projected coordinate is a sum, with a rounding for each term.
        let roundings = if frame.projected.is_some() { frame.space.dimensions() as f32 } else { 1.0 };
        let allowance = |query| {
            let rounding = 16.0 * roundings * f32::EPSILON.powi(2) * squared(rows.row(query), origin.row(0));
            (rounding + dimensions * SMALLEST_STEP.powi(2)) / SLACK
        };
        let allowances: Vec<f32> = (0..points.len()).map(allowance).collect();
        let radius = frame.zoomed(goal.squared_radius);
        let mut uppers = vec![f32::NEG_INFINITY; shortlist.next_multiple_of(LANES) + 1 - shortlist];
        uppers.resize(uppers.len() + shortlist, f32::INFINITY);
        let mut limits: Vec<f32> = allowances.iter().map(|allowance| widen(radius, *allowance)).collect();
        limits.resize(points.len().next_multiple_of(WIDTH), f32::NAN);
        Self {
            index,
            goal,
            shortlist,
            doubt: if certain { 1.01 * dimensions.sqrt() } else { USUAL_DOUBT },
            points,
            rows,
            upper_stride: uppers.len(),
            uppers: uppers.repeat(points.len()),
            limits,
            allowances,
            pending: Vec::new(),
            found: points.iter().map(|_| Found::new(goal)).collect(),
            batch: Batch::new(),
            measured: vec![Vec::new(); if shortlist == 0 && frame.projected.is_some() { points.len() } else { 0 }],
        }
    }

    /// Compares some queries with the points of a cell. No query may meet a cell twice.
    pub fn visit(&mut self, cell: usize, queries: &[u32]) {
        for queries in queries.chunks(BATCH_ROWS) {
            vectorized(
                #[inline(always)]
                || self.visit_batch(cell, queries),
            );
            if self.pending.len() > MOST_PENDING || !self.measured.is_empty() {
                self.measure_pending();
            }
        }
    }

    #[inline(always)]
    fn visit_batch(&mut self, cell: usize, queries: &[u32]) {
        let (block, members) = (&self.index.blocks[cell], &self.index.partition.members[cell]);
        // The relative error of the sums in f32.
        let rounding = (self.rows.row(0).len() + 32) as f32 * 2.0 * f32::EPSILON;
        self.batch.multiply(block, &self.rows, queries, |query, scale| {
            scale.norm * (1.0 - 4.0 * rounding) <= (block.radius + self.limits[query].sqrt()).powi(2)
        });
        let (steps, norms) = (block.steps.as_chunks::<WIDTH>().0, block.norms.as_chunks::<WIDTH>().0);
        let lengths = block.lengths.as_chunks::<WIDTH>().0;
        for (query, scale, products) in self.batch.results() {
            let uppers = &mut self.uppers[query * self.upper_stride..][..self.upper_stride];
            let mut limit = self.limits[query];
            // The error is at most `per_step` · t + `per_length` · ‖y‖ + `fixed`.
            let per_step = self.doubt * (scale.norm.sqrt() + self.doubt * scale.step / 2.0);
            let per_length = self.doubt * scale.step + rounding * block.radius;
            let fixed = rounding * scale.norm;
            let (norm, twice_step) = (scale.norm - fixed, 2.0 * scale.step);
            for (panel, (((products, steps), norms), lengths)) in
                products.iter().zip(steps).zip(norms).zip(lengths).enumerate()
            {
                let mut lowers = [0.0; WIDTH];
                for at in 0..WIDTH {
                    let shared = twice_step.mul_add(products[at] as f32, per_step);
                    lowers[at] = (-steps[at]).mul_add(shared, (-per_length).mul_add(lengths[at], norms[at] + norm));
                }
                for at in bits_where(|at| lowers[at] <= limit) {
                    let point = members[panel * WIDTH + at];
                    if point == self.points[query] {
                        continue;
                    }
                    self.pending.push((query as u32, point, lowers[at]));
                    if self.shortlist > 0 {
                        insert(uppers, lowers[at] + 2.0 * (per_step * steps[at] + per_length * lengths[at] + fixed));
                        limit = widen(uppers[uppers.len() - 1], self.allowances[query]);
                    }
                }
            }
            self.limits[query] = limit;
        }
    }

    fn measure_pending(&mut self) {
        self.pending.retain(|&(query, _, lower)| lower <= self.limits[query as usize]);
        let space = self.index.frame.space;
        for (at, &(query, point, _)) in self.pending.iter().enumerate() {
            if let Some(later) = self.pending.get(at + LOOKAHEAD) {
                space.prefetch(later.1);
            }
            let squared = space.squared(self.points[query as usize] as usize, point as usize);
            self.found[query as usize].offer(squared, point);
        }
        let frame = &self.index.frame;
        if let Some(projected) = frame.projected.as_ref().filter(|_| !self.measured.is_empty()) {
            for (query, point) in self.pending.iter().map(|entry| (entry.0 as usize, entry.1 as usize)) {
                self.measured[query].push(squared(self.rows.row(query), projected.row(point)));
                self.limits[query] = widen(frame.zoomed(self.found[query].bound), self.allowances[query]);
            }
        }
        self.pending.clear();
    }

    /// The list of each query, in their order.
    pub fn finish(mut self) -> Run {
        self.measure_pending();
        let mut run = Run::with_capacity(self.points.len(), self.goal);
        self.points.iter().zip(&mut self.found).for_each(|(&point, found)| run.take(point, found));
        run
    }
}

#[inline(always)]
fn widen(squared: f32, allowance: f32) -> f32 {
    squared * (1.0 + 2.0 * SLACK) + allowance
}

/// Puts a value into an ascending list and drops the largest, without a branch on the data.
#[inline(always)]
fn insert(sorted: &mut [f32], value: f32) {
    for start in (0..sorted.len() / LANES).rev().map(|chunk| chunk * LANES) {
        let window = &mut sorted[start..start + LANES + 1];
        let mut merged: Lanes = [0.0; LANES];
        for lane in 0..LANES {
            let raised = if window[lane] > value { window[lane] } else { value };
            merged[lane] = if window[lane + 1] < raised { window[lane + 1] } else { raised };
        }
        window[1..].copy_from_slice(&merged);
    }
}
