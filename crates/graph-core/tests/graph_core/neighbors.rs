//! Neighbour searches, against brute force.

use graph_core::generate::{Cloud, Shape};
use graph_core::neighbors::{
    Metric, Neighbors, SearchError, SearchMethod, SearchOptions, nearest_among, nearest_neighbors,
};
use graph_core::points::Points;
use monitor::{Cancelled, Monitor, Progress, Silent};
use proptest::prelude::*;

use crate::support::*;

const NONE: usize = usize::MAX;

fn exact(metric: Metric) -> SearchOptions {
    SearchOptions { metric, recall: 1.0, seed: 0 }
}

fn list(neighbors: &Neighbors, point: usize) -> Vec<(f64, u32)> {
    neighbors.distances_of(point).iter().copied().zip(neighbors.indices_of(point).iter().copied()).collect()
}

/// Dimensions for the tree, the cells and the inverted index, each with a share of values that are not zero.
fn shapes() -> impl Strategy<Value = (usize, f64)> {
    prop_oneof![(1..=8usize, Just(0.75)), (9..70usize, 0.05..0.8), (300..400usize, Just(0.006))]
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn exact_search_equals_brute_force_with_ties(
        (dimensions, share) in shapes(), size in 2..300usize, count in 1..40usize, sparse: bool, seed: u64,
    ) {
        let (points, count) = (lattice(size, dimensions, share, seed), count.min(size - 1));
        let (rows, points) = (rows(&points), if sparse { to_sparse(&points) } else { points });
        let (found, _) = nearest_neighbors(&points, count, &exact(Metric::Euclidean), &Silent).unwrap();
        for (point, row) in rows.iter().enumerate() {
            prop_assert_eq!(list(&found, point), brute_force(&rows, row, point, count, Metric::Euclidean));
        }
    }

    #[test]
    fn queries_equal_brute_force_in_any_storage(
        (dimensions, share) in shapes(), size in 1..300usize, count in 1..20usize, sparse: [bool; 2], seed: u64,
    ) {
        let (points, queries) = (lattice(size, dimensions, share, seed), lattice(40, dimensions, share, !seed));
        let (known, asked, count) = (rows(&points), rows(&queries), count.min(size));
        let points = if sparse[0] { to_sparse(&points) } else { points };
        let queries = if sparse[1] { to_sparse(&queries) } else { queries };
        let (found, _) = nearest_among(&points, &queries, count, &exact(Metric::Euclidean), &Silent).unwrap();
        for (query, row) in asked.iter().enumerate() {
            prop_assert_eq!(list(&found, query), brute_force(&known, row, NONE, count, Metric::Euclidean));
        }
    }

    /// Cosine ties fall either way in rounding, so this compares distances.
    #[test]
    fn cosine_distances_equal_brute_force((dimensions, share) in shapes(), size in 6..200usize, sparse: bool, seed: u64) {
        let (points, queries) = (lattice(size, dimensions, share, seed), lattice(20, dimensions, share, !seed));
        let (known, points) = (rows(&points), if sparse { to_sparse(&points) } else { points });
        let (own, _) = nearest_neighbors(&points, 5, &exact(Metric::Cosine), &Silent).unwrap();
        let (among, _) = nearest_among(&points, &queries, 5, &exact(Metric::Cosine), &Silent).unwrap();
        for (found, asked, skips) in [(own, known.clone(), true), (among, rows(&queries), false)] {
            for (point, row) in asked.iter().enumerate() {
                let best = brute_force(&known, row, if skips { point } else { NONE }, 5, Metric::Cosine);
                let measured = found.indices_of(point).iter().map(|&to| distance(row, &known[to as usize], Metric::Cosine));
                assert_close(found.distances_of(point), &best.iter().map(|it| it.0).collect::<Vec<_>>(), 1e-12);
                assert_close(found.distances_of(point), &measured.collect::<Vec<_>>(), 1e-12);
            }
        }
    }
}

