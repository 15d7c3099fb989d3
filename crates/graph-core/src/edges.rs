//! From a list of edges to a graph, by a parallel counting sort in two passes.
//!
//! The first pass deals both directions of each edge into buckets of consecutive nodes. The second sorts each bucket
//! into rows while it is in cache.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use strum::{Display, EnumString, VariantNames};

use crate::{Graph, GraphError, MAX_NODES, Rows};

/// Edges that one task deals into buckets.
const EDGES_PER_TASK: usize = 1 << 17;
/// Few enough buckets for the end of each to stay in cache.
const MOST_BUCKETS: usize = 512;

/// The weight of an edge that is listed more than once, in either direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Repeats {
    /// The largest of its weights, so that an edge listed in both directions counts once.
    #[default]
    Largest,
    /// The sum of its weights.
    Sum,
}

impl Repeats {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// What was left out of a list of edges to make it a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Cleanup {
    /// Edges from a node to itself.
    pub self_loops: usize,
    /// Other edges of weight zero.
    pub zero_weights: usize,
    /// Listings of an edge after its first, in either direction.
    pub repeats: usize,
    /// Listings whose weight is below another of the same edge.
    pub outweighed: usize,
}

/// The weight that travels with an edge: nothing, in an unweighted list.
trait Payload: Copy + Default + Send + Sync {
    fn weight(self) -> f64;
}

impl Payload for () {
    fn weight(self) -> f64 {
        1.0
    }
}

impl Payload for f64 {
    fn weight(self) -> f64 {
        self
    }
}

/// One task's arcs as (source, target, payload), grouped by bucket.
struct Dealt<P> {
    arcs: Vec<(u32, u32, P)>,
    starts: Vec<usize>,
    cleanup: Cleanup,
}

impl Graph {
    /// An unweighted graph on the nodes `0..nodes`. Self-loops and repeats are dropped.
    pub fn from_edges(nodes: usize, edges: &[[u32; 2]]) -> Result<Self, GraphError> {
        Ok(Self::build(nodes, edges, None, Repeats::Largest)?.0)
    }

    /// A weighted graph on the nodes `0..nodes`. A repeated edge keeps its largest weight.
    pub fn from_weighted_edges(nodes: usize, edges: &[[u32; 2]], weights: &[f64]) -> Result<Self, GraphError> {
        Ok(Self::build(nodes, edges, Some(weights), Repeats::Largest)?.0)
    }

    /// A graph on the nodes `0..nodes`, with a count of what had to be left out.
    ///
    /// # Panics
    /// If there is not one weight an edge.
    pub fn build(
        nodes: usize,
        edges: &[[u32; 2]],
        weights: Option<&[f64]>,
        repeats: Repeats,
    ) -> Result<(Self, Cleanup), GraphError> {
        if nodes > MAX_NODES {
            return Err(GraphError::TooManyNodes { nodes });
        }
        let Some(weights) = weights else {
            return assemble(nodes, edges, &vec![(); edges.len()], repeats);
        };
        assert_eq!(weights.len(), edges.len(), "one weight an edge");
        let built = assemble(nodes, edges, weights, repeats)?;
        let volume: f64 = built.0.weights().unwrap_or_default().par_iter().with_min_len(1 << 16).sum();
        if volume.is_finite() { Ok(built) } else { Err(GraphError::WeightOverflow) }
    }
}

fn assemble<P: Payload>(
    nodes: usize,
    edges: &[[u32; 2]],
    payloads: &[P],
    repeats: Repeats,
) -> Result<(Graph, Cleanup), GraphError> {
    let shift = nodes.div_ceil(MOST_BUCKETS).max(1024).next_power_of_two().ilog2();
    let tasks = edges.par_chunks(EDGES_PER_TASK).zip(payloads.par_chunks(EDGES_PER_TASK)).enumerate();
    let dealt: Vec<_> =
        tasks.map(|(task, (edges, payloads))| deal(nodes, shift, task * EDGES_PER_TASK, edges, payloads)).collect();
    // Collected in order, so that the first bad edge is the one reported.
    let dealt = dealt.into_iter().collect::<Result<Vec<_>, _>>()?;

    let outweighed = AtomicUsize::new(0);
    let graph = Graph::from_runs([nodes, 2 * edges.len()], 1 << shift, Vec::new, |entries, run, rows| {
        let bucket = run.start >> shift;
        let parts: Vec<_> = dealt.iter().map(|task| &task.arcs[task.starts[bucket]..task.starts[bucket + 1]]).collect();
        outweighed.fetch_add(sort_into_rows(&parts, run, repeats, entries, rows), Ordering::Relaxed);
    });
    let self_loops = dealt.iter().map(|task| task.cleanup.self_loops).sum();
    let zero_weights = dealt.iter().map(|task| task.cleanup.zero_weights).sum();
    let repeats = edges.len() - self_loops - zero_weights - graph.edge_count();
    Ok((graph, Cleanup { self_loops, zero_weights, repeats, outweighed: outweighed.into_inner() / 2 }))
}

