//! The results that a model can extend.

use graph_core::{Graph, NO_GROUP};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A coordinate whose eigenvalue is closer to 0 is only averaged, since dividing would magnify little but noise.
const SMALLEST_EIGENVALUE: f64 = 0.1;

/// A result for each point of a set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// One or more partitions, each with the cluster of every point or [`NO_GROUP`].
    Clusters(Vec<Vec<u32>>),
    /// Classes.
    Labels {
        /// The name of each class.
        names: Vec<String>,
        /// The class of each point, or [`NO_GROUP`].
        classes: Vec<u32>,
        /// The score of each point for its class, which is higher the surer that is.
        scores: Vec<f64>,
    },
    /// Coordinates; see [`Outcome::embedding`].
    Embedding {
        /// The name of each column.
        names: Vec<String>,
        /// What the mean of each column over a step is divided by.
        eigenvalues: Vec<f64>,
        /// A row for each point.
        coordinates: Vec<f64>,
    },
}

impl Outcome {
    /// Coordinates with a row for each node of a graph and a column for each name. The eigenvalue of a column ψ is its
    /// Rayleigh quotient ψᵀWψ/ψᵀDψ, so the columns may be eigenvectors of the walk in any scaling.
    ///
    /// # Panics
    /// If there is not one coordinate for each node and name.
    pub fn embedding(graph: &Graph, names: Vec<String>, coordinates: Vec<f64>) -> Self {
        let width = names.len();
        assert_eq!(coordinates.len(), graph.node_count() * width, "a row for each node");
        let eigenvalues = (0..width).into_par_iter().map(|column| {
            let values: Vec<f64> = coordinates.iter().skip(column).step_by(width).copied().collect();
            let unit = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
            let (mut across, mut along) = (0.0, 0.0);
            for (node, value) in values.iter().enumerate() {
                let around: f64 = graph.edges(node).map(|(other, weight)| weight * values[other]).sum();
                across += (value / unit) * (around / unit);
                along += (value / unit).powi(2) * graph.degree(node);
            }
            Some(across / along).filter(|quotient| quotient.abs() >= SMALLEST_EIGENVALUE).unwrap_or(1.0)
        });
        Self::Embedding { names, eigenvalues: eigenvalues.collect(), coordinates }
    }

    /// A number for each point that is no eigenvector, such as a pseudotime. It extends as its mean over a step.
    pub fn values(name: &str, values: Vec<f64>) -> Self {
        Self::Embedding { names: vec![name.into()], eigenvalues: vec![1.0], coordinates: values }
    }

    /// Whether this can be the result for so many points.
    pub(crate) fn fits(&self, points: usize) -> bool {
        let below = |values: &[u32], end: usize| {
            values.len() == points && values.iter().all(|&value| value == NO_GROUP || (value as usize) < end)
        };
        match self {
            Self::Clusters(partitions) => !partitions.is_empty() && partitions.iter().all(|it| below(it, points)),
            Self::Labels { names, classes, scores } => below(classes, names.len()) && scores.len() == points,
            Self::Embedding { names, eigenvalues, coordinates } => {
                !names.is_empty()
                    && names.len() == eigenvalues.len()
                    && Some(coordinates.len()) == points.checked_mul(names.len())
                    && eigenvalues.iter().all(|value| value.is_normal())
            }
        }
    }
}
