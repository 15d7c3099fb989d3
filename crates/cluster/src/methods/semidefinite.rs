//! Balanced bisection by its semidefinite relaxation: min ⟨L, X⟩ with diag X = 1, dᵀXd = 0 and X ⪰ 0.
//!
//! X = YYᵀ has low rank (Burer and Monteiro 2003), so each node is a unit vector and the constraint is Σ dᵢyᵢ = 0. An
//! augmented Lagrangian holds it, and each node in turn takes the best place given the others.

use graph_core::Graph;
use laplacian::Accuracy;
use monitor::Progress;
use rand::RngExt;
use rayon::prelude::*;

use crate::modes::{Form, Job};
use crate::random::stream;
use crate::rounding::{Sweep, ascending};
use crate::{Error, Objective, Tally};

const RANK: usize = 8;
/// The rank of the spectral start. Noise fills the other dimensions.
const START_RANK: usize = 3;
const MOST_PASSES: usize = 2000;
/// Passes end when the constraint holds to this, and the objective moves by less than this share.
const TOLERANCE: f64 = 1e-3;
/// They also end after so many that bring the constraint no nearer, as around a hub that holds half of the volume.
const IDLE_PASSES: usize = 40;
/// The weight of the squared constraint, against an objective of at most 1.
const PENALTY: f64 = 0.5;
const DIRECTIONS: usize = 12;
/// Each side of a rounded split holds at least this share of the volume, where a sweep allows it.
const LEAST_SHARE: f64 = 0.4;

type Vector = [f64; RANK];

pub(super) fn bisect(job: Job) -> Result<Vec<bool>, Error> {
    let (graph, seed) = (job.graph, job.options.seed);
    let places = relax(job)?;
    let sweeps = (1..=DIRECTIONS).into_par_iter().map(|task| {
        let mut random = stream(seed, task);
        let direction: Vector = std::array::from_fn(|_| random.random_range(-1.0..1.0));
        let heights: Vec<f64> = places.iter().map(|place| dot(place, &direction)).collect();
        Sweep::best(graph, &ascending(&heights), balanced_ncut)
    });
    let best = sweeps.collect::<Vec<_>>().into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
    Ok(best.expect("there is a direction").side)
}

/// Ncut, which is at most 2, for a balanced split, and more than 2 for any other.
fn balanced_ncut(sides: [Tally; 2]) -> f64 {
    let share = sides[0].volume.min(sides[1].volume) / (sides[0].volume + sides[1].volume).max(f64::MIN_POSITIVE);
    if share >= LEAST_SHARE { Objective::Ncut.value(&sides) } else { 3.0 - share }
}

/// The rows of Y.
fn relax(job: Job) -> Result<Vec<Vector>, Error> {
    let graph: &Graph = job.graph;
    let start = job.modes(Form::SYMMETRIC, START_RANK + 1, Accuracy::Rough)?.spectrum.vectors;
    let mut random = stream(job.options.seed, 0);
    let places = (0..graph.node_count()).map(|node| {
        let mut place = [0.0; RANK];
        place.iter_mut().zip(&start.row(node)[1..]).for_each(|(slot, &entry)| *slot = entry);
        let noisy = unit(place).unwrap_or(place).map(|entry| entry + random.random_range(-0.01..0.01));
        unit(noisy).unwrap_or(noisy)
    });
    let mut places: Vec<Vector> = places.collect();
    let degrees = graph.degrees();
    let volume = degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    // Σ dᵢyᵢ / vol(V), and its multiplier.
    let (mut centre, mut multiplier) = ([0.0; RANK], [0.0; RANK]);
    places.iter().zip(&degrees).for_each(|(place, degree)| add(&mut centre, degree / volume, place));
    let (mut previous, mut least_violation, mut idle) = (f64::INFINITY, f64::INFINITY, 0);
    for _ in 0..MOST_PASSES {
        job.monitor.progress(Progress::default())?;
        let mut objective = 0.0;
        for (node, &degree) in degrees.iter().enumerate().filter(|(_, degree)| **degree > 0.0) {
            add(&mut centre, -degree / volume, &places[node]);
            let mut mean = [0.0; RANK];
            graph.edges(node).for_each(|(other, weight)| add(&mut mean, weight / degree, &places[other]));
            let mut pull = mean;
            add(&mut pull, -1.0, &multiplier);
            add(&mut pull, -PENALTY, &centre);
            places[node] = unit(pull).unwrap_or(places[node]);
            add(&mut centre, degree / volume, &places[node]);
            objective += degree / volume * (1.0 - dot(&mean, &places[node]));
        }
        add(&mut multiplier, PENALTY / 2.0, &centre);
        let violation = dot(&centre, &centre).sqrt();
        idle += 1;
        if violation <= TOLERANCE.max(0.9 * least_violation) {
            (least_violation, idle) = (violation, 0);
        }
        if idle == IDLE_PASSES
            || violation <= TOLERANCE && (previous - objective).abs() <= TOLERANCE * objective + 1e-12
        {
            break;
        }
        previous = objective;
    }
    Ok(places)
}

#[inline]
fn dot(a: &Vector, b: &Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[inline]
fn add(sum: &mut Vector, scale: f64, term: &Vector) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += scale * term);
}

#[inline]
fn unit(vector: Vector) -> Option<Vector> {
    let scale = 1.0 / dot(&vector, &vector).sqrt();
    scale.is_finite().then(|| vector.map(|entry| entry * scale))
}
