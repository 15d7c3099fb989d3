//! Edges as a file lists them, and the step from there to a graph, which counts all that it changes.

use graph_core::{Cleanup, Graph, MAX_NODES, Repeats};
use rayon::prelude::*;

use super::{GraphFormat, LoadedGraph, NegativeWeights, WeightRule};
use crate::error::{Fault, Parsed, shown};
use crate::text::concatenate;
use crate::{NodeIds, require_memory};

/// Memory for a node's row, its id, and the least that any command does with it.
const BYTES_PER_NODE: f64 = 64.0;
/// Memory for a listed edge while it is sorted into rows, without and with a weight.
const BYTES_PER_EDGE: [f64; 2] = [32.0, 72.0];

/// Edges in the order of the file.
#[derive(Default)]
pub(super) struct Edges {
    pub ends: Vec<[u32; 2]>,
    /// One for each edge, or none.
    pub weights: Vec<f64>,
}

impl Edges {
    pub fn with_capacity(edges: usize, weighted: bool) -> Self {
        Self { ends: Vec::with_capacity(edges), weights: Vec::with_capacity(if weighted { edges } else { 0 }) }
    }

    pub fn join(parts: Vec<Self>) -> Self {
        let (ends, weights) = parts.into_iter().map(|part| (part.ends, part.weights)).unzip();
        Self { ends: concatenate(ends), weights: concatenate(weights) }
    }
}

/// What a parser found.
pub(super) struct Listing {
    pub ids: NodeIds,
    pub edges: Edges,
    /// The format lists each undirected edge at both ends, so only an edge that lacks its mirror image is news.
    pub mirrored: bool,
    pub changes: Vec<String>,
}

/// Checks the node count that a header promises.
pub(super) fn check_node_count(nodes: usize) -> Result<(), String> {
    if nodes > MAX_NODES {
        return Err(format!("{nodes} nodes are more than the limit of {MAX_NODES}"));
    }
    require_memory(nodes as f64 * BYTES_PER_NODE, format_args!("{nodes} nodes")).map_err(|error| error.to_string())
}

/// The node that a word names, in a format that numbers `count` of them from 1.
#[inline]
pub(super) fn numbered_node(word: &str, count: usize) -> Result<u32, String> {
    word.parse().map_or_else(|_| Err(out_of_range(word, count)), |id| checked_node(id, count))
}

/// The node of an id, in a format that numbers `count` of them from 1.
#[inline]
pub(super) fn checked_node(id: u32, count: usize) -> Result<u32, String> {
    id.checked_sub(1).filter(|&node| (node as usize) < count).ok_or_else(|| out_of_range(&id.to_string(), count))
}

#[cold]
fn out_of_range(word: &str, count: usize) -> String {
    format!("{} is not a number from 1 to {count}, the count in the header", shown(word))
}

/// Checks the number of edges or entries against the header's.
pub(super) fn check_promise(header_at: usize, promised: usize, found: usize, things: &str) -> Parsed<()> {
    if promised == found {
        return Ok(());
    }
    let cause = if found < promised { "it is truncated, or the header is wrong" } else { "correct the header" };
    Err(Fault::at(header_at, format_args!("the header promises {promised} {things} and the file has {found}; {cause}")))
}

impl Listing {
    /// Edges between nodes that the format numbers from `first`.
    pub fn numbered(first: i64, nodes: usize, edges: Edges) -> Self {
        Self { ids: NodeIds::Range(first..first + nodes as i64), edges, mirrored: false, changes: Vec::new() }
    }

    pub fn into_graph(self, format: GraphFormat, rule: &WeightRule) -> Parsed<LoadedGraph> {
        let Self { ids, edges: Edges { ends, weights }, mirrored, mut changes } = self;
        if ids.is_empty() {
            return Err(Fault::new("the graph has no nodes"));
        }
        let weights = weights.par_iter().any(|&weight| weight != 1.0).then_some(&weights[..]);
        let bytes = ends.len() as f64 * BYTES_PER_EDGE[usize::from(weights.is_some())];
        require_memory(bytes, format_args!("a graph of {} edges", ends.len()))?;
        let repeats = rule.options.repeats;
        let (graph, mut cleanup) = Graph::build(ids.len(), &ends, weights, repeats)?;

        let negatives = rule.take_negatives();
        if rule.options.negative_weights == NegativeWeights::Drop {
            cleanup.zero_weights = cleanup.zero_weights.saturating_sub(negatives);
            count(&mut changes, "edges of negative weight dropped", negatives);
        } else {
            count(&mut changes, "negative weights made positive", negatives);
        }
        count_dropped(&mut changes, cleanup);
        if repeats == Repeats::Sum {
            count(&mut changes, "repeated or reversed listings added to their edge's weight", cleanup.repeats);
        } else if mirrored && cleanup.repeats <= graph.edge_count() {
            count(&mut changes, "edges given in one direction, made undirected", graph.edge_count() - cleanup.repeats);
        } else {
            count(&mut changes, "repeated or reversed listings merged into one undirected edge", cleanup.repeats);
        }
        if repeats == Repeats::Largest {
            let what = "weights replaced by a larger one of the same edge (--repeats sum adds them)";
            count(&mut changes, what, cleanup.outweighed);
        }
        Ok(LoadedGraph { graph, ids, format, changes })
    }
}

pub(super) fn count_dropped(changes: &mut Vec<String>, cleanup: Cleanup) {
    count(changes, "self-loops dropped", cleanup.self_loops);
    count(changes, "edges of weight zero dropped", cleanup.zero_weights);
}

pub(super) fn count(changes: &mut Vec<String>, what: &str, count: usize) {
    if count > 0 {
        changes.push(format!("{what}: {count}"));
    }
}
