//! Labels by minimum cuts: each class takes the seeds' side of the lightest cut between its seeds and all others.
//!
//! Those sides never overlap. What none of them holds goes to the class whose cut in that component is heaviest, which
//! is exact for two classes and within a factor of 2 − 2/k of the best k-way cut (Dahlhaus et al. 1994).

use laplacian::Block;
use monitor::Progress;
use rayon::prelude::*;

use super::problem::Problem;
use super::{LabelRecord, Labeling, UNKNOWN};
use crate::Error;
use crate::flow::min_st_cut;

pub(super) fn label(problem: &Problem) -> Result<Labeling, Error> {
    let side_of = |class: usize| {
        problem.monitor.progress(Progress { done: class, total: problem.classes, residual: None })?;
        let seeds =
            |own: bool| problem.seeds.iter().filter(move |seed| (seed.1 == class) == own).map(|seed| seed.0 as u32);
        let side = min_st_cut(&problem.graph, &seeds(true).collect::<Vec<_>>(), &seeds(false).collect::<Vec<_>>()).side;
        Ok((0..problem.len()).filter(|&node| side[node]).collect())
    };
    let sides = (0..problem.classes).into_par_iter().map(side_of).collect::<Result<Vec<Vec<_>>, Error>>()?;
    let mut labels = vec![UNKNOWN; problem.len()];
    (0..).zip(sides).for_each(|(class, side)| side.into_iter().for_each(|node| labels[node] = class));

    let mut cuts = Block::zeros(problem.present.len(), problem.classes);
    for (node, &class) in labels.iter().enumerate().filter(|(_, class)| **class != UNKNOWN) {
        let leaving = problem.graph.edges(node).filter(|edge| labels[edge.0] != class).map(|edge| edge.1);
        cuts.row_mut(problem.components[node] as usize)[class as usize] += leaving.sum::<f64>();
    }
    let heaviest = problem.best_of_all(|node, class| cuts.row(problem.components[node] as usize)[class]);
    labels.iter_mut().zip(heaviest).filter(|(label, _)| **label == UNKNOWN).for_each(|(label, class)| *label = class);
    let scores = Block::from_fn(problem.len(), problem.classes, |node, class| f64::from(labels[node] == class as u32));
    Ok(Labeling { labels, scores, record: LabelRecord::default() })
}
