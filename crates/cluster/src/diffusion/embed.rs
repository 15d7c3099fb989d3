//! Diffusion maps (Coifman and Lafon 2006), Laplacian eigenmaps (Belkin and Niyogi 2003), the commute embedding
//! (Qiu and Hancock 2007) and diffusion pseudotime (Haghverdi et al. 2016). Each scales the modes of the walk.

use graph_core::{Graph, Rows};
use laplacian::{Accuracy, Block, EigenOptions, SolveRecord};
use monitor::{Monitor, Silent};
use rayon::prelude::*;
use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

use super::modes::{Modes, Rank, Rate, modes};
use super::phases::Phases;
use crate::Error;

/// The automatic time goes no higher, so that it stays exact as a float.
const LONGEST_TIME: f64 = 1e15;

/// How the modes (λ, ψ) of the walk become coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum EmbedMethod {
    /// λᵗψ by falling |λ|. Euclidean distance approaches the diffusion distance.
    #[default]
    Diffusion,
    /// ψ by falling λ.
    Eigenmap,
    /// ψ/√(1 − λ) by falling λ, for each component alone. Squared distance approaches the commute time.
    Commute,
}

impl EmbedMethod {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// What to ask of [`embed`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct EmbedOptions {
    /// The number of coordinates.
    pub dimensions: usize,
    /// Which coordinates.
    pub method: EmbedMethod,
    /// The steps of a diffusion map's walk. By default, those in which the first mode left out falls to 1/e.
    pub time: Option<u64>,
    /// The largest residual of an eigenpair.
    pub tolerance: f64,
    /// Seeds the eigensolver.
    pub seed: u64,
}

impl EmbedOptions {
    /// A diffusion map with so many coordinates, at the automatic time.
    pub fn new(dimensions: usize) -> Self {
        Self { dimensions, method: EmbedMethod::default(), time: None, tolerance: 1e-8, seed: 0 }
    }

    fn eigen(&self, count: usize) -> EigenOptions {
        EigenOptions { accuracy: Accuracy::Residual(self.tolerance), seed: self.seed, ..EigenOptions::new(count) }
    }
}

/// What a diffusion map leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Truncation {
    /// |λ|ᵗ of the first mode left out. D(x, z)² exceeds the map's by at most its square times 1/π(x) + 1/π(z).
    pub weight: f64,
    /// No diffusion distance exceeds the map's by more than this.
    pub bound: f64,
}

/// Coordinates of the nodes.
#[derive(Clone, Debug)]
pub struct Map {
    /// A row for each node, which is zero if it has no edge.
    pub coordinates: Block,
    /// The eigenvalue of P behind each column; in a commute embedding, for the largest component.
    pub values: Vec<f64>,
    /// The time of a diffusion map.
    pub time: Option<u64>,
    /// The error of a diffusion map.
    pub truncation: Option<Truncation>,
    /// The number of components that have an edge.
    pub components: usize,
    /// The number of nodes without one.
    pub isolated: usize,
    /// The work of the eigensolver.
    pub solves: Vec<SolveRecord>,
}

/// Embeds the nodes of a graph. Each ψ has unit π-norm, and the constant one is left out.
pub fn embed(graph: &Graph, options: &EmbedOptions, monitor: &dyn Monitor) -> Result<Map, Error> {
    rayon::scope(|_| embed_with(graph, &Phases::new(graph), options, monitor))
}

pub(super) fn embed_with(
    graph: &Graph,
    phases: &Phases,
    options: &EmbedOptions,
    monitor: &dyn Monitor,
) -> Result<Map, Error> {
    let (dimensions, linked) = (options.dimensions, phases.linked_count());
    if dimensions == 0 || (options.time.is_some() && options.method != EmbedMethod::Diffusion) {
        return Err(Error::InvalidOption("a map needs a dimension, and only a diffusion map has a time".into()));
    }
    if dimensions >= linked {
        return Err(Error::BadInput(format!(
            "{dimensions} dimensions are too many for {linked} nodes with edges: ask for at most {}",
            linked.saturating_sub(1)
        )));
    }
    let (mut time, mut truncation) = (None, None);
    let Modes { rates, vectors, solves } = match options.method {
        EmbedMethod::Eigenmap => modes(graph, phases, Rank::ByValue, &options.eigen(dimensions), monitor)?,
        EmbedMethod::Commute => commute(graph, phases, options, monitor)?,
        EmbedMethod::Diffusion => {
            let count = (dimensions + 1).min(linked - 1);
            let mut found = modes(graph, phases, Rank::ByMagnitude, &options.eigen(count), monitor)?;
            let steps = options.time.unwrap_or_else(|| relaxation_time(found.rates[count - 1]));
            let weight = found.rates.get(dimensions).map_or(0.0, |rate| rate.power(steps).abs());
            let rarest = (0..graph.node_count()).map(|node| phases.rarity(node)).fold(0.0, f64::max);
            (time, truncation) = (Some(steps), Some(Truncation { weight, bound: weight * (2.0 * rarest).sqrt() }));
            found.rates.truncate(dimensions);
            found.vectors.truncate(dimensions);
            scaled(found, |rate| rate.power(steps))
        }
    };
    let values = rates.iter().map(|rate| rate.value()).collect();
    let (components, isolated) = (phases.component_count(), graph.node_count() - linked);
    Ok(Map { coordinates: vectors, values, time, truncation, components, isolated, solves })
}

