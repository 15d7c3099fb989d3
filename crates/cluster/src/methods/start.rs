//! The partition that a refinement starts from.

use monitor::Silent;

use crate::merging::merge_clusters;
use crate::modes::{Job, Modes};
use crate::rounding::{KmeansOptions, kmeans, pivoted_qr};
use crate::{Error, Fit, Objective, RefineOptions, Tally, refine};

/// From this count on, k-means has spare centres.
const MANY_CLUSTERS: usize = 24;

/// A partition, with what the spectrum says about it.
pub(crate) struct Start {
    pub labels: Vec<u32>,
    pub clusters: Vec<Tally>,
    pub fit: Option<Fit>,
}

impl Start {
    pub fn rated(job: Job, modes: &Modes, labels: Vec<u32>, count: usize) -> Self {
        let clusters = Tally::of_clusters(job.graph, &labels, count);
        Self { fit: Fit::new(job.graph, modes, &labels, &clusters), labels, clusters }
    }

    /// The [`tidy_partition`](Job::tidy_partition). If one of its clusters leaks far more than a wide gap promises,
    /// k-means may have split a large one and joined two very small ones, which pivoted QR tells apart.
    pub fn new(job: Job, modes: &Modes, count: usize) -> Result<Self, Error> {
        let (start, values) = (Self::rated(job, modes, job.tidy_partition(modes, count)?, count), modes.values());
        let Some(fit) = start.fit else { return Ok(start) };
        // How far the last wanted value, and the leakiest cluster, lie above the first.
        let (spread, leak) = (values[count - 1] - values[0], fit.eigengap / fit.separation);
        if !(fit.eigengap > spread && leak > spread + fit.eigengap / 3.0) {
            return Ok(start);
        }
        let pivoted = pivoted_qr(&modes.walk_rows(job.graph, &vec![1.0; count]));
        let other = Self::rated(job, modes, job.tidied(pivoted, count)?, count);
        Ok(if other.fit.is_some_and(|other| other.is_clear() && other.separation > 2.0 * fit.separation) {
            other
        } else {
            start
        })
    }
}

impl Job<'_> {
    /// A quick k-means on the unit rows of up to `count` vectors.
    pub fn tidy_partition(&self, modes: &Modes, count: usize) -> Result<Vec<u32>, Error> {
        let quick = KmeansOptions { starts: 6, iterations: 8, seed: self.options.seed };
        let round = |centres| self.tidied(kmeans(&modes.unit_rows(count), centres, &quick), centres);
        if count < MANY_CLUSTERS || 4 * count > self.graph.node_count() {
            return round(count);
        }
        // Among many clusters k-means joins a few and halves as many. With centres to spare it only halves, which
        // merging undoes.
        let spare = count + count / 3;
        let mut labels = round(spare)?;
        merge_clusters(self.graph, &mut labels, spare, count, Objective::Ncut);
        // Components may be left over.
        labels.iter_mut().for_each(|label| *label %= count as u32);
        self.tidied(labels, count)
    }

    /// Greedy moves remove the cut that is only due to rounding.
    fn tidied(&self, labels: Vec<u32>, count: usize) -> Result<Vec<u32>, Error> {
        refine(
            self.graph,
            labels,
            count,
            &RefineOptions { cycles: Some(0), ..RefineOptions::new(Objective::Ncut) },
            &Silent,
        )
    }
}
