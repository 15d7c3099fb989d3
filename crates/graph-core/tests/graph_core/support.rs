//! Random point sets, and the plain computations that the fast ones must match.

use graph_core::Graph;
use graph_core::neighbors::Metric;
use graph_core::points::Points;
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Coordinates that are uniform from 0 to 1.
pub fn uniform(count: usize, seed: u64) -> Vec<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| random.random()).collect()
}

pub fn cloud(points: usize, dimensions: usize, seed: u64) -> Points<'static> {
    Points::dense(uniform(points * dimensions, seed), dimensions).unwrap()
}

/// Small whole numbers, a share of which are not zero, so that ties and copies abound.
pub fn lattice(points: usize, dimensions: usize, share: f64, seed: u64) -> Points<'static> {
    let value = |uniform: f64| if uniform < share { 1 + (3.0 * uniform / share) as u8 } else { 0 };
    Points::dense(uniform(points * dimensions, seed).into_iter().map(value).collect::<Vec<_>>(), dimensions).unwrap()
}

pub fn rows(points: &Points) -> Vec<Vec<f64>> {
    (0..points.len()).map(|point| points.row(point)).collect()
}

pub fn mapped(points: &Points, map: impl Fn(f64) -> f64) -> Points<'static> {
    Points::dense(rows(points).concat().into_iter().map(map).collect::<Vec<_>>(), points.dimensions()).unwrap()
}

pub fn to_sparse(points: &Points) -> Points<'static> {
    let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in rows(points) {
        for (column, value) in (0u32..).zip(row).filter(|entry| entry.1 != 0.0) {
            indices.push(column);
            values.push(value);
        }
        offsets.push(values.len());
    }
    Points::sparse(offsets, indices, values, points.dimensions()).unwrap()
}

pub fn distance(a: &[f64], b: &[f64], metric: Metric) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    match metric {
        Metric::Euclidean => a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt(),
        Metric::Cosine => match (dot(a, a), dot(b, b)) {
            (0.0, 0.0) => 0.0,
            (0.0, _) | (_, 0.0) => 1.0,
            (aa, bb) => 1.0 - dot(a, b) / (aa * bb).sqrt(),
        },
    }
}

/// The nearest rows to a query as (distance, row), with ties to the lower row.
pub fn brute_force(rows: &[Vec<f64>], query: &[f64], skip: usize, count: usize, metric: Metric) -> Vec<(f64, u32)> {
    let others = (0..rows.len()).filter(|&row| row != skip);
    let mut all: Vec<_> = others.map(|row| (distance(query, &rows[row], metric), row as u32)).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.truncate(count);
    all
}

pub fn dense_weights(graph: &Graph) -> Vec<Vec<f64>> {
    let mut matrix = vec![vec![0.0; graph.node_count()]; graph.node_count()];
    for (node, row) in matrix.iter_mut().enumerate() {
        graph.edges(node).for_each(|(other, weight)| row[other] = weight);
    }
    matrix
}

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (at, (a, b)) in found.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= tolerance * b.abs().max(1.0), "{a} is not {b} at {at}");
    }
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
