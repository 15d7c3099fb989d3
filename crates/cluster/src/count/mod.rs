//! Choosing the number of clusters.
//!
//! The evidence is tried from the strongest kind to the weakest: a gap in the spectrum, then for a small point set the
//! rotation of Zelnik-Manor and Perona, or for a small-world graph modularity. With none, there is one cluster.

mod gaps;
mod modularity;
mod rotation;

pub(crate) use rotation::by_rotation;

use laplacian::Accuracy;

use crate::modes::{Form, Job, Modes};
use crate::{Candidate, Error};

/// A gap that leaves more than this share of a network in one cluster has found only a few knots at its rim.
const LOPSIDED: f64 = 0.9;

/// A number of clusters, with what it rests on.
pub(crate) struct Choice {
    pub count: usize,
    pub modes: Modes,
    /// The chosen count, unless that is 1, and then the others by falling score.
    pub candidates: Vec<Candidate>,
}

impl Choice {
    pub fn new(count: usize, modes: Modes, mut candidates: Vec<Candidate>) -> Self {
        candidates.sort_by(|a, b| (b.count == count).cmp(&(a.count == count)).then(b.score.total_cmp(&a.score)));
        Self { count, modes, candidates }
    }
}

/// The choice for any method that has no rule of its own.
pub(crate) fn choose(job: Job, form: Form, accuracy: Accuracy) -> Result<Choice, Error> {
    let (mut choice, largest_share) = gaps::choose(job, form, accuracy)?;
    let fallback = match job.points {
        Some(points) if choice.count == 1 => rotation::sharpest(job, points)?,
        // Modularity divides even a featureless mesh.
        _ if !job.is_geometric && largest_share > LOPSIDED => modularity::best(job, &choice.modes)?,
        _ => None,
    };
    if let Some(candidate) = fallback {
        choice.count = candidate.count;
        choice.candidates.retain(|other| other.count != candidate.count);
        choice.candidates.insert(0, candidate);
        if choice.modes.values().len() <= candidate.count {
            choice.modes = job.modes(form, job.vectors_for(candidate.count), accuracy)?;
        }
    }
    Ok(choice)
}
