//! The weight matrix W itself as an operator: its top eigenvectors, and a test of the negative end of the walk's spectrum.

use graph_core::Graph;
use lanczos::{Block, Operator, Options, Reference, SolveOptions, SparseRows, Tolerance, conjugate_gradient};
use monitor::Monitor;

use crate::Error;
use crate::pencil::per_node;

/// The chance that a random vector hides an eigenvector from [`walk_stays_above`].
const CHANCE_OF_A_MISS: f64 = 1e-5;
/// The residual of [`affinity_vectors`], as a share of the largest eigenvalue.
const TOLERANCE: f64 = 1e-4;

/// sign · S W S − floor · I, for a diagonal S.
struct Scaled<'a> {
    pattern: SparseRows<'a>,
    weights: Option<&'a [f64]>,
    scale: Vec<f64>,
    sign: f64,
    floor: f64,
}

impl<'a> Scaled<'a> {
    fn new(graph: &'a Graph, scale: Vec<f64>) -> Self {
        let pattern = SparseRows::new(graph.offsets(), graph.targets());
        Self { pattern, weights: graph.weights(), scale, sign: 1.0, floor: 0.0 }
    }
}

impl Operator for Scaled<'_> {
    fn dimension(&self) -> usize {
        self.scale.len()
    }

    fn apply(&self, vectors: &Block, product: &mut Block) {
        let (&Self { weights, sign, floor, .. }, scale, source) = (self, &self.scale[..], vectors.as_slice());
        let weight = move |at: usize, other: usize| weights.map_or(1.0, |all| all[at]) * scale[other];
        let finish = move |node: usize, sum, _, [own]: [f64; 1]| sign * scale[node] * sum - floor * own;
        self.pattern.gather(0..scale.len(), source, [source], product.as_mut_slice(), weight, finish);
    }
}

/// The unit eigenvectors of the `count` largest eigenvalues of W, accurate enough to be rounded to clusters.
pub fn affinity_vectors(graph: &Graph, count: usize, seed: u64, monitor: &dyn Monitor) -> Result<Block, Error> {
    // Over the largest degree, the eigenvalues lie within ±1.
    let largest = graph.degrees().into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let operator = Scaled { sign: -1.0, ..Scaled::new(graph, vec![largest.sqrt().recip(); graph.node_count()]) };
    let tolerance = Tolerance {
        absolute: TOLERANCE,
        relative: TOLERANCE,
        reference: Reference::Largest,
        ..Tolerance::absolute(1e-10)
    };
    monitor.phase("eigenvectors");
    Ok(rayon::scope(|_| lanczos::lanczos(&operator, &Options { tolerance, seed, monitor, ..Options::new(count) }))?
        .vectors)
}

/// Whether so many products show that every eigenvalue of P exceeds `floor`. Every node must have an edge.
///
/// While conjugate gradient meets only positive curvature, it cannot shrink its residual along an eigenvector whose
/// eigenvalue is not positive. So convergence from a random vector shows that P − floor · I has none.
pub fn walk_stays_above(graph: &Graph, floor: f64, products: usize, seed: u64) -> bool {
    let nodes = graph.node_count();
    let lifted = Scaled { floor, ..Scaled::new(graph, per_node(nodes, |node| graph.degree(node).sqrt().recip())) };
    let tolerance = CHANCE_OF_A_MISS / (nodes as f64).sqrt();
    let options = SolveOptions { tolerance, max_iterations: products, ..SolveOptions::default() };
    rayon::scope(|_| conjugate_gradient(&lifted, &Block::random(nodes, 1, seed), &options).is_ok())
}
