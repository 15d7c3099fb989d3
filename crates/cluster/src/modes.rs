//! The eigenvectors that the methods start from.

use graph_core::Graph;
use graph_core::points::Points;
use laplacian::{Accuracy, Block, EigenOptions, Kind, Spectrum};
use monitor::Monitor;
use rayon::prelude::*;

use crate::rounding::Embedding;
use crate::{ClusterOptions, Error, Tally};

/// For vectors that are rounded as they are, and not refined.
pub(crate) const TEXTBOOK_ACCURACY: Accuracy = Accuracy::Relative(1e-3);
/// A method that only needs a start or evidence solves for this many vectors, or as many as `VECTOR_BUDGET` allows.
const ENOUGH_VECTORS: usize = 33;
/// Nodes times vectors squared.
const VECTOR_BUDGET: usize = 1 << 28;

/// A graph with the options and the monitor that every step of a method needs.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub graph: &'a Graph,
    /// The points behind the graph's nodes and those of its fragments, if it was built from points.
    pub points: Option<&'a Points<'a>>,
    /// Whether the graph joins neighbouring points, even if those are not at hand.
    pub is_of_points: bool,
    /// Whether the graph has a shape, as a road map, a mesh or a neighbour graph has, as opposed to being a small world.
    pub is_geometric: bool,
    pub options: &'a ClusterOptions,
    pub monitor: &'a dyn Monitor,
}

/// Which Laplacian. Each is M^-½ (L + τI) M^-½ for a diagonal matrix M of masses.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// The masses are the degrees plus τ. This relaxes Ncut.
    Normalized {
        /// τ, which makes dangling trees costly to cut off (Qin and Rohe 2013).
        regularization: f64,
    },
    /// The masses are 1, and τ is 0. This relaxes RatioCut.
    Combinatorial,
}

impl Form {
    pub(crate) const SYMMETRIC: Self = Self::Normalized { regularization: 0.0 };

    pub(crate) fn regularization(self) -> f64 {
        if let Self::Normalized { regularization } = self { regularization } else { 0.0 }
    }

    /// The mass of a set of nodes.
    pub(crate) fn mass(self, set: Tally) -> f64 {
        match self {
            Self::Normalized { regularization } => set.volume + regularization * set.size as f64,
            Self::Combinatorial => set.size as f64,
        }
    }
}

/// The smallest eigenpairs of a Laplacian.
pub(crate) struct Modes {
    pub form: Form,
    pub spectrum: Spectrum,
}

impl Job<'_> {
    /// How many vectors are worth their cost as a start or as evidence.
    pub fn affordable_vectors(&self) -> usize {
        (VECTOR_BUDGET / self.graph.node_count()).isqrt().max(ENOUGH_VECTORS)
    }

    /// How many vectors the method solves for to make `count` clusters. One more than that shows the eigengap.
    pub fn vectors_for(&self, count: usize) -> usize {
        if self.options.needs_every_vector() { count + 1 } else { (count + 1).min(self.affordable_vectors()) }
    }

    /// Up to `count` pairs.
    pub fn modes(&self, form: Form, count: usize, accuracy: Accuracy) -> Result<Modes, Error> {
        let options = EigenOptions {
            count: count.min(self.graph.node_count()),
            laplacian: if form == Form::Combinatorial { Kind::Combinatorial } else { Kind::Symmetric },
            solver: self.options.solver,
            regularization: form.regularization(),
            accuracy,
            seed: self.options.seed,
        };
        Ok(Modes { form, spectrum: laplacian::eigenpairs(self.graph, &options, self.monitor)? })
    }

    /// The vectors of the `count` largest eigenvalues of W itself.
    pub fn affinity_vectors(&self, count: usize) -> Result<Block, Error> {
        Ok(laplacian::affinity_vectors(self.graph, count, self.options.seed, self.monitor)?)
    }
}

impl Modes {
    pub fn values(&self) -> &[f64] {
        &self.spectrum.values
    }

    /// λₖ₊₁ − λₖ for k = `count`, if the solve reached that far. A gap that may be rounding error is 0.
    pub fn eigengap(&self, count: usize) -> Option<f64> {
        let next = *self.values().get(count)?;
        let gap = next - self.values()[count - 1];
        let noise = if self.form == Form::Combinatorial { 0.0 } else { 1e-14 };
        Some(if gap > 1e-9 * next + noise { gap } else { 0.0 })
    }

    /// The first `count` vectors, or all there are, with rows of unit length.
    pub fn unit_rows(&self, count: usize) -> Embedding {
        unit_rows(&self.spectrum.vectors, count)
    }

    /// The vectors of the random walk, M^-½ x, each times its weight. They are scaled to have entries near 1.
    pub fn walk_rows(&self, graph: &Graph, weights: &[f64]) -> Embedding {
        let masses = self.masses(graph);
        let total: f64 = masses.iter().sum();
        Embedding::from_fn(masses.len(), weights.len(), |node, row| {
            // The cap keeps the squared length of a row within single precision.
            let scale = (total / masses[node]).sqrt();
            let entries = self.spectrum.vectors.row(node).iter().zip(weights);
            row.iter_mut()
                .zip(entries)
                .for_each(|(slot, (x, weight))| *slot = (x * weight * scale).clamp(-1e15, 1e15) as f32);
        })
    }

    /// The nodes at which the first `count` vectors all but vanish.
    pub fn unseen_nodes(&self, graph: &Graph, count: usize) -> Vec<u32> {
        let masses = self.masses(graph);
        let total: f64 = masses.iter().sum();
        // A row of indicators has a squared length of at least its node's share of the mass.
        let is_unseen = |&node: &usize| {
            self.spectrum.vectors.row(node).iter().take(count).map(|x| x * x).sum::<f64>() < 0.05 * masses[node] / total
        };
        (0..masses.len()).into_par_iter().with_min_len(1 << 14).filter(is_unseen).map(|node| node as u32).collect()
    }

    /// The mass of each node. An isolated node, which has none, counts as 1.
    pub fn masses(&self, graph: &Graph) -> Vec<f64> {
        let nodes = (0..graph.node_count()).into_par_iter().with_min_len(1 << 14);
        nodes
            .map(|node| self.form.mass(Tally::node(graph.degree(node))))
            .map(|mass| if mass > 0.0 { mass } else { 1.0 })
            .collect()
    }
}

/// The first `count` columns, or all there are, with rows of unit length. A row of zeros stays.
pub(crate) fn unit_rows(vectors: &Block, count: usize) -> Embedding {
    let count = count.min(vectors.columns());
    Embedding::from_fn(vectors.rows(), count, |node, row| {
        let entries = &vectors.row(node)[..count];
        let scale = 1.0 / entries.iter().map(|x| x * x).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        row.iter_mut().zip(entries).for_each(|(slot, x)| *slot = (x * scale) as f32);
    })
}
