//! What the spectrum says about a partition.
//!
//! With A = M^-½ (L + τI) M^-½ and H the unit indicators of the clusters under the masses M, tr HᵀAH is the objective
//! that A relaxes. It is at least λ₁ + … + λₖ (Ky Fan), and the excess over that, divided by the eigengap λₖ₊₁ − λₖ,
//! bounds ‖sin Θ‖² between H and the first k vectors: the bound of Davis and Kahan in the form of Meilă, Shortreed and
//! Xu (2005).

use graph_core::Graph;
use rayon::prelude::*;
use serde::Serialize;

use crate::links::Links;
use crate::modes::{Form, Modes};
use crate::objective::ratio;
use crate::rounding::Embedding;
use crate::{Tally, UNCLUSTERED};

/// The lumped chain is left out above this many clusters.
const LARGEST_CHAIN: usize = 64;
/// The largest bound on the misfit that says something.
const STABLE: f64 = 0.5;
const WORK_PER_TASK: usize = 1 << 17;

/// A measured value and the least that any comparable partition can have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounded {
    /// This partition's value.
    pub value: f64,
    /// The spectral bound, from eigenvalues lowered by their residuals.
    pub lower_bound: f64,
}

/// How well the first k vectors and the k clusters agree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fit {
    /// λₖ₊₁ − λₖ. A change E of the matrix turns the vectors by sin Θ ≤ ‖E‖ over this, so a small gap means unstable ones.
    pub eigengap: f64,
    /// The mean of sin² Θ between the clusters' indicators and the vectors: 0 if these are constant on each cluster.
    pub misfit: f64,
    /// The bound on the misfit that the objective and the eigengap give. At 1 it says nothing.
    pub misfit_bound: f64,
    /// The eigengap over the largest term of a cluster in the objective, less λ₁: how much harder it is to split a
    /// cluster further than to leave the leakiest one. It is capped at a million.
    pub separation: f64,
}

/// The evidence for one partition.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evidence {
    /// The objective that the Laplacian relaxes: `ncut`, `ratiocut`, or `regularized ncut`, which is
    /// Σ (cut(A) + τ|A|) / (vol(A) + τ|A|).
    pub objective_name: &'static str,
    /// That objective, and the bound for any partition into as many clusters.
    pub objective: Bounded,
    /// Σ cut(A), and the Donath–Hoffman bound for clusters of these sizes, or volumes with a normalised Laplacian.
    pub cut: Bounded,
    /// For two clusters and L_sym, Cheeger's λ₂ / 2 and √(2λ₂): no cut has a lower conductance, and some sweep cut
    /// has one under the second.
    pub cheeger: Option<[f64; 2]>,
    /// The eigengap and its reading, if the solve reached λₖ₊₁.
    pub fit: Option<Fit>,
    /// The root mean square, under the stationary distribution, of how far a node's chances of stepping into each
    /// cluster are from those of its cluster. It is 0 where the walk is lumpable (Meilă and Shi 2001).
    pub lumpability_error: f64,
    /// The chance of a step from each cluster to each, for up to 64 clusters.
    pub lumped_chain: Option<Vec<Vec<f64>>>,
}

impl Fit {
    /// The least separation of clear clusters.
    pub const CLEAR: f64 = 0.65;

    pub(crate) fn new(graph: &Graph, modes: &Modes, labels: &[u32], clusters: &[Tally]) -> Option<Self> {
        let count = clusters.len();
        let (eigengap, values) = (modes.eigengap(count)?, modes.values());
        let masses = modes.masses(graph);
        let total: f64 = masses.iter().sum();
        let weighted = Embedding::from_fn(masses.len(), count + 1, |node, row| {
            let share = masses[node] / total;
            let root = share.sqrt();
            row.iter_mut()
                .zip(modes.spectrum.vectors.row(node))
                .for_each(|(slot, entry)| *slot = (entry * root) as f32);
            row[count] = share as f32;
        });
        let sums = weighted.sums(labels, count);
        let captured =
            sums.chunks_exact(count + 1).map(|sum| ratio(sum[..count].iter().map(|x| x * x).sum(), sum[count]));
        let misfit = (1.0 - captured.sum::<f64>() / count as f64).max(0.0);
        let excess = relaxed_objective(modes.form, clusters) - values[..count].iter().sum::<f64>();
        let leak = clusters.iter().map(|&set| relaxed_objective(modes.form, &[set])).fold(0.0, f64::max);
        Some(Self {
            eigengap,
            misfit,
            misfit_bound: (excess.max(0.0) / (eigengap * count as f64)).min(1.0),
            separation: ratio(eigengap, (leak - values[0]).max(0.0)).min(1e6),
        })
    }

