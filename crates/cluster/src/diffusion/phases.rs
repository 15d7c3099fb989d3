//! What a walk never forgets: its component, and in a bipartite one, its side.
//!
//! The functions that are constant on each such *phase* span the eigenvectors of P with eigenvalue 1 or −1.

use graph_core::{Graph, Traversal};

const UNSEEN: u32 = u32::MAX;

pub(super) struct Phases {
    pub traversal: Traversal,
    /// For each node, twice the number of its component, plus 1 on the second side of a bipartite one.
    pub of_node: Vec<u32>,
    /// The volume of each phase, which is 0 for a side that does not exist and for a node without edges.
    pub volumes: Vec<f64>,
    pub degrees: Vec<f64>,
    pub volume: f64,
}

impl Phases {
    pub fn new(graph: &Graph) -> Self {
        let (traversal, degrees) = rayon::join(|| graph.traverse(), || graph.degrees());
        let (mut of_node, mut volumes) = (vec![UNSEEN; degrees.len()], vec![0.0; 2 * traversal.spans.len()]);
        for (first, span) in (0..).step_by(2).zip(&traversal.spans) {
            let members = || traversal.order[span.nodes.clone()].iter().map(|&node| node as usize);
            of_node[traversal.order[span.nodes.start] as usize] = first;
            let is_bipartite = members().all(|node| {
                let own = of_node[node];
                let mut others = graph.neighbors(node).iter();
                others.all(|&other| std::mem::replace(&mut of_node[other as usize], own ^ 1) != own)
            });
            if !is_bipartite {
                members().for_each(|node| of_node[node] = first);
            }
            members().for_each(|node| volumes[of_node[node] as usize] += degrees[node]);
        }
        Self { volume: volumes.iter().sum(), traversal, of_node, volumes, degrees }
    }

    /// The number of components that have an edge. They come first.
    pub fn component_count(&self) -> usize {
        self.traversal.spans.partition_point(|span| span.nodes.len() > 1)
    }

    /// The number of nodes that have an edge.
    pub fn linked_count(&self) -> usize {
        self.degrees.len() - (self.traversal.spans.len() - self.component_count())
    }

    pub fn component(&self, node: usize) -> usize {
        self.of_node[node] as usize / 2
    }

    /// The nodes of a component, breadth first.
    pub fn members(&self, component: usize) -> &[u32] {
        &self.traversal.order[self.traversal.spans[component].nodes.clone()]
    }

    pub fn component_volume(&self, component: usize) -> f64 {
        self.volumes[2 * component] + self.volumes[2 * component + 1]
    }

    pub fn is_bipartite(&self, component: usize) -> bool {
        self.volumes[2 * component + 1] > 0.0
    }

    /// 1 on the first side, and −1 on the second.
    pub fn side(&self, node: usize) -> f64 {
        if self.of_node[node].is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    /// 1/π, or 0 for a node without edges.
    pub fn rarity(&self, node: usize) -> f64 {
        if self.degrees[node] > 0.0 { self.volume / self.degrees[node] } else { 0.0 }
    }
}
