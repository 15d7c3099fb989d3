//! Each published method on an example or a theorem of its paper.

use cluster::{ClusterOptions, Counts, Method, Rounding, Threshold, UNCLUSTERED, cluster_points};
use graph_core::Graph;
use graph_core::points::Points;
use monitor::Silent;
use rand::RngExt;

use crate::support::*;

#[test]
fn every_method_parts_two_cliques() {
    let (graph, truth) = clique_chain(&[12, 11]);
    for method in graph_methods().filter(|&method| method != Method::Separator) {
        assert_eq!(run(&graph, &with(method, 2)).labels(), truth, "{method}");
    }
}

#[test]
fn every_method_gives_the_count_on_awkward_graphs() {
    let star: Vec<_> = (1..9).map(|leaf| [0, leaf]).collect();
    let lists = [vec![], vec![[0, 1]], star, clique(0..9), [clique(0..3), clique(3..7)].concat()];
    let graphs = lists.iter().map(|edges| Graph::from_edges(9, edges).unwrap()).chain([grid(1, 9), grid(1, 1)]);
    for graph in graphs {
        for method in graph_methods().filter(|&method| method != Method::Separator) {
            for count in [1, 2, 3, 8, 9].into_iter().filter(|&count| count <= graph.node_count()) {
                assert_eq!(run(&graph, &with(method, count)).partitions[0].sizes.len(), count, "{method}, {graph:?}");
            }
            assert!(!run(&graph, &ClusterOptions { method, ..Default::default() }).partitions[0].sizes.is_empty());
        }
    }
}

#[test]
fn mincut_takes_a_twig_where_ratiocut_and_ncut_take_the_halves() {
    let edges = [clique(0..8), clique(8..16), vec![[0, 8], [1, 9], [15, 16]]].concat();
    let graph = Graph::from_edges(17, &edges).unwrap();
    assert_eq!(run(&graph, &with(Method::MinCut, 2)).partitions[0].sizes, [16, 1]);
    for method in [Method::RatioCut, Method::ShiMalik, Method::MinMaxCut] {
        assert_eq!(run(&graph, &with(method, 2)).partitions[0].sizes, [9, 8], "{method}");
    }
}

#[test]
fn the_sides_of_fiedlers_vector_are_connected() {
    for seed in 0..10 {
        let graph = random_graph(40, 0.2, seed);
        let found = run(&graph, &with(Method::Fiedler, 2));
        for side in 0..2 {
            let nodes: Vec<u32> = (0..40).filter(|&node| found.labels()[node as usize] == side).collect();
            assert_eq!(graph.subgraph(&nodes).components().sizes.len(), 1);
        }
    }
}

/// The cockroach of Guattery and Miller (1998): half of a ladder has no rungs.
#[test]
fn a_median_split_cuts_every_rung_of_the_cockroach() {
    let rungs = edges_of(&grid(2, 20)).into_iter().filter(|&[a, b]| b - a == 1 || a >= 10);
    let graph = Graph::from_edges(40, &rungs.collect::<Vec<_>>()).unwrap();
    let median = ClusterOptions { threshold: Some(Threshold::Median), ..with(Method::Fiedler, 2) };
    assert_eq!(run(&graph, &median).partitions[0].scores.mincut, 2.0 * 10.0);
    assert!(run(&graph, &with(Method::RatioCut, 2)).partitions[0].scores.mincut <= 2.0 * 2.0);
}

#[test]
fn the_separator_of_a_grid_is_one_short_line() {
    let graph = grid(11, 30);
    let found = run(&graph, &with(Method::Separator, 2));
    assert_eq!((found.splits[0].separator, &found.partitions[0].sizes[..]), (11, &[165, 154][..]));
    let sides = edges_of(&graph).into_iter().map(|ends| ends.map(|end| found.labels()[end as usize]));
    assert!(sides.into_iter().all(|[a, b]| a == b || a.max(b) == UNCLUSTERED));
}

#[test]
fn scott_and_longuet_higgins_group_the_blocks_of_a_proximity_matrix() {
    let (graph, truth) = clique_chain(&[20, 14, 9]);
    assert_eq!(run(&graph, &with(Method::ScottLonguetHiggins, 3)).labels(), truth);
}

#[test]
fn costeira_and_kanade_tell_subspaces_apart_that_cross_at_the_origin() {
    let mut random = random(0);
    let mut values = Vec::new();
    for rank in [4, 3, 2] {
        let motion: Vec<f64> = (0..30 * rank).map(|_| normal(&mut random)).collect();
        for _ in 0..100 {
            let shape: Vec<f64> = (0..rank).map(|_| normal(&mut random)).collect();
            values.extend(motion.chunks(rank).map(|row| row.iter().zip(&shape).map(|(a, b)| a * b).sum::<f64>()));
        }
    }
    let points = Points::dense(values, 30).unwrap();
    let graph = Graph::from_edges(300, &[]).unwrap();
    let found = cluster_points(&points, &graph, &with(Method::CosteiraKanade, 3), &Silent).unwrap();
    assert_eq!(ari(found.labels(), &(0..300).map(|point| point / 100).collect::<Vec<_>>()), 1.0);
}

