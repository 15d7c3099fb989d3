//! The methods, and the steps of theirs that can be replaced.

use graph_core::affinity::{GraphOptions, Weighting};
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

/// A way to cluster. Apart from the first two, each is the published method.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, IntoStaticStr, VariantArray, VariantNames,
)]
#[serde(into = "&str")]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    /// A regularised spectral start, refined on modularity.
    Auto,
    /// The lowest Ncut that a spectral start and multilevel refinement can find.
    Ncut,
    /// The exact global minimum cut, recursively.
    #[strum(serialize = "mincut")]
    MinCut,
    /// The second vector of L, split at zero, recursively.
    Fiedler,
    /// The second vector of L, swept for the best RatioCut, recursively (Hagen and Kahng 1992).
    #[strum(serialize = "ratiocut")]
    RatioCut,
    /// Median splits with vertex separators, whose nodes get no cluster (Pothen, Simon and Liou 1990).
    Separator,
    /// The top vectors of W with unit rows, grouped by their inner products (1990).
    ScottLonguetHiggins,
    /// Points grouped by the linear subspace that they lie in (1995). It builds its own graph.
    CosteiraKanade,
    /// Foreground against background by the top vector of W, repeated on the background (1998).
    PeronaFreeman,
    /// The second vector of Lx = λDx, swept for the best Ncut, recursively (2000).
    ShiMalik,
    /// k-means on the top vectors of the random walk (2001).
    MeilaShi,
    /// k-means on the unit rows of the vectors of L_sym (2001).
    NgJordanWeiss,
    /// Co-clusters the two sides of a bipartite graph: k-means on ⌈log₂ k⌉ scaled singular vectors (2001).
    Dhillon,
    /// Recursive sweeps and refinement on MinMaxCut (Ding et al. 2001).
    #[strum(serialize = "minmaxcut")]
    MinMaxCut,
    /// The vectors of L_sym rotated onto the axes, which also rates each count (2004).
    ZelnikManorPerona,
    /// One partition for each length of walk at which the spectrum has a gap (2006).
    AzranGhahramani,
    /// The semidefinite relaxation of balanced bisection in low rank, recursively (Burer and Monteiro 2003).
    #[strum(serialize = "sdp")]
    Semidefinite,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;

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
    pub(crate) fn is_recursive(self) -> bool {
        use Method::*;
        matches!(self, MinCut | Fiedler | RatioCut | Separator | PeronaFreeman | ShiMalik | MinMaxCut | Semidefinite)
    }
}

/// How rows of eigenvectors become clusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, VariantArray, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rounding {
    /// k-means from k-means++ starts.
    Kmeans,
    /// The nearest rotated indicator matrix (Yu and Shi 2003).
    Discretize,
    /// Column-pivoted QR, which needs no random start (Damle, Minden and Ying 2019).
    Qr,
}

impl Rounding {
    /// Every rounding.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;
}

/// Where one vector is split in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Threshold {
    /// By sign.
    Zero,
    /// Into halves.
    Median,
    /// At the largest gap between sorted entries.
    Gap,
    /// Wherever the method's objective is lowest.
    Sweep,
}

impl Threshold {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}