#[test]
fn each_kind_of_data_gets_its_algorithm() {
    let method = |points: &Points| nearest_neighbors(points, 3, &SearchOptions::default(), &Silent).unwrap().1.method;
    assert_eq!(method(&cloud(100, 3, 0)), SearchMethod::KdTree);
    assert_eq!(method(&cloud(100, 30, 0)), SearchMethod::AllCells);
    assert_eq!(method(&to_sparse(&lattice(100, 1000, 0.005, 0))), SearchMethod::InvertedIndex);
}

#[test]
fn exact_search_survives_far_outliers_and_tight_clusters() {
    let mut rows = rows(&cloud(600, 20, 3));
    rows[..200].iter_mut().flatten().for_each(|value| *value = 1e6 + *value * 1e-4);
    rows[200].fill(1e15);
    rows.iter_mut().for_each(|row| row[7] = 42.0);
    let points = Points::dense(rows.concat(), 20).unwrap();
    let (found, _) = nearest_neighbors(&points, 5, &exact(Metric::Euclidean), &Silent).unwrap();
    for point in (0..rows.len()).filter(|&point| point != 200) {
        let best = brute_force(&rows, &rows[point], point, 5, Metric::Euclidean);
        assert_eq!(found.indices_of(point), best.iter().map(|it| it.1).collect::<Vec<_>>());
    }
}

#[test]
fn scale_shift_and_number_type_change_no_neighbour() {
    for dimensions in [3, 24] {
        let points = mapped(&cloud(400, dimensions, 5), |value| (value * 60_000.0).round());
        let search = |points: &Points| nearest_neighbors(points, 6, &SearchOptions::default(), &Silent).unwrap().0;
        let (plain, values) = (search(&points), rows(&points).concat());
        let narrow: Vec<u16> = values.iter().map(|&value| value as u16).collect();
        let single: Vec<f32> = values.iter().map(|&value| value as f32).collect();
        assert_eq!(search(&Points::dense(narrow, dimensions).unwrap()), plain);
        assert_eq!(search(&Points::dense(single, dimensions).unwrap()), plain);
        assert_eq!(search(&mapped(&points, |value| value + 1e12)), plain);
        for factor in [1e-250, 1e250] {
            assert_eq!(search(&mapped(&points, |value| value * factor)).indices(), plain.indices());
        }
    }
}

fn manifold(points: usize, dimensions: usize) -> Points<'static> {
    Cloud { shape: Shape::Manifold, points, dimensions, groups: 10, ..Cloud::default() }.generate().unwrap().0
}

fn true_recall(found: &Neighbors, known: &[Vec<f64>], asked: &[Vec<f64>], skips: bool, metric: Metric) -> f64 {
    let sample = (0..asked.len()).step_by(asked.len() / 300);
    let total = sample.len() * found.count();
    let hits = sample.map(|point| {
        let best = brute_force(known, &asked[point], if skips { point } else { NONE }, found.count(), metric);
        best.iter().filter(|it| found.indices_of(point).contains(&it.1)).count()
    });
    hits.sum::<usize>() as f64 / total as f64
}

#[test]
fn approximate_search_meets_and_reports_its_recall() {
    let points = manifold(10_000, 32);
    let known = rows(&points);
    for (metric, recall) in [(Metric::Euclidean, 0.99), (Metric::Cosine, 0.99), (Metric::Euclidean, 0.8)] {
        let (found, report) =
            nearest_neighbors(&points, 10, &SearchOptions { metric, recall, seed: 0 }, &Silent).unwrap();
        let measured = true_recall(&found, &known, &known, true, metric);
        assert_eq!(report.method, SearchMethod::NearCells);
        assert!(measured >= recall, "{measured}");
        assert!((report.recall.unwrap() - measured).abs() < (1.0 - recall) / 2.0, "{report:?} {measured}");
    }
}

#[test]
fn approximate_queries_meet_the_recall() {
    let all = manifold(18_000, 96);
    let [points, queries] = [0..9000, 9000..18_000].map(|range| all.select(&range.collect::<Vec<_>>()));
    let (found, report) = nearest_among(&points, &queries, 10, &SearchOptions::default(), &Silent).unwrap();
    assert_eq!(report.method, SearchMethod::NearCells);
    assert!(true_recall(&found, &rows(&points), &rows(&queries), false, Metric::Euclidean) >= 0.99);
}

