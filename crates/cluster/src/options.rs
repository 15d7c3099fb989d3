//! What to compute.

use std::ops::RangeInclusive;
use std::str::FromStr;

use graph_core::affinity::{GraphOptions, Weighting};
use laplacian::Solver;
use serde::Serialize;

use crate::Error;

/// Declares an enum whose variants have names for the command line and for reports.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        pub enum $name { $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)* }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// The name of every value.
            pub const NAMES: &[&str] = &[$($text),*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.pad(Self::NAMES[*self as usize])
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let at = Self::NAMES.iter().position(|&name| name == text);
                at.map(|at| Self::ALL[at]).ok_or_else(|| format!("`{text}` is not one of {}", Self::NAMES.join(", ")))
            }
        }
    };
}

named_enum! {
    /// A way to cluster. Apart from the first two, each is the published method.
    Method {
        /// A regularised spectral start, refined on modularity.
        Auto = "auto",
        /// The lowest Ncut that a spectral start and multilevel refinement can find.
        Ncut = "ncut",
        /// The exact global minimum cut, recursively.
        MinCut = "mincut",
        /// The second vector of L, split at zero, recursively.
        Fiedler = "fiedler",
        /// The second vector of L, swept for the best RatioCut, recursively (Hagen and Kahng 1992).
        RatioCut = "ratiocut",
        /// Median splits with vertex separators, whose nodes get no cluster (Pothen, Simon and Liou 1990).
        Separator = "separator",
        /// The top vectors of W with unit rows, grouped by their inner products (1990).
        ScottLonguetHiggins = "scott-longuet-higgins",
        /// Points grouped by the linear subspace that they lie in (1995). It builds its own graph.
        CosteiraKanade = "costeira-kanade",
        /// Foreground against background by the top vector of W, repeated on the background (1998).
        PeronaFreeman = "perona-freeman",
        /// The second vector of Lx = λDx, swept for the best Ncut, recursively (2000).
        ShiMalik = "shi-malik",
        /// k-means on the top vectors of the random walk (2001).
        MeilaShi = "meila-shi",
        /// k-means on the unit rows of the vectors of L_sym (2001).
        NgJordanWeiss = "ng-jordan-weiss",
        /// Co-clusters the two sides of a bipartite graph: k-means on ⌈log₂ k⌉ scaled singular vectors (2001).
        Dhillon = "dhillon",
        /// Recursive sweeps and refinement on MinMaxCut (Ding et al. 2001).
        MinMaxCut = "minmaxcut",
        /// The vectors of L_sym rotated onto the axes, which also rates each count (2004).
        ZelnikManorPerona = "zelnik-manor-perona",
        /// One partition for each length of walk at which the spectrum has a gap (2006).
        AzranGhahramani = "azran-ghahramani",
        /// The semidefinite relaxation of balanced bisection in low rank, recursively (Burer and Monteiro 2003).
        Semidefinite = "sdp",
    }
}

named_enum! {
    /// How rows of eigenvectors become clusters.
    Rounding {
        /// k-means from k-means++ starts.
        Kmeans = "kmeans",
        /// The nearest rotated indicator matrix (Yu and Shi 2003).
        Discretize = "discretize",
        /// Column-pivoted QR, which needs no random start (Damle, Minden and Ying 2019).
        Qr = "qr",
    }
}

named_enum! {
    /// Where one vector is split in two.
    Threshold {
        /// By sign.
        Zero = "zero",
        /// Into halves.
        Median = "median",
        /// At the largest gap between sorted entries.
        Gap = "gap",
        /// Wherever the method's objective is lowest.
        Sweep = "sweep",
    }
}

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

impl Method {
    /// The graph to build from points for this method, unless the user wants another.
    pub fn graph_options(self) -> GraphOptions {
        match self {
            // The weights of the paper's full graph fade out within this many neighbours.
            Self::ZelnikManorPerona => {
                GraphOptions { neighbors: 30, weighting: Weighting::LocalScaling, ..Default::default() }
            }
            _ => GraphOptions::default(),
        }
    }

    /// Whether it splits in two again and again, as opposed to rounding several vectors at once.
    pub fn is_recursive(self) -> bool {
        use Method::*;
        matches!(self, MinCut | Fiedler | RatioCut | Separator | PeronaFreeman | ShiMalik | MinMaxCut | Semidefinite)
    }
}
