//! Setting the effort of the approximate search from a sample, and measuring its recall on another.

use monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::frame::squared;
use super::scan::Scan;
use super::web::Web;
use super::{Effort, Index, centre_term, radius_term};
use crate::neighbors::{Goal, Lists, SearchOptions};
use crate::random;

/// Points in each of the two samples.
const SAMPLE_SIZE: usize = 512;
const POINTS_PER_TASK: usize = 128;
/// The share of the allowed misses that the effort aims at in the first sample, and that it may leave in the second.
/// The rest is room for the errors of the samples. Asking the second before the search saves most repeats of it.
const AIMS: [f64; 2] = [0.55, 0.7];
/// Approximate searches, each with more effort, before the exact one takes over.
const ATTEMPTS: usize = 3;

/// The share of the misses that a projection may cause.
const MISSED_BY_PROJECTION: f64 = 0.35;
/// A projection does not pay if it needs a longer shortlist than this for each neighbour, and a few more.
const MOST_CANDIDATES: usize = 6;

/// The lists behind a [`Web`] are this much longer than the wanted ones, and miss this share of those.
const EXTRA_LINKS: usize = 4;
const MISSED_BY_ROUGH_SEARCH: f64 = 0.25;
/// A walk computes about this many distances for each link, and one costs as much as so many pairs within a cell.
const DISTANCES_PER_LINK: usize = 90;
const PAIRS_PER_DISTANCE: f64 = 20.0;
const MOST_SLACK: f32 = 2.0;
/// A web copies the points, and its walks are slow in more dimensions.
const MOST_WEB_DIMENSIONS: usize = 256;

/// What is known of a point of a sample.
struct Truth {
    point: u32,
    /// Its true neighbours as (squared distance, point).
    neighbors: Vec<(f64, u32)>,
    /// In a projection, the ascending squared distances there of all points that are within its last neighbour's.
    rivals: Vec<f32>,
}

impl Truth {
    fn farthest(&self) -> f64 {
        self.neighbors[self.neighbors.len() - 1].0
    }
}

