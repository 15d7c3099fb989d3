//! Graphs of points, against the formulas on a dense matrix of distances.

use graph_core::Graph;
use graph_core::affinity::{
    AffinityError, Connection, GraphOptions, LinkError, Links, Step, Weighting, graph_and_kernel, graph_from_neighbors,
    graph_from_points,
};
use graph_core::generate::{Cloud, Shape};
use graph_core::neighbors::{Metric, SearchOptions, nearest_neighbors};
use graph_core::points::Points;
use monitor::Silent;
use proptest::prelude::*;

use crate::support::*;

fn graph(points: &Points, options: &GraphOptions) -> Graph {
    graph_from_points(points, options, &Silent).unwrap().0
}

/// The weights as the documentation defines them.
fn by_definition(points: &Points, options: &GraphOptions) -> Vec<Vec<f64>> {
    let (rows, metric, size) = (rows(points), options.search.metric, points.len());
    let lists: Vec<_> = (0..size).map(|i| brute_force(&rows, &rows[i], i, options.neighbors, metric)).collect();
    let last: Vec<f64> = lists.iter().map(|list| list[list.len() - 1].0).collect();
    let mut sorted = last.clone();
    sorted.sort_by(f64::total_cmp);
    let weight = |i: usize, j: usize| {
        let d = distance(&rows[i], &rows[j], metric);
        let lists_other = |a: usize, b: usize| lists[a].iter().any(|it| it.1 as usize == b);
        let sees = match options.connection {
            Connection::Nearest => [lists_other(i, j), lists_other(j, i)],
            Connection::Mutual => [lists_other(i, j) && lists_other(j, i); 2],
            Connection::Ball { radius } => [d <= radius; 2],
            Connection::Full => [true; 2],
        };
        let adaptive = |end: usize, point: usize| f64::from(sees[end]) * (-4.0 * (d / last[point]).powi(2)).exp();
        match options.weighting {
            _ if i == j || sees == [false; 2] => 0.0,
            Weighting::Adaptive => (adaptive(0, i) + adaptive(1, j)) / 2.0,
            Weighting::Binary => 1.0,
            Weighting::Gaussian { sigma } => (-(d / sigma.unwrap_or(sorted[size / 2])).powi(2)).exp(),
            Weighting::LocalScaling => (-d * d / (lists[i][6].0 * lists[j][6].0)).exp(),
            Weighting::Cosine => (1.0 - d).max(0.0),
        }
    };
    let plain: Vec<Vec<f64>> = (0..size).map(|i| (0..size).map(|j| weight(i, j)).collect()).collect();
    let factor = |i: usize| plain[i].iter().sum::<f64>().max(1e-100).powf(-options.density_exponent);
    (0..size).map(|i| (0..size).map(|j| plain[i][j] * factor(i) * factor(j)).collect()).collect()
}

fn any_options() -> impl Strategy<Value = GraphOptions> {
    use Weighting::*;
    let connections = [Connection::Nearest, Connection::Mutual, Connection::Ball { radius: 0.9 }, Connection::Full];
    let weightings = [Adaptive, Binary, Gaussian { sigma: None }, Gaussian { sigma: Some(0.7) }, LocalScaling, Cosine];
    let [connection, weighting] = [connections.len(), weightings.len()].map(|count| 0..count);
    (connection, weighting, 7..12usize, 0..3u8).prop_map(move |(connection, weighting, neighbors, halves)| {
        let metric = if weightings[weighting] == Cosine { Metric::Cosine } else { Metric::Euclidean };
        GraphOptions {
            connection: connections[connection],
            weighting: weightings[weighting],
            neighbors,
            density_exponent: f64::from(halves) / 2.0,
            search: SearchOptions { metric, ..SearchOptions::default() },
            ..GraphOptions::default()
        }
    })
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn every_graph_follows_its_formula(options in any_options(), dimensions in 3..12usize, seed: u64) {
        let points = mapped(&cloud(50, dimensions, seed), |value| value - 0.4);
        let found = dense_weights(&graph(&points, &options));
        assert_close(&found.concat(), &by_definition(&points, &options).concat(), 1e-10);
        prop_assert!((0..50).all(|i| (0..50).all(|j| found[i][j] == found[j][i])));
    }

    #[test]
    fn a_step_from_a_new_point_is_a_distribution(options in any_options(), seed: u64) {
        let (points, queries) = (cloud(50, 3, seed), mapped(&cloud(10, 3, !seed), |value| 3.0 * value - 1.0));
        let kernel = graph_and_kernel(&points, &options, &Silent).unwrap().2;
        let total = |step: Step| if let Step::To(row) = step { row.iter().map(|it| it.1).sum() } else { 0.0 };
        assert_close(&kernel.steps(&points, &queries, &Silent, total).unwrap().0, &[1.0; 10], 1e-12);
        let same = |step: Step| if let Step::Same(point) = step { Some(point) } else { None };
        let (found, _) = kernel.steps(&points, &points, &Silent, same).unwrap();
        prop_assert_eq!(found, (0..50).map(Some).collect::<Vec<_>>());
    }
}

