//! Effective resistance bᵀL⁺b, for the current b = eₓ − e_z.
//!
//! The amplified form (von Luxburg, Radl and Hein 2010) is R − 1/dₓ − 1/d_z + 2wₓ_z/(dₓd_z). That equals the energy of
//! b = P(x, ·) − P(z, ·), and is computed so, without the cancellation. Sketches of the plain form estimate only
//! that part too, which on a large graph is the smaller one.

use std::sync::OnceLock;

use graph_core::Graph;
use laplacian::{Block, Circuit, LinearSystem};
use monitor::Monitor;

use super::Way;
use super::metric::{Metric, Pairs, WIDTH, in_batches};
use super::phases::Phases;
use crate::Error;

/// The error of an energy is about the square of this residual.
const PAIR_TOLERANCE: f64 = 1e-7;
/// That of an inner product is only about the residual itself.
const COLUMN_TOLERANCE: f64 = 1e-10;
const SKETCH_TOLERANCE: f64 = 1e-6;

pub(super) struct Resistance<'a> {
    graph: &'a Graph,
    phases: &'a Phases,
    is_amplified: bool,
    monitor: &'a dyn Monitor,
    solver: OnceLock<Solver>,
}

enum Solver {
    Direct(Box<Circuit>),
    Iterative(Box<LinearSystem>),
}

impl<'a> Resistance<'a> {
    pub fn new(graph: &'a Graph, phases: &'a Phases, is_amplified: bool, monitor: &'a dyn Monitor) -> Self {
        Self { graph, phases, is_amplified, monitor, solver: OnceLock::new() }
    }

    /// The solver, which the first call chooses for so many solves.
    fn solver(&self, solves: usize) -> Result<&Solver, Error> {
        if let Some(solver) = self.solver.get() {
            return Ok(solver);
        }
        let circuit = Circuit::if_worthwhile(self.graph, &self.phases.traversal.spans[0], solves, self.monitor)?;
        self.monitor.phase("solving");
        let solver = match circuit {
            Some(circuit) => Solver::Direct(circuit.into()),
            None => Solver::Iterative(LinearSystem::new(self.graph, None)?.into()),
        };
        Ok(self.solver.get_or_init(|| solver))
    }

    fn solve(&self, currents: Block, tolerance: f64) -> Result<Block, Error> {
        Ok(match self.solver(currents.columns())? {
            Solver::Direct(circuit) => circuit.potentials(currents),
            Solver::Iterative(system) => system.solve(&currents, tolerance, self.monitor)?.vectors,
        })
    }

    /// An amount of current, spread over a node's neighbours as one step of the walk would.
    fn around(&self, node: u32, amount: f64) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let scale = amount / self.phases.degrees[node as usize];
        self.graph.edges(node as usize).map(move |(other, weight)| (other, scale * weight))
    }

    fn current(&self, [x, z]: [u32; 2]) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let spread = self.is_amplified.then(|| self.around(x, 1.0).chain(self.around(z, -1.0)));
        let ends = (!self.is_amplified).then_some([(x as usize, 1.0), (z as usize, -1.0)]);
        spread.into_iter().flatten().chain(ends.into_iter().flatten())
    }

    fn potentials<Current: Iterator<Item = (usize, f64)>>(
        &self,
        currents: impl ExactSizeIterator<Item = Current>,
        tolerance: f64,
    ) -> Result<Block, Error> {
        let mut right = Block::zeros(self.graph.node_count(), currents.len());
        for (column, current) in currents.enumerate() {
            current.for_each(|(node, amount)| right.row_mut(node)[column] += amount);
        }
        self.solve(right, tolerance)
    }

    /// P times the potentials.
    fn neighbor_means(&self, potentials: Block) -> Block {
        let mut seen = Block::zeros(potentials.rows(), potentials.columns());
        seen.for_each_row(|node, row| {
            for (other, share) in self.around(node as u32, 1.0) {
                row.iter_mut().zip(potentials.row(other)).for_each(|(sum, potential)| *sum += share * potential);
            }
        });
        seen
    }
}

impl Metric for Resistance<'_> {
    fn is_finite(&self, [x, z]: [u32; 2]) -> bool {
        self.phases.component(x as usize) == self.phases.component(z as usize)
    }

    fn known_part(&self, pair: [u32; 2]) -> f64 {
        if self.is_amplified {
            return 0.0;
        }
        let [x, z] = pair.map(|node| node as usize);
        let (weight, degrees) = (self.graph.weight_between(x, z).unwrap_or(0.0), &self.phases.degrees);
        (1.0 - weight / degrees[z]) / degrees[x] + (1.0 - weight / degrees[x]) / degrees[z]
    }

    fn measure(&self, pairs: &mut Pairs) -> Result<(), Error> {
        let (rows, ends) = (self.graph.node_count(), pairs.nodes().len());
        if let Solver::Direct(circuit) = self.solver(pairs.open.len().min(2 * ends))? {
            pairs.settle(Way::Factor, circuit.energies(&pairs.open, |&pair| self.current(pair), self.monitor)?);
            return Ok(());
        }
        if 2 * ends < pairs.open.len() {
            pairs.settle_by_node(self, rows, self.monitor)?;
        }
        let energies = in_batches(&pairs.open, rows, self.monitor, |batch| {
            let potentials = self.potentials(batch.iter().map(|&pair| self.current(pair)), PAIR_TOLERANCE)?;
            let energy = |(column, &pair)| self.current(pair).map(|(node, b)| b * potentials.row(node)[column]).sum();
            Ok(batch.iter().enumerate().map(energy).collect::<Vec<f64>>())
        })?;
        pairs.settle(Way::Solves, energies);
        Ok(())
    }

    fn prepare(&self, columns: usize) -> Result<(), Error> {
        self.solver(columns).map(drop)
    }

    fn inner_products(&self, nodes: &[u32]) -> Result<(Block, Vec<f64>), Error> {
        let potentials = self.potentials(nodes.iter().map(|&node| self.around(node, 1.0)), COLUMN_TOLERANCE)?;
        // An entry's error is the product of one column's residual with another column.
        let errors = potentials.column_norms().iter().map(|norm| norm * COLUMN_TOLERANCE).collect();
        Ok((self.neighbor_means(potentials), errors))
    }

    /// L⁺ of a current of ±√w along every edge (Spielman and Srivastava 2008).
    fn projections(&self, seed: u64) -> Result<Block, Error> {
        let mut right = Block::zeros(self.graph.node_count(), WIDTH);
        right.for_each_row(|node, row| {
            for (other, weight) in self.graph.edges(node) {
                let edge = (node.min(other) as u64) << 32 | node.max(other) as u64;
                let (signs, size) = (scramble(seed ^ edge), if node < other { weight.sqrt() } else { -weight.sqrt() });
                (0..).zip(&mut *row).for_each(|(bit, sum)| *sum += if signs >> bit & 1 == 0 { size } else { -size });
            }
        });
        Ok(self.neighbor_means(self.solve(right, SKETCH_TOLERANCE)?))
    }
}

/// The output function of SplitMix64, which lets both ends of an edge draw the same random bits.
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
