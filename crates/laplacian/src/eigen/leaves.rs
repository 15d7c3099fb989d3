//! Merging the leaves around each node, which spares a solver most of a graph that has hubs.
//!
//! A leaf's entry is that of its neighbour times a factor which depends only on λ and on the leaf's weight and ground
//! over its mass. So leaves with like ratios have one entry, and the contracted pencil has the same eigenpairs. It lacks
//! only those in which such leaves cancel, whose eigenvalue is a leaf's own diagonal entry.

use super::choice::Solved;
use crate::Error;
use crate::pencil::{Pencil, per_node};

/// Merging pays if it leaves at most this share of the nodes.
const MOST_LEFT: f64 = 0.5;
/// An eigenvalue must lie this share below the ones that merging hides.
const MARGIN: f64 = 1e-3;

/// What `solve` gives for `count` pairs of a pencil, by way of the contracted one where that is sure to
/// have them all.
pub(super) fn solve(
    pencil: &Pencil,
    count: usize,
    solve: impl Fn(&Pencil) -> Result<Solved, Error>,
) -> Result<Solved, Error> {
    let Some(Merged { groups, count, lowest_hidden }) = merge(pencil).filter(|merged| merged.count > count + 1) else {
        return solve(pencil);
    };
    let coarse = pencil.contracted(&groups, count);
    let mut solved = solve(&coarse)?.in_given_order();
    if solved.pairs.values.iter().any(|&value| value > (1.0 - MARGIN) * lowest_hidden) {
        return solve(pencil);
    }
    solved.pairs.vectors = pencil.spread(&coarse.mass, &groups, &solved.pairs.vectors);
    Ok(solved)
}

struct Merged {
    groups: Vec<u32>,
    count: usize,
    lowest_hidden: f64,
}

fn merge(pencil: &Pencil) -> Option<Merged> {
    let (graph, nodes) = (&pencil.graph, pencil.len());
    let is_leaf = |node: usize| graph.neighbors(node).len() == 1;
    let is_few = |left: usize| left as f64 <= MOST_LEFT * nodes as f64;
    if !is_few((0..nodes).filter(|&node| !is_leaf(node)).count()) {
        return None;
    }
    let ratios = |leaf: usize| [graph.degree(leaf), pencil.ground[leaf]].map(|value| value / pencil.mass[leaf]);
    let first_leaves =
        per_node(nodes, |node| graph.neighbors(node).iter().copied().find(|&other| is_leaf(other as usize)));
    let mut merged = Merged { groups: Vec::with_capacity(nodes), count: 0, lowest_hidden: f64::INFINITY };
    for node in 0..nodes {
        let first = is_leaf(node).then(|| first_leaves[graph.neighbors(node)[0] as usize]).flatten();
        match first.map(|first| first as usize).filter(|&first| first < node && ratios(first) == ratios(node)) {
            Some(first) => {
                merged.groups.push(merged.groups[first]);
                merged.lowest_hidden = merged.lowest_hidden.min(ratios(node).iter().sum());
            }
            None => {
                merged.groups.push(merged.count as u32);
                merged.count += 1;
            }
        }
    }
    is_few(merged.count).then_some(merged)
}
