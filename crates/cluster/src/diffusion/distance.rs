//! Distances between given pairs of nodes.

use graph_core::Graph;
use monitor::Monitor;
use rayon::prelude::*;
use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

use super::embed::embed_with;
use super::metric::{Metric, Pairs, WIDTH};
use super::phases::Phases;
use super::resistance::Resistance;
use super::transition::{Transition, truncated};
use super::{EmbedOptions, Map};
use crate::Error;

/// An exact diffusion distance takes its automatic time from a map of this many dimensions.
const AUTOMATIC_DIMENSIONS: usize = 10;
/// The standard deviations within which 99 of 100 normal values lie.
const DEVIATIONS: f64 = 2.576;

/// Which distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum DistanceKind {
    /// The root of Σ_y (Pᵗ(x, y) − Pᵗ(z, y))² / π(y). It is infinite only from a node without edges.
    #[default]
    Diffusion,
    /// (eₓ − e_z)ᵀ L⁺ (eₓ − e_z), with weights as conductances. It is infinite between components, as are the next two.
    Resistance,
    /// The resistance times the volume of the pair's component: the expected steps of a walk there and back.
    Commute,
    /// The resistance less 1/dₓ + 1/d_z − 2wₓ_z/(dₓd_z), which swamps it on a large graph.
    Amplified,
}

impl DistanceKind {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// How much accuracy to give up for speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Approximation {
    /// Six correct digits.
    #[default]
    Exact,
    /// The distance in a diffusion map of so many dimensions, which is never too long.
    Truncated(usize),
    /// Random projections, enough for about 99 of 100 values to have at most this relative error. Where there are
    /// fewer pairs or nodes than projections, the values are exact.
    Sketch(f64),
}

/// What to ask of [`distances`] and [`nearest`](super::nearest).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct DistanceOptions {
    /// Which distance.
    pub kind: DistanceKind,
    /// The steps of the diffusion distance. By default, the automatic time of the truncated map, or of one with ten
    /// dimensions.
    pub time: Option<u64>,
    /// How exactly.
    pub approximation: Approximation,
    /// Seeds the projections and the eigensolver.
    pub seed: u64,
}

/// How a distance was computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Way {
    /// Both walks, followed over the nodes that they reach.
    LocalWalks,
    /// Products of P with the difference of the two indicators.
    Walks,
    /// A Chebyshev expansion of Pᵗ on that difference.
    Chebyshev,
    /// The modes of the walk.
    Eigenpairs,
    /// Two paths through a sparse factor.
    Factor,
    /// Conjugate gradient for each pair.
    Solves,
    /// A walk or a solve for each node, shared by its pairs.
    ByNode,
    /// Random projections.
    Sketch,
}

/// The distances of some pairs.
#[derive(Clone, Debug, PartialEq)]
pub struct Distances {
    /// One for each pair.
    pub values: Vec<f64>,
    /// The time of a diffusion distance.
    pub time: Option<u64>,
    /// If the values are truncated, how much each can be too short.
    pub bounds: Option<Vec<f64>>,
    /// Each way that was used, with its number of pairs.
    pub ways: Vec<(Way, usize)>,
}

/// A distance on one graph, ready to be measured.
pub(super) struct Ruler<'a> {
    pub metric: Box<dyn Metric + 'a>,
    pub time: Option<u64>,
    /// The map of a truncated distance.
    pub map: Option<Map>,
    phases: &'a Phases,
    options: &'a DistanceOptions,
    monitor: &'a dyn Monitor,
}

