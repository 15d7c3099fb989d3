//! The default method, in three stages.
//!
//! 1. Poisson learning, whose walks end after about as many steps as there are nodes for each seed.
//! 2. Where seeds are rare, diffusion and thresholding move the borders to light cuts. This is done twice: freely, and
//!    with a pressure toward classes of like volume, which frees a class that started too small or too large. The
//!    second result is kept only if its cut is about as light, so classes are taken as alike only if the graph says so.
//! 3. A harmonic extension of the seeds that falls back on those labels where no seed is near.

use monitor::Cancelled;

use super::heat::Heat;
use super::problem::Problem;
use super::{LabelRecord, Labeling, systems};
use crate::{Error, Tally};

const TOLERANCE: f64 = 1e-4;
const MOST_SCREENING: f64 = 0.1;
/// With more than this share of the nodes as seeds, the seeds place the borders better than a cut does.
const RARE_SEEDS: f64 = 0.02;
/// A diffusion lasts until about this share of the walks have crossed a border, but no longer than `LONGEST_TIME`.
const ESCAPE: f64 = 0.2;
const LONGEST_TIME: f64 = 15.0;
const FREE_ROUNDS: usize = 6;
const PRESSED_ROUNDS: usize = 10;
const RELAXED_ROUNDS: usize = 3;
/// Pressing unlike classes to one volume makes their cut heavier by more than this factor.
const HEAVIER: f64 = 1.15;
const LEAST_ABSORPTION: f64 = 0.01;

pub(super) fn label(problem: &Problem) -> Result<Labeling, Error> {
    let density = problem.seeds.len() as f64 / problem.len() as f64;
    let Labeling { mut labels, record, .. } = systems::poisson(problem, density.min(MOST_SCREENING), TOLERANCE)?;
    problem.restore_seeds(&mut labels);

    problem.monitor.phase("thresholding");
    let (mut heat, cut, mut balanced) = (Heat::new(problem), cut_share(problem, &labels), None);
    let time = (ESCAPE / cut).powi(2).min(LONGEST_TIME);
    if time >= 1.0 && density < RARE_SEEDS && cut > 0.0 {
        // The first is the gain in modularity, and the second makes a small class worth more.
        let (free, pressed) = (|chance, share| chance - share, |chance, share| chance / share);
        let mut alike = labels.clone();
        threshold(&mut heat, &mut labels, time, FREE_ROUNDS, free)?;
        threshold(&mut heat, &mut alike, time, PRESSED_ROUNDS, pressed)?;
        threshold(&mut heat, &mut alike, time, RELAXED_ROUNDS, free)?;
        if *balanced.insert(cut_share(problem, &alike) < HEAVIER * cut_share(problem, &labels)) {
            labels = alike;
        }
    }
    let scores = heat.absorb(&labels, cut.max(LEAST_ABSORPTION))?;
    Ok(problem.decide(scores, LabelRecord { balanced, ..record }))
}

/// The share of the weight that joins different classes.
fn cut_share(problem: &Problem, labels: &[u32]) -> f64 {
    let tallies = Tally::of_clusters(&problem.graph, labels, problem.classes);
    tallies.iter().map(|class| class.cut).sum::<f64>() / tallies.iter().map(|class| class.volume).sum::<f64>()
}

/// Each round gives a node the class of most `worth(chance that its walk ends there, the class's share of volume)`.
fn threshold(
    heat: &mut Heat,
    labels: &mut Vec<u32>,
    time: f64,
    rounds: usize,
    worth: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<(), Cancelled> {
    let (problem, volume) = (heat.problem, heat.problem.degrees.iter().sum::<f64>());
    for _ in 0..rounds {
        let mut shares = vec![0.0; problem.classes];
        labels.iter().zip(&problem.degrees).for_each(|(&label, degree)| shares[label as usize] += degree / volume);
        let field = heat.diffuse(labels, time)?;
        let mut next = problem.best_of_all(|node, class| worth(field.at(node, class), shares[class]));
        problem.restore_seeds(&mut next);
        if std::mem::replace(labels, next) == *labels {
            break;
        }
    }
    Ok(())
}
