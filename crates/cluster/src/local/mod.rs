//! The community around a few nodes: a set of low conductance, cut(A) / min(vol(A), vol(V) − vol(A)).
//!
//! ```
//! use cluster::local::{LocalOptions, LocalSearch};
//!
//! // Two cliques of five, and an edge between them.
//! let clique = |first: u32| (first..first + 5).flat_map(move |a| (first..a).map(move |b| [a, b]));
//! let edges: Vec<_> = clique(0).chain(clique(5)).chain([[4, 5]]).collect();
//! let graph = graph_core::Graph::from_edges(10, &edges)?;
//! let mut found = LocalSearch::new(&graph).around(&[7], &LocalOptions::default(), &monitor::Silent)?;
//! found.nodes.sort();
//! assert_eq!((found.nodes, found.conductance), (vec![5, 6, 7, 8, 9], 1.0 / 21.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod biased;
mod profile;
mod push;

use std::sync::atomic::{AtomicUsize, Ordering};

use graph_core::{Components, Graph};
use monitor::{Monitor, Progress, Silent};
use rayon::prelude::*;
use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

use crate::Error;
use biased::Bias;
use profile::Profile;
use push::Push;

/// The automatic search starts at an ε of one over so many times the seeds' volume, and divides it by `GROWTH`.
const FIRST_REACH: f64 = 100.0;
const GROWTH: f64 = 4.0;
/// It ends once 1/ε is so many mean weights. A push costs at most that over the teleport probability.
const LAST_REACH: f64 = 2e6;
/// A set is trusted once 1/ε is so many times its volume.
const COVERAGE: f64 = 20.0;
/// The sweep of a biased Fiedler vector ends at so many times the volume that is expected.
const VOLUME_ROOM: f64 = 3.0;
const LEAST_DISTANCE: f64 = 1e-9;

/// The vector that ranks the nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum LocalMethod {
    /// Personalised PageRank over degree, by push (Andersen, Chung and Lang 2006). Its cost follows the answer's size.
    #[default]
    Pagerank,
    /// The locally biased Fiedler vector (Mahoney, Orecchia and Vishnoi 2012). It visits the whole graph.
    Fiedler,
}

impl LocalMethod {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// What to ask of [`LocalSearch::around`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LocalOptions {
    /// The vector that ranks the nodes.
    pub method: LocalMethod,
    /// The chance that the walk returns to the seeds in each step.
    pub teleport: f64,
    /// The push ends when no node holds ε times its degree, and the best set of the whole sweep is taken. By default ε
    /// falls until the sweep shows a clear valley, and the first one is taken and polished.
    pub epsilon: Option<f64>,
    /// κ, the least squared correlation of the Fiedler vector with the seeds. By default γ is set instead: half
    /// the conductance of PageRank's set below λ₂.
    pub correlation: Option<f64>,
    /// The most nodes in the set.
    pub max_size: Option<usize>,
}

impl Default for LocalOptions {
    fn default() -> Self {
        Self { method: LocalMethod::default(), teleport: 0.1, epsilon: None, correlation: None, max_size: None }
    }
}

/// A set around the seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Community {
    /// The seeds, and then the other members by falling score.
    #[serde(skip)]
    pub nodes: Vec<u32>,
    /// The entry of each in the method's vector.
    #[serde(skip)]
    pub scores: Vec<f64>,
    /// The conductance. If the seeds' components hold most of the graph, only they count as vol(V).
    pub conductance: f64,
    /// The sum of the members' degrees.
    pub volume: f64,
    /// The number of nodes that the search looked at.
    pub visited: usize,
    /// The ε at which the push ended.
    pub epsilon: Option<f64>,
    /// The γ of the Fiedler vector, which is a multiple of (L − γD)⁺ D s.
    pub gamma: Option<f64>,
}

/// A graph that is ready for any number of searches, from any number of threads.
pub struct LocalSearch<'a> {
    graph: &'a Graph,
    degrees: Vec<f64>,
    components: Components,
    component_volumes: Vec<f64>,
    volume: f64,
}

impl<'a> LocalSearch<'a> {
    /// Makes the one pass over the whole graph that searches need.
    pub fn new(graph: &'a Graph) -> Self {
        let (degrees, components) = rayon::join(|| graph.degrees(), || graph.components());
        let mut component_volumes = vec![0.0; components.sizes.len()];
        components.labels.iter().zip(&degrees).for_each(|(&label, degree)| component_volumes[label as usize] += degree);
        Self { graph, degrees, components, volume: component_volumes.iter().sum(), component_volumes }
    }

