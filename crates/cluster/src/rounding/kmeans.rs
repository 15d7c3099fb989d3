//! k-means with the greedy k-means++ start (Arthur and Vassilvitskii 2007).
//!
//! Several starts run side by side on a sample of the rows, and the best goes on with all of them.

use rand::RngExt;
use rayon::prelude::*;

use super::embedding::{Embedding, dot};
use crate::numbering::fill_empty;
use crate::random::{Random, stream};

/// The rows in the sample, unless that is under `SAMPLE_PER_CLUSTER` for each cluster.
const SAMPLE: usize = 8192;
const SAMPLE_PER_CLUSTER: usize = 32;
/// Multiplications for which one more start is not worth making.
const START_BUDGET: usize = 1 << 25;
/// Multiplications beyond which the start takes its first draw, and iterations are cut short.
const RUN_BUDGET: usize = 1 << 33;
/// Iterations end when fewer than one row in this many changes its cluster.
const SETTLED: usize = 1000;

/// Limits on the work of [`kmeans`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KmeansOptions {
    /// The most starts. Large problems get fewer.
    pub starts: usize,
    /// The most iterations of one start, and of the last run on all rows.
    pub iterations: usize,
    /// Seeds the sample and the starts.
    pub seed: u64,
}

impl Default for KmeansOptions {
    fn default() -> Self {
        Self { starts: 10, iterations: 50, seed: 0 }
    }
}

struct Fit {
    centres: Vec<f64>,
    labels: Vec<u32>,
    /// Half the squared error, less a constant of the data.
    error: f64,
}

/// Labels that use every value below `count`, which must be between 1 and the number of rows.
pub fn kmeans(points: &Embedding, count: usize, options: &KmeansOptions) -> Vec<u32> {
    let size = SAMPLE.max(SAMPLE_PER_CLUSTER * count);
    let sample = (points.rows() > 2 * size).then(|| sample(points, size, &mut stream(options.seed, 0)));
    let trial = sample.as_ref().unwrap_or(points);
    let starts = (START_BUDGET / (trial.rows() * count * trial.dimensions())).max(2).min(options.starts.max(1));
    let fits = (1..=starts)
        .into_par_iter()
        .map(|start| lloyd(trial, plus_plus(trial, count, &mut stream(options.seed, start)), options.iterations));
    let best = fits.collect::<Vec<_>>().into_iter().min_by(|a, b| a.error.total_cmp(&b.error));
    let best = best.expect("there is a start");
    let mut labels = if sample.is_some() { lloyd(points, best.centres, options.iterations) } else { best }.labels;
    fill_empty(&mut labels, count);
    labels
}

/// Random rows, and the longest row along each axis: a small cluster that a vector singles out must not be missed.
fn sample(points: &Embedding, size: usize, random: &mut Random) -> Embedding {
    let mut extremes = vec![(0.0, 0); points.dimensions()];
    for node in 0..points.rows() {
        for (extreme, value) in extremes.iter_mut().zip(points.row(node)) {
            if value.abs() > extreme.0 {
                *extreme = (value.abs(), node);
            }
        }
    }
    let mut nodes = rand::seq::index::sample(random, points.rows(), size).into_vec();
    nodes.extend(extremes.iter().map(|extreme| extreme.1));
    nodes.sort_unstable();
    points.select(&nodes)
}

/// Draws each centre in proportion to its squared distance from those before, keeping the best of a few draws.
fn plus_plus(points: &Embedding, count: usize, random: &mut Random) -> Vec<f64> {
    let distances_with = |node: usize, known: &[f32]| -> (f64, usize, Vec<f32>) {
        let centre = points.row(node);
        let distances = known.iter().enumerate().map(|(other, known)| known.min(distance(points.row(other), centre)));
        let distances: Vec<f32> = distances.collect();
        (distances.iter().map(|&value| f64::from(value)).sum(), node, distances)
    };
    let mut chosen = distances_with(random.random_range(0..points.rows()), &vec![f32::INFINITY; points.rows()]);
    let mut nodes = vec![chosen.1];
    let tries =
        (2 + count.ilog2() as usize / 2).min(RUN_BUDGET / 8 / (points.rows() * count * points.dimensions())).max(1);
    while nodes.len() < count {
        let draws = (0..tries).map(|_| {
            let mut left = random.random::<f64>() * chosen.0;
            let drawn = chosen.2.iter().position(|&distance| {
                left -= f64::from(distance);
                left < 0.0
            });
            distances_with(drawn.unwrap_or(0), &chosen.2)
        });
        chosen = draws.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are draws");
        nodes.push(chosen.1);
    }
    nodes.iter().flat_map(|&node| points.row(node)).map(|&value| value.into()).collect()
}

/// The squared distance, summed in lanes so that the compiler can use vector instructions.
#[inline]
fn distance(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_tail), (b, b_tail)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += (a[lane] - b[lane]).powi(2));
    }
    sums.iter().sum::<f32>() + a_tail.iter().zip(b_tail).map(|(a, b)| (a - b).powi(2)).sum::<f32>()
}

fn lloyd(points: &Embedding, mut centres: Vec<f64>, iterations: usize) -> Fit {
    let width = points.dimensions();
    let count = centres.len() / width;
    let iterations = iterations.min((RUN_BUDGET / (points.rows() * count * width)).max(2));
    let mut previous = Vec::new();
    for iteration in 1.. {
        let offsets = centres.chunks_exact(width).map(|centre| centre.iter().map(|x| x * x / 2.0).sum());
        let (labels, minima) = points.assign(&centres, &offsets.collect::<Vec<_>>());
        let same = labels.iter().zip(&previous).filter(|(new, old)| new == old).count();
        if iteration >= iterations || (labels.len() - same) * SETTLED <= labels.len() {
            return Fit { centres, labels, error: minima.into_iter().map(f64::from).sum() };
        }
        let sums = points.sums(&labels, count);
        let sizes = crate::numbering::sizes(&labels, count);
        for ((centre, sum), &size) in centres.chunks_exact_mut(width).zip(sums.chunks_exact(width)).zip(&sizes) {
            if size > 0 {
                centre.iter_mut().zip(sum).for_each(|(value, sum)| *value = sum / size as f64);
            }
        }
        // A centre that lost all its rows starts again from the row that is served worst.
        if let Some(empty) = sizes.iter().position(|&size| size == 0) {
            let error = |node: usize| dot(points.row(node), points.row(node)) / 2.0 + f64::from(minima[node]);
            let worst = (0..points.rows()).max_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0);
            centres[empty * width..].iter_mut().zip(points.row(worst)).for_each(|(value, &row)| *value = row.into());
        }
        previous = labels;
    }
    unreachable!("the iterations are bounded")
}
