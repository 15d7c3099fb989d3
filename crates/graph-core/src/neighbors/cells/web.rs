//! Completing rough lists through the neighbours of neighbours (Dong, Charikar and Li 2011).
//!
//! The cells that a point must visit hold ever more points as a set grows, while this search costs about the same at any
//! size. It follows the rough lists in both directions, from every point within a slack of the k-th neighbour so far.

use monitor::{Cancelled, Monitor};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use simd::{CACHE_LINE, prefetch, prefetch_line};

use super::Index;
use super::frame::{LANES, Lanes, Table};
use crate::neighbors::found::{Found, Run};
use crate::neighbors::{Goal, Lists};
use crate::{Graph, positions};

const POINTS_PER_TASK: usize = 2048;
/// The points whose links are followed together, so that their loads overlap.
const FRONT: usize = 8;
/// Points beyond the count that are measured in `f64`, in case `f32` ranks them wrongly.
const SPARE: usize = 1;

/// The rough lists as a graph. Points are numbered by *places*, cell by cell, which keeps neighbours close in memory.
pub(super) struct Web<'a> {
    index: &'a Index<'a>,
    links: Graph,
    /// The point in each place, and the place of each point.
    points: Vec<u32>,
    places: Vec<u32>,
    /// The row of each place, from the first cache line on.
    table: Table,
}

/// One thread's search.
pub(super) struct Walker<'a> {
    web: &'a Web<'a>,
    rows: &'a [Lanes],
    count: usize,
    /// A bit for each place that the current walk has met, and a list of them.
    is_met: Vec<u64>,
    met: Vec<u32>,
    /// Places whose links may be followed, and the nearest places, ascending. Each has its squared distance.
    open: Vec<(f32, u32)>,
    nearest: Vec<(f32, u32)>,
    found: Found,
    /// The distances that were computed so far.
    pub measured: usize,
}

impl<'a> Web<'a> {
    /// The index must have no guests.
    pub fn new(index: &'a Index<'a>, rough: Lists) -> Self {
        let (points, length) = (index.partition.members.concat(), rough.of(0).len());
        let places = positions(&points);
        let mut arcs = vec![[0; 2]; points.len() * length];
        arcs.par_chunks_mut(length).enumerate().with_min_len(POINTS_PER_TASK).for_each(|(point, arcs)| {
            let list = rough.of(point).map(|(_, other)| [places[point], places[other as usize]]);
            arcs.iter_mut().zip(list).for_each(|(slot, arc)| *slot = arc);
        });
        drop(rough);
        let links = Graph::from_edges(points.len(), &arcs).expect("places are nodes");
        drop(arcs);

        let mut table = index.frame.table(points.len() + 1);
        let (width, start) = (table.width(), table.values().as_ptr().align_offset(CACHE_LINE));
        let tasks =
            table.values_mut()[start..].par_chunks_mut(POINTS_PER_TASK * width).zip(points.par_chunks(POINTS_PER_TASK));
        tasks.for_each(|(values, points)| {
            let mut rows = index.frame.table(0);
            index.frame.read(points, &mut rows);
            values[..points.len() * width].copy_from_slice(rows.values());
        });
        Self { index, links, points, places, table }
    }

    pub fn walker(&self, count: usize) -> Walker<'_> {
        let values = self.table.values();
        let rows = values[values.as_ptr().align_offset(CACHE_LINE)..].as_chunks().0;
        let (is_met, found) = (vec![0; self.points.len().div_ceil(64)], Found::new(Goal::nearest(count)));
        let (met, open, nearest) = Default::default();
        Walker { web: self, rows, count, is_met, met, open, nearest, found, measured: 0 }
    }

    /// The list of every point. `slack` is a ratio of squared distances.
    pub fn search(&self, count: usize, slack: f32, monitor: &dyn Monitor) -> Result<Lists, Cancelled> {
        let tasks = self
            .points
            .par_chunks(POINTS_PER_TASK)
            .map_init(|| self.walker(count), |walker, points| walker.search(points, slack));
        Lists::collect(0..self.points.len(), tasks, monitor)
    }
}

