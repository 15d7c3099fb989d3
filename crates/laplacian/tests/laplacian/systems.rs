use faer::{Mat, Side};
use graph_core::Graph;
use laplacian::{Block, Kind, LinearSystem, Preconditioning};
use monitor::Silent;

use crate::graphs::*;
use crate::verify::{dense, entries};

#[test]
fn solutions_are_those_of_the_dense_pseudo_inverse() {
    let graph = union(&[random(260, 500, 260, 2.0, 1), path(1).graph, path(40).graph, complete(5).graph]);
    let nodes = graph.node_count();
    let some_ground: Vec<_> = (0..nodes).map(|node| if node < 260 && node % 50 == 0 { 0.5 } else { 0.0 }).collect();
    for ground in [vec![0.0; nodes], some_ground, vec![0.01; nodes]] {
        let matrix =
            dense(&graph, Kind::Combinatorial, 0.0) + Mat::from_fn(nodes, nodes, |u, v| f64::from(u == v) * ground[u]);
        let eigen = matrix.self_adjoint_eigen(Side::Lower).unwrap();
        let inverted = |j: usize| if eigen.S()[j] > 1e-10 { eigen.S()[j].recip() } else { 0.0 };
        let inverse = Mat::from_fn(nodes, nodes, |u, j| eigen.U()[(u, j)] * inverted(j)) * eigen.U().transpose();
        let system = LinearSystem::new(&graph, Some(&ground)).unwrap();
        for width in [1, 3, 21] {
            let right = Block::random(nodes, width, 2);
            let (found, expected) = (system.solve(&right, 1e-11, &Silent).unwrap().vectors, &inverse * right.view());
            assert!((found.view() - &expected).norm_max() < 1e-8 * expected.norm_max());
        }
    }
}

/// Solves for a right-hand side that was made from a solution, and returns the preconditioner and its steps.
fn solve_known(graph: &Graph) -> (Preconditioning, usize) {
    let (truth, mut right) = (Block::<f64>::random(graph.node_count(), 2, 3), Block::zeros(graph.node_count(), 2));
    for (u, v, value) in entries(graph, Kind::Combinatorial, 0.0) {
        (0..2).for_each(|j| right.row_mut(u)[j] += value * truth.row(v)[j]);
    }
    let system = LinearSystem::new(graph, None).unwrap();
    let solution = system.solve(&right, 1e-12, &Silent).unwrap();
    let mut residual = right.clone();
    let error = solution.vectors.view() - truth.view();
    assert!((0..graph.node_count()).all(|node| (error.row(node) - error.row(0)).norm_max() < 1e-6));
    for (u, v, value) in entries(graph, Kind::Combinatorial, 0.0) {
        (0..2).for_each(|j| residual.row_mut(u)[j] -= value * solution.vectors.row(v)[j]);
    }
    assert!(residual.view().norm_l2() < 2e-12 * right.view().norm_l2());
    (system.preconditioning(), solution.convergence.iterations)
}

#[test]
fn each_preconditioner_needs_few_steps() {
    let (flat, steps) = solve_known(&product(&path(150), &path(150)).graph);
    assert!(flat == Preconditioning::Factor && steps <= 3, "{flat:?} took {steps}");
    let cube = product(&cycle(12), &product(&cycle(12), &product(&cycle(12), &cycle(12)))).graph;
    for graph in [cube, random(20_000, 30_000, 20_000, 3.0, 1)] {
        let (preconditioning, steps) = solve_known(&graph);
        assert!(preconditioning == Preconditioning::Multigrid && steps <= 60, "{preconditioning:?} took {steps}");
    }
}

#[test]
fn huge_potentials_are_solved_down_to_rounding() {
    let parts = union(&[random(3000, 9000, 3000, 0.0, 1), random(3000, 9000, 3000, 0.0, 2)]);
    let bridged = from_edges(6000, edges(&parts).chain([(0, 5999, 1e-9)]));
    let uneven = random(5000, 0, 1, 8.0, 3);
    let in_series = edges(&uneven).map(|(_, _, weight)| 0.5 / weight).sum();
    for (graph, resistance) in [(bridged, 1e9), (uneven, in_series), (path(200_000).graph, 199_999.0)] {
        let last = graph.node_count() - 1;
        let current = Block::from_fn(last + 1, 1, |node, _| f64::from(node == 0) - f64::from(node == last));
        let potential = LinearSystem::new(&graph, None).unwrap().solve(&current, 1e-12, &Silent).unwrap().vectors;
        let found: f64 = potential.row(0)[0] - potential.row(last)[0];
        assert!((found / resistance - 1.0).abs() < 1e-7, "{found} for {resistance}");
    }
}
