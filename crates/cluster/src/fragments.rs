//! Small loose components, which would each use up an eigenvector and a cluster.

use graph_core::points::Points;
use graph_core::{Components, Graph, Groups};
use rayon::prelude::*;

use crate::bridges::squared_distance;
use crate::{ClusterOptions, Method, UNCLUSTERED};

/// A fragment is this many times smaller than the clusters that the largest component alone would make, or
/// than each of as many components as there are clusters.
const SMALLER_BY: usize = 10;
/// The count that stands in for an automatic one in that rule.
const NOMINAL_COUNT: usize = 5;
/// Points in a component of this size are a cluster, if there are no more such components than clusters.
const LEAST_POINTS: usize = 10;
/// A thin component has this many times the nodes of its widest level.
const THIN_BY: usize = 16;
/// Coordinates to read in the search for the nearest clustered points, beyond which it takes a sample of them.
const SEARCH_BUDGET: usize = 1 << 28;

/// The components of a graph, of which the first `kept` are clustered.
pub(crate) struct Fragments {
    components: Components,
    pub kept: usize,
    /// Whether every breadth-first level of the largest component is a small part of it, unlike in a small world.
    pub is_thin: bool,
}

impl Fragments {
    pub fn find(graph: &Graph, options: &ClusterOptions, has_points: bool) -> Self {
        let traversal = graph.traverse();
        let is_thin = traversal.spans[0].width * THIN_BY <= traversal.spans[0].nodes.len();
        let components = traversal.components();
        let sizes = &components.sizes;
        let at_least = |size: usize| sizes.partition_point(|&other| other >= size);
        let count = options.largest_count();
        let mut least = sizes[0].div_ceil(SMALLER_BY * count.unwrap_or(NOMINAL_COUNT)).max(2);
        if let Some(last) = count.and_then(|count| sizes.get(count - 1)) {
            least = least.max(last.div_ceil(SMALLER_BY));
        }
        let large = at_least(least);
        let mut kept = match options.method {
            // Nodes that join a cluster afterwards would break its bounds.
            _ if options.bounds_sizes() && (has_points || options.method != Method::Auto) => sizes.len(),
            Method::Auto if has_points && count.is_none_or(|count| count == at_least(LEAST_POINTS)) => {
                large.max(at_least(LEAST_POINTS))
            }
            Method::Auto => large,
            Method::Ncut => at_least(2),
            _ => sizes.len(),
        };
        if sizes[..kept].iter().sum::<usize>() < count.unwrap_or(1) {
            kept = sizes.len();
        }
        Self { components, kept, is_thin }
    }

    /// The same components with the first `count` kept, if just so many are too large to be mere debris.
    pub fn reconsider(self, count: usize) -> Option<Self> {
        let least = self.components.sizes[0].div_ceil(SMALLER_BY * NOMINAL_COUNT).max(LEAST_POINTS);
        let sizable = self.components.sizes.partition_point(|&size| size >= least);
        (sizable == count && self.kept < count).then_some(Self { kept: count, ..self })
    }

    /// The node count of each fragment.
    pub fn sizes(&self) -> &[usize] {
        &self.components.sizes[self.kept..]
    }

    /// The nodes outside the fragments, ascending.
    pub fn others(&self) -> Vec<u32> {
        (0..).zip(&self.components.labels).filter(|at| (*at.1 as usize) < self.kept).map(|at| at.0).collect()
    }

    /// For each fragment, the point among the `others` that is nearest to its first point.
    pub fn nearest(&self, points: &Points, others: &[u32]) -> Vec<u32> {
        let groups = Groups::new(&self.components.labels, self.components.sizes.len());
        let sample = (SEARCH_BUDGET / (points.dimensions() * self.sizes().len()).max(1)).max(256);
        let nearest = |fragment: usize| {
            let (first, mut row) = (points.row(groups.members(fragment)[0] as usize), vec![0.0; points.dimensions()]);
            let distances = others.iter().step_by(others.len().div_ceil(sample)).map(|&other| {
                points.read_row(other as usize, &mut row);
                (squared_distance(&row, &first), other)
            });
            distances.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a component is kept").1
        };
        (self.kept..groups.count()).into_par_iter().map(nearest).collect()
    }

    /// The labels of all nodes from those of the `others`. A fragment takes the label of its host, if there are hosts.
    pub fn extend(&self, others: &[u32], labels: &[u32], hosts: Option<&[u32]>) -> Vec<u32> {
        let mut all = vec![UNCLUSTERED; self.components.labels.len()];
        others.iter().zip(labels).for_each(|(&node, &label)| all[node as usize] = label);
        if let Some(hosts) = hosts {
            for (node, &component) in self.components.labels.iter().enumerate() {
                if let Some(fragment) = (component as usize).checked_sub(self.kept) {
                    all[node] = all[hosts[fragment] as usize];
                }
            }
        }
        all
    }
}
