//! Exact cuts against brute force.

use cluster::Objective;
use cluster::flow::{global_min_cut, min_st_cut, vertex_separator};
use graph_core::Graph;

use crate::support::{all_partitions, assert_close, edges_of, random_graph, value};

fn weight(graph: &Graph, side: &[bool]) -> f64 {
    value(Objective::MinCut, graph, &side.iter().map(|&first| first.into()).collect::<Vec<_>>()) / 2.0
}

fn lightest(graph: &Graph, allowed: impl Fn(&Vec<u32>) -> bool) -> f64 {
    let cuts = all_partitions(graph.node_count(), 2).filter(allowed);
    cuts.map(|labels| value(Objective::MinCut, graph, &labels) / 2.0).fold(f64::INFINITY, f64::min)
}

#[test]
fn the_global_cut_is_the_lightest_of_all() {
    for seed in 0..60 {
        let weighted = random_graph(9, 0.3 + seed as f64 / 100.0, seed);
        for graph in [Graph::from_edges(9, &edges_of(&weighted)).unwrap(), weighted] {
            let cut = global_min_cut(&graph).unwrap();
            assert!(cut.side.contains(&true) && cut.side.contains(&false));
            assert_close(cut.weight, lightest(&graph, |_| true));
            assert_close(cut.weight, weight(&graph, &cut.side));
        }
    }
}

#[test]
fn the_cut_between_terminals_is_the_lightest_that_parts_them() {
    for seed in 0..60 {
        let graph = random_graph(9, 0.5, seed);
        let cut = min_st_cut(&graph, &[0, 1], &[2]);
        assert_eq!(cut.side[..3], [true, true, false]);
        assert_close(cut.weight, lightest(&graph, |labels| labels[..3] == [0, 0, 1]));
        assert_close(cut.weight, weight(&graph, &cut.side));
    }
}

#[test]
fn the_separator_is_a_smallest_cover_of_the_cut_edges() {
    for seed in 0..60 {
        let graph = random_graph(10, 0.3, seed);
        let side: Vec<bool> = (0..10).map(|node| node % 2 == 0).collect();
        let cut: Vec<_> = edges_of(&graph).into_iter().filter(|[a, b]| a % 2 != b % 2).collect();
        let covers = |set: &u32| cut.iter().all(|[a, b]| (set >> a | set >> b) & 1 == 1);
        let found: u32 = vertex_separator(&graph, &side).iter().map(|node| 1 << node).sum();
        assert!(covers(&found));
        assert_eq!(Some(found.count_ones()), (0..1 << 10).filter(covers).map(u32::count_ones).min());
    }
}