impl Index<'_> {
    /// Lists with their measured recall, which is a standard error or more above the target; or `None` if this
    /// index does not get there.
    pub fn approximate(
        &self,
        count: usize,
        options: &SearchOptions,
        monitor: &dyn Monitor,
    ) -> Result<Option<(Lists, f64)>, Cancelled> {
        let mut random = random::stream(options.seed, 0);
        let askers = self.frame.space.askers();
        let sample = rand::seq::index::sample(&mut random, askers.len(), 2 * SAMPLE_SIZE);
        let sample: Vec<u32> = sample.into_iter().map(|place| (askers.start + place) as u32).collect();
        let truths: Vec<Truth> = sample.par_chunks(POINTS_PER_TASK).flat_map_iter(|s| self.truths(s, count)).collect();
        let (training, check) = truths.split_at(SAMPLE_SIZE);

        let aims = [(training, AIMS[0]), (check, AIMS[1])].map(|(sample, aim)| (sample, aim * (1.0 - options.recall)));
        let (mut shortlist, mut by_cells) = (count, 1.0);
        if self.frame.projected.is_some() {
            let needed = aims.map(|(sample, misses)| self.shortlist_for(sample, MISSED_BY_PROJECTION * misses));
            (shortlist, by_cells) = (count.max(needed[0]).max(needed[1]), 1.0 - MISSED_BY_PROJECTION);
            if shortlist > MOST_CANDIDATES * (count + 2) {
                return Ok(None);
            }
        }
        let [first, second] = aims.map(|(sample, misses)| self.effort_for(sample, shortlist, by_cells * misses));
        let mut effort =
            Effort { reach: first.reach.max(second.reach), breadth: first.breadth.max(second.breadth), ..first };
        let measured = |lists: Lists| {
            let (recall, standard_error) =
                recall(check.iter().map(|truth| lists.of(truth.point as usize - askers.start)), check);
            (recall - standard_error >= options.recall).then_some((lists, recall))
        };
        if let Some(found) = self.by_web(count, effort, aims, monitor)?.and_then(measured) {
            return Ok(Some(found));
        }
        for _ in 0..ATTEMPTS {
            if let Some(found) = measured(self.probe(count, effort, monitor)?) {
                return Ok(Some(found));
            }
            let shortlist = effort.shortlist + (effort.shortlist - count) / 2;
            effort = Effort { shortlist, reach: 1.3 * effort.reach, breadth: 2 * effort.breadth, certain: true };
        }
        Ok(None)
    }

    /// Lists from a rough search and a [`Web`], if that meets the aims for less than a search with this `effort`.
    fn by_web(
        &self,
        count: usize,
        effort: Effort,
        aims: [(&[Truth], f64); 2],
        monitor: &dyn Monitor,
    ) -> Result<Option<Lists>, Cancelled> {
        if self.guests.is_some() || self.frame.projected.is_some() || self.frame.dimensions() > MOST_WEB_DIMENSIONS {
            return Ok(None);
        }
        // The distances that a walk may compute, in the time that the rough search saves.
        let affordable = |saved: f64| saved / (PAIRS_PER_DISTANCE + self.frame.dimensions().min(128) as f64 / 5.0);
        let (training, links) = (aims[0].0, count.max(10) + EXTRA_LINKS);
        let is_promising = |saved: f64| affordable(saved) >= (DISTANCES_PER_LINK * links) as f64;
        if !is_promising(self.homes.len() as f64) {
            return Ok(None);
        }
        let rough = self.effort_for(training, links, MISSED_BY_ROUGH_SEARCH);
        let full = self.compared(training, effort);
        let saved = full - self.compared(training, rough);
        if !is_promising(saved) || saved < 0.75 * full {
            return Ok(None);
        }
        let web = Web::new(self, self.probe(links, rough, monitor)?);
        let (mut walker, mut slack) = (web.walker(count), 1.0);
        for (sample, misses) in aims {
            let points: Vec<_> = sample.iter().map(|truth| truth.point).collect();
            loop {
                walker.measured = 0;
                let run = walker.search(&points, slack);
                if walker.measured as f64 > affordable(saved) * points.len() as f64 || slack > MOST_SLACK {
                    return Ok(None);
                } else if recall(run.lists().map(|list| list.1), sample).0 >= 1.0 - misses {
                    break;
                }
                slack *= 1.02;
            }
        }
        Ok(Some(web.search(count, slack, monitor)?))
    }

    /// The mean number of points that a search compares one of a sample with.
    fn compared(&self, sample: &[Truth], effort: Effort) -> f64 {
        let sizes = sample.par_iter().step_by(4).map(|truth| {
            let reach = self.reach_of(truth, effort.shortlist);
            let around = self.partition.cells_around(self.homes[truth.point as usize] as usize, effort.breadth);
            let visited = around.into_iter().filter(|&cell| reach(cell) <= effort.reach);
            visited.map(|cell| self.partition.members[cell as usize].len()).sum::<usize>()
        });
        sizes.sum::<usize>() as f64 / sample.len().div_ceil(4) as f64
    }

    /// The reach at which a point of a sample visits each cell.
    fn reach_of(&self, truth: &Truth, shortlist: usize) -> impl Fn(u32) -> f32 {
        let centre = |cell: u32| self.partition.centres.row(cell as usize);
        let (home, mut row) = (self.homes[truth.point as usize], self.frame.table(0));
        self.frame.read(&[truth.point], &mut row);
        let radius = truth.rivals.get(shortlist - 1).copied().unwrap_or(self.frame.zoomed(truth.farthest()));
        move |cell| {
            let gap = squared(row.row(0), centre(cell)) - squared(row.row(0), centre(home));
            // At a radius of 0 the reach may be 0/0, which `max` turns into 0.
            (gap / (centre_term(squared(centre(home), centre(cell))) * radius_term(radius))).max(0.0)
        }
    }

    fn truths(&self, points: &[u32], count: usize) -> Vec<Truth> {
        let shortlist = if self.frame.projected.is_some() { 0 } else { count };
        let mut scan = Scan::new(self, points, Goal::nearest(count), shortlist, true);
        let home = |query: u32| self.homes[points[query as usize] as usize] as usize;
        let queries = 0..points.len() as u32;
        // Starting at home gives bounds that rule most other points out.
        queries.clone().for_each(|query| scan.visit(home(query), &[query]));
        for cell in 0..self.blocks.len() {
            scan.visit(cell, &queries.clone().filter(|&query| home(query) != cell).collect::<Vec<_>>());
        }
        let mut measured = std::mem::take(&mut scan.measured).into_iter();
        let run = scan.finish();
        let truths = run.lists().map(|(point, list)| {
            let mut truth = Truth { point, neighbors: list.collect(), rivals: measured.next().unwrap_or_default() };
            let radius = self.frame.zoomed(truth.farthest());
            truth.rivals.retain(|&rival| rival <= radius);
            truth.rivals.sort_unstable_by(f32::total_cmp);
            truth
        });
        truths.collect()
    }

    /// The shortest list of the nearest in a projection that lacks only this share of the neighbours of a sample.
    fn shortlist_for(&self, sample: &[Truth], misses: f64) -> usize {
        let Some(projected) = &self.frame.projected else { return 0 };
        let ranks = sample.iter().flat_map(|truth| {
            truth.neighbors.iter().map(|&(_, neighbor)| {
                let own = squared(projected.row(truth.point as usize), projected.row(neighbor as usize));
                truth.rivals.partition_point(|&rival| rival <= own)
            })
        });
        all_but(ranks.collect(), misses)
    }

    /// The least effort that misses only this share of the neighbours of a sample.
    fn effort_for(&self, sample: &[Truth], shortlist: usize, misses: f64) -> Effort {
        let needs = sample.par_iter().flat_map_iter(|truth| {
            let reach = self.reach_of(truth, shortlist);
            let around = self.partition.cells_around(self.homes[truth.point as usize] as usize, usize::MAX);
            let cells = truth.neighbors.iter().map(|&(_, neighbor)| self.homes[neighbor as usize]);
            cells.map(move |cell| (reach(cell), around.iter().position(|&other| other == cell).unwrap_or(0)))
        });
        let (reaches, ranks): (Vec<f32>, Vec<usize>) = needs.unzip();
        // Considering a cell costs little beside visiting it, so the breadth is generous.
        let breadth = 2 * all_but(ranks, misses / 4.0) + 32;
        Effort { reach: all_but(reaches, misses).max(0.1), breadth, shortlist, certain: false }
    }
}

/// The least value that only a share of the values exceed. None may be NaN.
fn all_but<T: Copy + PartialOrd>(mut values: Vec<T>, share: f64) -> T {
    let rank = values.len() - 1 - (share * values.len() as f64) as usize;
    *values.select_nth_unstable_by(rank, |a, b| a.partial_cmp(b).expect("no value is NaN")).1
}

/// The mean share of a point's list that is no farther than its true last neighbour, and the standard error of that.
fn recall(lists: impl Iterator<Item = impl Iterator<Item = (f64, u32)>>, sample: &[Truth]) -> (f64, f64) {
    let shares = lists.zip(sample).map(|(list, truth)| {
        list.filter(|&(squared, _)| squared <= truth.farthest()).count() as f64 / truth.neighbors.len() as f64
    });
    let (shares, size) = (shares.collect::<Vec<_>>(), sample.len() as f64);
    let mean = shares.iter().sum::<f64>() / size;
    let variance = shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (size - 1.0);
    (mean, (variance / size).sqrt())
}
