//! Breadth-first search, and what it gives: components, and an order of the nodes with good locality.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use crate::Graph;

/// Nodes that may change places when a breadth-first order is sorted by degree.
const DEGREE_WINDOW: usize = 2048;
/// In a level this wide, threads sift the edges for new nodes, a wave at a time. The order stays that of one thread.
const WIDE_LEVEL: usize = 1 << 12;
const NODES_PER_WAVE: usize = 1 << 15;
const NODES_PER_TASK: usize = 1 << 9;

/// One component within a [`Traversal`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Its place in the order.
    pub nodes: Range<usize>,
    /// The number of breadth-first levels, which is within a factor of two of the diameter.
    pub depth: usize,
    /// The size of the largest level. Every level separates the graph.
    pub width: usize,
}

impl Span {
    /// Whether the levels show the small separators of a road network or a flat mesh, which mixes slowly and has a
    /// sparse factor.
    pub fn has_small_separators(&self) -> bool {
        self.width.pow(2) <= 30 * self.nodes.len() && self.depth >= 20
    }
}

/// All nodes in breadth-first order, one component after the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traversal {
    /// The nodes as they were visited.
    pub order: Vec<u32>,
    /// The components, by falling size and then by their lowest node.
    pub spans: Vec<Span>,
}

/// The connected components, numbered by falling size and then by their lowest node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Components {
    /// The component of each node.
    pub labels: Vec<u32>,
    /// The node count of each component.
    pub sizes: Vec<usize>,
}

impl Components {
    /// The nodes of one component, ascending. Component 0 is the largest.
    pub fn nodes(&self, component: u32) -> Vec<u32> {
        (0..).zip(&self.labels).filter(|(_, label)| **label == component).map(|(node, _)| node).collect()
    }
}

impl Traversal {
    /// The components that it found.
    pub fn components(&self) -> Components {
        let Self { order, spans } = self;
        let mut labels = vec![0; order.len()];
        for (label, span) in (0..).zip(spans) {
            order[span.nodes.clone()].iter().for_each(|&node| labels[node as usize] = label);
        }
        Components { labels, sizes: spans.iter().map(|span| span.nodes.len()).collect() }
    }
}

impl Graph {
    /// Searches each component from its lowest node.
    pub fn traverse(&self) -> Traversal {
        let nodes = self.node_count();
        let mut seen = vec![false; nodes];
        // One slot to spare: each neighbour is written first and kept only if new, which avoids a branch.
        let mut order = vec![0; nodes + 1];
        let mut spans = Vec::new();
        let mut tail = 0;
        for root in 0..nodes {
            if std::mem::replace(&mut seen[root], true) {
                continue;
            }
            let start = tail;
            order[tail] = root as u32;
            tail += 1;
            let (mut level, mut depth, mut width) = (start..tail, 0, 0);
            while !level.is_empty() {
                (depth, width) = (depth + 1, width.max(level.len()));
                let mut visit = |order: &mut [u32], seen: &mut [bool], targets: &[u32]| {
                    for &target in targets {
                        order[tail] = target;
                        tail += usize::from(!std::mem::replace(&mut seen[target as usize], true));
                    }
                };
                if level.len() < WIDE_LEVEL {
                    for head in level.clone() {
                        let targets = self.neighbors(order[head] as usize);
                        visit(&mut order, &mut seen, targets);
                    }
                } else {
                    for first in level.clone().step_by(NODES_PER_WAVE) {
                        let tasks = order[first..level.end.min(first + NODES_PER_WAVE)].par_chunks(NODES_PER_TASK);
                        let found: Vec<_> = tasks.map(|nodes| self.unseen_neighbors(nodes, &seen)).collect();
                        found.iter().for_each(|targets| visit(&mut order, &mut seen, targets));
                    }
                }
                level = level.end..tail;
            }
            spans.push(Span { nodes: start..tail, depth, width });
        }
        order.truncate(nodes);
        spans.sort_by_key(|span| Reverse(span.nodes.len()));
        Traversal { order, spans }
    }

    /// The neighbours of these nodes that are not `seen`, in order and with repeats.
    fn unseen_neighbors(&self, nodes: &[u32], seen: &[bool]) -> Vec<u32> {
        let (mut found, mut count) = (Vec::new(), 0);
        for at in 0..nodes.len() {
            self.prefetch_rows(&nodes[at..]);
            let targets = self.neighbors(nodes[at] as usize);
            if found.len() < count + targets.len() {
                found.resize(2 * (count + targets.len()), 0);
            }
            for &target in targets {
                found[count] = target;
                count += usize::from(!seen[target as usize]);
            }
        }
        found.truncate(count);
        found
    }

    /// The connected components.
    pub fn components(&self) -> Components {
        self.traverse().components()
    }

    /// Turns a breadth-first order of some nodes into one that makes sparse products fast; see [`Self::subgraph`].
    ///
    /// Neighbours stay close, which helps the cache, and rows of one length come in runs, which lets the processor
    /// predict where each ends.
    pub fn order_for_locality(&self, breadth_first: &[u32]) -> Vec<u32> {
        let mut order = breadth_first.to_vec();
        order.par_chunks_mut(DEGREE_WINDOW).for_each(|window| {
            window.sort_by_cached_key(|&node| self.neighbors(node as usize).len() as u32);
        });
        order
    }
}
