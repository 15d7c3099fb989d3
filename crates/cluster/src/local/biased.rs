//! The locally biased Fiedler vector (Mahoney, Orecchia and Vishnoi 2012).
//!
//! It minimises xᵀLx subject to xᵀDx = 1, xᵀD1 = 0 and (xᵀDs)² ≥ κ, where s is the seeds' indicator, centred and of
//! unit D-norm. The minimiser is a multiple of (L − γD)⁺ D s for some γ below λ₂. The problem is solved exactly within
//! a small subspace, which gives γ, and the subspace grows by the preconditioned residual (Davidson's method).

use faer::{Col, Mat, Side};
use graph_core::Graph;
use laplacian::{Block, EigenOptions, LinearSystem, eigenpairs};
use monitor::Monitor;

use crate::Error;

/// The residual of the normalised system, over the size of its terms.
const TOLERANCE: f64 = 1e-8;
const ROUNDING: f64 = 1e-13;
const MOST_VECTORS: usize = 160;
/// A direction needs few digits.
const DIRECTION_TOLERANCE: f64 = 1e-2;
/// The preconditioner's shift may be so many times off before it is replaced.
const STALE: f64 = 5.0;

/// How strongly the vector leans toward the seeds.
#[derive(Clone, Copy)]
pub(super) enum Bias {
    /// κ.
    Correlation(f64),
    /// λ₂ − γ.
    Distance(f64),
}

/// Vectors in the coordinates D^½ x: orthonormal, with the constant's first and the seeds' second.
struct Subspace<'a> {
    graph: &'a Graph,
    roots: Col<f64>,
    basis: Vec<Col<f64>>,
    /// L_sym projected on all but the first.
    projected: Mat<f64>,
}

/// The vector and its γ. Every node must have an edge, and some but not all must be seeds.
pub(super) fn fiedler_vector(
    graph: &Graph,
    is_seed: &[bool],
    bias: Bias,
    monitor: &dyn Monitor,
) -> Result<(Vec<f64>, f64), Error> {
    let (nodes, degrees) = (graph.node_count(), graph.degrees());
    let roots = Col::from_fn(nodes, |node| degrees[node].sqrt());
    let mut space = Subspace { graph, basis: vec![&roots / roots.norm_l2()], roots, projected: Mat::new() };
    if !space.extend(Col::from_fn(nodes, |node| f64::from(is_seed[node]) * space.roots[node])) {
        return Err(laplacian::Error::OutOfRange.into());
    }
    // The lowest vectors keep γ below λ₂, and the null vectors of further components among them.
    let spectrum = eigenpairs(graph, &EigenOptions::new(2), monitor)?;
    for column in spectrum.vectors.view().col_iter() {
        space.extend(column.to_owned());
    }
    monitor.phase("solving");
    let (mut preconditioner, mut size) = (None::<(f64, LinearSystem)>, f64::INFINITY);
    while space.basis.len() < MOST_VECTORS {
        let (vector, gamma) = space.minimizer(bias)?;
        let mut residual = space.laplacian(&vector) - gamma * &vector;
        let scale = residual.norm_l2().max(spectrum.values[1]);
        space.remove(&mut residual, 2);
        size = residual.norm_l2();
        if size <= TOLERANCE * scale + ROUNDING {
            return Ok((vector.iter().zip(space.roots.iter()).map(|(entry, root)| entry / root).collect(), gamma));
        }
        let shift = (-gamma).max(spectrum.values[1]).max(ROUNDING);
        let (_, system) = match preconditioner.take().filter(|(old, _)| (old / shift).ln().abs() < STALE.ln()) {
            Some(kept) => preconditioner.insert(kept),
            None => {
                let ground: Vec<_> = degrees.iter().map(|degree| shift * degree).collect();
                preconditioner.insert((shift, LinearSystem::new(graph, Some(&ground))?))
            }
        };
        // With its multiple of s put back, the residual leads to the solution at the preconditioner's own shift.
        let right =
            Block::from_fn(nodes, 2, |node, column| [&residual, &space.basis[1]][column][node] * space.roots[node]);
        let solved = system.solve(&right, DIRECTION_TOLERANCE, monitor)?.vectors;
        let [toward, seeded] =
            [0, 1].map(|column| Col::from_fn(nodes, |node| solved.row(node)[column] * space.roots[node]));
        let along = |vector: &Col<f64>| space.basis[1].transpose() * vector;
        if !(space.extend(&toward - along(&toward) / along(&seeded) * &seeded) || space.extend(residual)) {
            break;
        }
    }
    Err(laplacian::Error::NotConverged { residual: size, products: space.basis.len() }.into())
}

impl Subspace<'_> {
    fn laplacian(&self, vector: &Col<f64>) -> Col<f64> {
        let potential = |node: usize| vector[node] / self.roots[node];
        let product = Block::from_fn(vector.nrows(), 1, |node, _| {
            let own = potential(node);
            self.graph.edges(node).map(|(other, weight)| weight * (own - potential(other))).sum::<f64>()
                / self.roots[node]
        });
        product.view().col(0).to_owned()
    }

    /// Takes out the parts along the first `count` vectors.
    fn remove(&self, vector: &mut Col<f64>, count: usize) {
        for known in &self.basis[..count] {
            let overlap = known.transpose() * &*vector;
            faer::zip!(&mut *vector, known).for_each(|faer::unzip!(entry, known)| *entry -= overlap * known);
        }
    }

    /// Adds a direction, unless it is there already.
    fn extend(&mut self, mut vector: Col<f64>) -> bool {
        let (length, size) = (vector.norm_l2(), self.basis.len());
        (0..2).for_each(|_| self.remove(&mut vector, size));
        let left = vector.norm_l2();
        if left > 1e-10 * length {
            let product = self.laplacian(&vector) / left;
            self.basis.push(vector / left);
            self.projected.resize_with(size, size, |_, _| 0.0);
            (0..size).for_each(|at| self.projected[(size - 1, at)] = self.basis[at + 1].transpose() * &product);
        }
        left > 1e-10 * length
    }

    /// The solution within the subspace, and its γ.
    fn minimizer(&self, bias: Bias) -> Result<(Col<f64>, f64), Error> {
        let ritz = self.projected.self_adjoint_eigen(Side::Lower).map_err(|_| laplacian::Error::OutOfRange)?;
        let (values, mut seeds) = (ritz.S().column_vector(), ritz.U().row(0).transpose().to_owned());
        // Seeds that are orthogonal to the Fiedler vector still need a share of it.
        seeds[0] = seeds[0].abs().max(ROUNDING).copysign(seeds[0]);
        let at = |distance: f64| {
            let weights = Col::from_fn(seeds.nrows(), |j| seeds[j] / (values[j] - values[0] + distance));
            &weights / weights.norm_l2()
        };
        // The correlation rises with the distance of γ below the lowest value.
        let (mut low, mut high) = (1e-40_f64, 1e6);
        for _ in 0..64 {
            let middle = (low * high).sqrt();
            let is_too_near = match bias {
                Bias::Correlation(least) => (seeds.transpose() * at(middle)).powi(2) < least,
                Bias::Distance(least) => middle < least,
            };
            if is_too_near { low = middle } else { high = middle }
        }
        let mut vector = Col::zeros(self.roots.nrows());
        for (known, &weight) in self.basis[1..].iter().zip((ritz.U() * at(high)).iter()) {
            faer::zip!(&mut vector, known).for_each(|faer::unzip!(entry, known)| *entry += weight * known);
        }
        Ok((vector, values[0] - high))
    }
}
