//! Refinement against brute force and known optima.

use cluster::{ClusterOptions, Method, Objective, RefineOptions, refine};
use monitor::Silent;

use crate::support::{all_partitions, ari, clique_chain, grid, planted, random_graph, run, value, with};

const OBJECTIVES: [Objective; 4] =
    [Objective::Ncut, Objective::RatioCut, Objective::MinMaxCut, Objective::Modularity { resolution: 1.0 }];

#[test]
fn no_objective_rises_and_no_cluster_empties() {
    for seed in 0..10 {
        let graph = random_graph(120, 0.05, seed);
        let start: Vec<u32> = (0..120).map(|node| node % 5).collect();
        for objective in OBJECTIVES {
            let found = refine(&graph, start.clone(), 5, &RefineOptions::new(objective), &Silent).unwrap();
            assert!(value(objective, &graph, &found) < value(objective, &graph, &start));
            assert!((0..5).all(|label| found.contains(&label)));
        }
    }
}

#[test]
fn ncut_reaches_the_optimum_of_small_graphs() {
    for seed in 0..10 {
        let graph = random_graph(9, 0.7, seed);
        let best = all_partitions(9, 3).map(|labels| value(Objective::Ncut, &graph, &labels)).fold(f64::MAX, f64::min);
        assert!(run(&graph, &with(Method::Ncut, 3)).partitions[0].scores.ncut <= best + 1e-9, "seed {seed}");
    }
}

#[test]
fn a_start_that_merges_two_groups_and_splits_a_third_is_repaired() {
    let (graph, truth) = clique_chain(&[12; 6]);
    let start = truth
        .iter()
        .enumerate()
        .map(|(node, &group)| if group == 1 || node < 6 { 2 - u32::from(node < 6) } else { group });
    let found = refine(&graph, start.collect(), 6, &RefineOptions::new(Objective::Ncut), &Silent).unwrap();
    assert_eq!(ari(&found, &truth), 1.0);
}

#[test]
fn a_long_grid_is_cut_straight_across() {
    assert_eq!(run(&grid(30, 240), &with(Method::Ncut, 4)).partitions[0].scores.mincut, 2.0 * 3.0 * 30.0);
}

#[test]
fn size_bounds_hold_even_against_the_structure() {
    for graph in [clique_chain(&[60, 20, 10, 10]).0, planted(100, 3, 0.1).0, random_graph(100, 0.03, 1)] {
        for method in [Method::Ncut, Method::MinMaxCut] {
            for (least, most) in [(25, 25), (20, 30), (1, 26), (24, 100)] {
                let options = ClusterOptions { min_size: Some(least), max_size: Some(most), ..with(method, 4) };
                let sizes = &run(&graph, &options).partitions[0].sizes;
                assert!(sizes.len() == 4 && sizes[0] <= most && sizes[3] >= least, "{method}: {sizes:?}");
            }
        }
    }
}

#[test]
fn bounds_that_cannot_hold_are_refused_with_the_remedy() {
    let options = ClusterOptions { max_size: Some(10), ..ClusterOptions::new(3) };
    let error = cluster::cluster(&grid(10, 10), &options, &Silent).unwrap_err();
    assert!(error.to_string().contains("to 34 or more"), "{error}");
}
