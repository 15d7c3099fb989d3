//! Roundings on rows whose groups are known.

use cluster::rounding::{Embedding, KmeansOptions, discretize, kmeans, pivoted_qr, split};
use cluster::{Objective, Threshold};

use crate::support::{ari, clique_chain, normal, random};

/// Noisy rows near the axes of a reflected frame, in groups of these sizes.
fn near_axes(sizes: &[usize]) -> (Embedding, Vec<u32>) {
    let truth: Vec<u32> = (0..).zip(sizes).flat_map(|(group, &size)| vec![group; size]).collect();
    let points = Embedding::from_fn(truth.len(), sizes.len(), |node, row| {
        let mut random = random(node as u64);
        for (axis, entry) in (0..).zip(row) {
            *entry = (f64::from(axis == truth[node]) - 2.0 / sizes.len() as f64 + 0.02 * normal(&mut random)) as f32;
        }
    });
    (points, truth)
}

#[test]
fn every_rounding_finds_groups_of_unequal_size() {
    for sizes in [&[50, 7][..], &[300, 40, 40, 9, 100], &[20; 37], &[20_000, 300, 5000]] {
        let (points, truth) = near_axes(sizes);
        for labels in
            [kmeans(&points, sizes.len(), &KmeansOptions::default()), discretize(&points), pivoted_qr(&points)]
        {
            assert_eq!(ari(&labels, &truth), 1.0, "{sizes:?}");
        }
    }
}

#[test]
fn equal_rows_still_use_every_label() {
    let points = Embedding::from_fn(6, 4, |_, row| row.fill(0.5));
    for labels in [kmeans(&points, 4, &KmeansOptions::default()), discretize(&points), pivoted_qr(&points)] {
        assert!((0..4).all(|label| labels.contains(&label)), "{labels:?}");
    }
}

#[test]
fn the_four_thresholds_split_where_they_say() {
    let (graph, vector) = (clique_chain(&[5, 3]).0, [-2.0, -1.0, 1.0, 2.0, 3.0, 4.0, 5.0, 20.0]);
    for (threshold, below) in [(Threshold::Zero, 2), (Threshold::Median, 4), (Threshold::Sweep, 5), (Threshold::Gap, 7)]
    {
        let wanted: Vec<bool> = (0..8).map(|node| node < below).collect();
        assert_eq!(split(&graph, &vector, threshold, Objective::Ncut), wanted, "{threshold}");
    }
}
