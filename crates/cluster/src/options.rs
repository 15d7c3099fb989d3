//! What to compute.

mod method;

use std::ops::RangeInclusive;
use std::str::FromStr;

use laplacian::Solver;
use serde::Serialize;

use crate::Error;
pub use method::{Method, Rounding, Threshold};

/// How many clusters. It parses from `16`, `4,8,16` or `auto`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Counts {
    /// One partition for each of these counts, all from one solve.
    Given(Vec<usize>),
    /// The count with the best evidence, which may be 1.
    Auto,
}

impl FromStr for Counts {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "auto" {
            return Ok(Self::Auto);
        }
        let mut counts = Vec::new();
        for part in text.split(',') {
            match part.trim().parse() {
                Ok(count) if counts.contains(&count) => return Err(format!("{count} is listed twice")),
                Ok(count @ 1..) => counts.push(count),
                _ => return Err("expected a count of at least 1, several such as 4,8,16, or `auto`".into()),
            }
        }
        Ok(Self::Given(counts))
    }
}

/// The options of [`cluster`](crate::cluster).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClusterOptions {
    /// How many clusters.
    pub counts: Counts,
    /// The largest count that [`Counts::Auto`] considers. The default method makes more only of separate components.
    pub max_count: usize,
    /// The method.
    pub method: Method,
    /// Replaces the rounding of a method that takes several vectors at once.
    pub rounding: Option<Rounding>,
    /// Replaces the threshold of `fiedler`, `ratiocut`, `shi-malik` or `minmaxcut`.
    pub threshold: Option<Threshold>,
    /// The fewest nodes in a cluster, for the methods that refine: `auto`, `ncut` and `minmaxcut`.
    pub min_size: Option<usize>,
    /// The most nodes in a cluster, likewise.
    pub max_size: Option<usize>,
    /// With [`Counts::Auto`], `shi-malik` makes no split whose Ncut is above this.
    pub ncut_limit: f64,
    /// For `costeira-kanade`, the sum of the subspaces' dimensions: up to 4 for each rigid body. By default it is the
    /// number of singular values above a hundredth of the largest, and at most 64.
    pub rank: Option<usize>,
    /// Also return every coarser partition of a recursive method, or every scale of `azran-ghahramani`.
    pub hierarchy: bool,
    /// The eigensolver.
    pub solver: Solver,
    /// Seeds everything that is random.
    pub seed: u64,
}

impl Default for ClusterOptions {
    /// The default method with an automatic count.
    fn default() -> Self {
        Self {
            counts: Counts::Auto,
            max_count: 100,
            method: Method::Auto,
            rounding: None,
            threshold: None,
            min_size: None,
            max_size: None,
            ncut_limit: 0.04,
            rank: None,
            hierarchy: false,
            solver: Solver::Auto,
            seed: 0,
        }
    }
}

impl ClusterOptions {
    /// The default method with this many clusters.
    pub fn new(count: usize) -> Self {
        Self { counts: Counts::Given(vec![count]), ..Self::default() }
    }

    /// Refuses options that do not go together, so that none is ignored in silence.
    pub fn check(&self) -> Result<(), Error> {
        use Method::*;
        let method = self.method;
        let misplaced = [
            (
                self.rounding.is_some() && method == Dhillon,
                "takes no rounding, since it has fewer vectors than clusters",
            ),
            (self.rank.is_some() && method != CosteiraKanade, "takes no rank; costeira-kanade does"),
            (
                self.rounding.is_some() && method.is_recursive(),
                "takes no rounding, since it splits one vector at a time",
            ),
            (
                self.threshold.is_some() && !matches!(method, Fiedler | RatioCut | ShiMalik | MinMaxCut),
                "takes no threshold; fiedler, ratiocut, shi-malik and minmaxcut do",
            ),
            (
                self.bounds_sizes() && !matches!(method, Auto | Ncut | MinMaxCut),
                "cannot bound the sizes of clusters; auto, ncut and minmaxcut can",
            ),
            (
                self.hierarchy && !method.is_recursive() && method != AzranGhahramani,
                "has no hierarchy; list several counts, or use a recursive method such as shi-malik",
            ),
        ];
        let problem = if let Some((_, problem)) = misplaced.iter().find(|rule| rule.0) {
            format!("the method `{method}` {problem}")
        } else if self.counts == Counts::Given(Vec::new()) || self.max_count == 0 {
            "ask for at least one cluster".into()
        } else if self.ncut_limit.is_nan() || self.ncut_limit < 0.0 {
            format!("the Ncut limit must be 0 or more, not {}", self.ncut_limit)
        } else if self.bounds_sizes() && (self.counts == Counts::Auto || self.hierarchy) {
            "size bounds need given counts, and no hierarchy".into()
        } else {
            return Ok(());
        };
        Err(Error::InvalidOption(problem))
    }

    /// Whether the result is a rounding of one vector a cluster, and not only starts from one.
    pub(crate) fn needs_every_vector(&self) -> bool {
        !self.method.is_recursive() && (self.rounding.is_some() || !matches!(self.method, Method::Auto | Method::Ncut))
    }

    pub(crate) fn bounds_sizes(&self) -> bool {
        self.min_size.is_some() || self.max_size.is_some()
    }

    pub(crate) fn sizes(&self) -> RangeInclusive<usize> {
        self.min_size.unwrap_or(1)..=self.max_size.unwrap_or(usize::MAX)
    }

    /// The largest of the given counts.
    pub(crate) fn largest_count(&self) -> Option<usize> {
        match &self.counts {
            Counts::Given(counts) => counts.iter().copied().max(),
            Counts::Auto => None,
        }
    }
}
