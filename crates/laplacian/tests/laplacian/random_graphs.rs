use graph_core::Graph;
use laplacian::{Accuracy, EigenOptions, Error, Kind, Solver, eigenpairs};
use monitor::Silent;

use crate::graphs::*;
use crate::verify::{SOLVERS, assert_spectrum, dense_eigenvalues};

const KINDS: [Kind; 3] = [Kind::Symmetric, Kind::RandomWalk, Kind::Combinatorial];

fn check(graph: &Graph, count: usize, regularization: f64, seed: u64) {
    for laplacian in KINDS {
        let expected = dense_eigenvalues(graph, laplacian, regularization);
        for solver in SOLVERS {
            let options = EigenOptions { laplacian, solver, regularization, seed, ..EigenOptions::new(count) };
            assert_spectrum(graph, &options, &expected);
        }
    }
}

#[test]
fn connected_graphs_agree_with_a_dense_solve() {
    for seed in 0..12 {
        let pick = |values: &[usize]| values[seed as usize % values.len()];
        let graph = random(330, pick(&[0, 60, 1500]), pick(&[330, 12]), pick(&[0, 0, 2, 3]) as f64, seed);
        check(&graph, pick(&[2, 3, 6, 17, 31]), 0.0, seed);
    }
}

#[test]
fn disconnected_graphs_agree_with_a_dense_solve() {
    let twin = random(150, 100, 20, 1.0, 1);
    let graph = union(&[path(2).graph, twin.clone(), path(1).graph, random(200, 300, 200, 0.0, 2), twin]);
    for count in [1, 3, 5, 6, 18] {
        check(&graph, count, 0.0, 0);
    }
    check(&from_edges(120, []), 4, 0.0, 0);
}

#[test]
fn regularized_graphs_agree_with_a_dense_solve() {
    let pairs = union(&vec![path(2).graph; 30]);
    check(&random(300, 200, 30, 1.0, 3), 7, 0.3, 0);
    check(&union(&[pairs, path(1).graph, random(300, 400, 300, 0.0, 4)]), 9, 0.5, 0);
}

#[test]
fn scaling_all_weights_changes_only_the_unit() {
    let graph = random(300, 300, 40, 1.0, 5);
    for factor in [1e-30, 1e-9, 1e9, 1e30] {
        check(&from_edges(300, edges(&graph).map(|(u, v, weight)| (u, v, weight * factor))), 5, 0.0, 0);
    }
}

#[test]
fn weak_links_between_dense_parts_are_resolved() {
    let parts = union(&(0..5).map(|seed| random(70, 400, 70, 0.0, seed)).collect::<Vec<_>>());
    for weak in [1e-3, 1e-6, 1e-14] {
        let links = (1..5).map(|part| (part * 70 - 1, part * 70, weak * part as f64));
        let graph = from_edges(350, edges(&parts).chain(links));
        check(&graph, 3, 0.0, 0);
        check(&graph, 8, 0.0, 0);
    }
}

#[test]
fn outliers_on_faint_edges_get_the_walks_own_entries() {
    // Two single outliers, a chain that fades away, and a pair that holds together and has a tiny eigenvalue.
    let faint =
        [(0, 300, 1e-40), (9, 301, 1e-200), (5, 302, 1e-12), (302, 303, 1e-30), (7, 304, 1e-90), (304, 305, 1e-60)];
    check(&from_edges(306, edges(&random(300, 600, 40, 1.0, 6)).chain(faint)), 6, 0.0, 0);
}

#[test]
fn a_crowd_of_negligible_eigenvalues_stalls_no_preconditioned_solver() {
    let faint = (0..200).map(|outlier| (outlier, 300 + outlier, 10f64.powf(-6.0 - outlier as f64 / 20.0)));
    let graph = from_edges(500, edges(&random(300, 900, 300, 1.0, 7)).chain(faint));
    for solver in [Solver::Auto, Solver::ShiftInvert, Solver::Lobpcg] {
        let options = EigenOptions { laplacian: Kind::Combinatorial, solver, ..EigenOptions::new(3) };
        assert_spectrum(&graph, &options, &[0.0; 3]);
    }
}

