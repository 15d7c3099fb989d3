//! The cut objectives. Each is a sum over clusters of a function of three numbers: cut(A), vol(A) and |A|.

use graph_core::Graph;
use rayon::prelude::*;

/// Entries and rows that one task sums.
const WORK_PER_TASK: usize = 1 << 17;

/// What the objectives need to know of a set of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Tally {
    /// The weight of the edges that leave the set.
    pub cut: f64,
    /// The sum of its degrees.
    pub volume: f64,
    /// Its node count.
    pub size: usize,
}

impl Tally {
    /// One node of this degree.
    pub(crate) fn node(degree: f64) -> Self {
        Self { cut: degree, volume: degree, size: 1 }
    }

    /// The union with a disjoint set, where `link` is the weight between the two.
    #[inline]
    pub(crate) fn with(self, other: Self, link: f64) -> Self {
        let cut = (self.cut + other.cut - 2.0 * link).max(0.0);
        Self { cut, volume: self.volume + other.volume, size: self.size + other.size }
    }

    /// What remains without a subset, where `link` is the weight between the subset and the remainder.
    #[inline]
    pub(crate) fn without(self, part: Self, link: f64) -> Self {
        let cut = (self.cut - part.cut + 2.0 * link).max(0.0);
        Self { cut, volume: (self.volume - part.volume).max(cut), size: self.size - part.size }
    }

    /// The tally of each of `count` clusters. A node whose label is not below `count` is in none.
    pub fn of_clusters(graph: &Graph, labels: &[u32], count: usize) -> Vec<Self> {
        Self::sum(graph, labels, count, |node| Self::node(graph.degree(node)))
    }

    /// Like [`Self::of_clusters`], where a node stands for the set that `members` describes.
    pub(crate) fn sum(
        graph: &Graph,
        labels: &[u32],
        count: usize,
        members: impl Fn(usize) -> Self + Sync,
    ) -> Vec<Self> {
        assert_eq!(labels.len(), graph.node_count(), "one label a node");
        let parts = graph.balanced_ranges(WORK_PER_TASK.max(16 * count)).into_par_iter().map(|nodes| {
            let mut tallies = vec![Self::default(); count];
            for node in nodes {
                graph.prefetch_neighbors(node + 3, labels);
                if let Some(tally) = tallies.get_mut(labels[node] as usize) {
                    let leaving = graph.edges(node).filter(|&(target, _)| labels[target] != labels[node]);
                    *tally = tally.with(Self { cut: leaving.map(|edge| edge.1).sum(), ..members(node) }, 0.0);
                }
            }
            tallies
        });
        let mut totals = vec![Self::default(); count];
        for part in parts.collect::<Vec<_>>() {
            totals.iter_mut().zip(part).for_each(|(total, tally)| *total = total.with(tally, 0.0));
        }
        totals
    }
}

/// A quantity to minimise over partitions.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// Σ cut(A), which counts each cut edge from both sides.
    MinCut,
    /// Σ cut(A) / |A| (Hagen and Kahng 1992).
    RatioCut,
    /// Σ cut(A) / vol(A) (Shi and Malik 2000).
    Ncut,
    /// Σ cut(A) / W(A, A) (Ding et al. 2001).
    MinMaxCut,
    /// One less the modularity: Σ cut(A) / vol(V) + γ (vol(A) / vol(V))².
    Modularity {
        /// γ, which is 1 in the usual definition. More favours clusters of equal volume.
        resolution: f64,
    },
}

impl Objective {
    /// The term of one cluster in a graph of this volume. A cluster that no edge leaves has a ratio of zero.
    #[inline]
    pub fn term(self, cluster: Tally, graph_volume: f64) -> f64 {
        match self {
            Self::MinCut => cluster.cut,
            Self::RatioCut => ratio(cluster.cut, cluster.size as f64),
            Self::Ncut => ratio(cluster.cut, cluster.volume),
            Self::MinMaxCut => ratio(cluster.cut, (cluster.volume - cluster.cut).max(0.0)),
            Self::Modularity { resolution } => {
                ratio(cluster.cut, graph_volume) + resolution * ratio(cluster.volume, graph_volume).powi(2)
            }
        }
    }

    /// The value of clusters that cover their graph.
    pub fn value(self, clusters: &[Tally]) -> f64 {
        let volume = clusters.iter().map(|cluster| cluster.volume).sum();
        clusters.iter().map(|&cluster| self.term(cluster, volume)).sum()
    }
}

/// The share of a graph's weight that joins different clusters.
pub(crate) fn cut_share(clusters: &[Tally]) -> f64 {
    ratio(clusters.iter().map(|set| set.cut).sum(), clusters.iter().map(|set| set.volume).sum())
}

/// A quotient in which 0 / 0 is 0.
#[inline]
pub(crate) fn ratio(numerator: f64, denominator: f64) -> f64 {
    if numerator == 0.0 { 0.0 } else { numerator / denominator }
}
