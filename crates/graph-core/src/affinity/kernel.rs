//! Joining new points to the graph of a point set, by the rule that built it.

use monitor::Monitor;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::weights::Weights;
use super::{AffinityError, Connection, GraphOptions, Weighting};
use crate::neighbors::{Distinct, Goal, SearchOptions, SearchReport, Space, as_guests, search};
use crate::points::Points;

/// The old points that would list a new one are looked for among this many times its own neighbours.
const CANDIDATES_PER_NEIGHBOR: usize = 2;
/// A new point is an old one if it is this close, in units of the old one's scale. A projection may round differently.
const SAME_POINT: f64 = 1e-9;

/// What it takes, beside the points, to weigh the edges of a new point. Saved models hold these fields in this order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    connection: Connection,
    neighbors: usize,
    weighting: Weighting,
    search: SearchOptions,
    /// The scale of each point.
    scales: Vec<f64>,
    /// Each point's factor in the density normalisation, or nothing.
    densities: Vec<f64>,
}

impl Kernel {
    pub(super) fn new(options: &GraphOptions, weights: &Weights, distinct: &Distinct, densities: Vec<f64>) -> Self {
        let GraphOptions { connection, neighbors, search, .. } = *options;
        let scales = distinct.labels().iter().map(|&label| weights.scales[label as usize]).collect();
        Self { connection, neighbors, weighting: weights.weighting, search, scales, densities }
    }

    /// The kernel of some of the points.
    pub fn select(&self, points: &[u32]) -> Self {
        let pick = |values: &[f64]| points.iter().filter_map(|&point| values.get(point as usize).copied()).collect();
        Self { scales: pick(&self.scales), densities: pick(&self.densities), ..*self }
    }

    /// Whether this can be the kernel of so many points.
    pub fn fits(&self, points: usize) -> bool {
        let Self { connection, neighbors, weighting, search, .. } = *self;
        GraphOptions { connection, neighbors, weighting, search, ..GraphOptions::default() }.check().is_ok()
            && points > 0
            && self.scales.len() == points
            && [0, points].contains(&self.densities.len())
            && self.scales.iter().chain(&self.densities).all(|&value| value > 0.0 && value.is_finite())
    }

    /// For each query, what `read` makes of the first step of a random walk from it.
    ///
    /// A query that the rule leaves without an edge steps to the nearest old point. This panics unless the kernel
    /// [`fits`](Self::fits) the points.
    pub fn steps<T: Send>(
        &self,
        points: &Points,
        queries: &Points,
        monitor: &dyn Monitor,
        read: impl Fn(Step) -> T + Sync,
    ) -> Result<(Vec<T>, SearchReport), AffinityError> {
        assert!(self.fits(points.len()), "the kernel of other points");
        monitor.phase("neighbors");
        let guests = as_guests(queries, points).map_err(crate::neighbors::SearchError::from)?;
        let all = Space::with_guests(points, &guests, self.search.metric)?;
        let distinct = Distinct::new(&all);
        let (space, copies) = (all.subset(distinct.firsts()), distinct.copies());
        let goal = Goal::nearest(self.neighbors.saturating_mul(CANDIDATES_PER_NEIGHBOR));
        let (nearest, report) = search(&space, goal, &self.search, monitor)?;
        let ball = self.connection.radius().filter(|radius| radius.is_finite());
        let ball = ball.map(|radius| search(&space, Goal::within(space.squared_within(radius)), &self.search, monitor));
        let ball = ball.transpose()?;

        monitor.phase("extend");
        let steps = (0..queries.len()).into_par_iter().with_min_len(64).map_init(Vec::new, |row, query| {
            let first = |label: u32| distinct.firsts()[label as usize];
            let list = || nearest.of(query).map(|(squared, label)| (space.distance(squared), first(label)));
            let (distance, closest) = list().next().expect("there is an old point");
            if distance <= SAME_POINT * self.scales[closest as usize] {
                return read(Step::Same(closest));
            }
            let scale = self.weighting.scale(list().take(self.neighbors).map(|entry| entry.0));
            row.clear();
            // Where all pairs within a radius are joined, each copy of a point has an edge.
            let mut join_copies = |(squared, label): (f64, u32)| {
                let weight = self.weight(space.distance(squared), scale, first(label), [true; 2]);
                row.extend(copies.members(label as usize).iter().map(|&copy| (copy, weight)));
            };
            if let Some((ball, _)) = &ball {
                ball.of(query).for_each(join_copies);
            } else if self.connection == Connection::Full {
                let guest = space.askers().start + query;
                (0..space.len()).for_each(|old| join_copies((space.squared(guest, old), old as u32)));
            } else {
                row.extend(list().enumerate().map(|(rank, (distance, old))| {
                    let listed = [rank < self.neighbors, distance <= self.scales[old as usize]];
                    (old, self.weight(distance, scale, old, listed))
                }));
            }
            row.retain(|entry| entry.1 > 0.0);
            if row.is_empty() {
                row.push((closest, 1.0));
            }
            let degree: f64 = row.iter().map(|entry| entry.1).sum();
            row.iter_mut().for_each(|entry| entry.1 /= degree);
            read(Step::To(row))
        });
        Ok((steps.collect(), SearchReport { duplicates: distinct.duplicates(), ..report }))
    }

    /// The weight between a new point and an old one, given whether each lists the other. The new point's own factor
    /// in the density normalisation cancels in the step.
    fn weight(&self, distance: f64, scale: f64, old: u32, listed: [bool; 2]) -> f64 {
        let scales = [scale, self.scales[old as usize]];
        let seen = [0, 1].map(|end| match listed[end] {
            true => self.weighting.one_way(distance, scales[end], || scales[1 - end]),
            false => 0.0,
        });
        self.weighting.join(seen, self.connection) * self.densities.get(old as usize).unwrap_or(&1.0)
    }
}

/// Where a random walk goes from a new point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    /// The new point is this old one.
    Same(u32),
    /// To these old points, with these probabilities.
    To(&'a [(u32, f64)]),
}
