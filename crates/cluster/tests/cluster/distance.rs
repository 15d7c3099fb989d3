//! Distances of pairs, and nearest nodes.

use std::collections::HashSet;

use cluster::diffusion::{Approximation, DistanceKind, DistanceOptions, Distances, Way, distances, nearest};
use graph_core::Graph;
use monitor::Silent;

use crate::dense::{Dense, assert_near, assert_same_on_any_threads, nearly_bipartite, random_pairs, shapes, union};
use crate::support::{clique, grid, planted, random_graph};

const RESISTANCES: [DistanceKind; 3] = [DistanceKind::Resistance, DistanceKind::Commute, DistanceKind::Amplified];

fn of_kind(kind: DistanceKind) -> DistanceOptions {
    DistanceOptions { kind, ..DistanceOptions::default() }
}

fn at_time(time: u64) -> DistanceOptions {
    DistanceOptions { time: Some(time), ..DistanceOptions::default() }
}

fn measure(graph: &Graph, pairs: &[[u32; 2]], options: DistanceOptions) -> Distances {
    distances(graph, pairs, &options, &Silent).unwrap()
}

#[test]
fn every_way_to_the_diffusion_distance_meets_its_definition() {
    let mut ways = HashSet::new();
    for graph in shapes() {
        let dense = Dense::new(&graph);
        for time in [0, 1, 2, 15, 64, 301, 20_000] {
            let exact = dense.diffusion(time);
            for pairs in
                [random_pairs(dense.nodes, 5, time), random_pairs(12, 150, 1), random_pairs(dense.nodes, 900, 2)]
            {
                let found = measure(&graph, &pairs, at_time(time));
                pairs.iter().zip(found.values).for_each(|(&pair, value)| assert_near(value, exact(pair), 1e-6, 1e-11));
                ways.extend(found.ways.iter().map(|way| way.0.to_string()));
            }
        }
    }
    assert_eq!(ways, ["local-walks", "walks", "chebyshev", "eigenpairs", "by-node"].map(String::from).into());
}

#[test]
fn long_walks_on_a_cycle_have_their_closed_form() {
    // The first distance has fallen to 1e-23, and the second is past what any number of products could reach.
    for (nodes, time) in [(201, 440_000), (6001, 50_000_001)] {
        let cycle =
            Graph::from_edges(nodes, &(0..nodes as u32).map(|at| [at, (at + 1) % nodes as u32]).collect::<Vec<_>>());
        let angle = |wave: usize| std::f64::consts::TAU * wave as f64 / nodes as f64;
        let term = |wave| angle(wave).cos().abs().powf(2.0 * time as f64) * (2.0 - 2.0 * (7.0 * angle(wave)).cos());
        let found = measure(&cycle.unwrap(), &[[3, 10]], at_time(time));
        assert_near(found.values[0], (1..nodes).map(term).sum::<f64>().sqrt(), 1e-6, 0.0);
    }
}

#[test]
fn truncated_distances_lie_within_their_bounds() {
    let graph = nearly_bipartite(10, 30, 1);
    let (dense, pairs) = (Dense::new(&graph), random_pairs(300, 100, 2));
    let found = measure(&graph, &pairs, DistanceOptions { approximation: Approximation::Truncated(6), ..at_time(90) });
    let exact = dense.diffusion(90);
    for ((&pair, value), bound) in pairs.iter().zip(found.values).zip(found.bounds.unwrap()) {
        assert!((-1e-7..=bound).contains(&(exact(pair) - value)));
    }
}

#[test]
fn resistances_meet_their_definitions() {
    for graph in shapes().into_iter().chain([union(&[grid(1, 1), random_graph(90, 0.9, 1), grid(1, 1)], 1)]) {
        let (dense, pairs) = (Dense::new(&graph), random_pairs(graph.node_count(), 400, 1));
        let ([plain, commute, amplified], exact) =
            (RESISTANCES.map(|kind| measure(&graph, &pairs, of_kind(kind))), dense.resistance());
        for (at, &pair) in pairs.iter().enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
            let [x, z] = pair.map(|node| node as usize);
            assert_near(plain.values[at], exact(pair), 1e-9, 0.0);
            if exact(pair).is_finite() {
                let (dx, dz, weight) = (dense.degrees[x], dense.degrees[z], dense.weights[(x, z)]);
                assert_near(commute.values[at], exact(pair) * dense.volume_around(x), 1e-9, 0.0);
                assert_near(
                    amplified.values[at],
                    exact(pair) - 1.0 / dx - 1.0 / dz + 2.0 * weight / (dx * dz),
                    1e-7,
                    1e-12,
                );
            } else {
                assert!(commute.values[at].is_infinite() && amplified.values[at].is_infinite());
            }
        }
    }
}

