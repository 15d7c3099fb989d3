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

/// A point with its true neighbours as (squared distance, point).
type Truth = (u32, Vec<(f64, u32)>);

impl Index<'_> {
    /// Lists with their measured recall, which is a standard error or more above the target; or `None` if only an
    /// exact search gets there.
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

        let [first, second] = [(training, AIMS[0]), (check, AIMS[1])]
            .map(|(sample, aim)| self.effort_for(sample, aim * (1.0 - options.recall)));
        let mut effort =
            Effort { reach: first.reach.max(second.reach), breadth: first.breadth.max(second.breadth), ..first };
        for _ in 0..ATTEMPTS {
            let lists = self.probe(count, effort, monitor)?;
            let (recall, standard_error) = recall(&lists, askers.start, check);
            if recall - standard_error >= options.recall {
                return Ok(Some((lists, recall)));
            }
            effort = Effort { reach: 1.3 * effort.reach, breadth: 2 * effort.breadth, certain: true };
        }
        Ok(None)
    }

    fn truths(&self, points: &[u32], count: usize) -> Vec<Truth> {
        let mut scan = Scan::new(self, points, Goal::nearest(count), true);
        let home = |query: u32| self.homes[points[query as usize] as usize] as usize;
        let queries = 0..points.len() as u32;
        // Starting at home gives bounds that rule most other points out.
        queries.clone().for_each(|query| scan.visit(home(query), &[query]));
        for cell in 0..self.blocks.len() {
            scan.visit(cell, &queries.clone().filter(|&query| home(query) != cell).collect::<Vec<_>>());
        }
        scan.finish().lists().map(|(point, list)| (point, list.collect())).collect()
    }

    /// The least effort that misses only this share of the neighbours of a sample.
    fn effort_for(&self, sample: &[Truth], misses: f64) -> Effort {
        let centre = |cell: u32| self.partition.centres.row(cell as usize);
        let needs = sample.par_iter().flat_map_iter(|(point, neighbors)| {
            let mut row = self.frame.table(0);
            self.frame.read(&[*point], &mut row);
            let home = self.homes[*point as usize];
            let around = self.partition.cells_around(home as usize, usize::MAX);
            let radius = radius_term((neighbors[neighbors.len() - 1].0.sqrt() * self.frame.zoom).powi(2) as f32);
            neighbors.iter().map(move |&(_, neighbor)| {
                let cell = self.homes[neighbor as usize];
                let gap = squared(row.row(0), centre(cell)) - squared(row.row(0), centre(home));
                let reach = gap / (centre_term(squared(centre(home), centre(cell))) * radius);
                // At a radius of 0 the reach may be 0/0, which `max` turns into 0.
                (reach.max(0.0), around.iter().position(|&other| other == cell).unwrap_or(0))
            })
        });
        let (mut reaches, mut ranks): (Vec<f32>, Vec<usize>) = needs.unzip();
        reaches.sort_unstable_by(f32::total_cmp);
        ranks.sort_unstable();
        let all_but = |share: f64| reaches.len() - 1 - (share * reaches.len() as f64) as usize;
        // Considering a cell costs little beside visiting it, so the breadth is generous.
        Effort {
            reach: reaches[all_but(misses)].max(0.1),
            breadth: 2 * ranks[all_but(misses / 4.0)] + 32,
            certain: false,
        }
    }
}

/// The mean share of a point's list that is no farther than its true last neighbour, and the standard error of that.
fn recall(lists: &Lists, first_asker: usize, sample: &[Truth]) -> (f64, f64) {
    let share = |(point, neighbors): &Truth| {
        let farthest = neighbors[neighbors.len() - 1].0;
        lists.of(*point as usize - first_asker).filter(|&(squared, _)| squared <= farthest).count() as f64
            / neighbors.len() as f64
    };
    let size = sample.len() as f64;
    let mean = sample.iter().map(share).sum::<f64>() / size;
    let variance = sample.iter().map(|truth| (share(truth) - mean).powi(2)).sum::<f64>() / (size - 1.0);
    (mean, (variance / size).sqrt())
}
