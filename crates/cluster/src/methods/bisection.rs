//! The recipes that split a graph in two.

use graph_core::Graph;

use super::semidefinite;
use crate::flow::{global_min_cut, vertex_separator};
use crate::modes::{Form, Job, TEXTBOOK_ACCURACY};
use crate::rounding::{Sweep, ascending, split};
use crate::{ClusterOptions, Error, Method, Objective, RefineOptions, Tally, Threshold, UNCLUSTERED, refine};

/// Shi and Malik call a vector unstable if the emptiest bin of its histogram holds over this share of the fullest.
const UNSTABLE_RATIO: f64 = 0.06;
const HISTOGRAM_BINS: usize = 16;

pub(super) struct Bisection {
    /// 0 or 1 for each node, or `UNCLUSTERED` in a separator. Both sides have a node.
    pub sides: Vec<u32>,
    /// The method's objective, on this graph alone.
    pub cost: f64,
    /// Whether the vector had a clear step, as opposed to varying smoothly.
    pub is_stable: bool,
}

/// Whether the next part to split is the largest, as opposed to the one whose split costs least.
pub(super) fn splits_largest_first(options: &ClusterOptions) -> bool {
    matches!(options.method, Method::Separator | Method::Semidefinite | Method::PeronaFreeman)
        || options.threshold == Some(Threshold::Median)
}

/// Splits a graph of at least two nodes. Only a separator can fail, by leaving one side empty.
pub(super) fn bisect(job: Job) -> Result<Option<Bisection>, Error> {
    let (graph, method) = (job.graph, job.options.method);
    let mut is_stable = true;
    let mut by_fiedler = |form, threshold, objective| -> Result<_, Error> {
        let threshold = job.options.threshold.unwrap_or(threshold);
        let components = graph.components();
        if components.sizes.len() > 1 && threshold != Threshold::Median {
            return Ok((components.labels.iter().map(|&label| label == 0).collect(), objective));
        }
        // A median split takes the vector of the largest component, and the others follow it whole.
        let mut vector: Vec<f64> = components.labels.iter().map(|&label| 2.0 * f64::from(label)).collect();
        let nodes = components.nodes(0);
        if nodes.len() > 1 {
            let largest = (nodes.len() < vector.len()).then(|| graph.subgraph(&nodes));
            let fiedler = fiedler_vector(Job { graph: largest.as_ref().unwrap_or(graph), ..job }, form)?;
            nodes.iter().zip(fiedler).for_each(|(&node, entry)| vector[node as usize] = entry);
        }
        is_stable = histogram_ratio(&vector) <= UNSTABLE_RATIO;
        Ok((split(graph, &vector, threshold, objective), objective))
    };
    let (side, objective): (Vec<bool>, _) = match method {
        Method::Fiedler => by_fiedler(Form::Combinatorial, Threshold::Zero, Objective::RatioCut)?,
        Method::RatioCut => by_fiedler(Form::Combinatorial, Threshold::Sweep, Objective::RatioCut)?,
        Method::Separator => by_fiedler(Form::Combinatorial, Threshold::Median, Objective::MinCut)?,
        Method::ShiMalik => by_fiedler(Form::SYMMETRIC, Threshold::Sweep, Objective::Ncut)?,
        Method::MinMaxCut => by_fiedler(Form::SYMMETRIC, Threshold::Sweep, Objective::MinMaxCut)?,
        Method::MinCut => (global_min_cut(graph).expect("there are two nodes").side, Objective::MinCut),
        Method::PeronaFreeman => (foreground(graph, job.affinity_vectors(1)?.as_slice()), Objective::Ncut),
        Method::Semidefinite => (semidefinite::bisect(job)?, Objective::Ncut),
        _ => unreachable!("{method} is not recursive"),
    };
    let mut sides: Vec<u32> = side.iter().map(|&first| u32::from(!first)).collect();
    if method == Method::MinMaxCut {
        let options = RefineOptions { cycles: Some(0), ..RefineOptions::new(objective) };
        sides = refine(graph, sides, 2, &options, job.monitor)?;
    }
    let cost = objective.value(&Tally::of_clusters(graph, &sides, 2));
    if method == Method::Separator {
        vertex_separator(graph, &side).into_iter().for_each(|node| sides[node as usize] = UNCLUSTERED);
    }
    Ok((sides.contains(&0) && sides.contains(&1)).then_some(Bisection { sides, cost, is_stable }))
}

/// The second solution of Lx = λMx on a connected graph, with entries within ±1.
fn fiedler_vector(job: Job, form: Form) -> Result<Vec<f64>, Error> {
    let modes = job.modes(form, 2, TEXTBOOK_ACCURACY)?;
    let masses = modes.masses(job.graph).into_iter().enumerate();
    let vector: Vec<f64> = masses.map(|(node, mass)| modes.spectrum.vectors.row(node)[1] / mass.sqrt()).collect();
    let largest = vector.iter().fold(f64::MIN_POSITIVE, |largest, entry| entry.abs().max(largest));
    Ok(vector.into_iter().map(|entry| entry / largest).collect())
}

fn histogram_ratio(vector: &[f64]) -> f64 {
    let (low, high) = vector.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (x.min(low), x.max(high)));
    let mut bins = [0.0; HISTOGRAM_BINS];
    let bin = |x: f64| (((x - low) / (high - low) * HISTOGRAM_BINS as f64) as usize).min(HISTOGRAM_BINS - 1);
    vector.iter().for_each(|&x| bins[bin(x)] += 1.0);
    bins.into_iter().fold(f64::MAX, f64::min) / bins.into_iter().fold(0.0, f64::max)
}

/// The set whose indicator makes the smallest angle with the magnitudes of W's top vector.
fn foreground(graph: &Graph, top: &[f64]) -> Vec<bool> {
    let falling: Vec<f64> = top.iter().map(|entry| -entry.abs()).collect();
    let order = ascending(&falling);
    let mut total = 0.0;
    let sums = order.iter().map(|&node| {
        total += falling[node as usize];
        total
    });
    let sums: Vec<f64> = sums.collect();
    Sweep::best(graph, &order, |[head, _]| sums[head.size - 1] / (head.size as f64).sqrt()).side
}
