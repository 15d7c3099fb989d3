//! Conversion to and from sprs matrices.

use sprs::{CsMatI, CsMatViewI, SpIndex};

use crate::{Cleanup, Graph, GraphError, Repeats};

/// The sprs matrix that a graph converts to.
pub type SparseMatrix = CsMatI<f64, u32, usize>;

impl Graph {
    /// The graph of an adjacency matrix in either storage order.
    ///
    /// The diagonal is dropped, and where the matrix is not symmetric an edge gets the larger of its two entries.
    pub fn from_sprs<I: SpIndex, P: SpIndex>(matrix: CsMatViewI<f64, I, P>) -> Result<(Self, Cleanup), GraphError> {
        let (rows, columns) = matrix.shape();
        if rows != columns {
            return Err(GraphError::NotSquare { rows, columns });
        }
        let edges: Vec<_> = matrix.iter().map(|(_, (u, v))| [u.index() as u32, v.index() as u32]).collect();
        Self::build(rows, &edges, Some(matrix.data()), Repeats::Largest)
    }

    /// The symmetric adjacency matrix, in compressed rows.
    pub fn to_sprs(&self) -> SparseMatrix {
        let weights = self.weights.clone().unwrap_or_else(|| vec![1.0; self.targets.len()]);
        let nodes = self.node_count();
        SparseMatrix::new((nodes, nodes), self.offsets.clone(), self.targets.clone(), weights)
    }
}