    /// Whether the data show these clusters clearly.
    pub fn is_clear(&self) -> bool {
        self.separation >= Self::CLEAR
    }

    /// Whether the spectrum at least speaks for these clusters.
    pub(crate) fn is_backed(&self) -> bool {
        self.separation >= Self::CLEAR / 2.0
    }

    /// Whether the eigengap proves that the clusters lie close to the vectors, even if they leak much.
    pub fn is_stable(&self) -> bool {
        self.misfit_bound <= STABLE
    }
}

fn relaxed_objective(form: Form, clusters: &[Tally]) -> f64 {
    clusters.iter().map(|&set| ratio(set.cut + form.regularization() * set.size as f64, form.mass(set))).sum()
}

impl Evidence {
    /// For labels below `count`, or `UNCLUSTERED`: the bounds also hold for clusters that do not cover the graph.
    pub(crate) fn new(graph: &Graph, modes: &Modes, labels: &[u32], count: usize) -> Self {
        let (form, spectrum) = (modes.form, &modes.spectrum);
        let clusters = Tally::of_clusters(graph, labels, count);
        // An eigenvalue beyond the solve is at least the last one in it.
        let floor = |at: usize| {
            let at = at.min(spectrum.values.len() - 1);
            (spectrum.values[at] - spectrum.residuals[at]).max(0.0)
        };
        let mut masses: Vec<f64> = clusters.iter().map(|&set| form.mass(set)).collect();
        masses.sort_by(|a, b| b.total_cmp(a));
        let weighted: f64 = masses.iter().enumerate().map(|(at, mass)| mass * floor(at)).sum();
        let added = form.regularization() * clusters.iter().map(|set| set.size).sum::<usize>() as f64;
        let (lumpability_error, lumped_chain) = lump(graph, labels, &clusters);
        Self {
            objective_name: match form {
                Form::Combinatorial => "ratiocut",
                _ if form == Form::SYMMETRIC => "ncut",
                _ => "regularized ncut",
            },
            objective: Bounded { value: relaxed_objective(form, &clusters), lower_bound: (0..count).map(floor).sum() },
            cut: Bounded { value: clusters.iter().map(|set| set.cut).sum(), lower_bound: (weighted - added).max(0.0) },
            cheeger: (count == 2 && form == Form::SYMMETRIC)
                .then(|| [floor(1) / 2.0, (2.0 * spectrum.values[1].max(0.0)).sqrt()]),
            fit: Fit::new(graph, modes, labels, &clusters),
            lumpability_error,
            lumped_chain,
        }
    }
}

/// The error of lumpability, as the root of Σᵢ πᵢ‖Pᵢ‖² − Σₐ πₐ‖P̂ₐ‖², and the chain P̂.
fn lump(graph: &Graph, labels: &[u32], clusters: &[Tally]) -> (f64, Option<Vec<Vec<f64>>>) {
    let count = clusters.len();
    // Steps to unclustered nodes are left out.
    let lumps: Vec<u32> = labels.iter().map(|&label| label.min(count as u32)).collect();
    let parts = graph.balanced_ranges(WORK_PER_TASK.max(count)).into_par_iter().map(|nodes| {
        let mut links = Links::new(count + 1);
        let terms = nodes.filter(|&node| labels[node] != UNCLUSTERED).map(|node| {
            graph.prefetch_neighbors(node + 3, &lumps);
            links.gather(graph.edges(node).map(|(other, weight)| (lumps[other], weight)));
            let degree = graph.degree(node);
            links.iter().filter(|link| (link.0 as usize) < count).map(|link| link.1 / degree * link.1).sum::<f64>()
        });
        terms.sum::<f64>()
    });
    let of_nodes: f64 = parts.collect::<Vec<_>>().iter().sum();
    let between = graph.contract(&lumps, count + 1);
    let steps = |from: usize| {
        let set = clusters[from];
        let weights = between.edges(from).filter(|edge| edge.0 < count).chain([(from, set.volume - set.cut)]);
        weights.map(move |(to, weight)| (to, ratio(weight, set.volume)))
    };
    let of_clusters: f64 =
        (0..count).map(|from| clusters[from].volume * steps(from).map(|step| step.1 * step.1).sum::<f64>()).sum();
    let row = |from: usize| {
        let mut row = vec![0.0; count];
        steps(from).for_each(|(to, chance)| row[to] = chance);
        row
    };
    let error = ratio((of_nodes - of_clusters).max(0.0), clusters.iter().map(|set| set.volume).sum()).sqrt();
    (error, (count <= LARGEST_CHAIN).then(|| (0..count).map(row).collect()))
}
