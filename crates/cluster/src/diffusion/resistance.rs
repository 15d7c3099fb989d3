//! Effective resistance bᵀL⁺b, for the current b = eₓ − e_z.
//!
//! The amplified form (von Luxburg, Radl and Hein 2010) is R − 1/dₓ − 1/d_z + 2wₓ_z/(dₓd_z). That equals the energy of
//! b = P(x, ·) − P(z, ·), and is computed so, without the cancellation.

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
    circuit: OnceLock<Option<Circuit>>,
    system: OnceLock<Result<LinearSystem, laplacian::Error>>,
}

impl<'a> Resistance<'a> {
    pub fn new(graph: &'a Graph, phases: &'a Phases, is_amplified: bool, monitor: &'a dyn Monitor) -> Self {
        Self { graph, phases, is_amplified, monitor, circuit: OnceLock::new(), system: OnceLock::new() }
    }

    /// Never called first from parallel tasks.
    fn system(&self) -> Result<&LinearSystem, Error> {
        let prepared = self.system.get_or_init(|| {
            self.monitor.phase("solving");
            LinearSystem::new(self.graph, None)
        });
        prepared.as_ref().map_err(|error| error.clone().into())
    }

    /// Where a node's unit of current enters.
    fn inlets(&self, node: u32, amount: f64) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let (node, scale) = (node as usize, amount / self.phases.degrees[node as usize]);
        let around = self.graph.edges(node).take(if self.is_amplified { usize::MAX } else { 0 });
        around.map(move |(other, weight)| (other, scale * weight)).chain((!self.is_amplified).then_some((node, amount)))
    }

    fn current(&self, [x, z]: [u32; 2]) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        self.inlets(x, 1.0).chain(self.inlets(z, -1.0))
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
        Ok(self.system()?.solve(&right, tolerance, self.monitor)?.vectors)
    }

    /// Potentials as each node's inlets see them.
    fn at_inlets(&self, potentials: Block) -> Block {
        if !self.is_amplified {
            return potentials;
        }
        let mut seen = Block::zeros(potentials.rows(), potentials.columns());
        seen.for_each_row(|node, row| {
            for (other, share) in self.inlets(node as u32, 1.0) {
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

    fn measure(&self, pairs: &mut Pairs) -> Result<(), Error> {
        let (rows, ends) = (self.graph.node_count(), pairs.nodes().len());
        if self.circuit.get().is_none() {
            let (largest, solves) = (&self.phases.traversal.spans[0], pairs.open.len().min(2 * ends));
            let circuit = Circuit::if_worthwhile(self.graph, largest, solves, self.monitor)?;
            self.circuit.get_or_init(|| circuit);
        }
        if let Some(Some(circuit)) = self.circuit.get() {
            self.monitor.phase("solving");
            pairs.settle(Way::Factor, circuit.energies(&pairs.open, |&pair| self.current(pair), self.monitor)?);
            return Ok(());
        }
        self.system()?;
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

    fn inner_products(&self, nodes: &[u32]) -> Result<(Block, Vec<f64>), Error> {
        let potentials = self.potentials(nodes.iter().map(|&node| self.inlets(node, 1.0)), COLUMN_TOLERANCE)?;
        // An entry's error is the product of one column's residual with another column.
        let errors = potentials.column_norms().iter().map(|norm| norm * COLUMN_TOLERANCE).collect();
        Ok((self.at_inlets(potentials), errors))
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
        Ok(self.at_inlets(self.system()?.solve(&right, SKETCH_TOLERANCE, self.monitor)?.vectors))
    }
}

/// The output function of SplitMix64, which lets both ends of an edge draw the same random bits.
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
