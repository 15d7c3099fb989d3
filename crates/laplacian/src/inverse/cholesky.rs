//! Sparse Cholesky of a pencil's operator, by faer, in approximate minimum degree order.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::perm::PermRef;
use faer::sparse::linalg::cholesky::supernodal::SupernodalLltRef;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, SymbolicCholeskyRaw, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::linalg::{SupernodalThreshold, SymbolicSupernodalParams, amd};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMat};
use faer::{Par, Side};
use graph_core::Graph;

use super::subtrees::Subtrees;
use crate::Error;
use crate::pencil::Pencil;

/// The order of elimination, and what the factor will cost.
pub(super) struct Analysis {
    /// The upper triangle, with the diagonal last in each column.
    pattern: SymbolicSparseColMat<usize>,
    order: Vec<usize>,
    places: Vec<usize>,
    pub entries: f64,
    pub multiplications: f64,
}

fn too_large(_: faer::sparse::FaerError) -> Error {
    Error::TooLarge("the sparse factor does not fit in memory; choose another solver".into())
}

fn earlier_edges(graph: &Graph, node: usize) -> impl Iterator<Item = (usize, f64)> {
    graph.edges(node).take_while(move |&(other, _)| other < node)
}

impl Analysis {
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let nodes = graph.node_count();
        let (mut starts, mut rows) = (vec![0], Vec::with_capacity(graph.edge_count() + nodes));
        for node in 0..nodes {
            rows.extend(earlier_edges(graph, node).map(|(other, _)| other).chain([node]));
            starts.push(rows.len());
        }
        let mut scratch = MemBuffer::new(amd::order_scratch::<usize>(nodes, rows.len()));
        let pattern = SymbolicSparseColMat::new_checked(nodes, nodes, starts, None, rows);
        let (mut order, mut places) = (vec![0; nodes], vec![0; nodes]);
        let cost =
            amd::order(&mut order, &mut places, pattern.as_ref(), Default::default(), MemStack::new(&mut scratch))
                .map_err(too_large)?;
        Ok(Self { pattern, order, places, entries: cost.n_div + nodes as f64, multiplications: cost.n_mult_subs_ldl })
    }

    /// Factors M^-½ (L + G + shift · M) M^-½ of a pencil on the graph that was analysed.
    pub fn factorize(self, pencil: &Pencil, shift: f64) -> Result<Subtrees, Error> {
        let order = SymmetricOrdering::Custom(PermRef::new_checked(&self.order, &self.places, pencil.len()));
        // Supernodes of up to each width may be merged at the price of this share of zeros.
        let relax = [(4, 1.0), (16, 0.2), (48, 0.1), (usize::MAX, 0.05)];
        let parameters = CholeskySymbolicParams {
            supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SUPERNODAL,
            supernodal_params: SymbolicSupernodalParams { relax: Some(&relax) },
            ..Default::default()
        };
        let symbolic =
            factorize_symbolic_cholesky(self.pattern.as_ref(), Side::Upper, order, parameters).map_err(too_large)?;
        let roots: Vec<_> = pencil.mass.iter().map(|mass| mass.sqrt()).collect();
        let mut entries = Vec::with_capacity(self.pattern.row_idx().len());
        for node in 0..pencil.len() {
            entries
                .extend(earlier_edges(&pencil.graph, node).map(|(other, weight)| -weight / roots[node] / roots[other]));
            // The few units of rounding that are added keep a pivot positive where the shift is lost in the diagonal.
            entries.push(pencil.diagonal(node) / pencil.mass[node] * (1.0 + 4.0 * f64::EPSILON) + shift);
        }
        let matrix = SparseColMatRef::new(self.pattern.as_ref(), &entries);
        let mut values = vec![0.0; symbolic.len_val()];
        let mut scratch = MemBuffer::new(symbolic.factorize_numeric_llt_scratch::<f64>(Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        symbolic
            .factorize_numeric_llt(
                &mut values,
                matrix,
                Side::Upper,
                Default::default(),
                Par::Seq,
                stack,
                Default::default(),
            )
            .map_err(|_| Error::OutOfRange)?;
        let SymbolicCholeskyRaw::Supernodal(supernodes) = symbolic.raw() else {
            unreachable!("the factor was forced to be supernodal")
        };
        let (order, places) = symbolic.perm().expect("an order was given").arrays();
        Ok(Subtrees::new(SupernodalLltRef::new(supernodes, &values), order, places))
    }
}
