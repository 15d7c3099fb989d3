//! The recipes that round several vectors at once.

use monitor::Progress;

use super::{TEXTBOOK_ACCURACY, multiscale};
use crate::evidence::Fit;
use crate::modes::{Form, Job, Modes, unit_rows};
use crate::objective::ratio;
use crate::rounding::{Embedding, Rotation, round};
use crate::{Basis, Candidate, Error, Method, Objective, RefineOptions, Rounding, Tally, count};

/// The default method's resolution is this times the root of the share of weight that its start cuts.
const RESOLUTION: f64 = 2.25;
/// The weight in its cost of the clusters' mean cut(A) / vol(A).
const LEAK_WEIGHT: f64 = 0.5;
/// The rotation takes the largest count whose quality is within this of the best.
const QUALITY_TOLERANCE: f64 = 0.001;
/// The most counts that it tries. Each costs its square.
const MOST_ROTATED: usize = 20;

/// One partition for each count.
pub(super) fn partitions(job: Job, modes: &Modes, counts: &[usize]) -> Result<Vec<Vec<u32>>, Error> {
    let (graph, options) = (job.graph, job.options);
    let largest = counts.iter().copied().max().unwrap_or(1);
    let affinity =
        (options.method == Method::ScottLonguetHiggins).then(|| job.affinity_vectors(largest)).transpose()?;
    let rounded = |points: Embedding| round(&points, options.rounding.unwrap_or(Rounding::Kmeans), options.seed);
    let partition = |&count: &usize| {
        job.monitor.phase("rounding");
        job.monitor.progress(Progress::default())?;
        let start = || match options.rounding {
            Some(_) => Ok(rounded(modes.unit_rows(count))),
            None => count::tidy_partition(job, modes, count),
        };
        Ok(match (options.method, &affinity) {
            _ if count == 1 => vec![0; graph.node_count()],
            (_, Some(vectors)) => rounded(unit_rows(vectors, count)),
            (Method::Auto, _) => communities(job, modes, start()?, count)?,
            (Method::Ncut, _) => job.refine(start()?, count, RefineOptions::new(Objective::Ncut))?,
            (Method::MeilaShi, _) => rounded(modes.walk_rows(graph, &vec![1.0; count])),
            (Method::AzranGhahramani, _) => {
                let steps = multiscale::best_length(modes.values(), count);
                rounded(modes.walk_rows(graph, &multiscale::decayed(&modes.values()[..count], steps)))
            }
            (Method::ZelnikManorPerona, _) if options.rounding.is_none() => {
                let points = modes.unit_rows(count);
                Rotation::fit(&points, None).labels(&points)
            }
            _ => rounded(modes.unit_rows(count)),
        })
    };
    counts.iter().map(partition).collect()
}

/// The default method's refinement, on modularity.
///
/// Modularity pulls the volumes together, which is what saves a noisy graph from a split into one giant cluster and
/// some twigs, and what harms clusters that are distinct but unequal. So its resolution falls with the share of weight
/// that is cut, and where the spectrum shows the start to be right, only single nodes move.
fn communities(job: Job, modes: &Modes, start: Vec<u32>, count: usize) -> Result<Vec<u32>, Error> {
    let clusters = Tally::of_clusters(job.graph, &start, count);
    let cut_share = ratio(clusters.iter().map(|set| set.cut).sum(), clusters.iter().map(|set| set.volume).sum());
    let is_settled = Fit::new(job.graph, modes, &start, count).is_some_and(|fit| fit.is_clear());
    let options = RefineOptions {
        ncut_weight: LEAK_WEIGHT / count as f64,
        cycles: (is_settled && !job.options.bounds_sizes()).then_some(0),
        ..RefineOptions::new(Objective::Modularity { resolution: RESOLUTION * cut_share.sqrt() })
    };
    job.refine(start, count, options)
}

/// Rates each count by how well its vectors rotate onto the axes. Returns the spectrum, the ranking and the choice.
pub(super) fn count_by_rotation(job: Job) -> Result<(Modes, Vec<Candidate>, usize), Error> {
    let most = job.options.max_count.min(MOST_ROTATED).min(job.graph.node_count() / 2);
    let modes = job.modes(Form::SYMMETRIC, most + 1, TEXTBOOK_ACCURACY)?;
    job.monitor.phase("counting");
    let (mut candidates, mut last) = (Vec::new(), None);
    for count in 2..=most {
        job.monitor.progress(Progress { done: count - 2, total: most - 1, residual: None })?;
        let rotation = Rotation::fit(&modes.unit_rows(count), last.as_ref());
        candidates.push(Candidate { count, score: last.insert(rotation).quality(), basis: Basis::Rotation });
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let good = candidates.iter().filter(|candidate| candidate.score >= candidates[0].score - QUALITY_TOLERANCE);
    let count = good.map(|candidate| candidate.count).max().unwrap_or(1);
    Ok((modes, candidates, count))
}