    /// A set of low conductance that holds the seeds.
    pub fn around(&self, seeds: &[u32], options: &LocalOptions, monitor: &dyn Monitor) -> Result<Community, Error> {
        Error::check_nodes(self.graph, seeds.iter().copied())?;
        let mut seeds = seeds.to_vec();
        seeds.sort_unstable();
        seeds.dedup();
        options.check(seeds.len())?;
        let profile = Profile::new(self, &seeds, options.max_size);
        if options.method == LocalMethod::Pagerank || !profile.leaves_a_choice() {
            return self.by_pagerank(&profile, options, monitor);
        }
        // A set of volume v that holds the seeds has about the correlation vol(seeds) / v with them.
        let (bias, volume) = match options.correlation {
            Some(given) => (Bias::Correlation(given), profile.seed_volume / given),
            None => {
                let guess = self.by_pagerank(&profile, options, monitor)?;
                (Bias::Distance((guess.conductance / 2.0).max(LEAST_DISTANCE)), guess.volume)
            }
        };
        let nodes: Vec<_> = (0..self.degrees.len() as u32).filter(|&node| profile.can_reach(node)).collect();
        let is_seed: Vec<_> = nodes.iter().map(|node| seeds.binary_search(node).is_ok()).collect();
        let (vector, gamma) = biased::fiedler_vector(&self.graph.subgraph(&nodes), &is_seed, bias, monitor)?;
        let sweep = profile.sweep(nodes.iter().copied().zip(vector), VOLUME_ROOM * volume);
        let size = sweep.first_valley().unwrap_or_else(|| sweep.lowest());
        Ok(Community { gamma: Some(gamma), ..profile.polish(&sweep, size, nodes.len()) })
    }

    /// The set around each seed alone, on all threads.
    pub fn around_each(
        &self,
        seeds: &[u32],
        options: &LocalOptions,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Community>, Error> {
        let finished = AtomicUsize::new(0);
        let around = |&seed: &u32| {
            let done = finished.fetch_add(1, Ordering::Relaxed);
            monitor.progress(Progress { done, total: seeds.len(), residual: None })?;
            self.around(&[seed], options, &Silent)
        };
        seeds.par_iter().map(around).collect::<Vec<_>>().into_iter().collect()
    }

    fn by_pagerank(
        &self,
        profile: &Profile,
        options: &LocalOptions,
        monitor: &dyn Monitor,
    ) -> Result<Community, Error> {
        let mut push = Push::new(self.graph, &self.degrees, profile.seeds, options.teleport);
        let mean_weight = self.volume / self.graph.targets().len().max(1) as f64;
        let mut reach = options.epsilon.map_or(FIRST_REACH * profile.seed_volume, f64::recip);
        let last_reach = (LAST_REACH * mean_weight).min(GROWTH * COVERAGE * profile.reachable_volume);
        loop {
            push.run(reach.recip(), monitor)?;
            let sweep = profile.sweep(push.scores(), f64::INFINITY);
            let valley = sweep.first_valley().filter(|_| options.epsilon.is_none());
            let is_trusted = valley.is_some_and(|size| COVERAGE * sweep.volume(size) <= reach);
            if is_trusted || reach >= last_reach || options.epsilon.is_some() {
                let size = valley.unwrap_or_else(|| sweep.lowest());
                let found = match options.epsilon {
                    Some(_) => sweep.community(size, push.visited()),
                    None => profile.polish(&sweep, size, push.visited()),
                };
                return Ok(Community { epsilon: Some(reach.recip()), ..found });
            }
            reach *= GROWTH;
        }
    }
}

impl LocalOptions {
    fn check(&self, seeds: usize) -> Result<(), Error> {
        let problem = if seeds == 0 {
            "a local search needs a seed"
        } else if !(1e-4..1.0).contains(&self.teleport) {
            "the teleport probability must be at least 0.0001 and below 1"
        } else if self.epsilon.is_some_and(|epsilon| !(epsilon >= 1e-100 && epsilon.is_finite())) {
            "epsilon must be finite and at least 1e-100"
        } else if self.correlation.is_some_and(|share| !(1e-12..=0.99).contains(&share)) {
            "the correlation must be from 1e-12 to 0.99"
        } else if self.correlation.is_some() && self.method != LocalMethod::Fiedler {
            "only the method `fiedler` has a correlation"
        } else if self.max_size.is_some_and(|size| size < seeds) {
            "the largest size must leave room for all seeds"
        } else {
            return Ok(());
        };
        Err(Error::InvalidOption(problem.into()))
    }
}
