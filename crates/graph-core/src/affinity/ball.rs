//! The graph of all pairs of points within a radius.

use monitor::Monitor;
use rand::RngExt;
use rayon::prelude::*;

use super::assemble::by_rows;
use super::weights::Weights;
use super::{AffinityError, GraphOptions};
use crate::Graph;
use crate::neighbors::{Distinct, Goal, Space, search};

/// Random pairs from which the edges of a ball graph are estimated.
const SAMPLED_PAIRS: usize = 1 << 18;

/// The graph of all pairs of points within a radius, which may be infinite. The space holds the distinct points.
pub(super) fn within(
    space: &Space,
    distinct: &Distinct,
    radius: f64,
    weights: &Weights,
    options: &GraphOptions,
    monitor: &dyn Monitor,
) -> Result<Graph, AffinityError> {
    let (labels, copies) = (distinct.labels(), distinct.copies());
    let mut lists = None;
    if radius.is_finite() {
        options.check_edges(estimate_edges(space, labels, radius, options.max_edges))?;
        lists = Some(search(space, Goal::within(space.squared_within(radius)), &options.search, monitor)?.0);
    }
    Ok(by_rows([labels.len(), 0], |point, row| {
        let own = labels[point] as usize;
        let mut join = |squared: f64, other: usize| {
            let distance = space.distance(squared);
            if distance <= radius {
                let weight = weights
                    .weighting
                    .combine(weights.one_way(own, other, distance), weights.one_way(other, own, distance));
                row.extend(
                    copies.members(other).iter().filter(|&&copy| copy as usize != point).map(|&to| (to, weight)),
                );
            }
        };
        match &lists {
            Some(lists) => {
                lists.of(own).chain([(0.0, own as u32)]).for_each(|(squared, to)| join(squared, to as usize))
            }
            None => (0..space.len()).for_each(|other| join(space.squared(own, other), other)),
        }
    }))
}

/// The edges of a ball graph, from enough random pairs that a graph at the limit shows some 50 of them.
fn estimate_edges(space: &Space, labels: &[u32], radius: f64, limit: usize) -> f64 {
    let pairs = labels.len() as f64 * (labels.len() as f64 - 1.0) / 2.0;
    if pairs <= limit as f64 {
        return 0.0;
    }
    let tasks = (50.0 * pairs / limit.max(1 << 20) as f64 / SAMPLED_PAIRS as f64).ceil() as u64;
    let close = (0..tasks).into_par_iter().map(|task| {
        let mut random = crate::random::stream(0, task);
        let is_close = |_: &usize| {
            let a = random.random_range(0..labels.len());
            let b = (a + random.random_range(1..labels.len())) % labels.len();
            space.distance(space.squared(labels[a] as usize, labels[b] as usize)) <= radius
        };
        (0..SAMPLED_PAIRS).filter(is_close).count()
    });
    pairs * close.sum::<usize>() as f64 / (tasks as f64 * SAMPLED_PAIRS as f64)
}
