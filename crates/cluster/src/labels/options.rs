//! What to ask of [`label`](super::label).

use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

use super::problem::Problem;
use crate::Error;

/// How labels spread. S has a column for each class, with 1 at its seeds, and Y holds the scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum LabelMethod {
    /// Poisson learning, moved to light cuts and then smoothed with the seeds held fixed. Each row of Y adds up to 1.
    #[default]
    Auto,
    /// The minimum cut between each class's seeds and all others (Blum and Chawla 2001). Y is 0 or 1.
    Mincut,
    /// (D_S + L) Y = S, where D_S holds the row sums of S.
    Joachims,
    /// Y = S at the seeds, and LY = 0 elsewhere (Zhu, Ghahramani and Lafferty 2003).
    Harmonic,
    /// Y = (1 − α)(I − α D^-½ W D^-½)⁻¹ S (Zhou et al. 2004).
    Zhou,
    /// Its random-walk form: (L + γD) Y = γS, with γ = (1 − α)/α.
    ZhouWalk,
    /// LY = S with the seeds' rows centred, and Σ dY = 0, in each component (Calder et al. 2020).
    Poisson,
    /// Poisson learning, then diffusion and thresholding in turn, with the classes held to their shares.
    PoissonMbo,
}

impl LabelMethod {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// The method and its parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LabelOptions {
    /// How labels spread.
    pub method: LabelMethod,
    /// α of both forms of `zhou`, between 0 and 1. The default is 0.99.
    pub alpha: Option<f64>,
    /// In `joachims`, S holds each seed's degree in place of 1.
    pub degree_weights: bool,
    /// In `harmonic`, each column of Y is scaled to add up to its class's share of the unlabelled nodes.
    pub class_mass: bool,
    /// The relative size of each class, for `class_mass` and `poisson-mbo`. By default, its number of seeds.
    pub class_sizes: Option<Vec<f64>>,
}

impl LabelOptions {
    pub(super) fn check(&self, classes: usize) -> Result<(), Error> {
        let are_sizes =
            |sizes: &Vec<f64>| sizes.len() == classes && sizes.iter().all(|size| (1e-30..1e30).contains(size));
        let problem = if self.alpha.is_some() && !matches!(self.method, LabelMethod::Zhou | LabelMethod::ZhouWalk) {
            "alpha applies only to the methods `zhou` and `zhou-walk`"
        } else if self.alpha.is_some_and(|alpha| !(1e-9..1.0).contains(&alpha)) {
            "alpha must lie between 0 and 1"
        } else if self.degree_weights && self.method != LabelMethod::Joachims {
            "degree weights apply only to the method `joachims`"
        } else if self.class_mass && self.method != LabelMethod::Harmonic {
            "class-mass normalisation applies only to the method `harmonic`"
        } else if self.class_sizes.is_some() && !self.uses_sizes() {
            "class sizes apply only to the method `poisson-mbo` and to class-mass normalisation"
        } else if !self.class_sizes.as_ref().is_none_or(are_sizes) {
            "the class sizes must be one positive number for each class"
        } else {
            return Ok(());
        };
        Err(Error::InvalidOption(problem.into()))
    }

    fn uses_sizes(&self) -> bool {
        self.class_mass || self.method == LabelMethod::PoissonMbo
    }

    /// The share of each class, if the method uses them. A class without a seed has none.
    pub(super) fn shares(&self, problem: &Problem) -> Option<Vec<f64>> {
        let mut sizes = vec![0.0; problem.classes];
        problem.seeds.iter().for_each(|&(_, class)| sizes[class] += 1.0);
        let given = sizes.iter_mut().zip(self.class_sizes.iter().flatten());
        given.filter(|(count, _)| **count > 0.0).for_each(|(size, given)| *size = *given);
        let total: f64 = sizes.iter().sum();
        self.uses_sizes().then(|| sizes.iter().map(|size| size / total).collect())
    }
}