impl Walker<'_> {
    /// The lists of some points.
    pub fn search(&mut self, points: &[u32], slack: f32) -> Run {
        let (web, mut run) = (self.web, Run::with_capacity(points.len(), Goal::nearest(self.count)));
        let space = web.index.frame.space;
        for &point in points {
            Arch::new().dispatch(Walk(self, web.places[point as usize], slack));
            let others = || self.nearest.iter().map(|near| web.points[near.1 as usize]);
            others().for_each(|other| space.prefetch(other));
            others().for_each(|other| self.found.offer(space.squared(point as usize, other as usize), other));
            run.take(point, &mut self.found);
        }
        run
    }

    /// Fills `nearest` for one place.
    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, origin: u32, slack: f32) {
        let Self { web, rows, ref mut is_met, ref mut met, ref mut open, ref mut nearest, .. } = *self;
        let (stride, kept) = (web.table.width() / LANES, self.count + SPARE);
        let row = |place: u32| &rows[place as usize * stride..][..stride];
        let (mut bound, mut met_count) = (f32::INFINITY, 0);
        nearest.clear();
        open.clear();
        open.push((0.0, origin));
        is_met[origin as usize / 64] |= 1 << (origin % 64);
        while !open.is_empty() {
            if open.len() > FRONT && bound.is_finite() {
                open.retain(|place| place.0 <= slack * bound);
            }
            let rest = open.len().saturating_sub(FRONT);
            if rest > 0 {
                open.select_nth_unstable_by_key(rest, |place| std::cmp::Reverse(place.0.to_bits()));
            }
            open[rest..].iter().for_each(|place| prefetch(web.links.neighbors(place.1 as usize)));
            let first = met_count;
            for (_, place) in open.drain(rest..) {
                let others = web.links.neighbors(place as usize);
                met.resize(met.len().max(met_count + others.len()), 0);
                let (is_met, met) = (&mut is_met[..], &mut met[..]);
                for &other in others {
                    let (word, bit) = (&mut is_met[other as usize / 64], 1 << (other % 64));
                    met[met_count] = other;
                    met_count += usize::from(*word & bit == 0);
                    *word |= bit;
                    prefetch_line(rows.as_ptr().wrapping_add(other as usize * stride));
                }
            }
            // All are measured before any is judged, so that no load waits for a comparison.
            open.resize(rest + met_count - first, (0.0, 0));
            let (slots, own, mut end) = (&mut open[..], row(origin), rest);
            for (slot, &place) in slots[rest..].iter_mut().zip(&met[first..met_count]) {
                *slot = (squared(simd, own, row(place)), place);
            }
            for at in rest..slots.len() {
                let slot = slots[at];
                slots[end] = slot;
                end += usize::from(slot.0 <= slack * bound);
            }
            open.truncate(end);
            for &(distance, place) in &open[rest..] {
                prefetch_line(&web.links.offsets()[place as usize]);
                if distance < bound {
                    nearest.insert(nearest.partition_point(|near| near.0 <= distance), (distance, place));
                    nearest.truncate(kept);
                    bound = nearest.get(kept - 1).map_or(bound, |last| last.0);
                }
            }
        }
        met[..met_count].iter().chain([&origin]).for_each(|&place| is_met[place as usize / 64] = 0);
        self.measured += met_count;
    }
}

/// The arguments of [`Walker::walk`].
struct Walk<'a, 'b>(&'a mut Walker<'b>, u32, f32);

impl WithSimd for Walk<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        self.0.walk(simd, self.1, self.2);
    }
}

/// The squared distance, added up in registers. With short rows that sum is most of the work.
#[inline(always)]
fn squared<S: Simd>(simd: S, a: &[Lanes], b: &[Lanes]) -> f32 {
    let mut sums = simd.splat_f32s(0.0);
    for (&a, &b) in S::as_simd_f32s(a.as_flattened()).0.iter().zip(S::as_simd_f32s(b.as_flattened()).0) {
        let difference = simd.sub_f32s(a, b);
        sums = simd.mul_add_e_f32s(difference, difference, sums);
    }
    simd.reduce_sum_f32s(sums)
}

#[cfg(test)]
mod tests {
    use monitor::Silent;

    use super::super::Effort;
    use super::*;
    use crate::generate::Cloud;
    use crate::neighbors::{Metric, Space};

    #[test]
    fn walks_find_what_a_rough_search_misses() {
        for dimensions in [12, 20] {
            let (points, _) = Cloud { points: 3000, dimensions, groups: 1, ..Cloud::default() }.generate().unwrap();
            let space = Space::new(&points, Metric::Euclidean).unwrap();
            let index = Index::new(&space, 0);
            let exact = index.exact(Goal::nearest(10), &Silent).unwrap();
            let recall = |lists: &Lists| {
                let hits = |point| lists.of(point).filter(|entry| exact.of(point).any(|it| it == *entry)).count();
                (0..3000).map(hits).sum::<usize>() as f64 / 30_000.0
            };
            let rough =
                index.probe(14, Effort { reach: 0.2, breadth: 8, shortlist: 14, certain: false }, &Silent).unwrap();
            assert!(recall(&rough) < 0.8);
            assert!(recall(&Web::new(&index, rough).search(10, 1.5, &Silent).unwrap()) > 0.995);
        }
    }
}
