//! Eigenvectors of the random walk, y = M^-½ x, from those of the symmetric operator.
//!
//! The scaling blows up the error of x at a node of tiny mass, such as an outlier under Gaussian weights. There y is
//! computed anew from its own equation, (M⁻¹ (L + G) − λ) y = 0, with the other nodes held fixed.

use faer::linalg::solvers::Solve;
use faer::sparse::{SparseColMat, Triplet};
use lanczos::{Block, Eigenpairs};
use rayon::prelude::*;

use crate::Error;
use crate::pencil::Pencil;

/// The least ratio of a node's scale M^½ to the largest at which x can be trusted, and the least entry of x that can be
/// trusted anywhere.
const TRUSTED: f64 = 1e-4;
/// Keeps the equations solvable where light nodes have an eigenvalue of their own at λ.
const DETUNING: f64 = 1e-13;

/// How much smaller than that of y the residual of x must be.
pub(super) fn residual_unit(pencil: &Pencil) -> f64 {
    (pencil.mass.iter().copied().fold(f64::INFINITY, f64::min) / heaviest(pencil)).sqrt().max(TRUSTED)
}

/// Turns the pairs into the walk's, with unit vectors and their own residuals.
pub(super) fn convert(pencil: &Pencil, pairs: &mut Eigenpairs) -> Result<(), Error> {
    let limit = TRUSTED * TRUSTED * heaviest(pencil);
    let light: Vec<_> = (0..pencil.len()).filter(|&node| pencil.mass[node] < limit).collect();
    let repair = |(column, &value)| resolve(pencil, &light, &pairs.vectors, column, value);
    let repairs: Vec<_> = pairs.values.par_iter().enumerate().map(repair).collect::<Result<_, _>>()?;
    pairs.vectors.scale_rows(|node| pencil.mass[node].sqrt().recip());
    for (column, repairs) in repairs.into_iter().enumerate() {
        repairs.into_iter().for_each(|(node, entry)| pairs.vectors.row_mut(node)[column] = entry);
    }
    let norms = pairs.vectors.column_norms();
    pairs.vectors.for_each_row(|_, row| row.iter_mut().zip(&norms).for_each(|(entry, norm)| *entry /= norm));

    let mut residuals = Block::zeros(pencil.len(), pairs.values.len());
    residuals.for_each_row(|node, row| {
        for (other, entry) in equation(pencil, node, 0.0) {
            row.iter_mut().zip(pairs.vectors.row(other)).for_each(|(sum, y)| *sum += entry * y);
        }
        let terms = pairs.vectors.row(node).iter().zip(&pairs.values);
        row.iter_mut().zip(terms).for_each(|(sum, (y, value))| *sum -= value * y);
    });
    pairs.residuals = residuals.column_norms();
    Ok(())
}

fn heaviest(pencil: &Pencil) -> f64 {
    pencil.mass.iter().copied().fold(0.0, f64::max)
}

/// One row of M⁻¹ (L + G) − value · I.
fn equation(pencil: &Pencil, node: usize, value: f64) -> impl Iterator<Item = (usize, f64)> {
    let mass = pencil.mass[node];
    let others = pencil.graph.edges(node).map(move |(other, weight)| (other, -weight / mass));
    others.chain([(node, pencil.diagonal(node) / mass - value)])
}

/// y at each of the `light` nodes where one column of x is too small to trust.
fn resolve(pencil: &Pencil, light: &[usize], x: &Block, column: usize, value: f64) -> Result<Vec<(usize, f64)>, Error> {
    let unknown: Vec<_> = light.iter().copied().filter(|&node| x.row(node)[column].abs() < TRUSTED).collect();
    if unknown.is_empty() {
        return Ok(Vec::new());
    }
    let (mut entries, mut solution) = (Vec::new(), faer::Col::<f64>::zeros(unknown.len()));
    for (row, &node) in unknown.iter().enumerate() {
        for (other, entry) in equation(pencil, node, value - DETUNING) {
            match unknown.binary_search(&other) {
                Ok(place) => entries.push(Triplet::new(row, place, entry)),
                Err(_) => solution[row] -= entry * x.row(other)[column] / pencil.mass[other].sqrt(),
            }
        }
    }
    let matrix = SparseColMat::try_new_from_triplets(unknown.len(), unknown.len(), &entries).ok();
    matrix.and_then(|matrix| matrix.sp_lu().ok()).ok_or(Error::OutOfRange)?.solve_in_place(&mut solution);
    Ok(unknown.into_iter().zip(solution.iter().copied()).collect())
}
