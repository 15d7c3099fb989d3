//! The random walk P = D⁻¹W as an operator on blocks.

use graph_core::{Graph, positions};
use lanczos::{Block, Real, SparseRows};
use monitor::{Cancelled, Monitor, Progress};

const STEPS_PER_REPORT: usize = 64;

/// P, with the nodes in an order that makes products fast. Blocks have a row for each *place* in that order.
///
/// The row of a node without edges is zero.
pub struct Walk<T = f64> {
    pattern: SparseRows<'static>,
    /// The probability of each entry, or in an unweighted graph of every entry of each row.
    probabilities: Vec<T>,
    is_weighted: bool,
    /// The node in each place.
    pub order: Vec<u32>,
    /// The place of each node.
    pub places: Vec<u32>,
    /// The degree in each place.
    pub degrees: Vec<f64>,
}

impl<T: Real> Walk<T> {
    /// The walk on a graph, given a breadth-first order of all its nodes.
    pub fn new(graph: &Graph, breadth_first: &[u32]) -> Self {
        let order = graph.order_for_locality(breadth_first);
        let graph = graph.subgraph(&order);
        let degrees = graph.degrees();
        let (offsets, targets, weights) = graph.into_parts();
        let mut probabilities = Vec::with_capacity(weights.as_ref().map_or(order.len(), Vec::len));
        for (ends, &degree) in offsets.windows(2).zip(&degrees) {
            match &weights {
                Some(all) => probabilities.extend(all[ends[0]..ends[1]].iter().map(|w| T::narrow(w / degree))),
                None => probabilities.push(T::narrow(degree.max(1.0).recip())),
            }
        }
        let (pattern, is_weighted) = (SparseRows::new(offsets, targets), weights.is_some());
        Self { pattern, probabilities, is_weighted, places: positions(&order), order, degrees }
    }

    /// target ← `walked` · P · source + `kept` · target + `added` · extra. All blocks have one shape.
    pub fn step(&self, source: &Block<T>, target: &mut Block<T>, extra: &Block<T>, [walked, kept, added]: [f64; 3]) {
        // A block that is in the cache anyway stands in for one that does not count.
        let extras = [if added == 0.0 { source } else { extra }.as_slice()];
        let [walked, kept, added] = [walked, kept, added].map(T::narrow);
        let (rows, probabilities) = (0..self.order.len(), &self.probabilities[..]);
        let (source, target) = (source.as_slice(), target.as_mut_slice());
        if self.is_weighted {
            let finish = move |_, sum, old, [extra]: [T; 1]| walked * sum + kept * old + added * extra;
            self.pattern.gather(rows, source, extras, target, move |at, _| probabilities[at], finish);
        } else {
            let finish = move |row: usize, sum, old, [extra]: [T; 1]| {
                walked * probabilities[row] * sum + kept * old + added * extra
            };
            self.pattern.gather(rows, source, extras, target, |_, _| T::narrow(1.0), finish);
        }
    }

    /// result ← Σ cₖ Tₖ(P) · start, by Clenshaw's recurrence. All blocks have one shape.
    pub fn series(
        &self,
        coefficients: &[f64],
        start: &Block<T>,
        result: &mut Block<T>,
        spare: &mut Block<T>,
        monitor: &dyn Monitor,
    ) -> Result<(), Cancelled> {
        let total = coefficients.len() - 1;
        let last = T::narrow(coefficients[total]);
        result.for_each_row(|place, row| row.iter_mut().zip(start.row(place)).for_each(|(to, &x)| *to = last * x));
        spare.for_each_row(|_, row| row.fill(T::default()));
        for (k, &coefficient) in coefficients[..total].iter().enumerate().rev() {
            self.step(result, spare, start, [if k == 0 { 1.0 } else { 2.0 }, -1.0, coefficient]);
            std::mem::swap(result, spare);
            if k % STEPS_PER_REPORT == 0 {
                monitor.progress(Progress { done: total - k, total, residual: None })?;
            }
        }
        Ok(())
    }
}

/// The Chebyshev coefficients of xᵗ, without a tail that adds up to about e^−`digits` (Sachdeva and Vishnoi 2014).
///
/// The k-th is the chance that t tosses of a coin give k more of one side than of the other.
pub fn power_coefficients(time: u64, digits: f64) -> Vec<f64> {
    let degree = ((2.0 * digits * time as f64).sqrt() as u64 + 1).min(time) as usize;
    let (mut coefficients, mut chance) = (vec![0.0; degree + 1], 1.0);
    for k in (time as usize % 2..=degree).step_by(2) {
        coefficients[k] = if k == 0 { chance } else { 2.0 * chance };
        chance *= (time as f64 - k as f64) / (time as f64 + k as f64 + 2.0);
    }
    let sum: f64 = coefficients.iter().rev().sum();
    coefficients.iter().map(|coefficient| coefficient / sum).collect()
}
