//! Graph construction and derived graphs, against dense matrices.

use graph_core::{Cleanup, Graph, GraphError, Repeats};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NODES: usize = 12;
type Dense = [[f64; NODES]; NODES];

fn dense(graph: &Graph) -> Dense {
    let mut matrix = Dense::default();
    for (node, row) in matrix.iter_mut().enumerate().take(graph.node_count()) {
        assert!(graph.neighbors(node).is_sorted_by(|a, b| a < b));
        graph.edges(node).for_each(|(target, weight)| row[target] = weight);
    }
    matrix
}

fn edge_lists() -> impl Strategy<Value = (Vec<[u32; 2]>, Vec<f64>)> {
    let edge = ([0..NODES as u32, 0..NODES as u32], (0..4).prop_map(f64::from));
    prop::collection::vec(edge, 0..40).prop_map(|edges| edges.into_iter().unzip())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn building_matches_a_dense_matrix((edges, weights) in edge_lists(), sum: bool) {
        let mut expected = Dense::default();
        for (&[u, v], &weight) in edges.iter().zip(&weights).filter(|([u, v], _)| u != v) {
            let (u, v) = (u as usize, v as usize);
            expected[u][v] = if sum { expected[u][v] + weight } else { expected[u][v].max(weight) };
            expected[v][u] = expected[u][v];
        }
        let repeats = if sum { Repeats::Sum } else { Repeats::Largest };
        let (graph, _) = Graph::build(NODES, &edges, Some(&weights), repeats).unwrap();
        prop_assert_eq!(dense(&graph), expected);
        prop_assert_eq!(Graph::from_sprs(graph.to_sprs().to_csc().view()).unwrap().0, graph);
    }

    #[test]
    fn derived_graphs_match_a_dense_matrix(
        (edges, weights) in edge_lists(),
        order in Just((0..NODES as u32).collect::<Vec<_>>()).prop_shuffle(),
        labels in prop::collection::vec(0..4u32, NODES),
    ) {
        let graph = Graph::from_weighted_edges(NODES, &edges, &weights).unwrap();
        let (matrix, mut induced, mut contracted) = (dense(&graph), Dense::default(), Dense::default());
        for (u, v) in (0..NODES * NODES).map(|at| (at / NODES, at % NODES)) {
            if u.max(v) < 8 {
                induced[u][v] = matrix[order[u] as usize][order[v] as usize];
            }
            if labels[u] != labels[v] {
                contracted[labels[u] as usize][labels[v] as usize] += matrix[u][v];
            }
        }
        prop_assert_eq!(dense(&graph.subgraph(&order[..8])), induced);
        prop_assert_eq!(dense(&graph.contract(&labels, 4)), contracted);
    }
}

#[test]
fn a_long_list_spans_many_tasks_and_buckets() {
    let nodes = 300_000;
    let ring: Vec<_> = (0..nodes).map(|node| [node, (node + 7919) % nodes]).collect();
    let graph = Graph::from_edges(nodes as usize, &ring).unwrap();
    for node in 0..nodes {
        let (a, b) = ((node + 7919) % nodes, (node + nodes - 7919) % nodes);
        assert_eq!(graph.neighbors(node as usize), [a.min(b), a.max(b)]);
    }
    assert_eq!(graph.balanced_ranges(9000).iter().map(|range| range.len()).collect::<Vec<_>>(), [3000; 100]);
}

#[test]
fn what_is_left_out_is_counted() {
    let edges = [[0, 0], [0, 1], [1, 0], [0, 1], [1, 2]];
    let (graph, cleanup) = Graph::build(3, &edges, Some(&[2.0, 1.0, 1.0, 1.0, 0.0]), Repeats::Largest).unwrap();
    assert_eq!(cleanup, Cleanup { self_loops: 1, zero_weights: 1, repeats: 2, outweighed: 0 });
    assert_eq!((graph.edge_count(), graph.weights()), (1, None));
}

#[test]
fn bad_edges_are_named() {
    let out_of_range = Graph::from_edges(2, &[[0, 1], [1, 2]]);
    assert_eq!(out_of_range, Err(GraphError::NodeOutOfRange { edge: 1, node: 2, nodes: 2 }));
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        let built = Graph::from_weighted_edges(2, &[[0, 1]], &[weight]);
        assert!(matches!(built, Err(GraphError::BadWeight { edge: 0, .. })));
    }
    assert_eq!(Graph::from_weighted_edges(2, &[[0, 1]], &[f64::MAX]), Err(GraphError::WeightOverflow));
}

#[test]
fn components_come_by_falling_size() {
    let graph = Graph::from_edges(6, &[[1, 4], [2, 3], [3, 5]]).unwrap();
    let components = graph.components();
    assert_eq!(components.labels, [2, 1, 0, 0, 1, 0]);
    assert_eq!(components.nodes(0), [2, 3, 5]);
    assert_eq!(graph.traverse().spans[0].depth, 3);
}

#[test]
fn wide_levels_keep_the_order_of_a_plain_queue() {
    let planted = graph_core::generate::PlantedPartition { nodes: 120_000, degree: 10.0, ..Default::default() };
    let graph = planted.generate().unwrap().0;
    let (mut queue, mut seen, mut head) = (vec![0], std::collections::HashSet::from([0]), 0);
    while let Some(&node) = queue.get(head) {
        queue.extend(graph.neighbors(node as usize).iter().filter(|&&other| seen.insert(other)));
        head += 1;
    }
    let traversal = graph.traverse();
    assert!(traversal.spans[0].width > 1 << 15);
    assert_eq!(traversal.order[..queue.len()], queue);
}

#[test]
fn a_weight_that_arrives_in_a_late_run_leaves_the_earlier_ones_at_one() {
    let nodes = 4000;
    let weight = |node: usize| if node / 2 == 1500 { 3.0 } else { 1.0 };
    let graph = Graph::from_runs(
        [nodes, 0],
        3,
        || (),
        |(), run, rows| {
            for node in run {
                rows.push(node as u32 ^ 1, weight(node));
                rows.end_row();
            }
        },
    );
    assert!((0..nodes).all(|node| graph.edges(node).eq([(node ^ 1, weight(node))])));
}