/// The manifold is searched in a projection. In the other set, a small dense group hides in it, whose
/// neighbours depend on every dimension, so the projection must be given up.
#[test]
fn wide_points_meet_the_recall_whether_or_not_they_are_flat() {
    let flat = manifold(8400, 100);
    let centre = flat.row(0);
    let mut rough = rows(&flat);
    for (row, noise) in rough.iter_mut().zip(uniform(1000 * 100, 1).chunks(100)) {
        *row = centre.iter().zip(noise).map(|(centre, noise)| centre + 0.01 * noise).collect();
    }
    for points in [flat, Points::dense(rough.concat(), 100).unwrap()] {
        let search = || nearest_neighbors(&points, 10, &SearchOptions::default(), &Silent).unwrap();
        let ((found, report), known) = (on_threads(3, search), rows(&points));
        let measured = true_recall(&found, &known, &known, true, Metric::Euclidean);
        assert!(measured >= 0.99 && report.recall.is_none_or(|recall| (recall - measured).abs() < 0.006), "{measured}");
        assert!(found == on_threads(1, search).0);
    }
}

#[test]
fn a_flood_of_copies_is_counted_and_listed() {
    let points = Points::dense(vec![7u8; 50_000 * 12], 12).unwrap();
    let (found, report) = nearest_neighbors(&points, 3, &SearchOptions::default(), &Silent).unwrap();
    assert_eq!(report.duplicates, 49_999);
    assert_eq!((found.indices_of(1), found.indices_of(40_000)), (&[0, 2, 3][..], &[0, 1, 2][..]));
}

#[test]
fn impossible_searches_are_errors() {
    let (points, options) = (cloud(5, 2, 0), SearchOptions::default());
    for count in [0, 5] {
        let error = nearest_neighbors(&points, count, &options, &Silent).unwrap_err();
        assert_eq!(error, SearchError::BadCount { count, points: 5 });
    }
    let no_recall = SearchOptions { recall: 0.0, ..options };
    assert_eq!(nearest_neighbors(&points, 1, &no_recall, &Silent).unwrap_err(), SearchError::BadRecall(0.0));
    let huge = Points::dense(vec![f64::MAX, -f64::MAX], 1).unwrap();
    assert_eq!(nearest_neighbors(&huge, 1, &options, &Silent).unwrap_err(), SearchError::Overflow);
    let error = nearest_among(&points, &cloud(1, 3, 0), 1, &options, &Silent).unwrap_err();
    assert!(error.to_string().contains("3 coordinates"));
}

#[test]
fn a_monitor_can_cancel() {
    struct Stop;
    impl Monitor for Stop {
        fn progress(&self, _: Progress) -> Result<(), Cancelled> {
            Err(Cancelled)
        }
    }
    for dimensions in [2, 20] {
        let outcome = nearest_neighbors(&cloud(100, dimensions, 0), 2, &SearchOptions::default(), &Stop);
        assert_eq!(outcome.unwrap_err(), SearchError::Cancelled(Cancelled));
    }
}

#[test]
fn foreign_lists_are_sorted_checked_and_lose_the_point_itself() {
    let found = Neighbors::new(&[0, 2, 1, 1, 0, 2, 1, 2, 0], &[0., 3., 1., 0., 1., 2., 2., 0., 3.], 3).unwrap();
    assert_eq!((found.indices(), found.distances()), (&[1, 2, 0, 2, 1, 0][..], &[1., 3., 1., 2., 2., 3.][..]));
    assert!(matches!(Neighbors::new(&[1, 2], &[1.0, 1.0], 1), Err(SearchError::BadIndex { point: 1, .. })));
    assert!(matches!(Neighbors::new(&[1, 0], &[1.0, f64::NAN], 1), Err(SearchError::BadDistance { point: 1, .. })));
}