#[test]
fn a_step_has_the_weights_of_the_graph_with_the_new_point() {
    let all = cloud(61, 2, 4);
    let (points, query) = (all.select(&(0..60).collect::<Vec<_>>()), all.select(&[60]));
    for connection in [Connection::Ball { radius: 0.3 }, Connection::Full] {
        let weighting = Weighting::Gaussian { sigma: Some(0.2) };
        let options = GraphOptions { connection, weighting, ..GraphOptions::default() };
        let whole = graph(&all, &options);
        let expected: Vec<f64> = dense_weights(&whole)[60][..60].iter().map(|it| it / whole.degree(60)).collect();
        let kernel = graph_and_kernel(&points, &options, &Silent).unwrap().2;
        let spread = |step: Step| {
            let (Step::To(row), mut dense) = (step, vec![0.0; 60]) else { panic!("the point is new") };
            row.iter().for_each(|&(point, share)| dense[point as usize] = share);
            dense
        };
        assert_close(&kernel.steps(&points, &query, &Silent, spread).unwrap().0[0], &expected, 1e-12);
    }
}

#[test]
fn scale_shift_and_constant_columns_change_no_weight() {
    let (points, options) = (cloud(200, 4, 1), GraphOptions::default());
    let plain = dense_weights(&graph(&points, &options)).concat();
    let widened: Vec<f64> = rows(&points).into_iter().flat_map(|row| row.into_iter().chain([5.0; 9])).collect();
    let changed = [
        mapped(&points, |x| x * 1e-200),
        mapped(&points, |x| x * 1e200),
        mapped(&points, |x| x + 1e5),
        Points::dense(widened, 13).unwrap(),
    ];
    for points in changed {
        assert_close(&dense_weights(&graph(&points, &options)).concat(), &plain, 1e-8);
    }
}

#[test]
fn copies_hang_on_their_first_and_change_nothing_else() {
    let points = cloud(80, 2, 2);
    let with_copies = points.select(&(0..80).chain([5; 40]).collect::<Vec<_>>());
    let (found, report) = graph_from_points(&with_copies, &GraphOptions::default(), &Silent).unwrap();
    assert_eq!(report.search.unwrap().duplicates, 40);
    assert_eq!(found.subgraph(&(0..80).collect::<Vec<_>>()), graph(&points, &GraphOptions::default()));
    assert!((80..120).all(|copy| found.neighbors(copy) == [5]));
}

#[test]
fn degenerate_sets_make_connected_graphs() {
    for values in [vec![1.0], vec![1.0, 2.0], vec![3.0; 20], vec![0.0, 0.0, 1.0, 1e100]] {
        let points = Points::dense(values, 1).unwrap();
        let found = graph(&points, &GraphOptions { connect: true, ..GraphOptions::default() });
        assert_eq!(found.components().sizes, [points.len()]);
    }
}

#[test]
fn bridges_join_each_group_to_the_next_by_its_closest_point() {
    let line: Vec<f64> = (0..200).map(|point| f64::from(point % 40 + point / 40 * 1000)).collect();
    let (points, options) = (Points::dense(line, 1).unwrap(), GraphOptions { connect: true, ..Default::default() });
    let (found, report) = graph_from_points(&points, &options, &Silent).unwrap();
    assert_eq!((report.components, report.bridges, found.components().sizes.len()), (5, 4, 1));
    let weights = dense_weights(&found);
    assert!([40, 80, 120, 160].iter().all(|&first| (1e-6..1e-2).contains(&weights[first - 1][first])));
}

#[test]
fn given_lists_make_the_graph_of_their_points() {
    let (points, options) = (cloud(150, 3, 6), GraphOptions::default());
    let (lists, _) = nearest_neighbors(&points, 14, &options.search, &Silent).unwrap();
    assert_eq!(graph_from_neighbors(&lists, &options).unwrap().0, graph(&points, &options));
}

#[test]
fn graphs_past_the_limit_are_refused() {
    let points = cloud(3000, 2, 0);
    for connection in [Connection::Full, Connection::Ball { radius: 0.5 }] {
        let options = GraphOptions { connection, max_edges: 100_000, ..GraphOptions::default() };
        assert!(matches!(graph_from_points(&points, &options, &Silent), Err(AffinityError::TooManyEdges { .. })));
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    for (shape, dimensions) in [(Shape::Manifold, 20), (Shape::Moons, 2)] {
        let points = Cloud { shape, points: 9000, dimensions, groups: 6, ..Cloud::default() }.generate().unwrap().0;
        let build = || graph(&points, &GraphOptions { connect: true, ..GraphOptions::default() });
        assert!(on_threads(1, build) == on_threads(5, build));
    }
}

#[test]
fn links_add_and_remove_edges_and_tell_which_hold() {
    let path = || Graph::from_edges(4, &[[0, 1], [1, 2], [2, 3]]).unwrap();
    let links = Links { must: vec![[0, 3]], cannot: vec![[2, 1]] };
    let weights = dense_weights(&links.apply(path()).unwrap());
    assert_eq!((weights[3][0], weights[1][2], weights[0][1]), (2.0, 0.0, 1.0));
    let broken = links.broken(&[0, 0, 1, 1]);
    assert_eq!((broken.must, broken.cannot), (vec![0], vec![]));
    let contradictory = Links { must: vec![[0, 1], [1, 2]], cannot: vec![[0, 3], [2, 0]] };
    assert_eq!(contradictory.apply(path()).unwrap_err(), LinkError::Contradiction { place: 1 });
}
