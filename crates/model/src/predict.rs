//! Reading a result off the step of the walk from each new point.

use graph_core::NO_GROUP;
use graph_core::affinity::Step;
use graph_core::neighbors::SearchReport;
use graph_core::points::Points;
use monitor::Monitor;

use crate::{Error, Model, Outcome};

/// Where no point around has a positive score, their probabilities alone decide.
const SMALLEST_SCORE: f64 = 1e-250;

/// The result for new points. Its kind is that of the model's [`Outcome`].
#[derive(Clone, Debug, PartialEq)]
pub enum Prediction {
    /// For each partition, the cluster of every point or [`NO_GROUP`].
    Clusters(Vec<Vec<u32>>),
    /// Classes.
    Labels {
        /// The class of each point, or [`NO_GROUP`] if no point around it has one.
        classes: Vec<u32>,
        /// The mean, over the step, of the scores for that class.
        scores: Vec<f64>,
    },
    /// A row of coordinates for each point.
    Embedding(Vec<f64>),
}

impl Model<'_> {
    /// Extends the result to new points, which come as the fitted ones did before any transform.
    pub fn predict(&self, points: &Points, monitor: &dyn Monitor) -> Result<(Prediction, SearchReport), Error> {
        Ok(match self.outcome() {
            Outcome::Clusters(partitions) => {
                let choose = |step: Step| partitions.iter().map(|of| vote(step, of, |_| 1.0).0).collect::<Vec<_>>();
                let (rows, report) = self.steps(points, monitor, choose)?;
                let column = |partition: usize| rows.iter().map(|row| row[partition]).collect();
                (Prediction::Clusters((0..partitions.len()).map(column).collect()), report)
            }
            Outcome::Labels { classes, scores, .. } => {
                let (rows, report) = self.steps(points, monitor, |step| vote(step, classes, |old| scores[old]))?;
                let (classes, scores) = rows.into_iter().unzip();
                (Prediction::Labels { classes, scores }, report)
            }
            Outcome::Embedding { eigenvalues, coordinates, .. } => {
                let (rows, report) = self.steps(points, monitor, |step| extend(step, coordinates, eigenvalues))?;
                (Prediction::Embedding(rows.concat()), report)
            }
        })
    }

    /// The mean, over the step from each new point, of any `values` with a row for each fitted point. This extends
    /// class probabilities, for one.
    pub fn average(&self, points: &Points, values: &[f64], monitor: &dyn Monitor) -> Result<Vec<f64>, Error> {
        if !values.len().is_multiple_of(self.point_count()) {
            return Err(Error::Mismatch);
        }
        let ones = vec![1.0; values.len() / self.point_count()];
        Ok(self.steps(points, monitor, |step| extend(step, values, &ones))?.0.concat())
    }

    fn steps<T: Send>(
        &self,
        points: &Points,
        monitor: &dyn Monitor,
        read: impl Fn(Step) -> T + Sync,
    ) -> Result<(Vec<T>, SearchReport), Error> {
        if points.dimensions() != self.dimensions() {
            return Err(Error::WrongDimensions { found: points.dimensions(), expected: self.dimensions() });
        }
        Ok(self.0.kernel.steps(&self.0.points, &self.0.transform.apply(points)?, monitor, read)?)
    }
}

/// The group with the most probability times score, and that sum. Ties go to the lower group.
fn vote(step: Step, groups: &[u32], score: impl Fn(usize) -> f64) -> (u32, f64) {
    let row = match step {
        Step::Same(old) => return (groups[old as usize], score(old as usize)),
        Step::To(row) => row,
    };
    let votes = row.iter().map(|&(old, share)| (groups[old as usize], share * score(old as usize).max(SMALLEST_SCORE)));
    let mut votes: Vec<_> = votes.filter(|vote| vote.0 != NO_GROUP).collect();
    votes.sort_by_key(|vote| vote.0);
    let totals = votes.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|vote| vote.1).sum::<f64>()));
    totals.reduce(|best, next| if next.1 > best.1 { next } else { best }).unwrap_or((NO_GROUP, 0.0))
}

/// Σⱼ p(x, j) ψ(j) / λ for each column ψ of `values`.
fn extend(step: Step, values: &[f64], eigenvalues: &[f64]) -> Vec<f64> {
    let row_of = |old: u32| &values[old as usize * eigenvalues.len()..][..eigenvalues.len()];
    let row = match step {
        Step::Same(old) => return row_of(old).to_vec(),
        Step::To(row) => row,
    };
    let mut sums = vec![0.0; eigenvalues.len()];
    for &(old, share) in row {
        sums.iter_mut().zip(row_of(old)).for_each(|(sum, value)| *sum += share * value);
    }
    sums.iter_mut().zip(eigenvalues).for_each(|(sum, eigenvalue)| *sum /= eigenvalue);
    sums
}
