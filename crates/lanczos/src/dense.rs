//! The full decomposition, for operators that are too small to iterate on.

use faer::Mat;

use crate::algebra::small;
use crate::{Block, Convergence, Eigenpairs, Error, Operator, Options, rayleigh_ritz};

/// The largest dimension that [`dense`] accepts. It needs about 40 bytes times the square of the dimension.
pub const MAX_DENSE_DIMENSION: usize = 16_000;

/// Whether an iterative solver's basis would fill so much of the space that the dense one should run instead.
pub fn is_small(free_dimension: usize, count: usize) -> bool {
    free_dimension < 4 * count + 80
}

/// The smallest eigenpairs, from a dense copy of the operator.
pub fn dense(operator: &dyn Operator, options: &Options) -> Result<Eigenpairs, Error> {
    options.check(operator)?;
    let size = operator.dimension();
    if size > MAX_DENSE_DIMENSION {
        return Err(Error::Invalid(format!(
            "{} of {size} eigenpairs need the dense solver, whose limit is a dimension of {MAX_DENSE_DIMENSION}",
            options.count
        )));
    }
    let mut product = Block::zeros(size, size);
    operator.apply(&Block::from_fn(size, size, |row, column| f64::from(row == column)), &mut product);
    let mut matrix: Mat<f64> = product.view().transpose().to_owned();
    drop(product);
    if let Some(locked) = options.locked {
        // Lifts the locked eigenvalues above all others.
        let row_sums = matrix.col_iter().map(|column| column.norm_l1());
        let lift = 3.0 * row_sums.fold(f64::MIN_POSITIVE, f64::max);
        matrix += faer::Scale(lift) * (locked.view() * locked.view().transpose());
    }
    let (_, vectors) = small::eigen(matrix.as_ref())?;
    let mut work = Convergence { iterations: 1, products: size, ..Convergence::default() };
    let ritz = rayleigh_ritz(operator, vectors.subcols(0, options.count).into(), options.locked, &mut work)?;
    let pairs = ritz.finish(options.count, work);
    if pairs.convergence.residual <= options.tolerance.absolute {
        Ok(pairs)
    } else {
        Err(Error::NotConverged(pairs.convergence))
    }
}
