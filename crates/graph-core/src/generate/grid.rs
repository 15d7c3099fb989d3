//! Grids and tori, whose Laplacian spectra are known in closed form.

use rayon::prelude::*;

use super::{GenerateError, check_size, require};
use crate::Graph;

/// A grid in any number of dimensions. Node ids count along the last side fastest.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Grid {
    /// The nodes along each side.
    pub sides: Vec<usize>,
    /// Whether each side closes into a cycle.
    pub torus: bool,
}

impl Grid {
    /// The graph, and each node's half of the longest side: the cut that the Fiedler vector of a grid makes.
    pub fn generate(&self) -> Result<(Graph, Vec<u32>), GenerateError> {
        let sides = &self.sides;
        require(!sides.is_empty() && sides.iter().all(|&side| side >= 2), "each side needs at least 2 nodes")?;
        check_size(sides.iter().map(|&side| side as f64).product::<f64>() * sides.len() as f64, "edges")?;
        let nodes: usize = sides.iter().product();
        // Each side with the difference between the ids of neighbours along it.
        let axes: Vec<(usize, usize)> =
            (0..sides.len()).map(|at| (sides[at], sides[at + 1..].iter().product())).collect();

        let edges = (0..nodes).into_par_iter().flat_map_iter(|node| {
            axes.iter().filter_map(move |&(side, stride)| {
                let is_last = node / stride % side == side - 1;
                let next = if is_last { node - (side - 1) * stride } else { node + stride };
                (self.torus || !is_last).then_some([node as u32, next as u32])
            })
        });
        let graph = Graph::from_edges(nodes, &edges.collect::<Vec<_>>());
        let (side, stride) = axes.iter().copied().max().unwrap_or((2, 1));
        let truth = (0..nodes).into_par_iter().map(|node| u32::from(node / stride % side >= side / 2));
        Ok((graph.expect("the ids are in range and the size is checked"), truth.collect()))
    }
}
