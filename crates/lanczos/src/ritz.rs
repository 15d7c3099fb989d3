//! The Rayleigh–Ritz step that ends every solve: the best eigenpairs within a subspace, and their true residuals.

use faer::{Mat, MatRef};

use crate::algebra::{orthogonal, small, vectors};
use crate::operator::sum_over_product;
use crate::{Block, Convergence, Eigenpairs, Error, Operator, Options};

/// Below this, in the scaled Gram matrix, the vectors are made orthonormal before they are trusted.
const INDEPENDENT: f64 = 1e-3;

/// Approximate eigenpairs, ascending.
#[derive(Clone, Debug)]
pub struct Ritz {
    /// The Rayleigh quotient of each vector.
    pub values: Vec<f64>,
    /// Orthonormal, one column a value.
    pub vectors: Block,
    /// ‖Ax − λx‖ of each pair.
    pub residuals: Vec<f64>,
}

impl Ritz {
    /// The worst ratio of residual to limit among the wanted pairs: at most 1 once they have converged.
    pub fn excess(&self, options: &Options) -> f64 {
        options.tolerance.excess(&self.values[..options.count], &self.residuals[..options.count])
    }

    /// The largest residual among the first `count` pairs.
    pub fn largest_residual(&self, count: usize) -> f64 {
        self.residuals[..count].iter().copied().fold(0.0, f64::max)
    }

    /// The first `count` pairs as a result.
    pub fn finish(mut self, count: usize, work: Convergence) -> Eigenpairs {
        let convergence = Convergence { residual: self.largest_residual(count), ..work };
        self.values.truncate(count);
        self.residuals.truncate(count);
        self.vectors.truncate(count);
        Eigenpairs { values: self.values, vectors: self.vectors, residuals: self.residuals, convergence }
    }
}

/// The Ritz pairs of the span of `block`, less the span of the orthonormal `locked` vectors.
///
/// It takes two products a vector, which it adds to `work`.
pub fn rayleigh_ritz(
    operator: &dyn Operator,
    mut block: Block,
    locked: Option<&Block>,
    work: &mut Convergence,
) -> Result<Ritz, Error> {
    let values = rotate(operator, &mut block, locked, work)?;
    Ok(measure(operator, block, &values, work))
}

/// Turns a block into its Ritz vectors, and returns their values.
pub(crate) fn rotate(
    operator: &dyn Operator,
    block: &mut Block,
    locked: Option<&Block>,
    work: &mut Convergence,
) -> Result<Vec<f64>, Error> {
    let locked: Vec<_> = locked.iter().map(|block| block.view()).collect();
    let rotation = loop {
        work.products += block.columns();
        if let Some(rotation) = rotation(operator, block, &locked)? {
            break rotation;
        }
        orthogonal::orthonormalize(block.view_mut(), &locked, 0)?;
    };
    vectors::combine_in_place(vec![block.view_mut()], &locked, rotation.coefficients.as_ref());
    Ok(rotation.values)
}

/// Adds the residuals to Ritz vectors, and corrects the last digits of their values.
pub(crate) fn measure(operator: &dyn Operator, block: Block, values: &[f64], work: &mut Convergence) -> Ritz {
    let size = block.columns();
    work.products += size;
    let sums = sum_over_product(operator, &block, &|rows, product| {
        let own = &block.as_slice()[rows.start * size..rows.end * size];
        vectors::update_columns(product, own, values, |product, own, value| product - value * own);
        let dots = [vectors::column_dots(product, product, size), vectors::column_dots(product, own, size)];
        Mat::from_fn(size, 2, |column, kind| dots[kind][column])
    });
    let mut values: Vec<_> = (0..size).map(|j| values[j] + sums[(j, 1)]).collect();
    // The correction may swap two copies of one eigenvalue in their last digit.
    values.sort_by(f64::total_cmp);
    Ritz { values, vectors: block, residuals: sums.col(0).iter().map(|square| square.sqrt()).collect() }
}

struct Rotation {
    values: Vec<f64>,
    /// Turns [block, locked] into Ritz vectors.
    coefficients: Mat<f64>,
}

/// Solves the projected problem from one pass over the block, or gives `None` if the block is too badly conditioned.
fn rotation(operator: &dyn Operator, block: &Block, locked: &[MatRef<'_, f64>]) -> Result<Option<Rotation>, Error> {
    let size = block.columns();
    let all = [&[block.view()], locked].concat();
    let sums = sum_over_product(operator, block, &|rows, product| {
        let product = MatRef::from_row_major_slice(product, rows.len(), size);
        let own = vectors::piece(block.view(), &rows);
        faer::concat![[vectors::gram_of_piece(&all, &rows, own), vectors::gram_of_piece(&all, &rows, product)]]
    });
    let (gram, projected, overlap, locked_product) = sums.as_ref().split_at(size, size);
    // Locked vectors are eigenvectors, so taking them out of the block changes both matrices by one product.
    let lengths = small::diagonal(gram);
    let gram = gram - overlap.transpose() * overlap;
    let projected = projected - overlap.transpose() * locked_product;
    let small::Whitening { forward: whitening, kept, .. } =
        small::Whitening::new(gram.as_ref(), &lengths, f64::EPSILON)?;
    if kept[0] < INDEPENDENT {
        return Ok(None);
    }
    let (values, directions) = small::eigen((whitening.transpose() * projected * &whitening).as_ref())?;
    let own = whitening * directions;
    let removed = -(overlap * &own);
    Ok(Some(Rotation { values, coefficients: faer::concat![[own], [removed]] }))
}
