//! Setting the effort of the approximate search from a sample, and measuring its recall on another.

use monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::frame::squared;
use super::scan::Scan;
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
        for _ in 0..ATTEMPTS {
            let lists = self.probe(count, effort, monitor)?;
            let (recall, standard_error) = recall(&lists, askers.start, check);
            if recall - standard_error >= options.recall {
                return Ok(Some((lists, recall)));
            }
            let shortlist = effort.shortlist + (effort.shortlist - count) / 2;
            effort = Effort { shortlist, reach: 1.3 * effort.reach, breadth: 2 * effort.breadth, certain: true };
        }
        Ok(None)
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
        let centre = |cell: u32| self.partition.centres.row(cell as usize);
        let needs = sample.par_iter().flat_map_iter(|truth| {
            let Truth { point, neighbors, rivals } = truth;
            let mut row = self.frame.table(0);
            self.frame.read(&[*point], &mut row);
            let home = self.homes[*point as usize];
            let around = self.partition.cells_around(home as usize, usize::MAX);
            let radius = radius_term(rivals.get(shortlist - 1).copied().unwrap_or(self.frame.zoomed(truth.farthest())));
            neighbors.iter().map(move |&(_, neighbor)| {
                let cell = self.homes[neighbor as usize];
                let gap = squared(row.row(0), centre(cell)) - squared(row.row(0), centre(home));
                let reach = gap / (centre_term(squared(centre(home), centre(cell))) * radius);
                // At a radius of 0 the reach may be 0/0, which `max` turns into 0.
                (reach.max(0.0), around.iter().position(|&other| other == cell).unwrap_or(0))
            })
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
fn recall(lists: &Lists, first_asker: usize, sample: &[Truth]) -> (f64, f64) {
    let share = |truth: &Truth| {
        let (Truth { point, neighbors, .. }, farthest) = (truth, truth.farthest());
        lists.of(*point as usize - first_asker).filter(|&(squared, _)| squared <= farthest).count() as f64
            / neighbors.len() as f64
    };
    let size = sample.len() as f64;
    let mean = sample.iter().map(share).sum::<f64>() / size;
    let variance = sample.iter().map(|truth| (share(truth) - mean).powi(2)).sum::<f64>() / (size - 1.0);
    (mean, (variance / size).sqrt())
}