#[test]
fn iterative_resistances_on_a_hypercube_have_their_closed_form() {
    let edges: Vec<_> = (0..1 << 13).flat_map(|node| (0..13).map(move |bit| [node, node ^ 1 << bit])).collect();
    let cube = Graph::from_edges(1 << 13, &edges).unwrap();
    let parity = |bits: u32| f64::from(bits.count_ones() % 2);
    let exact = |[x, z]: [u32; 2]| {
        (1..1 << 13).map(|wave: u32| 2.0 * parity(wave & (x ^ z)) / f64::from(wave.count_ones())).sum::<f64>() / 8192.0
    };
    for (pairs, way) in [(random_pairs(1 << 13, 20, 1), Way::Solves), (random_pairs(10, 100, 2), Way::ByNode)] {
        let found = measure(&cube, &pairs, of_kind(DistanceKind::Resistance));
        assert_eq!(found.ways[0].0, way);
        pairs.iter().zip(found.values).for_each(|(&pair, value)| assert_near(value, exact(pair), 1e-7, 0.0));
    }
}

#[test]
fn a_weak_link_keeps_its_digits() {
    let edges = [clique(0..50), clique(50..100), vec![[49, 50]]].concat();
    let weights: Vec<_> = edges.iter().map(|&edge| if edge == [49, 50] { 1e-14 } else { 1.0 }).collect();
    let graph = Graph::from_weighted_edges(100, &edges, &weights).unwrap();
    let found = measure(&graph, &[[0, 99], [0, 1], [60, 70]], of_kind(DistanceKind::Resistance));
    found.values.iter().zip([1e14, 0.04, 0.04]).for_each(|(&value, wanted)| assert_near(value, wanted, 1e-10, 0.0));
}

#[test]
fn a_sketch_keeps_its_stated_error() {
    let (graph, pairs) = (union(&[planted(500, 5, 0.1).0, grid(5, 6)], 1), random_pairs(530, 3000, 1));
    for options in RESISTANCES.map(of_kind).into_iter().chain([at_time(5)]) {
        let found = measure(&graph, &pairs, DistanceOptions { approximation: Approximation::Sketch(0.2), ..options });
        assert_eq!(found.ways[0].0, Way::Sketch);
        let exact = measure(&graph, &pairs, options).values;
        let misses = found.values.iter().zip(exact).filter(|&(value, exact)| (value - exact).abs() > 0.2 * exact);
        assert!(misses.count() <= 60, "{options:?}");
    }
}

#[test]
fn the_nearest_nodes_are_those_of_a_full_search() {
    for graph in [union(&[planted(700, 7, 0.1).0, grid(2, 2)], 1), nearly_bipartite(25, 30, 2)] {
        let pairs: Vec<_> = (1..graph.node_count() as u32).map(|other| [0, other]).collect();
        let truncated = DistanceOptions { approximation: Approximation::Truncated(5), ..at_time(9) };
        for options in RESISTANCES.map(of_kind).into_iter().chain([at_time(2), at_time(30), truncated]) {
            let (all, found) =
                (measure(&graph, &pairs, options).values, nearest(&graph, 0, 8, &options, &Silent).unwrap());
            let mut sorted = all.clone();
            sorted.sort_by(f64::total_cmp);
            assert_eq!((found.nodes.len(), found.undecided), (8, 0));
            for (rank, (&node, &value)) in found.nodes.iter().zip(&found.values).enumerate() {
                assert_near(value, sorted[rank], 1e-6, 0.0);
                assert_near(value, all[node as usize - 1], 1e-6, 0.0);
            }
        }
    }
    assert!(nearest(&grid(60, 60), 0, 5, &of_kind(DistanceKind::Resistance), &Silent).unwrap().measured < 100);
}

#[test]
fn nodes_without_edges_are_infinitely_far_and_bad_requests_are_refused() {
    for graph in [Graph::from_edges(3, &[[0, 1]]).unwrap(), Graph::from_edges(3, &[]).unwrap()] {
        for options in RESISTANCES.map(of_kind).into_iter().chain([at_time(2), DistanceOptions::default()]) {
            assert_eq!(measure(&graph, &[[2, 2], [0, 2]], options).values, [0.0, f64::INFINITY]);
            assert!(nearest(&graph, 2, 4, &options, &Silent).unwrap().nodes.is_empty());
            assert!(distances(&graph, &[[0, 3]], &options, &Silent).is_err());
        }
        assert!(
            distances(&graph, &[], &DistanceOptions { kind: DistanceKind::Commute, ..at_time(1) }, &Silent).is_err()
        );
    }
}

#[test]
fn distances_are_the_same_on_any_threads() {
    let (graph, pairs) = (nearly_bipartite(70, 80, 1), random_pairs(5600, 40, 1));
    for options in [at_time(4), at_time(200), of_kind(DistanceKind::Amplified)] {
        assert_same_on_any_threads(|| measure(&graph, &pairs, options));
    }
}