impl<'a> Ruler<'a> {
    pub fn new(
        graph: &'a Graph,
        phases: &'a Phases,
        options: &'a DistanceOptions,
        monitor: &'a dyn Monitor,
    ) -> Result<Self, Error> {
        let &DistanceOptions { kind, mut time, approximation, seed } = options;
        let invalid = |problem: &str| Err(Error::InvalidOption(problem.into()));
        if matches!(approximation, Approximation::Sketch(error) if !(0.01..1.0).contains(&error)) {
            return invalid("the error of a sketch must be at least 0.01 and below 1");
        }
        if kind != DistanceKind::Diffusion {
            if time.is_some() || matches!(approximation, Approximation::Truncated(_)) {
                return invalid("only the diffusion distance has a time, or can be truncated");
            }
            let metric = Box::new(Resistance::new(graph, phases, kind == DistanceKind::Amplified, monitor));
            return Ok(Self { metric, time, map: None, phases, options, monitor });
        }
        let embed = |request| embed_with(graph, phases, &EmbedOptions { time, seed, ..request }, monitor);
        let mut map = None;
        if let Approximation::Truncated(dimensions) = approximation {
            time = map.insert(embed(EmbedOptions::new(dimensions))?).time;
        } else if time.is_none() && graph.edge_count() > 0 {
            time = embed(EmbedOptions::new(AUTOMATIC_DIMENSIONS.min(phases.linked_count() - 1)))?.time;
        }
        let metric = Box::new(Transition::new(graph, phases, time.unwrap_or(1), seed, monitor));
        Ok(Self { metric, time, map, phases, options, monitor })
    }

    /// The distance from `node` whose square in the metric is given.
    pub fn value(&self, node: u32, square: f64) -> f64 {
        match self.options.kind {
            DistanceKind::Diffusion => square.sqrt(),
            DistanceKind::Commute if square.is_finite() => {
                square * self.phases.component_volume(self.phases.component(node as usize))
            }
            _ => square,
        }
    }

    /// The pairs with their squared distances, and the bounds of truncated ones.
    pub fn measure(&self, listed: &[[u32; 2]]) -> Result<(Pairs, Option<Vec<f64>>), Error> {
        let mut pairs = Pairs::new(listed, &*self.metric);
        if let Some(map) = &self.map {
            let parts = |&pair: &[u32; 2]| truncated(map, self.phases, pair);
            pairs.settle(Way::Eigenpairs, pairs.open.par_iter().map(|pair| parts(pair).0).collect::<Vec<_>>());
            let bounds = listed.par_iter().zip(&pairs.squares).map(|(pair, square)| {
                let is_exact = pair[0] == pair[1] || square.is_infinite();
                if is_exact { 0.0 } else { (square + parts(pair).1).sqrt() - square.sqrt() }
            });
            let bounds = bounds.collect();
            return Ok((pairs, Some(bounds)));
        }
        if let Approximation::Sketch(error) = self.options.approximation {
            // The mean of k squared projections has a relative variance of at most 2/k, and a root halves an error.
            let error = if self.options.kind == DistanceKind::Diffusion { error * (2.0 - error) } else { error };
            let blocks = (2.0 * (DEVIATIONS / error).powi(2) / WIDTH as f64).ceil() as usize;
            if blocks * WIDTH < pairs.open.len().min(2 * pairs.nodes().len()) {
                pairs.sketch(&*self.metric, blocks, self.options.seed, self.monitor)?;
            }
        }
        if !pairs.open.is_empty() {
            self.metric.measure(&mut pairs)?;
        }
        Ok((pairs, None))
    }
}

/// The distance between the nodes of each pair.
pub fn distances(
    graph: &Graph,
    pairs: &[[u32; 2]],
    options: &DistanceOptions,
    monitor: &dyn Monitor,
) -> Result<Distances, Error> {
    Error::check_nodes(graph, pairs.iter().flatten().copied())?;
    rayon::scope(|_| {
        let phases = Phases::new(graph);
        let ruler = Ruler::new(graph, &phases, options, monitor)?;
        let (Pairs { squares, ways, .. }, bounds) = ruler.measure(pairs)?;
        let values = pairs.iter().zip(squares).map(|(pair, square)| ruler.value(pair[0], square)).collect();
        Ok(Distances { values, time: ruler.time, bounds, ways })
    })
}
