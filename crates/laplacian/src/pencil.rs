//! The one form that every Laplacian takes here: (L + G) y = λ M y, with G and M diagonal.
//!
//! G ties each node to ground and M is its mass. The combinatorial Laplacian has M = I, the normalised ones M = D, and
//! the regularised one G = τI and M = D + τI. Eliminating or merging nodes gives a smaller pencil of the same form.

use std::borrow::Cow;

use graph_core::{Graph, Groups};
use lanczos::Block;
use rayon::prelude::*;

#[derive(Clone, Debug)]
pub(crate) struct Pencil<'a> {
    pub graph: Cow<'a, Graph>,
    pub ground: Vec<f64>,
    pub mass: Vec<f64>,
}

/// `value(node)` of every node, computed in parallel.
pub(crate) fn per_node<T: Send>(nodes: usize, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    (0..nodes).into_par_iter().with_min_len(1 << 13).map(value).collect()
}

/// The listed entries of a vector.
pub(crate) fn pick<T: Copy + Send + Sync>(values: &[T], nodes: &[u32]) -> Vec<T> {
    per_node(nodes.len(), |at| values[nodes[at] as usize])
}

/// The sum of a vector's entries in each group.
pub(crate) fn sums(values: &[f64], groups: &Groups) -> Vec<f64> {
    per_node(groups.count(), |group| groups.members(group).iter().map(|&node| values[node as usize]).sum())
}

impl Pencil<'_> {
    pub fn len(&self) -> usize {
        self.mass.len()
    }

    /// The same pencil, in which node `i` is `order[i]`.
    pub fn reordered(&self, order: &[u32]) -> Pencil<'static> {
        let graph = Cow::Owned(self.graph.subgraph(order));
        Pencil { graph, ground: pick(&self.ground, order), mass: pick(&self.mass, order) }
    }

    /// The pencil of the vectors y that are constant on each of `count` groups.
    pub fn contracted(&self, labels: &[u32], count: usize) -> Pencil<'static> {
        let (graph, groups) = rayon::join(|| self.graph.contract(labels, count), || Groups::new(labels, count));
        Pencil { graph: Cow::Owned(graph), ground: sums(&self.ground, &groups), mass: sums(&self.mass, &groups) }
    }

    /// This pencil's vectors for those of a [`contracted`](Self::contracted) one with these masses.
    pub fn spread(&self, masses: &[f64], groups: &[u32], vectors: &Block) -> Block {
        let mut spread = vectors.select_rows(groups);
        spread.scale_rows(|node| (self.mass[node] / masses[groups[node] as usize]).sqrt());
        spread
    }

    /// The diagonal entry of L + G.
    #[inline]
    pub fn diagonal(&self, node: usize) -> f64 {
        self.graph.degree(node) + self.ground[node]
    }

    /// For a connected graph with no ground, the unit vector that M^-½ L M^-½ sends to zero.
    pub fn null_vector(&self) -> Option<Block> {
        self.ground.iter().all(|&ground| ground == 0.0).then(|| {
            let total = faer::ColRef::from_slice(&self.mass).sum();
            Block::from_fn(self.len(), 1, |node, _| (self.mass[node] / total).sqrt())
        })
    }

    /// A number that no eigenvalue exceeds: the largest row sum of M⁻¹ |L + G|.
    pub fn upper_bound(&self) -> f64 {
        let row_sum = |node| (2.0 * self.graph.degree(node) + self.ground[node]) / self.mass[node];
        (0..self.len()).into_par_iter().with_min_len(1 << 13).map(row_sum).reduce(|| 0.0, f64::max)
    }

    /// The Rayleigh quotient of a unit vector as a sum of squares, which is accurate however small it is.
    pub fn energy(&self, vectors: &Block, column: usize) -> f64 {
        let potential = per_node(self.len(), |node| vectors.row(node)[column] / self.mass[node].sqrt());
        let terms = per_node(self.len(), |node| {
            let drops =
                self.graph.edges(node).map(|(other, weight)| weight * (potential[node] - potential[other]).powi(2));
            0.5 * drops.sum::<f64>() + self.ground[node] * potential[node].powi(2)
        });
        faer::ColRef::from_slice(&terms).sum()
    }
}
