//! Clusters, labels and embeddings of new points, by the Nyström extension (Bengio et al. 2003).
//!
//! A new point x gets the edges that the graph's rule would give it, and so a step p(x, ·) of the random walk. An
//! eigenvector of the walk extends as ψ(x) = Σⱼ p(x, j) ψ(j) / λ. Clusters and labels extend through their indicator
//! vectors: x goes where the step most probably lands. A point that the model was fitted on keeps its own result.
//!
//! ```
//! use graph_core::affinity::{GraphOptions, graph_and_kernel};
//! use graph_core::points::{Points, Transform};
//! use model::{Model, Outcome, Prediction};
//!
//! let points = Points::dense(vec![0.0, 1.0, 2.0, 50.0, 51.0, 52.0], 1)?;
//! let options = GraphOptions { neighbors: 2, ..GraphOptions::default() };
//! let (graph, _, kernel) = graph_and_kernel(&points, &options, &monitor::Silent)?;
//! let outcome = Outcome::Clusters(vec![graph.components().labels]);
//! let bytes = Model::new(Transform::default(), points, kernel, outcome)?.to_bytes();
//!
//! let (found, _) = Model::from_bytes(&bytes)?.predict(&Points::dense(vec![48.0, 3.5], 1)?, &monitor::Silent)?;
//! assert_eq!(found, Prediction::Clusters(vec![vec![1, 0]]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod file;
mod outcome;
mod predict;

use graph_core::affinity::{AffinityError, Kernel};
use graph_core::points::{Points, PointsError, Transform};
use serde::{Deserialize, Serialize};

use file::FORMAT_VERSION;
pub use outcome::Outcome;
pub use predict::Prediction;

/// Why there is no model, or no prediction.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The bytes do not start as a model file does.
    #[error("this is not an eigencut model")]
    NotAModel,
    /// The file has this format, which a later version wrote.
    #[error("the model has format {0}, and this version reads up to format {FORMAT_VERSION}; update eigencut")]
    Newer(u32),
    /// The file is damaged in this way.
    #[error("the model is damaged or cut short: {0}; copy or save it again")]
    Damaged(&'static str),
    /// The parts of a model differ in their sizes.
    #[error("the points, their kernel, their transform and the result do not belong together")]
    Mismatch,
    /// New points have another number of coordinates.
    #[error("the points have {found} coordinates, and the model was fitted on points with {expected}")]
    WrongDimensions {
        /// Those of the new points.
        found: usize,
        /// Those of the fitted points.
        expected: usize,
    },
    /// New points have other column names.
    #[error(
        "the column {found:?} stands where the model has {expected:?}; use the fitted names in their order, or no header"
    )]
    WrongColumn {
        /// The first name that differs.
        found: String,
        /// The fitted name in its place.
        expected: String,
    },
    /// New points cannot be transformed.
    #[error(transparent)]
    Points(#[from] PointsError),
    /// The search for their neighbours failed, or was cancelled.
    #[error(transparent)]
    Affinity(#[from] AffinityError),
}

/// Points with a result, and all that it takes to extend the result to new points.
#[derive(Clone, Debug, PartialEq)]
pub struct Model<'a>(Parts<'a>);

/// The order of the fields here and in their types is the file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts<'a> {
    transform: Transform,
    points: Points<'a>,
    kernel: Kernel,
    outcome: Outcome,
    /// The names of the input's columns, or nothing.
    columns: Vec<String>,
}

impl<'a> Model<'a> {
    /// A model of `points` as they came out of `transform`, with the `kernel` of their graph.
    pub fn new(transform: Transform, points: Points<'a>, kernel: Kernel, outcome: Outcome) -> Result<Self, Error> {
        let count = points.len();
        let fits =
            kernel.fits(count) && outcome.fits(count) && transform.input_dimensions(points.dimensions()).is_some();
        if fits {
            Ok(Self(Parts { transform, points, kernel, outcome, columns: Vec::new() }))
        } else {
            Err(Error::Mismatch)
        }
    }

    /// The same model, with the names of the columns that its points were read from.
    pub fn with_columns(self, columns: Vec<String>) -> Self {
        Self(Parts { columns, ..self.0 })
    }

    /// Refuses the names of new points' columns if they differ from the fitted ones. Either side may have none.
    pub fn check_columns(&self, columns: &[String]) -> Result<(), Error> {
        match columns.iter().zip(&self.0.columns).find(|(found, expected)| found != expected) {
            Some((found, expected)) => Err(Error::WrongColumn { found: found.clone(), expected: expected.clone() }),
            None => Ok(()),
        }
    }

    /// The result for the points that the model was fitted on.
    pub fn outcome(&self) -> &Outcome {
        &self.0.outcome
    }

    /// The number of those points.
    pub fn point_count(&self) -> usize {
        self.0.points.len()
    }

    /// The coordinates that a new point must have.
    pub fn dimensions(&self) -> usize {
        self.0.transform.input_dimensions(self.0.points.dimensions()).expect("the constructor has checked this")
    }
}
