//! The diffusion distance: D(x, z)² = Σ_y (Pᵗ(x, y) − Pᵗ(z, y))² / π(y) = Σⱼ λⱼ²ᵗ (ψⱼ(x) − ψⱼ(z))².
//!
//! Costs are in one unit: a step of one function over one entry of the graph, within a block.

use std::sync::OnceLock;

use graph_core::Graph;
use laplacian::Block;
use monitor::Monitor;
use rayon::prelude::*;

use super::embed::{embed_with, squared_distance};
use super::metric::{Metric, Pairs, WIDTH, in_batches};
use super::phases::Phases;
use super::power::{Power, product_count};
use super::spread::Spread;
use super::{EmbedOptions, Map, Way};
use crate::Error;

/// The cost of following one edge outside a block.
const VISIT_COST: f64 = 40.0;
/// The passes over a block before and after its products, in products.
const OVERHEAD: f64 = 4.0;
/// The products for each mode of an iterative solve, and the cost of a dense one over the cube of its size.
const PRODUCTS_PER_MODE: f64 = 400.0;
const DENSE_COST: f64 = 2.0;
const MOST_DENSE_NODES: usize = 4000;
/// The modes to try, as long as each try costs at most `GAMBLE` of what it would save.
const MODE_COUNTS: [usize; 3] = [15, 63, 255];
const GAMBLE: f64 = 0.2;
const MOST_MODE_ENTRIES: usize = 1 << 27;
const MODE_TOLERANCE: f64 = 1e-11;
/// Modes settle a pair if what they leave out is below this share of its square, or the square of rounding.
const TRUNCATION_SHARE: f64 = 1e-6;
const ROUNDING: f64 = 1e-14;
/// Some days of work on one core.
const MOST_COST: f64 = 1e15;

pub(super) struct Transition<'a> {
    graph: &'a Graph,
    phases: &'a Phases,
    time: u64,
    seed: u64,
    monitor: &'a dyn Monitor,
    power: OnceLock<Power<'a>>,
}

impl<'a> Transition<'a> {
    pub fn new(graph: &'a Graph, phases: &'a Phases, time: u64, seed: u64, monitor: &'a dyn Monitor) -> Self {
        Self { graph, phases, time, seed, monitor, power: OnceLock::new() }
    }

    fn size(&self) -> f64 {
        (self.graph.targets().len() + 3 * self.graph.node_count()) as f64
    }

    fn cost(&self, columns: usize, time: u64) -> f64 {
        columns as f64 * self.size() * (product_count(time) + OVERHEAD)
    }

    /// The operator, if so many columns can be afforded.
    fn power(&self, columns: usize) -> Result<&Power<'a>, Error> {
        if self.cost(columns.max(WIDTH), self.time) > MOST_COST {
            let time = self.time;
            let remedy = "lower the time, or truncate the distance to some dimensions";
            return Err(Error::TooLarge(format!("exact walks of {time} steps would take days: {remedy}")));
        }
        Ok(self.power.get_or_init(|| Power::new(self.graph, self.phases)))
    }

    /// The costs of a column for each open pair and for each of their nodes.
    fn block_costs(&self, pairs: &Pairs) -> [f64; 2] {
        [self.cost(pairs.open.len(), self.time), self.cost(pairs.nodes().len(), self.time.saturating_mul(2))]
    }

    fn settle_by_modes(&self, pairs: &mut Pairs, dimensions: usize) -> Result<(), Error> {
        let (time, seed) = (Some(self.time), self.seed);
        let options = EmbedOptions { time, seed, tolerance: MODE_TOLERANCE, ..EmbedOptions::new(dimensions) };
        let map = match embed_with(self.graph, self.phases, &options, self.monitor) {
            // The walks themselves need no convergence.
            Err(Error::Laplacian(laplacian::Error::NotConverged { .. })) => return Ok(()),
            result => result?,
        };
        let answers = pairs.open.par_iter().map(|&pair| {
            let (square, missing) = truncated(&map, self.phases, pair);
            let start: f64 = pair.iter().map(|&node| self.phases.rarity(node as usize)).sum();
            (missing <= TRUNCATION_SHARE * square + ROUNDING * ROUNDING * start).then_some(square)
        });
        pairs.settle(Way::Eigenpairs, answers.collect::<Vec<_>>());
        Ok(())
    }

    /// For each column, the sum of sign/π times the indicator of each of its nodes, after `time` steps.
    fn walked<const N: usize>(&self, power: &Power, columns: &[[u32; N]], time: u64) -> Result<Block, Error> {
        let mut functions = Block::zeros(self.graph.node_count(), columns.len().next_power_of_two());
        for (column, nodes) in columns.iter().enumerate() {
            for (&node, sign) in nodes.iter().zip([1.0, -1.0]) {
                let place = power.walk.places[node as usize] as usize;
                functions.row_mut(place)[column] = sign * self.phases.rarity(node as usize);
            }
        }
        Ok(power.apply(functions, time, self.monitor)?)
    }
}

