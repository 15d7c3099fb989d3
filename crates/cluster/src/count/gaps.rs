//! The count from gaps in the spectrum.
//!
//! A wide gap alone proves little: a path has λ₃ = 4λ₂. So each of the widest is rounded to a partition, and counts if
//! its [`Fit`] is clear or if the gap is wider than a graph of its kind has without clusters. The largest such count wins.

use laplacian::Accuracy;
use monitor::Progress;
use rayon::prelude::*;

use super::Choice;
use crate::evidence::Fit;
use crate::methods::Start;
use crate::modes::{Form, Job, Modes};
use crate::objective::ratio;
use crate::{Basis, Candidate, Error};

/// The counts that the first solve covers. Each further one covers twice as many.
const FIRST_RANGE: usize = 25;
/// How many of the widest gaps are rounded and rated.
const CANDIDATES: usize = 6;
/// On a graph with more entries than this, a narrow gap is not worth rounding, nor a rising spectrum worth following.
const SMALL_GRAPH: usize = 1 << 20;
/// Noise has closely spaced eigenvalues. A gap stands out if it is twice as wide as this many after it together.
const NOISE_GAPS: usize = 8;
/// The accuracy that resolves them.
const NOISE_ACCURACY: Accuracy = Accuracy::Relative(0.02);
/// A gap that stands out counts only if the vectors before it are at least this close to indicators.
const MOST_MISFIT: f64 = 0.5;
/// The misfit of a vector that is a step. Half a wave has 1 − 8/π² = 0.19.
const STEP_MISFIT: f64 = 0.1;
/// Chance gaps between points reach this separation, but their vectors stay waves, with at least this misfit.
const CHANCE_SEPARATION: f64 = 1.6;
const WAVE_MISFIT: f64 = 0.12;
/// Clusters of fewer points than this, on average, or in all, need a higher separation in proportion.
const FEW_POINTS: usize = 40;
const SMALL_SAMPLE: usize = 200;

/// The partition that one gap suggests.
struct Trial {
    count: usize,
    fit: Fit,
    largest_share: f64,
}

/// The choice, and the share of the nodes in its largest cluster.
pub(super) fn choose(job: Job, form: Form, mut accuracy: Accuracy) -> Result<(Choice, f64), Error> {
    let most = job.options.max_count.min(job.graph.node_count() / 2);
    let mut range = FIRST_RANGE.min(most);
    loop {
        let modes = job.modes(form, range + 1, accuracy)?;
        let trials = try_widest(job, &modes)?;
        let (mut count, mut largest_share) = (1, 1.0);
        for trial in &trials {
            if is_convincing(job, trial, modes.values(), count) {
                (count, largest_share) = (trial.count, trial.largest_share);
            }
        }
        let is_small = job.graph.targets().len() <= SMALL_GRAPH;
        let may_hide_more = is_flat(&modes) || (count == 1 && is_small);
        if range == most || !may_hide_more || (2..=range.saturating_sub(5)).contains(&count) {
            let rated =
                |Trial { count, fit, .. }| Candidate { count, score: fit.separation, basis: Basis::Eigengap(fit) };
            return Ok((Choice::new(count, modes, trials.into_iter().map(rated).collect()), largest_share));
        }
        range = most.min(2 * range);
        if !job.is_geometric && accuracy == Accuracy::Rough {
            accuracy = NOISE_ACCURACY;
        }
    }
}

/// Whether a trial shows more clusters than the `known` ones.
fn is_convincing(job: Job, &Trial { count, fit, .. }: &Trial, values: &[f64], known: usize) -> bool {
    // A few neighbouring points always stick together, so small clusters of them need more. A point with one edge is a copy.
    let distinct = || (0..job.graph.node_count()).filter(|&node| job.graph.neighbors(node).len() > 1).count();
    let crowding = job.points.map_or(0.0, |_| (FEW_POINTS * count).max(SMALL_SAMPLE) as f64 / distinct().max(1) as f64);
    let separation = fit.separation / crowding.max(1.0);
    // Unlike the separation, this does not fade as touching clusters are sampled more densely.
    let new_misfit = fit.misfit * count as f64 / (count - known) as f64;
    let has_steps = job.is_geometric && new_misfit <= STEP_MISFIT;
    let may_be_chance = job.points.is_some() && new_misfit > WAVE_MISFIT && separation < CHANCE_SEPARATION;
    (separation >= Fit::CLEAR && !may_be_chance)
        || (has_steps && crowding <= 1.0 && values[count] >= 2.0 * values[count - 1])
        || (fit.misfit <= MOST_MISFIT && stands_out(job, values, known, count))
}

/// Whether the gap after `count` values is wider than it could be with only `known` clusters.
fn stands_out(job: Job, values: &[f64], known: usize, count: usize) -> bool {
    if job.is_geometric {
        // On a manifold the ratio after the jth value is at most 4 (a line), 4 (a ring), 3 (a sphere), and falls to 2.
        values[count] >= (2.0 + 6.6 / (count - known + 1) as f64) * values[count - 1]
    } else {
        values
            .get(count + NOISE_GAPS)
            .is_some_and(|last| values[count] - values[count - 1] >= 2.0 * (last - values[count]))
    }
}

/// Whether the eigenvalues lie flat, as they do when there are more clusters than values.
fn is_flat(modes: &Modes) -> bool {
    let values = modes.values();
    let (first, last) = (values[0], values[values.len() - 1]);
    let early = if modes.form.regularization() > 0.0 { values.len().min(2) - 1 } else { values.len() / 4 };
    last <= 1.5 * first + 1e-9 || last - first <= 2.0 * (values[early] - first)
}

/// The counts with the widest gaps, ascending.
fn try_widest(job: Job, modes: &Modes) -> Result<Vec<Trial>, Error> {
    job.monitor.phase("counting");
    let values = modes.values();
    let width = |count: usize| match stands_out(job, values, 1, count) {
        true => 1.0,
        false => ratio(values[count] - values[count - 1], values[count] - values[0]),
    };
    let mut counts: Vec<usize> = (2..values.len()).filter(|&count| modes.eigengap(count) > Some(0.0)).collect();
    counts.sort_by(|&a, &b| width(b).total_cmp(&width(a)));
    let wide = counts.iter().filter(|&&count| width(count) >= 0.2).count();
    let is_small = job.graph.targets().len() <= SMALL_GRAPH;
    counts.truncate(if is_small { wide.max(CANDIDATES) } else { wide.clamp(2, CANDIDATES) });
    counts.sort_unstable();
    let trials = counts.par_iter().map(|&count| {
        job.monitor.progress(Progress::default())?;
        let Start { labels, clusters, fit } = Start::new(job, modes, count)?;
        let largest_share = clusters.iter().map(|set| set.size).max().unwrap_or(0) as f64 / labels.len() as f64;
        Ok(fit.map(|fit| Trial { count, fit, largest_share }))
    });
    Ok(trials.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect())
}
