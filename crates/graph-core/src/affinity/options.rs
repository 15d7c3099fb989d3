//! The choices in building a graph from points, and their checks.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::AffinityError;
use crate::neighbors::{Metric, SearchOptions};

/// Which pairs of points get an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Connection {
    /// Either is among the nearest neighbours of the other.
    #[default]
    Nearest,
    /// Each is among the nearest neighbours of the other.
    Mutual,
    /// They are close.
    Ball {
        /// The largest distance, ε.
        radius: f64,
    },
    /// All pairs.
    Full,
}

/// The weight of an edge of length d between the points i and j.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Weighting {
    /// The mean over both ends of exp(−4d²/rᵢ²), with rᵢ the distance to the last neighbour. In a neighbour graph, an
    /// end that does not list the other counts as 0.
    #[default]
    Adaptive,
    /// 1.
    Binary,
    /// exp(−d²/σ²).
    Gaussian {
        /// By default, the median distance to the last neighbour.
        sigma: Option<f64>,
    },
    /// exp(−d²/(σᵢσⱼ)), with σᵢ the distance to the 7th neighbour, or the last of fewer (Zelnik-Manor and Perona 2004).
    LocalScaling,
    /// The cosine of the angle, with no edge where that is not positive. It needs [`Metric::Cosine`].
    Cosine,
}

impl Weighting {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;

    /// The weighting of a user who may name a kind and may give a σ. A σ alone means Gaussian weights, and with any
    /// other kind it gives `None`.
    ///
    /// ```
    /// use graph_core::affinity::Weighting;
    ///
    /// let (gaussian, sigma) = (Some("gaussian".parse()?), Some(2.0));
    /// assert_eq!(Weighting::choose(gaussian, sigma), Some(Weighting::Gaussian { sigma }));
    /// assert_eq!(Weighting::choose(None, sigma), Some(Weighting::Gaussian { sigma }));
    /// assert_eq!(Weighting::choose(Some(Weighting::Binary), sigma), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose(kind: Option<Self>, sigma: Option<f64>) -> Option<Self> {
        match (kind, sigma) {
            (_, None) => Some(kind.unwrap_or_default()),
            (None | Some(Self::Gaussian { .. }), Some(_)) => Some(Self::Gaussian { sigma }),
            _ => None,
        }
    }
}

/// How to build a graph from points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphOptions {
    /// Which pairs get an edge.
    pub connection: Connection,
    /// The neighbours of each point. In a ball or a fully connected graph they only set the scales of the weights.
    pub neighbors: usize,
    /// How edges are weighted.
    pub weighting: Weighting,
    /// α, from 0 to 1, in the density normalisation W ← D^-α W D^-α (Coifman and Lafon 2006).
    pub density_exponent: f64,
    /// Whether to join the components, if there are several, by weak edges between close points.
    pub connect: bool,
    /// A ball or a fully connected graph with more edges is refused. An edge takes up to 72 bytes while it is built.
    pub max_edges: usize,
    /// The metric, and how hard to search.
    pub search: SearchOptions,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self {
            connection: Connection::Nearest,
            neighbors: 10,
            weighting: Weighting::Adaptive,
            density_exponent: 0.0,
            connect: false,
            max_edges: 100_000_000,
            search: SearchOptions::default(),
        }
    }
}

impl Connection {
    /// How far the edges reach, unless they join neighbours.
    pub(super) fn radius(self) -> Option<f64> {
        match self {
            Self::Nearest | Self::Mutual => None,
            Self::Ball { radius } => Some(radius),
            Self::Full => Some(f64::INFINITY),
        }
    }
}

impl GraphOptions {
    pub(super) fn check(&self) -> Result<(), AffinityError> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        let problem = if self.neighbors == 0 {
            "each point needs at least 1 neighbour"
        } else if matches!(self.connection, Connection::Ball { radius } if !positive(radius)) {
            "the radius must be finite and above 0"
        } else if matches!(self.weighting, Weighting::Gaussian { sigma: Some(sigma) } if !positive(sigma)) {
            "sigma must be finite and above 0"
        } else if self.weighting == Weighting::Cosine && self.search.metric != Metric::Cosine {
            "cosine weights need the cosine metric"
        } else if !(0.0..=1.0).contains(&self.density_exponent) {
            "the exponent of the density normalisation must be from 0 to 1"
        } else {
            return Ok(());
        };
        Err(AffinityError::InvalidOption(problem))
    }

    pub(super) fn check_edges(&self, edges: f64) -> Result<(), AffinityError> {
        let limit = self.max_edges;
        if edges > limit as f64 { Err(AffinityError::TooManyEdges { edges, limit }) } else { Ok(()) }
    }
}
