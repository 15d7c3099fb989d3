//! Graphs whose spectrum is known, and seeded ones whose spectrum is not.

use std::f64::consts::PI;

use graph_core::Graph;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A graph and all eigenvalues of its combinatorial Laplacian.
pub struct Known {
    pub graph: Graph,
    pub values: Vec<f64>,
}

type Edge = (usize, usize, f64);

pub fn from_edges(nodes: usize, edges: impl IntoIterator<Item = Edge>) -> Graph {
    let (ends, weights): (Vec<_>, Vec<_>) = edges.into_iter().map(|(u, v, w)| ([u as u32, v as u32], w)).unzip();
    Graph::from_weighted_edges(nodes, &ends, &weights).unwrap()
}

pub fn edges(graph: &Graph) -> impl Iterator<Item = Edge> + Clone {
    (0..graph.node_count()).flat_map(|u| graph.edges(u).map(move |(v, weight)| (u, v, weight)))
}

fn known(nodes: usize, edges: impl IntoIterator<Item = Edge>, value: impl Fn(usize) -> f64) -> Known {
    let mut values: Vec<_> = (0..nodes).map(value).collect();
    values.sort_by(f64::total_cmp);
    Known { graph: from_edges(nodes, edges), values }
}

pub fn path(n: usize) -> Known {
    known(n, (1..n).map(|v| (v - 1, v, 1.0)), |j| 4.0 * (PI * j as f64 / (2 * n) as f64).sin().powi(2))
}

pub fn cycle(n: usize) -> Known {
    known(n, (0..n).map(|v| (v, (v + 1) % n, 1.0)), |j| 4.0 * (PI * j as f64 / n as f64).sin().powi(2))
}

pub fn complete(n: usize) -> Known {
    known(n, (0..n).flat_map(|u| (0..u).map(move |v| (u, v, 1.0))), |j| if j == 0 { 0.0 } else { n as f64 })
}

pub fn star(n: usize) -> Known {
    known(n, (1..n).map(|v| (0, v, 1.0)), |j| [0.0, n as f64].get(j).copied().unwrap_or(1.0))
}

/// The Cartesian product, whose eigenvalues are all sums of one from each factor.
pub fn product(a: &Known, b: &Known) -> Known {
    let (m, n) = (a.values.len(), b.values.len());
    let along_a = edges(&a.graph).flat_map(|(u, v, w)| (0..n).map(move |x| (u * n + x, v * n + x, w)));
    let along_b = edges(&b.graph).flat_map(|(u, v, w)| (0..m).map(move |x| (x * n + u, x * n + v, w)));
    known(m * n, along_a.chain(along_b), |j| a.values[j / n] + b.values[j % n])
}

pub fn hypercube(dimensions: usize) -> Known {
    (1..dimensions).fold(path(2), |cube, _| product(&cube, &path(2)))
}

/// The graphs side by side.
pub fn union(graphs: &[Graph]) -> Graph {
    let (mut nodes, mut all) = (0, Vec::new());
    for graph in graphs {
        all.extend(edges(graph).map(|(u, v, weight)| (u + nodes, v + nodes, weight)));
        nodes += graph.node_count();
    }
    from_edges(nodes, all)
}

/// A random tree plus `extra` edges, each at most `reach` nodes long, with weights over `decades` powers of ten.
pub fn random(nodes: usize, extra: usize, reach: usize, decades: f64, seed: u64) -> Graph {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let edge = |at: usize| {
        let u = if at < nodes { at } else { random.random_range(1..nodes) };
        (u, random.random_range(u.saturating_sub(reach)..u), 10f64.powf(-decades * random.random::<f64>()))
    };
    from_edges(nodes, (1..nodes + extra).map(edge))
}