/// The steps in which a mode falls to 1/e, or 1 if it never does.
fn relaxation_time(rate: Rate) -> u64 {
    let steps = -(-rate.decay()).ln_1p().recip();
    if rate.decay() > 0.0 { steps.round().clamp(1.0, LONGEST_TIME) as u64 } else { 1 }
}

fn scaled(mut modes: Modes, factor: impl Fn(Rate) -> f64) -> Modes {
    let factors: Vec<_> = modes.rates.iter().map(|&rate| factor(rate)).collect();
    modes.vectors.for_each_row(|_, row| row.iter_mut().zip(&factors).for_each(|(entry, factor)| *entry *= factor));
    modes
}

/// Up to `options.dimensions` modes of a connected graph, by falling λ.
fn connected_modes(graph: &Graph, options: &EmbedOptions, monitor: &dyn Monitor) -> Result<Modes, Error> {
    let count = options.dimensions.min(graph.node_count() - 1);
    let found = modes(graph, &Phases::new(graph), Rank::ByValue, &options.eigen(count), monitor)?;
    if found.rates[0].gap > 0.0 { Ok(found) } else { Err(laplacian::Error::OutOfRange.into()) }
}

fn commute(graph: &Graph, phases: &Phases, options: &EmbedOptions, monitor: &dyn Monitor) -> Result<Modes, Error> {
    // In this order each component is a run of rows, which is cut out in time that follows its own size.
    let ordered = graph.subgraph(&phases.traversal.order);
    let solve = |component: usize| {
        let (nodes, mut rows) = (phases.traversal.spans[component].nodes.clone(), Rows::default());
        for node in nodes.clone() {
            ordered.edges(node).for_each(|(other, weight)| rows.push((other - nodes.start) as u32, weight));
            rows.end_row();
        }
        let monitor = if component == 0 { monitor } else { &Silent };
        let found = connected_modes(&Graph::from_rows(vec![rows]), options, monitor)?;
        Ok(scaled(found, |rate| rate.gap.sqrt().recip()))
    };
    let mut parts = (0..phases.component_count()).into_par_iter().map(solve).collect::<Result<Vec<_>, Error>>()?;
    let mut vectors = Block::zeros(graph.node_count(), options.dimensions);
    for (component, part) in parts.iter().enumerate() {
        for (row, &node) in phases.members(component).iter().enumerate() {
            vectors.row_mut(node as usize)[..part.rates.len()].copy_from_slice(part.vectors.row(row));
        }
    }
    Ok(Modes { vectors, ..parts.swap_remove(0) })
}

/// The distance from `root` in the coordinates ψ · λ/(1 − λ), which add up the walks of all lengths.
///
/// It is scaled to end at 1, and infinite outside the root's component. At most `options.dimensions` modes count; the
/// method and the time of the options do not.
pub fn pseudotime(graph: &Graph, root: u32, options: &EmbedOptions, monitor: &dyn Monitor) -> Result<Vec<f64>, Error> {
    Error::check_nodes(graph, [root])?;
    if options.dimensions == 0 {
        return Err(Error::InvalidOption("pseudotime needs at least one dimension".into()));
    }
    let components = graph.components();
    let members = components.nodes(components.labels[root as usize]);
    let mut times = vec![f64::INFINITY; graph.node_count()];
    times[root as usize] = 0.0;
    if members.len() > 1 {
        let found = connected_modes(&graph.subgraph(&members), options, monitor)?;
        let Modes { vectors, .. } = scaled(found, |rate| rate.value() / rate.gap);
        let origin = members.partition_point(|&node| node < root);
        let reach: Vec<_> = (0..members.len()).map(|row| squared_distance(&vectors, origin, row).sqrt()).collect();
        let farthest = reach.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        members.iter().zip(reach).for_each(|(&node, reach)| times[node as usize] = reach / farthest);
    }
    Ok(times)
}

/// Between two rows.
#[inline]
pub(super) fn squared_distance(points: &Block, first: usize, second: usize) -> f64 {
    crate::bridges::squared_distance(points.row(first), points.row(second))
}
