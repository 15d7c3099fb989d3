//! Poisson MBO (Calder et al. 2020): diffusion and thresholding in turn (Merriman, Bence and Osher 1992) shorten the
//! borders between the classes that Poisson learning found, while each class is held to its share of the nodes.

use laplacian::Block;
use rayon::prelude::*;

use super::heat::Heat;
use super::problem::Problem;
use super::{LabelOptions, Labeling, systems};
use crate::Error;

const ROUNDS: usize = 20;
/// The mean number of moves of the walk in one round.
const TIME: f64 = 10.0;
/// The prices are adjusted at most so many times a round, until the sizes err by this share of all nodes.
const ADJUSTMENTS: usize = 20;
const SIZE_TOLERANCE: f64 = 2e-3;
/// Nodes with equal scores, such as the leaves of a hub, move only together, and no price may fit them.
const IDLE_ADJUSTMENTS: usize = 3;
/// All classes move at once, so each goes only part of the way.
const DAMPING: f64 = 0.6;

pub(super) fn poisson_mbo(problem: &Problem, options: &LabelOptions) -> Result<Labeling, Error> {
    let shares = options.shares(problem).unwrap_or_default();
    let Labeling { mut labels, mut scores, record } = systems::poisson(problem, 0.0, systems::TOLERANCE)?;
    problem.monitor.phase("thresholding");
    let (mut heat, mut prices) = (Heat::new(problem), vec![0.0; problem.classes]);
    hold_to_shares(problem, &scores, &shares, &mut prices.clone(), &mut labels);
    for _ in 0..ROUNDS {
        let (field, before) = (heat.diffuse(&labels, TIME)?, labels.clone());
        scores.for_each_row(|node, row| (0..).zip(row).for_each(|(class, score)| *score = field.at(node, class)));
        hold_to_shares(problem, &scores, &shares, &mut prices, &mut labels);
        if labels == before {
            break;
        }
    }
    scores.for_each_row(|_, row| row.iter_mut().zip(&prices).for_each(|(score, price)| *score -= price));
    Ok(Labeling { labels, scores, record })
}

/// Gives each node its class of highest score less price, at prices that bring the classes to their shares.
fn hold_to_shares(problem: &Problem, scores: &Block, shares: &[f64], prices: &mut [f64], labels: &mut Vec<u32>) {
    let (nodes, mut least_error, mut idle) = (problem.len(), f64::INFINITY, 0);
    for adjustment in 0..=ADJUSTMENTS {
        let gain = |node: usize, class: usize| scores.row(node)[class] - prices[class];
        *labels = problem.best_of_all(gain);
        let mut excess: Vec<_> = shares.iter().map(|share| -share * nodes as f64).collect();
        labels.iter().for_each(|&label| excess[label as usize] += 1.0);
        let error: f64 = excess.iter().map(|off| off.abs()).sum();
        (least_error, idle) = if error < 0.99 * least_error { (error, 0) } else { (least_error, idle + 1) };
        if adjustment == ADJUSTMENTS
            || idle == IDLE_ADJUSTMENTS
            || excess.iter().all(|off| off.abs() <= (SIZE_TOLERANCE * nodes as f64).max(1.0))
        {
            break;
        }
        // How much a class's price must change for a node to leave it, or to join it.
        let margin = |node: usize, class: usize| {
            let own = labels[node] as usize;
            let second = || problem.best(node, |other| if other == own { f64::MIN } else { gain(node, other) });
            gain(node, own) - gain(node, if own == class { second() as usize } else { class })
        };
        let change = |(class, &excess): (usize, &f64)| {
            let can_move = |&node: &usize| {
                let choices = problem.choices(node);
                let is_choice = || choices.binary_search_by_key(&class, |choice| choice.0).is_ok();
                (labels[node] as usize == class) == (excess > 0.0) && choices.len() > 1 && is_choice()
            };
            let mut margins: Vec<_> = (0..nodes).filter(can_move).map(|node| margin(node, class)).collect();
            let moves = (excess.abs() as usize).min(margins.len().saturating_sub(1));
            if moves == 0 { 0.0 } else { margins.select_nth_unstable_by(moves, f64::total_cmp).1.copysign(excess) }
        };
        let changes: Vec<_> = excess.par_iter().enumerate().map(change).collect();
        prices.iter_mut().zip(changes).for_each(|(price, change)| *price += DAMPING * change);
    }
    problem.restore_seeds(labels);
}