#[test]
fn bad_requests_are_refused() {
    let error = |options| eigenpairs(&path(5).graph, &options, &Silent).unwrap_err();
    assert_eq!(error(EigenOptions::new(6)), Error::TooManyPairs { count: 6, nodes: 5 });
    let two = EigenOptions::new(2);
    let accuracy = Accuracy::Residual(f64::NAN);
    for options in
        [EigenOptions::new(0), EigenOptions { accuracy, ..two }, EigenOptions { regularization: -1.0, ..two }]
    {
        assert!(matches!(error(options), Error::InvalidOption(_)));
    }
}

#[test]
fn a_few_eigenvalues_far_below_the_rest_do_not_overflow_the_filter() {
    let blocks = union(&(0..4).map(|seed| random(1500, 9000, 1500, 0.0, seed)).collect::<Vec<_>>());
    let graph = from_edges(6000, edges(&blocks).chain(edges(&random(6000, 0, 6000, 0.0, 9))));
    for (regularization, count) in [(1.5, 26), (15.0, 13), (15.0, 2)] {
        let solve = |solver, accuracy| {
            let options = EigenOptions { solver, regularization, accuracy, ..EigenOptions::new(count) };
            eigenpairs(&graph, &options, &Silent).unwrap().values
        };
        let (rough, sharp) =
            (solve(Solver::Lanczos, Accuracy::Relative(0.1)), solve(Solver::Lobpcg, Accuracy::Relative(0.01)));
        assert!(
            rough.iter().zip(&sharp).all(|(rough, sharp)| (rough / sharp - 1.0).abs() < 0.1),
            "{rough:?} {sharp:?}"
        );
    }
}

#[test]
fn a_tight_cluster_of_eigenvalues_keeps_six_digits() {
    // Equal tails on different nodes give nearly equal eigenvalues.
    for seed in 0..4 {
        let link = |node: usize| (node, if node.is_multiple_of(50) { node / 50 * 7 } else { node - 1 }, 1.0);
        let graph = from_edges(700, edges(&random(200, 1500, 200, 0.0, seed)).chain((200..700).map(link)));
        let expected = dense_eigenvalues(&graph, Kind::Combinatorial, 0.0);
        for (solver, count) in [(Solver::Auto, 2), (Solver::ShiftInvert, 3), (Solver::Lobpcg, 2)] {
            let options = EigenOptions { laplacian: Kind::Combinatorial, solver, ..EigenOptions::new(count) };
            assert_spectrum(&graph, &options, &expected);
        }
    }
}

#[test]
fn graphs_of_mostly_leaves_agree_with_a_dense_solve() {
    let core = random(110, 150, 110, 1.0, 3);
    // Of each hub's leaves most are alike. With 90 pairs, those in which leaves cancel are wanted too.
    let leaves = (110..460).map(|leaf| (leaf % 5, leaf, if leaf % 7 == 0 { 0.3 } else { 1.0 }));
    let (ends, weights): (Vec<_>, Vec<_>) =
        edges(&core).chain(leaves).map(|(u, v, w)| ([u as u32, v as u32], w)).unzip();
    let graph = Graph::from_weighted_edges(460, &ends, &weights).unwrap();
    for (count, regularization) in [(6, 0.0), (6, 0.4), (90, 0.0)] {
        check(&graph, count, regularization, 0);
    }
}

#[test]
fn many_close_values_at_a_loose_tolerance_stay_within_it() {
    let planted =
        graph_core::generate::PlantedPartition { nodes: 12_000, groups: 40, degree: 10.0, ..Default::default() };
    let graph = planted.generate().unwrap().0;
    let solve = |accuracy| eigenpairs(&graph, &EigenOptions { accuracy, ..EigenOptions::new(41) }, &Silent).unwrap();
    let (loose, tight) = (solve(Accuracy::Relative(0.1)).values, solve(Accuracy::default()).values);
    assert!(loose.iter().zip(&tight).all(|(loose, exact)| (loose - exact).abs() <= 0.1 * tight[40]));
}

#[test]
fn a_gap_after_the_wanted_values_spares_a_sharper_filter() {
    let planted = graph_core::generate::PlantedPartition { degree: 10.0, ..Default::default() };
    let spectrum = eigenpairs(&planted.generate().unwrap().0, &EigenOptions::new(planted.groups), &Silent).unwrap();
    assert!(spectrum.solves[0].convergence.products < 500);
}
