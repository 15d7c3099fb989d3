//! What a clustering returns.

use laplacian::SolveRecord;
use serde::Serialize;

use crate::{Evidence, Fit, Form, Scores};

/// The result of [`cluster`](crate::cluster).
#[derive(Clone, Debug, Serialize)]
pub struct Clustering {
    /// One for each count that was asked for, in that order. A hierarchy goes from coarse to fine.
    pub partitions: Vec<Partition>,
    /// The counts that an automatic choice weighed: the chosen one, unless that is 1, and then by falling score.
    pub candidates: Vec<Candidate>,
    /// The splits of a recursive method in their order. Split s makes the parts 2s + 1 and 2s + 2; part 0 is the graph.
    pub splits: Vec<Split>,
    /// Small components that were set aside. Points in them join the nearest cluster, as do isolated nodes under
    /// `ncut`; other nodes stay unclustered.
    pub fragments: usize,
    /// The nodes in those components.
    pub fragment_nodes: usize,
    /// The Laplacian behind the evidence, which is about the graph without its fragments.
    pub laplacian: Form,
    /// Its smallest eigenvalues.
    pub eigenvalues: Vec<f64>,
    /// Their residuals.
    pub residuals: Vec<f64>,
    /// The solver of each large component, and why it was chosen.
    pub solves: Vec<SolveRecord>,
}

impl Clustering {
    /// The cluster of each node in the last partition, which is the only one unless several were asked for.
    pub fn labels(&self) -> &[u32] {
        self.partitions.last().map_or(&[], |partition| &partition.labels)
    }
}

/// One division of the nodes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Partition {
    /// The cluster of each node, numbered from 0 by falling size, or [`UNCLUSTERED`](crate::UNCLUSTERED).
    #[serde(skip)]
    pub labels: Vec<u32>,
    /// The node count of each cluster.
    pub sizes: Vec<usize>,
    /// Every objective.
    pub scores: Scores,
    /// What the spectrum says about it.
    pub evidence: Evidence,
}

/// A number of clusters with the evidence for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// The number of clusters.
    pub count: usize,
    /// More is better; see [`Basis`].
    pub score: f64,
    /// What the score is.
    pub basis: Basis,
}

/// How a [`Candidate`] was rated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind")]
pub enum Basis {
    /// The score is the [`Fit::separation`] of a rounding of that many vectors.
    Eigengap(Fit),
    /// The score is the quality of Zelnik-Manor and Perona's rotation, at most 1.
    Rotation,
    /// The score is the highest modularity that was found with any count.
    Modularity {
        /// About that of a random graph with the same degrees.
        chance: f64,
    },
    /// The score is Azran and Ghahramani's plausibility, at most 1.
    Walk {
        /// The length of walk at which it peaks.
        steps: f64,
        /// The share of walk lengths for which this count is the most plausible.
        stability: f64,
    },
}

/// One step of a recursive method.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Split {
    /// The part that was split.
    pub part: usize,
    /// The node counts of its two sides.
    pub sizes: [usize; 2],
    /// The nodes in the vertex separator between them.
    pub separator: usize,
    /// The method's objective for this split, within the part.
    pub cost: f64,
}
