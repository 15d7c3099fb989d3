//! The recipes that round several vectors at once.

use monitor::Progress;

use super::multiscale;
use crate::evidence::Fit;
use crate::modes::{Job, Modes, unit_rows};
use crate::objective::ratio;
use crate::rounding::{Embedding, KmeansOptions, Rotation, kmeans, round};
use crate::{Error, Method, Objective, RefineOptions, Rounding, Tally};

/// The default method's resolution on a graph is this times the root of the share of weight that its start cuts.
const RESOLUTION: f64 = 2.25;
/// The weight in its cost of the clusters' mean cut(A) / vol(A).
const LEAK_WEIGHT: f64 = 0.5;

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
            None => job.tidy_partition(modes, count),
        };
        Ok(match (options.method, &affinity) {
            _ if count == 1 => vec![0; graph.node_count()],
            (_, Some(vectors)) => rounded(unit_rows(vectors, count)),
            (Method::Auto, _) => communities(job, modes, start()?, count)?,
            (Method::Ncut, _) => job.refine(start()?, count, RefineOptions::new(Objective::Ncut))?,
            (Method::MeilaShi, _) => rounded(modes.walk_rows(graph, &vec![1.0; count])),
            (Method::Dhillon, _) => {
                // The constant first vector moves no row.
                let points = modes.walk_rows(graph, &vec![1.0; 1 + count.next_power_of_two().ilog2() as usize]);
                kmeans(&points, count, &KmeansOptions { seed: options.seed, ..KmeansOptions::default() })
            }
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
    let is_settled = Fit::new(job.graph, modes, &start, count)
        .is_some_and(|fit| fit.is_clear() || (!job.is_geometric && fit.is_stable()));
    // The cut share of points depends on how many there are, so only its relative change is weighed against the balance.
    let resolution =
        if job.points.is_some() { (cut_share * count as f64).min(1.0) } else { RESOLUTION * cut_share.sqrt() };
    let options = RefineOptions {
        ncut_weight: LEAK_WEIGHT / count as f64,
        cycles: (is_settled && !job.options.bounds_sizes()).then_some(0),
        ..RefineOptions::new(Objective::Modularity { resolution })
    };
    job.refine(start, count, options)
}
