//! The bounds hold, and are tight where the theory says so.

use cluster::{Method, Objective};
use graph_core::Graph;

use crate::support::{all_partitions, clique, graph_methods, planted, random_graph, run, value, with};

#[test]
fn every_bound_holds_for_every_method() {
    for seed in 0..4 {
        let graph = planted(150, 3, 0.1 + 0.1 * seed as f64).0;
        for method in graph_methods() {
            let evidence = &run(&graph, &with(method, 2)).partitions[0].evidence;
            assert!(evidence.objective.lower_bound > 0.0);
            assert!(evidence.objective.lower_bound <= evidence.objective.value, "{method}: {evidence:?}");
            assert!(evidence.cut.lower_bound <= evidence.cut.value, "{method}: {evidence:?}");
            let fit = evidence.fit.unwrap();
            assert!(method == Method::Separator || fit.misfit <= fit.misfit_bound + 1e-3, "{method}: {fit:?}");
        }
    }
}

#[test]
fn no_partition_is_under_the_spectral_bound() {
    for seed in 0..5 {
        let graph = random_graph(8, 0.8, seed);
        for (method, objective) in [(Method::MeilaShi, Objective::Ncut), (Method::RatioCut, Objective::RatioCut)] {
            let bound = run(&graph, &with(method, 3)).partitions[0].evidence.objective.lower_bound;
            assert!(all_partitions(8, 3).all(|labels| value(objective, &graph, &labels) >= bound));
        }
    }
}

#[test]
fn a_sweep_cut_lies_between_cheegers_bounds() {
    for seed in 0..10 {
        let found = &run(&random_graph(60, 0.2, seed), &with(Method::ShiMalik, 2)).partitions[0];
        let [low, high] = found.evidence.cheeger.unwrap();
        assert!(low > 0.0 && (low..=high).contains(&found.scores.conductance));
    }
}

#[test]
fn two_cliques_joined_node_by_node_meet_the_bounds_exactly() {
    let edges = [clique(0..10), clique(10..20), (0..10).map(|node| [node, node + 10]).collect()].concat();
    let evidence = &run(&Graph::from_edges(20, &edges).unwrap(), &with(Method::Fiedler, 2)).partitions[0].evidence;
    assert_eq!((evidence.objective.value, evidence.cut.value), (2.0, 20.0));
    assert!(evidence.objective.lower_bound > 2.0 - 1e-6 && evidence.cut.lower_bound > 20.0 - 1e-6);
    assert!(evidence.fit.unwrap().misfit < 1e-6 && evidence.fit.unwrap().is_clear());
}

#[test]
fn a_random_graph_has_no_clear_clusters() {
    let found = run(&planted(2000, 1, 0.0).0, &with(Method::Auto, 4));
    assert!(!found.partitions[0].evidence.fit.unwrap().is_clear());
}
