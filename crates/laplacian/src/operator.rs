//! A pencil as the symmetric operator M^-½ (L + G) M^-½.
//!
//! Chebyshev steps run on y = M^-½ x, where the operator is M⁻¹ (L + G). A row then needs only the sum of its
//! neighbours, so an unweighted graph reads no weights at all.

use std::ops::Range;
use std::sync::OnceLock;

use lanczos::{Block, Operator, Real, Recurrence, RowOperator, SparseRows, Step};

use crate::pencil::{Pencil, per_node};

/// Masses within this range of 1 leave `f32` room for the squares of the vectors' entries.
const SINGLE_RANGE: Range<f64> = 1e-12..1e12;

pub(crate) struct Laplacian<'a> {
    pencil: &'a Pencil<'a>,
    pattern: SparseRows<'a>,
    /// M^-½ and the diagonal of the operator, for each node.
    scale: Vec<f64>,
    diagonal: Vec<f64>,
    single: OnceLock<Walk<f32>>,
    double: OnceLock<Walk<f64>>,
}

/// The operator in the coordinates y, in one precision.
struct Walk<T> {
    /// M⁻¹ and the diagonal, for each node.
    rows: Vec<[T; 2]>,
    weights: Option<Vec<T>>,
}

impl<'a> Laplacian<'a> {
    pub fn new(pencil: &'a Pencil<'a>) -> Self {
        Self {
            pencil,
            pattern: SparseRows::new(pencil.graph.offsets(), pencil.graph.targets()),
            scale: per_node(pencil.len(), |node| pencil.mass[node].sqrt().recip()),
            diagonal: per_node(pencil.len(), |node| pencil.diagonal(node) / pencil.mass[node]),
            single: OnceLock::new(),
            double: OnceLock::new(),
        }
    }

    fn walk<T: Real>(&self) -> Walk<T> {
        let Pencil { graph, mass, .. } = self.pencil;
        Walk {
            rows: per_node(mass.len(), |node| [mass[node].recip(), self.diagonal[node]].map(T::narrow)),
            weights: graph.weights().map(|weights| per_node(weights.len(), |entry| T::narrow(weights[entry]))),
        }
    }

    fn run_walk<T: Real>(&self, walk: &Walk<T>, steps: &[Step], vectors: &mut Block<T>, spare: &mut Block<T>) {
        vectors.scale_rows(|node| self.scale[node]);
        let (rows, all) = (&walk.rows[..], 0..self.dimension());
        for step in steps {
            let [scale, shift, carry] = [step.scale, step.shift, step.carry].map(T::narrow);
            let finish = move |node: usize, sum, older, [own]: [T; 1]| {
                let [inverse_mass, diagonal] = rows[node];
                scale * ((diagonal - shift) * own - inverse_mass * sum) + carry * older
            };
            let (current, next) = (vectors.as_slice(), spare.as_mut_slice());
            match walk.weights.as_deref() {
                Some(weights) => {
                    self.pattern.gather(all.clone(), current, [current], next, move |at, _| weights[at], finish)
                }
                None => self.pattern.gather(all.clone(), current, [current], next, |_, _| T::narrow(1.0), finish),
            }
            std::mem::swap(vectors, spare);
        }
        vectors.scale_rows(|node| self.scale[node].recip());
    }

    fn product(&self, vectors: &Block, rows: Range<usize>, product: &mut [f64]) {
        let (scale, diagonal, source) = (&self.scale[..], &self.diagonal[..], vectors.as_slice());
        let own = &source[rows.start * vectors.columns()..rows.end * vectors.columns()];
        let finish = move |node: usize, sum, _, [own]: [f64; 1]| diagonal[node] * own - scale[node] * sum;
        match self.pencil.graph.weights() {
            Some(weights) => {
                self.pattern.gather(rows, source, [own], product, move |at, other| weights[at] * scale[other], finish)
            }
            None => self.pattern.gather(rows, source, [own], product, move |_, other| scale[other], finish),
        }
    }
}

impl Operator for Laplacian<'_> {
    fn dimension(&self) -> usize {
        self.pencil.len()
    }

    fn apply(&self, vectors: &Block, product: &mut Block) {
        self.product(vectors, 0..self.dimension(), product.as_mut_slice());
    }

    fn upper_bound(&self) -> Option<f64> {
        Some(self.pencil.upper_bound())
    }

    fn by_rows(&self) -> Option<&dyn RowOperator> {
        Some(self)
    }

    fn recurrence(&self) -> Option<&dyn Recurrence<f64>> {
        Some(self)
    }

    fn single_precision(&self) -> Option<&dyn Recurrence<f32>> {
        let fits = self.pencil.mass.iter().all(|mass| SINGLE_RANGE.contains(mass));
        (fits && SINGLE_RANGE.contains(&self.pencil.upper_bound())).then_some(self)
    }
}

impl RowOperator for Laplacian<'_> {
    fn apply_rows(&self, vectors: &Block, rows: Range<usize>, product: &mut [f64]) {
        self.product(vectors, rows, product);
    }
}

impl Recurrence<f64> for Laplacian<'_> {
    fn run(&self, steps: &[Step], vectors: &mut Block, spare: &mut Block) {
        self.run_walk(self.double.get_or_init(|| self.walk()), steps, vectors, spare);
    }
}

impl Recurrence<f32> for Laplacian<'_> {
    fn run(&self, steps: &[Step], vectors: &mut Block<f32>, spare: &mut Block<f32>) {
        self.run_walk(self.single.get_or_init(|| self.walk()), steps, vectors, spare);
    }
}

/// L + G of a pencil whose masses are 1, as a sum of flows along the edges.
///
/// It is slower than [`Laplacian`], but cancels nothing, so faint edges keep their digits beside heavy ones.
pub(crate) struct Flows<'a>(pub &'a Pencil<'a>);

impl Operator for Flows<'_> {
    fn dimension(&self) -> usize {
        self.0.len()
    }

    fn apply(&self, vectors: &Block, product: &mut Block) {
        product.for_each_row(|node, sums| {
            let own = vectors.row(node);
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum = self.0.ground[node] * own);
            for (other, weight) in self.0.graph.edges(node) {
                let ends = own.iter().zip(vectors.row(other));
                sums.iter_mut().zip(ends).for_each(|(sum, (own, other))| *sum += weight * (own - other));
            }
        });
    }
}
