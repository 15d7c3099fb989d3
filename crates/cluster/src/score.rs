//! Scores of a partition: its cut objectives on a graph, and its agreement with another partition.

use graph_core::Graph;
use rayon::prelude::*;

use crate::objective::ratio;
use crate::{Objective, Tally, UNCLUSTERED};

/// Every cut objective of a partition. See [`Objective`] for the formulas.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Scores {
    /// The number of clusters that have a node.
    pub clusters: usize,
    /// The nodes in no cluster. They add no term, but their edges count in the cuts and in the graph's volume.
    pub unclustered: usize,
    /// The share of all nodes that the largest cluster holds.
    pub largest_share: f64,
    /// Σ cut(A), which counts an edge between two clusters from both sides.
    pub mincut: f64,
    /// Σ cut(A) / |A|.
    pub ratiocut: f64,
    /// Σ cut(A) / vol(A).
    pub ncut: f64,
    /// Σ cut(A) / W(A, A); infinite if a cluster has edges but none inside.
    pub minmaxcut: f64,
    /// The largest cut(A) / min(vol(A), vol(V) − vol(A)).
    pub conductance: f64,
    /// Σ W(A, A) / vol(V) − (vol(A) / vol(V))².
    pub modularity: f64,
}

impl Scores {
    /// Scores one label a node. Labels are small numbers, or [`UNCLUSTERED`].
    pub fn new(graph: &Graph, labels: &[u32]) -> Self {
        let count = labels.iter().filter(|&&label| label != UNCLUSTERED).max().map_or(0, |&last| last as usize + 1);
        let clusters = Tally::of_clusters(graph, labels, count);
        let volume: f64 = graph.weights().map_or(graph.targets().len() as f64, |weights| weights.iter().sum());
        let sum = |term: &dyn Fn(Tally) -> f64| clusters.iter().fold(0.0, |sum, &cluster| sum + term(cluster));
        let value = |objective: Objective| sum(&|cluster| objective.term(cluster, volume));
        let conductance = |set: &Tally| ratio(set.cut, set.volume.min(volume - set.volume).max(set.cut));
        let sizes = clusters.iter().map(|cluster| cluster.size);
        Self {
            clusters: sizes.clone().filter(|&size| size > 0).count(),
            unclustered: labels.len() - sizes.clone().sum::<usize>(),
            largest_share: ratio(sizes.max().unwrap_or(0) as f64, labels.len() as f64),
            mincut: value(Objective::MinCut),
            ratiocut: value(Objective::RatioCut),
            ncut: value(Objective::Ncut),
            minmaxcut: value(Objective::MinMaxCut),
            conductance: clusters.iter().map(conductance).fold(0.0, f64::max),
            modularity: sum(&|set| ratio(set.volume - set.cut, volume) - ratio(set.volume, volume).powi(2)),
        }
    }
}

/// How far two partitions of the same nodes agree. Both measures are 1 for equal partitions.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Agreement {
    /// Mutual information over the arithmetic mean of the two entropies.
    pub nmi: f64,
    /// The Rand index adjusted for chance (Hubert and Arabie 1985).
    pub ari: f64,
}

impl Agreement {
    /// Compares two lists of labels of the same length. Every value is a class, [`UNCLUSTERED`] too.
    pub fn new(first: &[u32], second: &[u32]) -> Self {
        assert_eq!(first.len(), second.len(), "one label a node in each");
        let total = first.len() as f64;
        // The entropy of the keys, and the number of pairs with equal keys.
        let spread = |mut keys: Vec<u64>| {
            keys.par_sort_unstable();
            keys.chunk_by(|a, b| a == b).map(|run| run.len() as f64).fold((0.0, 0.0), |(entropy, pairs), count| {
                (entropy - count / total * (count / total).ln(), pairs + count * (count - 1.0) / 2.0)
            })
        };
        let [left, right] = [first, second].map(|labels| spread(labels.iter().map(|&label| label.into()).collect()));
        let joint = spread(first.iter().zip(second).map(|(&a, &b)| u64::from(a) << 32 | u64::from(b)).collect());
        if joint.1 == left.1 && joint.1 == right.1 {
            return Self { nmi: 1.0, ari: 1.0 };
        }
        let chance = left.1 * right.1 / (total * (total - 1.0) / 2.0);
        Self {
            nmi: (left.0 + right.0 - joint.0).max(0.0) / left.0.midpoint(right.0),
            ari: (joint.1 - chance) / (left.1.midpoint(right.1) - chance),
        }
    }
}
