//! What to ask of [`eigenpairs`](crate::eigenpairs).

use lanczos::{Reference, Tolerance};
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::Error;

/// A residual of this share of the eigenvalue leaves six correct digits: the error is about its square.
const SIX_DIGITS: f64 = 2e-4;
/// Smaller eigenvalues are promised no digits. Outliers under Gaussian weights give hundreds of them.
pub(super) const NEGLIGIBLE: f64 = 1e-10;
/// The rounding error of a product, with room to spare, as a share of the operator's norm.
const ROUNDING: f64 = 1e-14;
const ROUGH: f64 = 0.1;

/// Which Laplacian. W holds the weights and D the degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[strum(ascii_case_insensitive)]
pub enum Kind {
    /// I − D^-½ W D^-½.
    #[default]
    #[serde(rename = "sym")]
    #[strum(serialize = "sym")]
    Symmetric,
    /// I − D⁻¹ W. It has the same eigenvalues as the symmetric one, and vectors that are not orthogonal.
    #[serde(rename = "rw")]
    #[strum(serialize = "rw")]
    RandomWalk,
    /// D − W.
    #[serde(rename = "combinatorial")]
    #[strum(serialize = "combinatorial")]
    Combinatorial,
}

/// Which eigensolver. Components too small to iterate on always go to the dense one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumString, IntoStaticStr, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Solver {
    /// Chooses from the graph's shape and spectrum, and switches if its choice fails.
    #[default]
    Auto,
    /// Thick-restart block Lanczos on a Chebyshev filter.
    Lanczos,
    /// The same iteration on an exact sparse factor.
    ShiftInvert,
    /// LOBPCG with a multigrid preconditioner.
    Lobpcg,
    /// A full decomposition of the dense matrix.
    Dense,
}

impl Kind {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

impl Solver {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// How small each ‖Lx − λx‖ must be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Accuracy {
    /// At most this, times the largest degree for the combinatorial Laplacian. At 1e-8 and below, each eigenvalue above
    /// 1e-10 also has six correct digits.
    Residual(f64),
    /// At most this share of the largest wanted eigenvalue, for uses that need only the subspace.
    Relative(f64),
    /// Enough for a start that is refined afterwards: `Relative(0.1)`, except where [`Solver::Auto`] meets a component
    /// of millions of edges. There the values are upper bounds, mostly within a tenth of the eigenvalues, and the
    /// residuals have no limit.
    Rough,
}

impl Default for Accuracy {
    fn default() -> Self {
        Self::Residual(1e-8)
    }
}

impl Accuracy {
    /// The tolerance for an operator of about this norm, on which `Residual` is measured in units of `unit`.
    pub(super) fn tolerance(self, unit: f64, norm: f64) -> Tolerance {
        let (absolute, relative, reference) = match self {
            Self::Residual(limit) => (limit * unit, SIX_DIGITS * (limit / 1e-8).max(1.0).sqrt(), Reference::Own),
            Self::Relative(share) => (f64::INFINITY, share, Reference::Largest),
            Self::Rough => (f64::INFINITY, ROUGH, Reference::Largest),
        };
        let floor = ROUNDING * norm;
        Tolerance { absolute, relative, floor, negligible: (NEGLIGIBLE * norm.min(2.0) / 2.0).max(floor), reference }
    }
}

/// What to compute.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct EigenOptions {
    /// How many of the smallest eigenpairs, zeros included.
    pub count: usize,
    /// Which Laplacian.
    pub laplacian: Kind,
    /// Which solver.
    pub solver: Solver,
    /// Added to every degree. It keeps dangling trees from taking the lowest eigenvectors (Qin and Rohe 2013).
    pub regularization: f64,
    /// When a pair has converged.
    pub accuracy: Accuracy,
    /// Seeds the solvers' random starts.
    pub seed: u64,
}

impl Default for EigenOptions {
    fn default() -> Self {
        Self::new(6)
    }
}

impl EigenOptions {
    /// The defaults for `count` pairs.
    pub fn new(count: usize) -> Self {
        let (laplacian, solver, accuracy) = Default::default();
        Self { count, laplacian, solver, regularization: 0.0, accuracy, seed: 0 }
    }

    pub(super) fn check(&self, nodes: usize) -> Result<(), Error> {
        let invalid = |message: &str| Err(Error::InvalidOption(message.into()));
        if self.count > nodes {
            Err(Error::TooManyPairs { count: self.count, nodes })
        } else if self.count == 0 {
            invalid("the number of eigenpairs must be at least 1")
        } else if let Accuracy::Residual(limit) | Accuracy::Relative(limit) = self.accuracy
            && !(limit > 0.0 && limit < 1.0)
        {
            invalid("the tolerance must lie between 0 and 1")
        } else if !(self.regularization >= 0.0 && self.regularization.is_finite()) {
            invalid("the regularization must be finite and not negative")
        } else {
            Ok(())
        }
    }
}
