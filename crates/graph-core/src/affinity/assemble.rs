//! From neighbour lists to the rows of a graph, without a list of edges between them.

use monitor::Monitor;
use rand::RngExt;
use rayon::prelude::*;

use super::weights::Weights;
use super::{AffinityError, Connection, GraphOptions};
use crate::Graph;
use crate::edges::accumulate;
use crate::neighbors::{Distinct, Goal, Neighbors, Space, search};

const ROWS_PER_TASK: usize = 1024;
/// The lists are turned round in about this many ranges of points, each of which then fits in the cache.
const BUCKETS: usize = 256;
/// Random pairs from which the edges of a ball graph are estimated.
const SAMPLED_PAIRS: usize = 1 << 18;

/// The graph whose rows `fill` writes as (target, weight), in any order. Entries of weight 0 are left out.
///
/// `size` is the nodes, and the entries to reserve.
pub(super) fn by_rows(size: [usize; 2], fill: impl Fn(usize, &mut Vec<(u32, f64)>) + Sync) -> Graph {
    Graph::from_runs(size, ROWS_PER_TASK, Vec::new, |row, run, rows| {
        for node in run {
            fill(node, row);
            row.sort_unstable_by_key(|entry| entry.0);
            row.drain(..).filter(|entry| entry.1 > 0.0).for_each(|(target, weight)| rows.push(target, weight));
            rows.end_row();
        }
    })
}

/// The union or the mutual graph of neighbour lists.
pub(super) fn from_lists(neighbors: &Neighbors, weights: &Weights, connection: Connection) -> Graph {
    let nodes = neighbors.point_count();
    let arcs = |from: usize| {
        let list = neighbors.indices_of(from).iter().zip(neighbors.distances_of(from));
        list.map(move |(&to, &distance)| (to, weights.one_way(from, to as usize, distance)))
    };
    let size = nodes.div_ceil(BUCKETS).max(ROWS_PER_TASK).next_power_of_two();
    let ranges: Vec<_> = (0..nodes).step_by(size).map(|first| first..nodes.min(first + size)).collect();
    // For each range of sources, its arcs as (target, source, weight), grouped by the range of the target.
    let reversed = ranges.par_iter().map(|sources| {
        let arcs = sources.clone().flat_map(|from| arcs(from).map(move |(to, weight)| (to, from as u32, weight)));
        group_by(&arcs.collect::<Vec<_>>(), ranges.len(), |arc| arc.0 as usize >> size.ilog2())
    });
    let reversed: Vec<_> = reversed.collect();

    // A row is collected as (other end, whether it lists this one, weight).
    Graph::from_runs([nodes, 2 * neighbors.indices().len()], size, Vec::new, |row, range, rows| {
        let bucket = range.start / size;
        let parts: Vec<_> = reversed.iter().map(|(arcs, starts)| &arcs[starts[bucket]..starts[bucket + 1]]).collect();
        let (incoming, starts) = group_by(&parts.concat(), range.len(), |arc| arc.0 as usize - range.start);
        rows.reserve(range.len(), incoming.len() + range.len() * neighbors.count());
        for (node, ends) in range.clone().zip(starts.windows(2)) {
            row.clear();
            row.extend(arcs(node).map(|(to, weight)| (to, false, weight)));
            row.extend(incoming[ends[0]..ends[1]].iter().map(|&(_, from, weight)| (from, true, weight)));
            row.sort_unstable_by_key(|entry| entry.0);
            for same in row.chunk_by(|a, b| a.0 == b.0) {
                let mut seen = [0.0f64; 2];
                same.iter().for_each(|&(_, way, weight)| seen[usize::from(way)] = seen[usize::from(way)].max(weight));
                let weight = weights.weighting.join(seen, connection);
                if weight > 0.0 && same[0].0 as usize != node {
                    rows.push(same[0].0, weight);
                }
            }
            rows.end_row();
        }
    })
}

/// A counting sort: the items by group, and where each group starts.
fn group_by<T: Copy + Default>(items: &[T], groups: usize, group: impl Fn(&T) -> usize) -> (Vec<T>, Vec<usize>) {
    let mut starts = vec![0; groups + 1];
    items.iter().for_each(|item| starts[group(item) + 1] += 1);
    let mut sorted = vec![T::default(); accumulate(&mut starts)];
    let mut next = starts.clone();
    for item in items {
        let slot = &mut next[group(item)];
        sorted[*slot] = *item;
        *slot += 1;
    }
    (sorted, starts)
}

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

/// Turns a graph on the distinct points into one on all points, in which each further copy hangs on the first.
pub(super) fn with_copies(graph: Graph, distinct: &Distinct) -> Graph {
    if distinct.duplicates() == 0 {
        return graph;
    }
    let copies = distinct.copies();
    by_rows([distinct.labels().len(), graph.targets().len() + 2 * distinct.duplicates()], |point, row| {
        let own = distinct.labels()[point] as usize;
        let (first, further) = (distinct.firsts()[own], &copies.members(own)[1..]);
        let weight = 1.0 / further.len() as f64;
        if point == first as usize {
            row.extend(graph.edges(own).map(|(other, weight)| (distinct.firsts()[other], weight)));
            row.extend(further.iter().map(|&copy| (copy, weight)));
        } else {
            row.push((first, weight));
        }
    })
}

/// The graph in which some distinct pairs of nodes have a new weight. A weight of 0 removes their edge.
pub(super) fn edited(graph: Graph, edits: &[([u32; 2], f64)]) -> Graph {
    if edits.is_empty() {
        return graph;
    }
    let arcs: Vec<_> = edits.iter().flat_map(|&([a, b], weight)| [(a, b, weight), (b, a, weight)]).collect();
    let (arcs, starts) = group_by(&arcs, graph.node_count(), |arc| arc.0 as usize);
    by_rows([graph.node_count(), graph.targets().len() + arcs.len()], |node, row| {
        row.extend(arcs[starts[node]..starts[node + 1]].iter().map(|&(_, to, weight)| (to, weight)));
        row.extend(graph.edges(node).map(|(to, weight)| (to as u32, weight)));
        // The sort is stable, so an edit stays ahead of the edge that it replaces.
        row.sort_by_key(|entry| entry.0);
        row.dedup_by_key(|entry| entry.0);
    })
}
