//! Checks that share no code with the solvers.

use faer::{Mat, Side};
use graph_core::Graph;
use laplacian::{EigenOptions, Kind, Solver, eigenpairs};
use monitor::Silent;

use crate::graphs::edges;

pub const SOLVERS: [Solver; 4] = [Solver::Auto, Solver::Lanczos, Solver::ShiftInvert, Solver::Lobpcg];

/// The entries of the Laplacian, some places more than once.
pub fn entries(graph: &Graph, kind: Kind, regularization: f64) -> Vec<(usize, usize, f64)> {
    let degrees: Vec<_> = graph.degrees().iter().map(|degree| degree + regularization).collect();
    let scaled = |(u, v, value): (usize, usize, f64)| match kind {
        Kind::Combinatorial => (u, v, value),
        Kind::Symmetric => (u, v, value / degrees[u].sqrt() / degrees[v].sqrt()),
        Kind::RandomWalk => (u, v, value / degrees[u]),
    };
    let diagonal = degrees.iter().enumerate().filter(|(_, degree)| **degree > 0.0).map(|(u, &degree)| (u, u, degree));
    edges(graph).map(|(u, v, weight)| (u, v, -weight)).chain(diagonal).map(scaled).collect()
}

pub fn dense(graph: &Graph, kind: Kind, regularization: f64) -> Mat<f64> {
    let mut matrix = Mat::zeros(graph.node_count(), graph.node_count());
    entries(graph, kind, regularization).into_iter().for_each(|(u, v, value)| matrix[(u, v)] += value);
    matrix
}

pub fn dense_eigenvalues(graph: &Graph, kind: Kind, regularization: f64) -> Vec<f64> {
    let symmetric = if kind == Kind::RandomWalk { Kind::Symmetric } else { kind };
    dense(graph, symmetric, regularization).self_adjoint_eigenvalues(Side::Lower).unwrap()
}

/// Solves, and checks six digits of each value, every residual, and that the vectors are unit and independent.
#[track_caller]
pub fn assert_spectrum(graph: &Graph, options: &EigenOptions, expected: &[f64]) {
    let case = format!("{} nodes, {} edges, {options:?}", graph.node_count(), graph.edge_count());
    let spectrum = eigenpairs(graph, options, &Silent).unwrap_or_else(|error| panic!("{error}: {case}"));
    let (count, vectors, kind) = (options.count, spectrum.vectors.view(), options.laplacian);
    let unit = if kind == Kind::Combinatorial {
        graph.degrees().into_iter().fold(0.0, f64::max) + options.regularization
    } else {
        1.0
    };
    assert_eq!((spectrum.values.len(), vectors.ncols()), (count, count));
    for (j, (value, truth)) in spectrum.values.iter().zip(expected).enumerate() {
        let negligible = 1e-10 * unit.min(1.0);
        let allowed = if *truth < negligible { negligible } else { 5e-7 * truth + 1e-14 * unit };
        assert!((value - truth).abs() <= allowed, "value {j} is {value:e}, not {truth:e}: {case}");
    }
    let mut residuals = Mat::from_fn(vectors.nrows(), count, |u, j| -spectrum.values[j] * vectors[(u, j)]);
    for (u, v, value) in entries(graph, kind, options.regularization) {
        (0..count).for_each(|j| residuals[(u, j)] += value * vectors[(v, j)]);
    }
    for (j, (stated, column)) in spectrum.residuals.iter().zip(residuals.col_iter()).enumerate() {
        let residual = column.norm_l2();
        let honest = (residual - stated).abs() <= 1e-11 * unit;
        assert!(residual <= 1e-8 * unit + 1e-15 && honest, "residual {j} is {residual:e}, said {stated:e}: {case}");
        assert!((vectors.col(j).norm_l2() - 1.0).abs() < 1e-10, "vector {j} is not unit: {case}");
    }
    // Vectors of the random walk are orthogonal under the degrees.
    let weight = |u| Some(graph.degree(u) + options.regularization).filter(|d| kind == Kind::RandomWalk && *d > 0.0);
    let gram =
        vectors.transpose() * Mat::from_fn(vectors.nrows(), count, |u, j| weight(u).unwrap_or(1.0) * vectors[(u, j)]);
    let cosines = Mat::from_fn(count, count, |i, j| gram[(i, j)] / (gram[(i, i)] * gram[(j, j)]).sqrt());
    assert!((cosines - Mat::<f64>::identity(count, count)).norm_max() < 1e-9, "not orthogonal: {case}");
}
