//! The count whose eigenvectors rotate best onto the axes (Zelnik-Manor and Perona 2004).

use graph_core::affinity::graph_from_points;
use graph_core::points::Points;
use monitor::Progress;

use super::Choice;
use crate::modes::{Form, Job, TEXTBOOK_ACCURACY};
use crate::rounding::Rotation;
use crate::{Basis, Candidate, Error, Method};

/// The paper takes the largest count whose quality is within this of the best.
const QUALITY_TOLERANCE: f64 = 0.001;
/// The most counts to try. Each costs its square, and the quality of any data tends to 1 as the count grows.
const MOST_COUNTS: usize = 10;
/// J / n − 1 of clusters that are sharply apart. Featureless clouds, lines and rings have 0.06 or more.
const SHARP: f64 = 0.03;
/// The second opinion is for up to this many points, and clusters of this many on average.
const MOST_POINTS: usize = 5000;
const POINTS_PER_CLUSTER: usize = 25;

/// The rule of the paper.
pub(crate) fn by_rotation(job: Job) -> Result<Choice, Error> {
    rate(job, job.graph.node_count() / 2)
}

/// A second opinion on few points. Chance gaps in a thin ring or line can hide the true ones from a graph with narrow
/// weights, and the wider weights of local scaling smooth them over.
pub(super) fn sharpest(job: Job, points: &Points) -> Result<Option<Candidate>, Error> {
    if !(2 * POINTS_PER_CLUSTER..=MOST_POINTS).contains(&points.len()) {
        return Ok(None);
    }
    let (graph, _) = graph_from_points(points, &Method::ZelnikManorPerona.graph_options(), job.monitor)?;
    let rated = rate(Job { graph: &graph, ..job }, job.graph.node_count() / POINTS_PER_CLUSTER)?;
    let blur = |candidate: &Candidate| (1.0 - candidate.score) * candidate.count as f64;
    Ok(rated.candidates.into_iter().filter(|it| blur(it) < SHARP).min_by(|a, b| blur(a).total_cmp(&blur(b))))
}

fn rate(job: Job, most: usize) -> Result<Choice, Error> {
    let most = most.min(job.options.max_count).min(MOST_COUNTS);
    let modes = job.modes(Form::SYMMETRIC, most + 1, TEXTBOOK_ACCURACY)?;
    job.monitor.phase("counting");
    let (mut candidates, mut last) = (Vec::new(), None);
    for count in 2..=most {
        job.monitor.progress(Progress { done: count - 2, total: most - 1, residual: None })?;
        let rotation = Rotation::fit(&modes.unit_rows(count), last.as_ref());
        candidates.push(Candidate { count, score: last.insert(rotation).quality(), basis: Basis::Rotation });
    }
    let best = candidates.iter().map(|candidate| candidate.score).fold(f64::MIN, f64::max);
    let good = candidates.iter().filter(|candidate| candidate.score >= best - QUALITY_TOLERANCE);
    Ok(Choice::new(good.map(|candidate| candidate.count).max().unwrap_or(1), modes, candidates))
}