fn deal<P: Payload>(
    nodes: usize,
    shift: u32,
    first_edge: usize,
    edges: &[[u32; 2]],
    payloads: &[P],
) -> Result<Dealt<P>, GraphError> {
    let mut starts = vec![0; nodes.div_ceil(1 << shift) + 1];
    let mut cleanup = Cleanup::default();
    for (edge, (&[u, v], payload)) in (first_edge..).zip(edges.iter().zip(payloads)) {
        let weight = payload.weight();
        if u.max(v) as usize >= nodes {
            return Err(GraphError::NodeOutOfRange { edge, node: u.max(v), nodes });
        } else if !(weight >= 0.0 && weight.is_finite()) {
            return Err(GraphError::BadWeight { edge, weight });
        } else if u == v {
            cleanup.self_loops += 1;
        } else if weight == 0.0 {
            cleanup.zero_weights += 1;
        } else {
            starts[(u >> shift) as usize + 1] += 1;
            starts[(v >> shift) as usize + 1] += 1;
        }
    }
    let mut arcs = vec![(0, 0, P::default()); accumulate(&mut starts)];
    let mut next = starts.clone();
    for (&[u, v], &payload) in edges.iter().zip(payloads).filter(|([u, v], p)| u != v && p.weight() > 0.0) {
        for (source, target) in [(u, v), (v, u)] {
            let slot = &mut next[(source >> shift) as usize];
            arcs[*slot] = (source, target, payload);
            *slot += 1;
        }
    }
    Ok(Dealt { arcs, starts, cleanup })
}

/// Writes the rows of some nodes, and returns the number of outweighed arcs. `entries` is scratch.
fn sort_into_rows<P: Payload>(
    parts: &[&[(u32, u32, P)]],
    nodes: Range<usize>,
    repeats: Repeats,
    entries: &mut Vec<(u32, P)>,
    rows: &mut Rows,
) -> usize {
    let (first, count) = (nodes.start, nodes.len());
    let mut next = vec![0; count + 1];
    parts.iter().copied().flatten().for_each(|arc| next[arc.0 as usize - first + 1] += 1);
    entries.resize(accumulate(&mut next), (0, P::default()));
    parts.iter().copied().flatten().for_each(|&(source, target, payload)| {
        let slot = &mut next[source as usize - first];
        entries[*slot] = (target, payload);
        *slot += 1;
    });

    rows.reserve(count, entries.len());
    let (mut start, mut outweighed) = (0, 0);
    for &end in &next[..count] {
        let row = &mut entries[start..end];
        // Ordering repeats by weight makes both ends of an edge add them up in the same order.
        row.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.weight().total_cmp(&b.1.weight())));
        for copies in row.chunk_by(|a, b| a.0 == b.0) {
            let largest = copies[copies.len() - 1].1.weight();
            outweighed += copies.iter().take_while(|copy| copy.1.weight() < largest).count();
            let weight = match repeats {
                Repeats::Largest => largest,
                Repeats::Sum => copies.iter().map(|copy| copy.1.weight()).sum(),
            };
            rows.push(copies[0].0, weight);
        }
        rows.end_row();
        start = end;
    }
    outweighed
}

/// Turns counts into running totals, and returns the last.
pub(crate) fn accumulate(counts: &mut [usize]) -> usize {
    counts.iter_mut().fold(0, |total, count| {
        *count += total;
        *count
    })
}
