//! Multilevel refinement of a partition on its true objective, at a fixed number of clusters.
//!
//! A cycle contracts groups of nodes inside the clusters, level by level, so that one move on a coarse level carries a
//! whole region (Walshaw 2004; Dhillon, Guan and Kulis 2007). The coarsest level also splits and merges clusters. On
//! the way back each level moves its own nodes, and minimum cuts straighten the borders. No step raises the cost.

mod corridor;
mod cycle;
mod goal;
mod level;
mod moves;
mod partition;
mod regroup;

use std::ops::RangeInclusive;

use graph_core::Graph;
use monitor::{Monitor, Progress};

use self::cycle::Search;
use self::goal::Goal;
use self::level::Level;
use self::partition::Partition;
use crate::random::stream;
use crate::{Error, Objective, numbering};

/// By default, as many cycles run as cover this many entries and rows, up to `MOST_CYCLES`.
const CYCLE_BUDGET: usize = 10_000_000;
const MOST_CYCLES: usize = 4;
/// A cycle is the last if it lowers the cost by less than this share, or up to ten times that where cycles are slow.
const LEAST_GAIN: f64 = 1e-3;
const QUICK_CYCLE: f64 = 2e5;

/// What [`refine`] minimises, and how hard it tries.
#[derive(Clone, Debug, PartialEq)]
pub struct RefineOptions {
    /// The objective.
    pub objective: Objective,
    /// Ncut times this is added to the objective, which keeps a cluster from withering to a node or two.
    pub ncut_weight: f64,
    /// The node counts that a cluster may have.
    pub sizes: RangeInclusive<usize>,
    /// The most cycles; by default from 4 on a small graph to 1 on a huge one. With 0, only single nodes move.
    pub cycles: Option<usize>,
    /// Seeds the search.
    pub seed: u64,
}

impl RefineOptions {
    /// This objective alone, with clusters of any size.
    pub fn new(objective: Objective) -> Self {
        Self { objective, ncut_weight: 0.0, sizes: 1..=usize::MAX, cycles: None, seed: 0 }
    }
}

/// Improves a partition into `count` clusters. None of the result's is empty, and all meet the size bounds.
///
/// # Panics
/// If there is not one label a node, or a label is not below `count`.
pub fn refine(
    graph: &Graph,
    mut labels: Vec<u32>,
    count: usize,
    options: &RefineOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<u32>, Error> {
    let nodes = graph.node_count();
    Error::check_count(count, nodes, &options.sizes)?;
    numbering::fill_empty(&mut labels, count);
    if count == 1 || count == nodes {
        return Ok(labels);
    }
    let level = Level::finest(graph);
    let mut goal = Goal::new(&level.nodes, count, options);
    let cycles = options.cycles.unwrap_or((CYCLE_BUDGET / level.work()).clamp(1, MOST_CYCLES));
    if *options.sizes.start() <= 1 && *options.sizes.end() >= nodes {
        return improve(&level, &goal, labels, cycles, options.seed, monitor);
    }
    // A mild penalty lets whole regions move to where there is room. Then the bounds become strict.
    let scale = Partition::new(&level, &goal, labels.clone()).cost().max(1e-9);
    for weight in [0.5, 8.0] {
        goal.penalty = weight * scale / goal.mean_size;
        labels = improve(&level, &goal, labels, cycles.div_ceil(2), options.seed, monitor)?;
    }
    goal.enforce_sizes(graph, &mut labels);
    goal.penalty = 2.0 * Partition::new(&level, &goal, labels.clone()).cost().max(1e-9);
    improve(&level, &goal, labels, cycles.div_ceil(2), options.seed, monitor)
}

fn improve(
    level: &Level,
    goal: &Goal,
    labels: Vec<u32>,
    cycles: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<u32>, Error> {
    let (search, mut random) = (Search::new(goal, level), stream(seed, 0));
    let mut best = search.polish(level, labels, false, &mut random);
    for done in 0..cycles {
        monitor.progress(Progress { done, total: cycles, residual: None })?;
        let mut next = search.cycle(level, &best.labels, &best.labels, true, &mut random);
        if goal.needs_fine_borders() {
            corridor::straighten(&mut next);
            corridor::straighten(&mut next);
        }
        // Tallied afresh, since running sums lose weights that are tiny beside the others.
        let next = Partition::new(level, goal, next.labels);
        let is_last =
            next.cost() >= best.cost() * (1.0 - LEAST_GAIN * (level.work() as f64 / QUICK_CYCLE).clamp(1.0, 10.0));
        if next.cost() < best.cost() {
            best = next;
        }
        if is_last {
            break;
        }
    }
    Ok(best.labels)
}
