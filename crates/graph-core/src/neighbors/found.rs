//! What a search looks for, and where it puts what it finds. Distances here are those of `Space::squared`.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use monitor::{Cancelled, Monitor, Progress};
use rayon::prelude::*;

use super::space::LOOKAHEAD;
use super::{Neighbors, Space};
use simd::prefetch;

/// The points to find around each point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Only so many of the nearest.
    pub count: Option<usize>,
    /// Only those at most so far away.
    pub squared_radius: f64,
}

impl Goal {
    pub fn nearest(count: usize) -> Self {
        Self { count: Some(count), squared_radius: f64::INFINITY }
    }

    pub fn within(squared_radius: f64) -> Self {
        Self { count: None, squared_radius }
    }
}

/// The best points so far around one point. The outcome does not depend on the order of the offers.
#[derive(Clone)]
pub(super) struct Found {
    goal: Goal,
    /// Ascending, if the goal has a count.
    entries: Vec<(f64, u32)>,
    /// A point that is farther than this cannot get in.
    pub bound: f64,
}

impl Found {
    pub fn new(goal: Goal) -> Self {
        Self { goal, entries: Vec::with_capacity(goal.count.map_or(0, |count| count + 1)), bound: goal.squared_radius }
    }

    /// Takes a point in if it belongs to the goal. No point may be offered twice.
    #[inline(always)]
    pub fn offer(&mut self, squared: f64, point: u32) {
        if squared > self.bound {
            return;
        }
        let mut at = self.entries.len();
        self.entries.push((squared, point));
        let Some(count) = self.goal.count else { return };
        let entries = &mut self.entries[..=at];
        while at > 0 && (entries[at - 1].0 > squared || (entries[at - 1].0 == squared && entries[at - 1].1 > point)) {
            entries[at] = entries[at - 1];
            at -= 1;
        }
        entries[at] = (squared, point);
        if entries.len() >= count {
            self.bound = entries[count.saturating_sub(1)].0;
            self.entries.truncate(count);
        }
    }
}

/// The lists that one task found.
#[derive(Default)]
pub(super) struct Run {
    /// Each point with the end of its list.
    ends: Vec<(u32, usize)>,
    entries: Vec<Entry>,
}

/// A neighbour in 12 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    squared: f64,
    point: u32,
}

impl Run {
    pub fn with_capacity(points: usize, goal: Goal) -> Self {
        let entries = points * goal.count.unwrap_or(0);
        Self { ends: Vec::with_capacity(points), entries: Vec::with_capacity(entries) }
    }

    /// Takes a point's list, and leaves `found` ready for another point.
    pub fn take(&mut self, point: u32, found: &mut Found) {
        self.entries.extend(found.entries.drain(..).map(|(squared, point)| Entry { squared, point }));
        self.ends.push((point, self.entries.len()));
        found.bound = found.goal.squared_radius;
    }

    /// Each point with its list.
    pub fn lists(&self) -> impl Iterator<Item = (u32, impl Iterator<Item = (f64, u32)>)> {
        self.spans().map(|(point, span)| (point, unpack(&self.entries[span])))
    }

    fn spans(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        self.ends.iter().scan(0, |start, &(point, end)| Some((point, std::mem::replace(start, end)..end)))
    }
}

fn unpack(entries: &[Entry]) -> impl ExactSizeIterator<Item = (f64, u32)> {
    entries.iter().map(|entry| (entry.squared, entry.point))
}

/// A list for each of the askers of a space, numbered from 0.
pub(crate) struct Lists {
    runs: Vec<Run>,
    /// For each point, its run, and the length and start of its list in that.
    places: Vec<(u32, u32, usize)>,
}

impl Lists {
    /// Runs tasks that between them search for each of the askers once.
    pub(super) fn collect(
        askers: Range<usize>,
        tasks: impl IndexedParallelIterator<Item = Run>,
        monitor: &dyn Monitor,
    ) -> Result<Self, Cancelled> {
        let finished = AtomicUsize::new(0);
        let reported = tasks.map(|run| {
            let done = finished.fetch_add(run.ends.len(), Ordering::Relaxed) + run.ends.len();
            monitor.progress(Progress { done, total: askers.len(), residual: None }).map(|()| run)
        });
        let runs: Vec<Run> = reported.collect::<Result<_, _>>()?;
        let mut places = vec![(0, 0, 0); askers.len()];
        for (number, run) in (0..).zip(&runs) {
            for (point, span) in run.spans() {
                places[point as usize - askers.start] = (number, span.len() as u32, span.start);
            }
        }
        Ok(Self { runs, places })
    }

    /// A point's list as (squared distance, point): ascending if the goal had a count, and otherwise in any order.
    pub fn of(&self, point: usize) -> impl ExactSizeIterator<Item = (f64, u32)> + '_ {
        // Lists are mostly read in the order of the points, which is not that of the runs.
        prefetch(self.entries((point + LOOKAHEAD).min(self.places.len() - 1)));
        unpack(self.entries(point))
    }

    fn entries(&self, point: usize) -> &[Entry] {
        let (run, length, start) = self.places[point];
        &self.runs[run as usize].entries[start..][..length as usize]
    }

    /// The lists of a search for a count, with distances in the metric.
    pub fn to_neighbors(&self, space: &Space) -> Neighbors {
        let count = if self.places.is_empty() { 0 } else { self.of(0).len() };
        Neighbors::from_fn(self.places.len(), count, |point, row| {
            row.extend(self.of(point).map(|(squared, neighbor)| (space.distance(squared), neighbor)));
        })
    }
}
