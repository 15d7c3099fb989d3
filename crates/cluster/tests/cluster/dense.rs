//! The formulas of diffusion and labelling, evaluated with dense matrices.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};
use graph_core::Graph;
use rand::RngExt;

use crate::support::{edges_of, grid, random, random_graph};

pub struct Dense {
    pub nodes: usize,
    pub weights: Mat<f64>,
    pub degrees: Vec<f64>,
    pub volume: f64,
    pub components: Vec<u32>,
}

impl Dense {
    pub fn new(graph: &Graph) -> Self {
        let (nodes, degrees) = (graph.node_count(), graph.degrees());
        let weights = Mat::from_fn(nodes, nodes, |a, b| graph.weight_between(a, b).unwrap_or(0.0));
        Self { nodes, weights, volume: degrees.iter().sum(), degrees, components: graph.components().labels }
    }

    pub fn matrix(&self, entry: impl Fn(usize, usize) -> f64) -> Mat<f64> {
        Mat::from_fn(self.nodes, self.nodes, entry)
    }

    /// L + diag(ground).
    pub fn laplacian(&self, ground: impl Fn(usize) -> f64) -> Mat<f64> {
        self.matrix(|a, b| if a == b { self.degrees[a] + ground(a) } else { -self.weights[(a, b)] })
    }

    pub fn walk(&self) -> Mat<f64> {
        self.matrix(|a, b| self.weights[(a, b)] / self.degrees[a].max(f64::MIN_POSITIVE))
    }

    /// The eigenvalues of P, descending.
    pub fn walk_values(&self) -> Vec<f64> {
        let symmetric = self.matrix(|a, b| self.weights[(a, b)] / (self.degrees[a] * self.degrees[b]).sqrt());
        symmetric.self_adjoint_eigenvalues(Side::Lower).unwrap().into_iter().rev().collect()
    }

    /// The diffusion distance by its definition.
    pub fn diffusion(&self, time: u64) -> impl Fn([u32; 2]) -> f64 {
        let (mut power, mut square) = (Mat::<f64>::identity(self.nodes, self.nodes), self.walk());
        for bit in 0..64 - time.leading_zeros() {
            power = if time >> bit & 1 == 1 { &power * &square } else { power };
            square = &square * &square;
        }
        move |[x, z]| {
            let term = |y| (power[(x as usize, y)] - power[(z as usize, y)]).powi(2) * self.volume / self.degrees[y];
            (0..self.nodes).filter(|&y| self.degrees[y] > 0.0).map(term).sum::<f64>().sqrt()
        }
    }

    /// L⁺, plus a constant on each component.
    pub fn green(&self) -> Mat<f64> {
        inverse(self.laplacian(|_| 0.0) + self.matrix(|a, b| f64::from(self.components[a] == self.components[b])))
    }

    pub fn resistance(&self) -> impl Fn([u32; 2]) -> f64 {
        let green = self.green();
        move |pair| match pair.map(|node| node as usize) {
            [x, z] if self.components[x] != self.components[z] => f64::INFINITY,
            [x, z] => green[(x, x)] + green[(z, z)] - 2.0 * green[(x, z)],
        }
    }

    /// The nodes in the component of one.
    pub fn mates(&self, node: usize) -> impl Iterator<Item = usize> {
        (0..self.nodes).filter(move |&other| self.components[other] == self.components[node])
    }

    pub fn volume_around(&self, node: usize) -> f64 {
        self.mates(node).map(|other| self.degrees[other]).sum()
    }
}

pub fn inverse(matrix: Mat<f64>) -> Mat<f64> {
    matrix.partial_piv_lu().inverse()
}

/// These edges with weights from 0.2 to 3.
pub fn weighted(nodes: usize, edges: &[[u32; 2]], seed: u64) -> Graph {
    let mut random = random(seed);
    let weights: Vec<_> = edges.iter().map(|_| random.random_range(0.2..3.0)).collect();
    Graph::from_weighted_edges(nodes, edges, &weights).unwrap()
}

/// The graphs side by side, with new weights.
pub fn union(parts: &[Graph], seed: u64) -> Graph {
    let (mut edges, mut first) = (Vec::new(), 0);
    for part in parts {
        edges.extend(edges_of(part).into_iter().map(|edge| edge.map(|node| node + first)));
        first += part.node_count() as u32;
    }
    weighted(first as usize, &edges, seed)
}

/// A weighted grid with a few diagonals, so that P has eigenvalues just above −1.
pub fn nearly_bipartite(rows: u32, columns: u32, seed: u64) -> Graph {
    let diagonals = (0..3).map(|at| [at * 2 * columns, (at * 2 + 1) * columns + 1]);
    weighted(
        (rows * columns) as usize,
        &edges_of(&grid(rows, columns)).into_iter().chain(diagonals).collect::<Vec<_>>(),
        seed,
    )
}

/// Well mixed, bipartite, nearly so, and in pieces. Every node has an edge.
pub fn shapes() -> [Graph; 4] {
    let pieces = union(&[random_graph(220, 0.05, 4), grid(6, 7), grid(1, 2), random_graph(12, 0.7, 5)], 6);
    [random_graph(260, 0.04, 1), union(&[grid(15, 16)], 2), nearly_bipartite(8, 32, 3), pieces]
}

pub fn random_pairs(nodes: usize, count: usize, seed: u64) -> Vec<[u32; 2]> {
    let mut random = random(seed);
    (0..count).map(|_| [(); 2].map(|()| random.random_range(0..nodes as u32))).collect()
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, relative: f64, absolute: f64) {
    assert!(
        found == wanted || (found - wanted).abs() <= relative * wanted.abs().min(1e300) + absolute,
        "{found} for {wanted}"
    );
}

/// Asserts that one thread and three give the same result.
#[track_caller]
pub fn assert_same_on_any_threads<T: PartialEq + Send>(work: impl Fn() -> T + Sync) {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&work);
    assert!(on(1) == on(3));
}
