//! The diffusion distance of one pair by following both walks node by node, in time that follows the nodes they reach.

use graph_core::Graph;

use super::phases::Phases;

/// The difference of two walks' distributions, with room to compute the next. It is reused from pair to pair.
pub(super) struct Spread<'a> {
    graph: &'a Graph,
    phases: &'a Phases,
    current: Vec<(u32, f64)>,
    next: Vec<(u32, f64)>,
    /// The place of a node in `next`, if the entry there names it.
    slots: Vec<u32>,
}

impl<'a> Spread<'a> {
    pub fn new(graph: &'a Graph, phases: &'a Phases) -> Self {
        Self { graph, phases, current: Vec::new(), next: Vec::new(), slots: vec![0; graph.node_count()] }
    }

    /// The squared distance, unless it would take more than `budget` visits of an edge.
    pub fn squared_distance(&mut self, [first, second]: [u32; 2], time: u64, mut budget: f64) -> Option<f64> {
        let Self { graph, phases, current, next, slots } = self;
        current.clear();
        current.extend([(first, 1.0), (second, -1.0)]);
        for left in (1..=time).rev() {
            let visits = current.iter().map(|entry| graph.neighbors(entry.0 as usize).len()).sum::<usize>() as f64;
            if visits * left as f64 > budget {
                return None;
            }
            budget -= visits;
            next.clear();
            for &(node, mass) in current.iter() {
                let share = mass / phases.degrees[node as usize];
                for (other, weight) in graph.edges(node as usize) {
                    match next.get_mut(slots[other] as usize).filter(|entry| entry.0 as usize == other) {
                        Some(entry) => entry.1 += share * weight,
                        None => {
                            slots[other] = next.len() as u32;
                            next.push((other as u32, share * weight));
                        }
                    }
                }
            }
            std::mem::swap(current, next);
        }
        Some(current.iter().map(|&(node, mass)| mass * mass * phases.rarity(node as usize)).sum())
    }
}
