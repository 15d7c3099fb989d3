//! Prior knowledge as changes to the affinities, after Kamvar, Klein and Manning 2003.

use super::assemble::edited;
use super::forest::Forest;
use crate::Graph;

/// Pairs of nodes that are known to belong together, or apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Links {
    /// Pairs that belong in one cluster.
    pub must: Vec<[u32; 2]>,
    /// Pairs that belong in different clusters.
    pub cannot: Vec<[u32; 2]>,
}

/// The links that a clustering does not keep, by their places in the lists of [`Links`].
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct BrokenLinks {
    /// Must-links between two clusters.
    pub must: Vec<usize>,
    /// Cannot-links inside one.
    pub cannot: Vec<usize>,
}

/// Why links do not apply to a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    /// An end of a link is not a node.
    #[error("a link names node {node}, but the graph has {nodes} nodes")]
    NodeOutOfRange {
        /// That end.
        node: u32,
        /// The nodes of the graph.
        nodes: usize,
    },
    /// A cannot-link contradicts the must-links.
    #[error("cannot-link {place} (counted from 0) parts two nodes that are the same or that must-links join")]
    Contradiction {
        /// Its place in [`Links::cannot`].
        place: usize,
    },
}

impl Links {
    /// The graph without the edges of cannot-links, in which a must-link weighs as much as all edges at its two ends
    /// did together. Links pull on a clustering but do not bind it; see [`broken`](Self::broken).
    pub fn apply(&self, graph: Graph) -> Result<Graph, LinkError> {
        let nodes = graph.node_count();
        if let Some(&node) = self.must.iter().chain(&self.cannot).flatten().find(|&&node| node as usize >= nodes) {
            return Err(LinkError::NodeOutOfRange { node, nodes });
        }
        let mut forest = Forest::new(nodes);
        self.must.iter().for_each(|&[a, b]| _ = forest.join(a, b));
        if let Some(place) = self.cannot.iter().position(|&[a, b]| forest.root(a) == forest.root(b)) {
            return Err(LinkError::Contradiction { place });
        }
        let strength = |[a, b]: [u32; 2]| match graph.degree(a as usize) + graph.degree(b as usize) {
            0.0 => 1.0,
            degrees => degrees,
        };
        let must = self.must.iter().filter(|[a, b]| a != b).map(|&pair| (pair, strength(pair)));
        let edits: Vec<_> = must.chain(self.cannot.iter().map(|&pair| (pair, 0.0))).collect();
        Ok(edited(graph, &edits))
    }

    /// The links that do not hold, given a cluster for each node.
    pub fn broken<T: PartialEq>(&self, clusters: &[T]) -> BrokenLinks {
        let places = |pairs: &[[u32; 2]], together: bool| {
            let is_broken = |&place: &usize| {
                let [a, b] = pairs[place];
                (clusters[a as usize] == clusters[b as usize]) != together
            };
            (0..pairs.len()).filter(is_broken).collect()
        };
        BrokenLinks { must: places(&self.must, true), cannot: places(&self.cannot, false) }
    }
}
