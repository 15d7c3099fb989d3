//! Pᵗ on blocks of functions: step by step, or by a Chebyshev expansion whose degree is about 8√t.
//!
//! The part of a function that is constant on each phase never decays. It is set aside, so that its rounding errors
//! cannot swamp what does.

use laplacian::{Block, Walk, power_coefficients};
use monitor::{Cancelled, Monitor};

use super::phases::Phases;

/// The expansion of xᵗ leaves out terms that add up to about e to the minus this.
const TAIL: f64 = 32.0;
/// Up to so many steps, the expansion saves nothing.
const PLAIN_STEPS: u64 = 96;
/// The first steps are plain, since the roughest part of a function dies in them.
const FIRST_STEPS: u64 = 8;
/// An expansion errs by 1e-14 of its input, so a result below this share of it is computed again in shorter spans.
const DEEPEST_DROP: f64 = 1e-7;
/// A function whose norm is below this has vanished: its squares underflow.
const VANISHED: f64 = 1e-150;

/// The products that Pᵗ takes.
pub(super) fn product_count(time: u64) -> f64 {
    if time <= PLAIN_STEPS { time as f64 } else { FIRST_STEPS as f64 + (2.0 * TAIL * time as f64).sqrt() }
}

/// Blocks have a row for each place of the walk.
pub(super) struct Power<'a> {
    pub walk: Walk,
    phases: &'a Phases,
    phase_in_place: Vec<u32>,
}

impl<'a> Power<'a> {
    pub fn new(graph: &graph_core::Graph, phases: &'a Phases) -> Self {
        let walk = Walk::new(graph, &phases.traversal.order);
        let phase_in_place = walk.order.iter().map(|&node| phases.of_node[node as usize]).collect();
        Self { walk, phases, phase_in_place }
    }

    /// Pᵗ times the functions, less their π-means, and without the exchange of bipartite sides at odd times. Neither
    /// changes a distance.
    pub fn apply(&self, mut functions: Block, time: u64, monitor: &dyn Monitor) -> Result<Block, Cancelled> {
        let lasting = self.remove_lasting(&mut functions);
        let mut spare = Block::zeros(functions.rows(), functions.columns());
        let (mut left, mut span) = (time, if time <= PLAIN_STEPS { time } else { FIRST_STEPS });
        while left > 0 {
            span = span.min(left);
            if span <= PLAIN_STEPS {
                for _ in 0..span {
                    self.walk.step(&functions, &mut spare, &functions, [1.0, 0.0, 0.0]);
                    std::mem::swap(&mut functions, &mut spare);
                }
                self.remove_lasting(&mut functions);
                (left, span) = (left - span, if left == time { left } else { 2 * PLAIN_STEPS });
                continue;
            }
            let before = self.squared_norms(&functions);
            if before.iter().all(|square| square.sqrt() < VANISHED) {
                functions.as_mut_slice().fill(0.0);
                break;
            }
            let mut result = Block::zeros(functions.rows(), functions.columns());
            self.walk.series(&power_coefficients(span, TAIL), &functions, &mut result, &mut spare, monitor)?;
            self.remove_lasting(&mut result);
            let alive = self.squared_norms(&result).into_iter().zip(before).filter(|pair| pair.1.sqrt() >= VANISHED);
            let drop = alive.map(|(after, before)| (after / before).sqrt()).fold(1.0, f64::min);
            if drop < DEEPEST_DROP {
                span /= 4;
            } else {
                (functions, left) = (result, left - span);
                span = if drop > DEEPEST_DROP.sqrt() { span.saturating_mul(2) } else { span };
            }
        }
        self.add_by_phase(&mut functions, &lasting, 1.0);
        Ok(functions)
    }

    /// Subtracts each phase's π-mean. Returns those means, less that of the whole graph.
    fn remove_lasting(&self, functions: &mut Block) -> Block {
        let Phases { volumes, volume, .. } = self.phases;
        let (mut means, mut overall) =
            (Block::zeros(volumes.len(), functions.columns()), vec![0.0; functions.columns()]);
        for (place, (&phase, degree)) in self.phase_in_place.iter().zip(&self.walk.degrees).enumerate() {
            let sums = means.row_mut(phase as usize).iter_mut();
            sums.zip(functions.row(place)).for_each(|(sum, entry)| *sum += degree * entry);
        }
        for (phase, &own) in volumes.iter().enumerate().filter(|(_, own)| **own > 0.0) {
            for (mean, overall) in means.row_mut(phase).iter_mut().zip(&mut overall) {
                *overall += *mean / volume;
                *mean /= own;
            }
        }
        self.add_by_phase(functions, &means, -1.0);
        means.for_each_row(|_, row| row.iter_mut().zip(&overall).for_each(|(mean, overall)| *mean -= overall));
        means
    }

    fn add_by_phase(&self, functions: &mut Block, constants: &Block, factor: f64) {
        functions.for_each_row(|place, row| {
            let constants = constants.row(self.phase_in_place[place] as usize);
            row.iter_mut().zip(constants).for_each(|(entry, constant)| *entry += factor * constant);
        });
    }

    /// Σ π f² of each function.
    pub fn squared_norms(&self, functions: &Block) -> Vec<f64> {
        let mut sums = vec![0.0; functions.columns()];
        for (place, degree) in self.walk.degrees.iter().enumerate() {
            let share = degree / self.phases.volume;
            sums.iter_mut().zip(functions.row(place)).for_each(|(sum, entry)| *sum += share * entry * entry);
        }
        sums
    }
}
