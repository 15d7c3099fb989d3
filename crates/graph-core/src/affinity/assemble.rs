//! From neighbour lists to the rows of a graph, without a list of edges between them.

use rayon::prelude::*;

use super::Connection;
use super::weights::Weights;
use crate::Graph;
use crate::counting::group_by;
use crate::neighbors::{Distinct, Neighbors};

const ROWS_PER_TASK: usize = 1024;
/// The lists are turned round in about this many ranges of points, each of which then fits in the cache.
const BUCKETS: usize = 256;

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
        group_by(arcs.collect::<Vec<_>>().iter().copied(), ranges.len(), |arc| arc.0 as usize >> size.ilog2())
    });
    let reversed: Vec<_> = reversed.collect();

    // A row is collected as (other end, whether it lists this one, weight).
    Graph::from_runs([nodes, 2 * neighbors.indices().len()], size, Vec::new, |row, range, rows| {
        let bucket = range.start / size;
        let parts: Vec<_> = reversed.iter().map(|(arcs, starts)| &arcs[starts[bucket]..starts[bucket + 1]]).collect();
        let (incoming, starts) =
            group_by(parts.concat().iter().copied(), range.len(), |arc| arc.0 as usize - range.start);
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
    let (arcs, starts) = group_by(arcs.iter().copied(), graph.node_count(), |arc| arc.0 as usize);
    by_rows([graph.node_count(), graph.targets().len() + arcs.len()], |node, row| {
        row.extend(arcs[starts[node]..starts[node + 1]].iter().map(|&(_, to, weight)| (to, weight)));
        row.extend(graph.edges(node).map(|(to, weight)| (to as u32, weight)));
        // The sort is stable, so an edit stays ahead of the edge that it replaces.
        row.sort_by_key(|entry| entry.0);
        row.dedup_by_key(|entry| entry.0);
    })
}
