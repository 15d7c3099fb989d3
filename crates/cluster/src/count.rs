//! Choosing the number of clusters.
//!
//! A wide eigengap alone proves little: a path has λ₃ = 4λ₂. So each of the widest gaps is rounded to a partition, and
//! rated by its [`Fit::separation`]. The choice is the largest count that is clear, and 1 if there is none.

use monitor::{Progress, Silent};
use rayon::prelude::*;

use crate::evidence::Fit;
use crate::modes::{Form, Job, Modes};
use crate::objective::ratio;
use crate::rounding::{KmeansOptions, kmeans};
use crate::{Basis, Candidate, Error, Objective, RefineOptions, refine};

/// The counts that the first solve covers. Each further one covers twice as many.
const FIRST_RANGE: usize = 25;
/// How many of the widest gaps are rounded and rated.
const CANDIDATES: usize = 6;
/// On a graph with more entries than this, a gap too narrow to be clear is not worth rounding.
const SMALL_GRAPH: usize = 1 << 20;

/// A quick k-means on the unit rows of up to `count` vectors. Greedy moves then remove the excess cut that is only due to rounding.
pub(crate) fn tidy_partition(job: Job, modes: &Modes, count: usize) -> Result<Vec<u32>, Error> {
    let rough =
        kmeans(&modes.unit_rows(count), count, &KmeansOptions { starts: 6, iterations: 8, seed: job.options.seed });
    let options = RefineOptions { cycles: Some(0), ..RefineOptions::new(Objective::Ncut) };
    refine(job.graph, rough, count, &options, &Silent)
}

/// Returns the spectrum, the candidates from best to worst, and the choice.
pub(crate) fn choose(job: Job, form: Form, accuracy: f64) -> Result<(Modes, Vec<Candidate>, usize), Error> {
    let most = job.options.max_count.min(job.graph.node_count() / 2);
    let mut range = FIRST_RANGE.min(most);
    loop {
        let modes = job.modes(form, range + 1, accuracy)?;
        let candidates = rate(job, &modes)?;
        let clear = candidates.iter().filter(|candidate| candidate.score >= Fit::CLEAR);
        let choice = clear.map(|candidate| candidate.count).max();
        // On a manifold the eigenvalues rise steadily. If they lie flat, more clusters than were covered may be why.
        let values = modes.values();
        let is_flat = values[range] - values[0] <= 2.0 * (values[range / 4] - values[0]) + 1e-9;
        if range == most || (choice.is_some() && !is_flat) || choice.is_some_and(|count| count <= range - 5) {
            return Ok((modes, candidates, choice.unwrap_or(1)));
        }
        if !is_flat && job.graph.targets().len() > SMALL_GRAPH {
            return Ok((modes, candidates, 1));
        }
        range = most.min(2 * range);
    }
}

fn rate(job: Job, modes: &Modes) -> Result<Vec<Candidate>, Error> {
    job.monitor.phase("counting");
    let values = modes.values();
    let width = |count: usize| ratio(values[count] - values[count - 1], values[count] - values[0]);
    let mut counts: Vec<usize> = (2..values.len()).filter(|&count| modes.eigengap(count) > Some(0.0)).collect();
    counts.sort_by(|&a, &b| width(b).total_cmp(&width(a)));
    let wide = counts.iter().filter(|&&count| width(count) >= 0.2).count();
    counts.truncate(if job.graph.targets().len() > SMALL_GRAPH {
        wide.clamp(2, CANDIDATES)
    } else {
        wide.max(CANDIDATES)
    });
    let rated = counts.par_iter().map(|&count| {
        job.monitor.progress(Progress::default())?;
        let fit = Fit::new(job.graph, modes, &tidy_partition(job, modes, count)?, count);
        Ok(fit.map(|fit| Candidate { count, score: fit.separation, basis: Basis::Eigengap(fit) }))
    });
    let mut candidates: Vec<_> = rated.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(candidates)
}
