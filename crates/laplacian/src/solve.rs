//! Linear systems (L + G) Y = B, where G is a diagonal that ties nodes to ground.

use std::borrow::Cow;

use graph_core::{Graph, Groups, Span, positions};
use lanczos::{Block, Preconditioner, Solution, SolveOptions, conjugate_gradient};
use monitor::Monitor;

use crate::Error;
use crate::inverse::{self, FactorPlan, Inverse, Prepared};
use crate::operator::{Flows, Laplacian};
use crate::pencil::{Pencil, per_node, pick};

/// A factor may take this many multiplications for each entry of the graph.
const MULTIPLICATION_LIMIT: f64 = 2000.0;
/// The share of the heaviest weight below which one is faint.
const FAINT: f64 = 1e-7;
/// The rounding error of a sum of a few terms, with room to spare.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// What conjugate gradient is preconditioned with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preconditioning {
    /// An exact sparse factor, where the graph has small separators.
    Factor,
    /// Elimination and aggregation multigrid, on all other graphs.
    Multigrid,
}

/// A Laplacian system that is ready to be solved for any number of right-hand sides.
///
/// On a component without ground the system is singular, and the result is the pseudo-inverse's: the mean is removed
/// from the right-hand side, and the solution has mean zero.
///
/// ```
/// use laplacian::{Block, LinearSystem};
///
/// let path = graph_core::Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let current = Block::from_fn(3, 1, |node, _| 1.0 - node as f64);
/// let potential = LinearSystem::new(&path, None)?.solve(&current, 1e-10, &monitor::Silent)?.vectors;
/// assert!((potential.row(0)[0] - potential.row(2)[0] - 2.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LinearSystem {
    pencil: Pencil<'static>,
    inverse: Inverse,
    /// The rounding error of each row of a product, for entries of 1.
    rounding: Vec<f64>,
    /// Whether some weight or ground is so faint that a plain product would lose its digits.
    is_graded: bool,
    preconditioning: Preconditioning,
    /// The graph's node in each place of the pencil, and the reverse.
    order: Vec<u32>,
    places: Vec<u32>,
    /// The component of each node, and whether it has no ground.
    components: Vec<u32>,
    floating: Vec<bool>,
}

impl LinearSystem {
    /// Prepares L + diag(`ground`), or L alone.
    pub fn new(graph: &Graph, ground: Option<&[f64]>) -> Result<Self, Error> {
        let nodes = graph.node_count();
        if nodes == 0 || ground.is_some_and(|all| all.len() != nodes || !all.iter().all(|g| g.is_finite() && *g >= 0.0))
        {
            return Err(Error::InvalidOption(
                "a system needs nodes, each with a finite ground that is not negative".into(),
            ));
        }
        rayon::scope(|_| Self::prepare(graph, &ground.map_or_else(|| vec![0.0; nodes], <[f64]>::to_vec)))
    }

    fn prepare(graph: &Graph, ground: &[f64]) -> Result<Self, Error> {
        let traversal = graph.traverse();
        let (mut components, mut floating) = (vec![0; ground.len()], Vec::new());
        // The heaviest node of each floating component is tied to ground, which changes a solution by a constant.
        let mut pinned = ground.to_vec();
        for (label, Span { nodes, .. }) in (0..).zip(&traversal.spans) {
            let members = traversal.order[nodes.clone()].iter().map(|&node| node as usize);
            members.clone().for_each(|node| components[node] = label);
            floating.push(members.clone().all(|node| ground[node] == 0.0));
            if floating[label as usize] {
                let degrees = members.map(|node| (graph.degree(node), node));
                let (degree, pin) = degrees.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a component has nodes");
                pinned[pin] = if degree > 0.0 { degree } else { 1.0 };
            }
        }
        let local = graph.order_for_locality(&traversal.order);
        let pencil = Pencil {
            graph: Cow::Owned(graph.subgraph(&local)),
            ground: pick(&pinned, &local),
            mass: vec![1.0; local.len()],
        };
        let thin = traversal.spans[0].has_small_separators();
        let plan = if thin { FactorPlan::if_cheap(&pencil, 0.0, MULTIPLICATION_LIMIT)? } else { None };
        let (Prepared { inverse, pencil, order }, preconditioning) = match plan {
            Some(plan) => (plan.factorize()?, Preconditioning::Factor),
            None => (inverse::multigrid(&pencil, 0.0)?, Preconditioning::Multigrid),
        };
        let order = pick(&local, &order);
        let terms = |node: usize| (pencil.graph.neighbors(node).len() + 1) as f64;
        let positive = || graph.weights().unwrap_or(&[1.0]).iter().chain(ground).copied().filter(|&value| value > 0.0);
        Ok(Self {
            is_graded: positive().fold(f64::INFINITY, f64::min) < FAINT * positive().fold(0.0, f64::max),
            rounding: per_node(pencil.len(), |node| ROUNDING * pencil.diagonal(node) * terms(node).sqrt()),
            pencil,
            inverse,
            preconditioning,
            places: positions(&order),
            components: pick(&components, &order),
            order,
            floating,
        })
    }

    /// The preconditioner that was chosen.
    pub fn preconditioning(&self) -> Preconditioning {
        self.preconditioning
    }

    /// Solves for every column of `right`, one row a node, until ‖b − Ay‖ ≤ `tolerance` · ‖b‖.
    ///
    /// Where y is so large that no vector of `f64` has such a residual, it is solved down to rounding error.
    pub fn solve(&self, right: &Block, tolerance: f64, monitor: &dyn Monitor) -> Result<Solution, Error> {
        if right.rows() != self.order.len() {
            let (rows, nodes) = (right.rows(), self.order.len());
            return Err(Error::InvalidOption(format!("the right-hand side has {rows} rows for {nodes} nodes")));
        }
        rayon::scope(|_| {
            let mut ordered = right.select_rows(&self.order);
            self.remove_means(&mut ordered);
            let (preconditioner, rounding) = (Some(&self.inverse as &dyn Preconditioner), Some(&self.rounding[..]));
            let options = SolveOptions { tolerance, rounding, preconditioner, max_iterations: 5000, monitor };
            let mut solution = match self.is_graded {
                true => conjugate_gradient(&Flows(&self.pencil), &ordered, &options),
                false => conjugate_gradient(&Laplacian::new(&self.pencil), &ordered, &options),
            }?;
            self.remove_means(&mut solution.vectors);
            Ok(Solution { vectors: solution.vectors.select_rows(&self.places), ..solution })
        })
    }

    fn remove_means(&self, block: &mut Block) {
        if !self.floating.contains(&true) {
            return;
        }
        let groups = Groups::new(&self.components, self.floating.len());
        let means = per_node(groups.count(), |group| {
            let (members, mut sums) = (groups.members(group), vec![0.0; block.columns()]);
            for &node in members.iter().filter(|_| self.floating[group]) {
                sums.iter_mut().zip(block.row(node as usize)).for_each(|(sum, entry)| *sum += entry);
            }
            sums.iter_mut().for_each(|sum| *sum /= members.len() as f64);
            sums
        });
        block.for_each_row(|node, row| {
            row.iter_mut().zip(&means[self.components[node] as usize]).for_each(|(entry, mean)| *entry -= mean);
        });
    }
}