/// A pair's squared distance in a diffusion map, and a bound on what it lacks.
pub(super) fn truncated(map: &Map, phases: &Phases, pair: [u32; 2]) -> (f64, f64) {
    let ([x, z], weight) = (pair.map(|node| node as usize), map.truncation.map_or(0.0, |lost| lost.weight));
    (squared_distance(&map.coordinates, x, z), weight * weight * (phases.rarity(x) + phases.rarity(z)))
}

impl Metric for Transition<'_> {
    fn is_finite(&self, pair: [u32; 2]) -> bool {
        pair.iter().all(|&node| self.phases.degrees[node as usize] > 0.0)
    }

    fn measure(&self, pairs: &mut Pairs) -> Result<(), Error> {
        let (nodes, linked) = (self.graph.node_count(), self.phases.linked_count());
        let by_blocks = |pairs: &Pairs| self.block_costs(pairs).into_iter().fold(f64::INFINITY, f64::min);
        let by_all_modes = |pairs: &Pairs| match linked <= MOST_DENSE_NODES {
            true => linked as f64 * (DENSE_COST * (linked as f64).powi(2) + pairs.open.len() as f64),
            false => f64::INFINITY,
        };

        self.monitor.phase("walks");
        let budget = by_blocks(pairs).min(by_all_modes(pairs)) / pairs.open.len() as f64 / VISIT_COST;
        let tasks = pairs.open.par_iter().with_min_len(pairs.open.len() / (8 * rayon::current_num_threads()));
        let start = || Spread::new(self.graph, self.phases);
        let answers = tasks.map_init(start, |spread, &pair| spread.squared_distance(pair, self.time, budget));
        pairs.settle(Way::LocalWalks, answers.collect::<Vec<_>>());

        for count in MODE_COUNTS.into_iter().filter(|&count| 8 * count < linked && count * nodes <= MOST_MODE_ENTRIES) {
            let saving = by_blocks(pairs).min(by_all_modes(pairs));
            if PRODUCTS_PER_MODE * count as f64 * self.size() <= GAMBLE * saving && product_count(self.time) > 100.0 {
                self.settle_by_modes(pairs, count)?;
            }
        }
        if by_all_modes(pairs) < by_blocks(pairs) {
            self.settle_by_modes(pairs, linked - 1)?;
        }
        if pairs.open.is_empty() {
            return Ok(());
        }

        self.monitor.phase("products");
        let [by_pair, by_node] = self.block_costs(pairs);
        if by_node < by_pair {
            pairs.settle_by_node(self, nodes, self.monitor)?;
        }
        let power = self.power(pairs.open.len())?;
        let squares = in_batches(&pairs.open, nodes, self.monitor, |batch| {
            Ok(power.squared_norms(&self.walked(power, batch, self.time)?)[..batch.len()].to_vec())
        })?;
        pairs.settle(if product_count(self.time) < self.time as f64 { Way::Chebyshev } else { Way::Walks }, squares);
        Ok(())
    }

    fn prepare(&self, columns: usize) -> Result<(), Error> {
        self.power(columns).map(drop)
    }

    fn inner_products(&self, nodes: &[u32]) -> Result<(Block, Vec<f64>), Error> {
        let power = self.power(nodes.len())?;
        let walked = self.walked(power, nodes.as_chunks::<1>().0, self.time.saturating_mul(2))?;
        let errors = nodes.iter().map(|&node| ROUNDING * self.phases.rarity(node as usize));
        Ok((walked.select_rows(&power.walk.places), errors.collect()))
    }

    fn projections(&self, seed: u64) -> Result<Block, Error> {
        let power = self.power(WIDTH)?;
        let mut noise = Block::random(self.graph.node_count(), WIDTH, seed);
        // Uniform noise has a variance of a third.
        noise.scale_rows(|place| (3.0 * self.phases.rarity(power.walk.order[place] as usize)).sqrt());
        Ok(power.apply(noise, self.time, self.monitor)?.select_rows(&power.walk.places))
    }
}
