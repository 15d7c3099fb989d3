//! The recipes that round several vectors at once.

use monitor::Progress;

use super::{Start, communities, multiscale};
use crate::modes::{Job, Modes, unit_rows};
use crate::rounding::{Embedding, KmeansOptions, Rotation, kmeans, round};
use crate::{Error, Method, Objective, RefineOptions, Rounding};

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
            (Method::Auto, _) if options.rounding.is_none() => {
                communities::refine(job, modes, Start::new(job, modes, count)?)?
            }
            (Method::Auto, _) => communities::refine(job, modes, Start::rated(job, modes, start()?, count))?,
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
