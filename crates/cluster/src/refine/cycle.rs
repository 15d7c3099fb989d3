//! One multilevel cycle: down by contraction, a wide search on the small levels, and up again with local moves.

use std::collections::HashMap;

use rand::RngExt;
use rayon::prelude::*;

use super::goal::Goal;
use super::level::{Grouping, Level};
use super::moves::Mover;
use super::partition::Partition;
use super::regroup::regroup;
use crate::random::{Random, stream};

/// Contraction ends at this many nodes a cluster.
const COARSEST_PER_CLUSTER: usize = 20;
/// No group grows beyond this share of the mean volume of a cluster.
const LARGEST_GROUP: f64 = 0.2;
/// A level is skipped if it has this many entries more than half of those before it.
const LARGE_LEVEL: usize = 1 << 20;
/// The search forks on the first level this many times smaller than the finest.
const FORK_RATIO: usize = 32;
const BRANCHES: usize = 4;
const CYCLES_PER_BRANCH: usize = 3;
/// A small graph gets the search of one with this many entries, which takes milliseconds.
const LEAST_BUDGET: usize = 200_000;

pub(super) struct Search<'a> {
    goal: &'a Goal,
    /// The effort of about one pass over the finest level.
    budget: usize,
}

impl<'a> Search<'a> {
    pub fn new(goal: &'a Goal, finest: &Level) -> Self {
        Self { goal, budget: finest.work().max(LEAST_BUDGET).max((goal.count * finest.work()).min(8 * LEAST_BUDGET)) }
    }

    /// Moves the nodes of one level: greedily, and then perhaps by `searches` that may go uphill.
    pub fn polish(&self, level: &'a Level, labels: Vec<u32>, searches: bool, random: &mut Random) -> Partition<'a> {
        let mut partition = Partition::new(level, self.goal, labels);
        let boundary = partition.boundary();
        Mover::new(level.nodes.len()).improve(
            &mut partition,
            boundary,
            if searches { self.goal.search_effort(level.work()) } else { 0 },
            random,
        );
        partition
    }

    /// One cycle from this level down. Only nodes of one `class` are grouped, and each class lies within a cluster.
    pub fn cycle(
        &self,
        level: &'a Level,
        labels: &[u32],
        class: &[u32],
        may_fork: bool,
        random: &mut Random,
    ) -> Partition<'a> {
        let forks_here = may_fork && level.work() <= self.budget / FORK_RATIO;
        if !forks_here && let Some(mut grouping) = self.group(level, class, random) {
            let mut coarse = level.contract(&grouping);
            // In a random-like graph the edges hardly merge. Such levels are too large to keep them all.
            while coarse.work() > LARGE_LEVEL + level.work() / 2
                && let Some(further) = self.group(&coarse, &grouping.restrict(class), random)
            {
                coarse = coarse.contract(&further);
                grouping = Grouping { groups: grouping.project(&further.groups), count: further.count };
            }
            let solved =
                self.cycle(&coarse, &grouping.restrict(labels), &grouping.restrict(class), may_fork, random).labels;
            drop(coarse);
            return self.polish(level, grouping.project(&solved), true, random);
        }
        if may_fork && level.work() <= self.budget / 8 {
            return self.fork(level, labels, random);
        }
        regroup(self.polish(level, labels.to_vec(), true, random), self.budget / 4, random)
    }

    /// The groups of the next level, unless this one is small enough or would hardly shrink.
    fn group(&self, level: &Level, class: &[u32], random: &mut Random) -> Option<Grouping> {
        let (nodes, largest) = (level.nodes.len(), LARGEST_GROUP * self.goal.volume / self.goal.count as f64);
        let grouping = (nodes > COARSEST_PER_CLUSTER * self.goal.count).then(|| level.group(class, largest, random));
        grouping.filter(|grouping| grouping.count < nodes - nodes / 10)
    }

    /// Runs independent cycles side by side, and then one that keeps all their borders and so can combine them.
    fn fork(&self, level: &'a Level, labels: &[u32], random: &mut Random) -> Partition<'a> {
        let seed = random.random();
        let branches = (0..BRANCHES).into_par_iter().map(|branch| {
            let mut random = stream(seed, branch);
            let first = self.cycle(level, labels, labels, false, &mut random);
            (1..CYCLES_PER_BRANCH)
                .fold(first, |last, _| self.cycle(level, &last.labels, &last.labels, false, &mut random))
        });
        let mut branches: Vec<_> = branches.collect();
        branches.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        let mut overlay = vec![0; labels.len()];
        for branch in &branches {
            let mut numbers = HashMap::new();
            for (class, &label) in overlay.iter_mut().zip(&branch.labels) {
                let next = numbers.len() as u32;
                *class = *numbers.entry((*class, label)).or_insert(next);
            }
        }
        self.cycle(level, &branches[0].labels, &overlay, false, random)
    }
}
