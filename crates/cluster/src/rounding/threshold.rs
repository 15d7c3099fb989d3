//! Splitting the nodes by one vector.

use graph_core::Graph;
use rayon::prelude::*;

use crate::{Objective, Tally, Threshold};

/// Whether each node is below the threshold. There must be two nodes, and each side gets at least one.
///
/// The objective is what [`Threshold::Sweep`] minimises.
pub fn split(graph: &Graph, vector: &[f64], threshold: Threshold, objective: Objective) -> Vec<bool> {
    let (order, nodes) = (ascending(vector), vector.len());
    let value = |place: usize| vector[order[place] as usize];
    let below = match threshold {
        Threshold::Zero => order.partition_point(|&node| vector[node as usize] < 0.0),
        Threshold::Median => nodes / 2,
        Threshold::Gap => {
            let gap = |place: usize| value(place) - value(place - 1);
            (1..nodes).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(1)
        }
        Threshold::Sweep => return Sweep::best(graph, &order, |sides| objective.value(&sides)).side,
    };
    first_of(&order, below.clamp(1, nodes - 1))
}

/// The nodes by rising entry, and then by their number.
pub(crate) fn ascending(vector: &[f64]) -> Vec<u32> {
    let mut entries: Vec<(f64, u32)> = vector.iter().copied().zip(0..).collect();
    entries.par_sort_by(|a, b| a.0.total_cmp(&b.0));
    entries.into_iter().map(|entry| entry.1).collect()
}

fn first_of(order: &[u32], count: usize) -> Vec<bool> {
    let mut side = vec![false; order.len()];
    order[..count].iter().for_each(|&node| side[node as usize] = true);
    side
}

/// The best split of an order of all nodes into a head and a tail.
pub(crate) struct Sweep {
    pub cost: f64,
    /// Whether each node is in the head.
    pub side: Vec<bool>,
}

impl Sweep {
    /// Tries every head of at least one node that leaves a tail. `cost` gets the tallies of the two.
    pub fn best(graph: &Graph, order: &[u32], cost: impl Fn([Tally; 2]) -> f64) -> Self {
        // Each side is summed from its own end, so that a tiny one is not the difference of two large sums.
        let tallies = |nodes: &mut dyn Iterator<Item = &u32>| {
            let (mut inside, mut set) = (vec![false; order.len()], Tally::default());
            let stages = nodes.map(|&node| {
                let link = graph.edges(node as usize).filter(|edge| inside[edge.0]).map(|edge| edge.1).sum();
                inside[node as usize] = true;
                set = set.with(Tally::node(graph.degree(node as usize)), link);
                set
            });
            stages.take(order.len() - 1).collect::<Vec<_>>()
        };
        let (heads, tails) = rayon::join(|| tallies(&mut order.iter()), || tallies(&mut order.iter().rev()));
        let costs = heads.into_iter().zip(tails.into_iter().rev()).map(|(head, tail)| (cost([head, tail]), head.size));
        let (cost, size) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are two nodes");
        Self { cost, side: first_of(order, size) }
    }
}
