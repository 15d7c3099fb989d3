//! The default method, in three stages.
//!
//! 1. Poisson learning, whose walks end after about as many steps as there are nodes for each seed.
//! 2. Diffusion and thresholding move the borders to light cuts. Where seeds are rare and degrees alike, this is done
//!    twice: freely, and with a pressure toward classes of like volume, which frees a class that started too small or
//!    too large. The second result is kept only if its cut is about as light, so classes are taken as alike only if the
//!    graph says so.
//! 3. A harmonic extension of the seeds that falls back on those labels where no seed is near.
//!
//! Among hubs a walk soon forgets where it began, and drifts to the densest class. So there all walks are shorter.

use monitor::Cancelled;

use super::heat::Heat;
use super::problem::Problem;
use super::spills::Bottlenecks;
use super::{LabelRecord, Labeling, systems};
use crate::Error;
use crate::objective::cut_share;

const TOLERANCE: f64 = 1e-4;
/// A graph has hubs if the mean of its squared degrees is so many times the square of their mean.
const HUBS: f64 = 2.0;
/// The bounds of Poisson's γ. The lower ones do not hold on a deep graph, which such short walks would not cross.
const LEAST_SCREENING: f64 = 1e-3;
const LEAST_SCREENING_AMONG_HUBS: f64 = 7e-3;
const MOST_SCREENING: f64 = 0.1;
/// With more than this share of the nodes as seeds, the seeds place the borders better than a cut does.
const RARE_SEEDS: f64 = 0.012;
/// A diffusion lasts until about this share of the walks have crossed a border, within the two times.
const ESCAPE: f64 = 0.2;
const SHORTEST_TIME: f64 = 1.5;
const LONGEST_TIME: f64 = 15.0;
const SHORT_ROUNDS: usize = 3;
const FREE_ROUNDS: usize = 6;
const PRESSED_ROUNDS: usize = 10;
/// Rounds end once fewer than this share of the nodes move.
const SETTLED: f64 = 5e-4;
/// Free rounds raise modularity at this resolution. At 1, which hubs need, a small class would eat into a large one.
const RESOLUTION: f64 = 0.2;
/// Pressing unlike classes to one volume makes their cut heavier by more than this factor.
const HEAVIER: f64 = 1.15;
/// The last stage's γ is the share of the weight that is cut, and this times as much among hubs with rare seeds.
const HUB_ABSORPTION: f64 = 3.0;
const LEAST_ABSORPTION: f64 = 0.01;
/// Where more than this share of the nodes are seeds, γ falls, so that most walks end at one.
const DENSE_SEEDS: f64 = 0.03;
/// Among hubs a seed holds a walk like so many mean edges, so that a seeded hub does not decide for all its neighbours.
const HUB_GRIP: f64 = 3.0;

pub(super) fn label(problem: &Problem) -> Result<Labeling, Error> {
    let (nodes, volume) = (problem.len() as f64, problem.degrees.iter().sum::<f64>());
    let has_hubs = is_skewed(problem.degrees.iter().copied());
    // Among real hubs, a seed behind a bottleneck is mostly in a twig of a large class. Heavy weights make no twigs.
    let has_twigs = has_hubs && is_skewed((0..problem.len()).map(|node| problem.graph.neighbors(node).len() as f64));
    let density = problem.seeds.len() as f64 / nodes;
    let cut_of = |labels: &[u32]| cut_share(&problem.tallies(labels));

    let mut heat = Heat::new(problem);
    let least = if has_hubs { LEAST_SCREENING_AMONG_HUBS } else { LEAST_SCREENING };
    let decide = |score: &(dyn Fn(usize, usize) -> f64 + Sync), labels: Vec<u32>, record| {
        let bottlenecks = (!has_twigs).then(|| Bottlenecks::new(problem, &labels, score));
        (labels, bottlenecks, record)
    };
    let (mut labels, bottlenecks, mut record) = match heat.poisson(density.clamp(least, MOST_SCREENING))? {
        Some(field) => {
            let score = |node, class| field.at(node, class);
            decide(&score, problem.best_of_all(score), LabelRecord::default())
        }
        None => {
            let Labeling { labels, scores, record } =
                systems::poisson(problem, density.min(MOST_SCREENING), TOLERANCE)?;
            decide(&|node, class| scores.row(node)[class], labels, record)
        }
    };
    problem.restore_seeds(&mut labels);

    problem.monitor.phase("thresholding");
    let (cut, resolution) = (cut_of(&labels), if has_hubs { 1.0 } else { RESOLUTION });
    let (free, pressed) = (|chance, share| chance - resolution * share, |chance, share| chance / share);
    if has_hubs || density > RARE_SEEDS {
        threshold(&mut heat, &mut labels, SHORTEST_TIME, SHORT_ROUNDS, free)?;
    } else {
        let (time, mut alike) = ((ESCAPE / cut).powi(2).clamp(SHORTEST_TIME, LONGEST_TIME), labels.clone());
        threshold(&mut heat, &mut labels, time, FREE_ROUNDS, free)?;
        threshold(&mut heat, &mut alike, time, PRESSED_ROUNDS, pressed)?;
        threshold(&mut heat, &mut alike, time, SHORT_ROUNDS, free)?;
        if *record.balanced.insert(cut_of(&alike) < HEAVIER * cut_of(&labels)) {
            labels = alike;
        }
    }
    if let Some(bottlenecks) = bottlenecks {
        labels = bottlenecks.undo_spills(problem, labels)?;
    }
    let absorption = match has_hubs && density <= RARE_SEEDS {
        true => HUB_ABSORPTION * cut,
        // A walk that crosses borders at every other step knows nothing by the time that it finds a seed.
        false => cut * (DENSE_SEEDS / density).max(2.0 * cut * cut).min(1.0),
    };
    let grip = if has_hubs { HUB_GRIP * volume / problem.graph.targets().len() as f64 } else { f64::INFINITY };
    Ok(problem.decide(heat.absorb(&labels, absorption.max(LEAST_ABSORPTION), grip)?, record))
}

fn is_skewed(degrees: impl ExactSizeIterator<Item = f64> + Clone) -> bool {
    let volume: f64 = degrees.clone().sum();
    degrees.len() as f64 * degrees.map(|degree| (degree / volume).powi(2)).sum::<f64>() > HUBS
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
        let moved = std::mem::replace(labels, next).iter().zip(&*labels).filter(|(old, new)| old != new).count();
        if moved as f64 <= SETTLED * problem.len() as f64 {
            break;
        }
    }
    Ok(())
}