#[test]
fn perona_and_freeman_lift_a_foreground_from_a_background_without_structure() {
    let edges = [edges_of(&random_graph(200, 0.02, 0)), clique(0..25)].concat();
    let found = run(&Graph::from_edges(200, &edges).unwrap(), &with(Method::PeronaFreeman, 2));
    assert_eq!(found.labels(), (0..200).map(|node| u32::from(node < 25)).collect::<Vec<_>>());
}

#[test]
fn shi_and_malik_stop_at_the_ncut_limit_and_their_levels_are_nested() {
    let (graph, truth) = clique_chain(&[16, 15, 14, 13, 12]);
    let found = run(&graph, &ClusterOptions { method: Method::ShiMalik, hierarchy: true, ..Default::default() });
    assert_eq!((found.labels(), found.partitions.len()), (&truth[..], 4));
    for pair in found.partitions.windows(2) {
        let together =
            |level: usize, [a, b]: [u32; 2]| pair[level].labels[a as usize] == pair[level].labels[b as usize];
        assert!(clique(0..70).into_iter().all(|ends| together(0, ends) || !together(1, ends)));
    }
}

#[test]
fn meila_and_shi_are_exact_on_a_lumpable_walk() {
    // Each node sends the same shares to the blocks as the rest of its block, whatever its degree.
    let (mut random, flows) = (random(0), [[6.0, 2.0, 1.0], [2.0, 5.0, 1.0], [1.0, 1.0, 4.0]]);
    let shares: Vec<f64> = (0..15).map(|_| random.random_range(0.2..1.0)).collect();
    // Nodes come in twins, and edges join only the two halves, which makes up for the missing self-loops.
    let edges: Vec<[u32; 2]> = (0..15).flat_map(|a| (15..30).map(move |b| [a, b])).collect();
    let weight = |&[a, b]: &[u32; 2]| {
        let (a, b) = (a as usize, b as usize - 15);
        flows[a / 5][b / 5] * shares[a] * shares[b]
    };
    let graph = Graph::from_weighted_edges(30, &edges, &edges.iter().map(weight).collect::<Vec<_>>()).unwrap();
    let found = &run(&graph, &with(Method::MeilaShi, 3)).partitions[0];
    assert_eq!(found.labels, (0..30).map(|node| node % 15 / 5).collect::<Vec<_>>());
    assert!(found.evidence.lumpability_error < 1e-7);
    let block = |at: usize| flows[0][at] * shares[5 * at..][..5].iter().sum::<f64>();
    assert_close(found.evidence.lumped_chain.as_ref().unwrap()[0][1], block(1) / (0..3).map(block).sum::<f64>());
}

#[test]
fn ng_jordan_and_weiss_are_exact_in_their_ideal_case_with_every_rounding() {
    let edges = [edges_of(&grid(5, 8)), clique(40..60), vec![[60, 61], [61, 62]]].concat();
    let graph = Graph::from_edges(63, &edges).unwrap();
    for &rounding in Rounding::ALL {
        let found = run(&graph, &ClusterOptions { rounding: Some(rounding), ..with(Method::NgJordanWeiss, 3) });
        assert_eq!(found.labels(), graph.components().labels, "{rounding}");
    }
}

#[test]
fn minmaxcut_keeps_overlapping_groups_balanced() {
    let (graph, truth) = planted(600, 2, 0.2);
    let found = run(&graph, &with(Method::MinMaxCut, 2));
    assert!(ari(found.labels(), &truth) > 0.9);
    assert!(found.partitions[0].scores.minmaxcut <= value(cluster::Objective::MinMaxCut, &graph, &truth));
}

#[test]
fn zelnik_manor_and_perona_rate_the_true_count_best() {
    let (graph, truth) = planted(400, 4, 0.005);
    let found = run(&graph, &ClusterOptions { method: Method::ZelnikManorPerona, ..Default::default() });
    assert_eq!(ari(found.labels(), &truth), 1.0);
    assert!(found.candidates.iter().any(|candidate| candidate.count == 4 && candidate.score > 0.999));
}

#[test]
fn azran_and_ghahramani_find_both_scales_of_groups_within_groups() {
    let (chain, truth) = clique_chain(&[10; 6]);
    let edges = edges_of(&chain);
    let weights: Vec<f64> = edges.iter().map(|&[a, b]| if a / 20 == b / 20 { 1.0 } else { 1e-3 }).collect();
    let graph = Graph::from_weighted_edges(60, &edges, &weights).unwrap();
    let options = ClusterOptions { hierarchy: true, counts: Counts::Auto, ..with(Method::AzranGhahramani, 1) };
    let found = run(&graph, &options);
    let level = |count: usize| &found.partitions.iter().find(|level| level.sizes.len() == count).unwrap().labels;
    assert_eq!(level(6), &truth);
    assert_eq!(level(3), &truth.iter().map(|group| group / 2).collect::<Vec<_>>());
}

#[test]
fn the_semidefinite_relaxation_stays_balanced_where_a_sweep_cuts_off_a_tail() {
    let (core, truth) = planted(400, 2, 0.1);
    let tail: Vec<_> = (399..430).map(|node| [node, node + 1]).collect();
    let graph = Graph::from_edges(431, &[edges_of(&core), tail].concat()).unwrap();
    assert!(run(&graph, &with(Method::ShiMalik, 2)).partitions[0].sizes[1] < 40);
    assert!(ari(&run(&graph, &with(Method::Semidefinite, 2)).labels()[..400], &truth) > 0.95);
}
