//! Poisson learning gives classes like volumes, so a small one spills through its bottleneck into a large one. The
//! harmonic labels never do, but they cost a solve and mostly collapse. They are tried only where a spill shows.

use rayon::prelude::*;

use super::problem::Problem;
use super::systems;
use crate::objective::{cut_share, ratio};
use crate::ranked::Ranked;
use crate::{Error, Objective, Tally};

/// As a set grows from the seeds, its cut falls so many times at a bottleneck.
const NARROWING: f64 = 3.0;
/// A spill shows if cutting at the bottlenecks would save this share of the cuts of all classes.
const LEAST_SAVING: f64 = 0.25;
/// The harmonic labels are kept if their Ncut, or else their cut, is so many times lighter.
const LIGHTER_NCUT: f64 = 2.0;
const LIGHTER_CUT: f64 = 8.0;
/// A class that leaks more of its volume has collapsed onto its seeds.
const COLLAPSED: f64 = 0.15;

/// For each class, the cut of the narrowest bottleneck around its seeds. It is infinite if there is none.
pub(super) struct Bottlenecks(Vec<f64>);

impl Bottlenecks {
    /// Sweeps each class by falling `score(node, class)`.
    pub fn new(problem: &Problem, labels: &[u32], score: impl Fn(usize, usize) -> f64 + Sync + Send) -> Self {
        let nodes = || (0..problem.len()).into_par_iter().with_min_len(1 << 12);
        let ranks: Vec<_> = nodes().map(|node| Ranked::new(-score(node, labels[node] as usize), node as u32)).collect();
        let link_to_earlier = |node: usize| {
            let earlier =
                problem.graph.edges(node).filter(|edge| labels[edge.0] == labels[node] && ranks[edge.0] < ranks[node]);
            earlier.map(|edge| edge.1).sum::<f64>()
        };
        let mut ranked: Vec<_> = nodes().map(|node| (ranks[node], link_to_earlier(node))).collect();
        ranked.par_sort_unstable_by_key(|entry| entry.0);

        let mut narrowest = vec![f64::INFINITY; problem.classes];
        let mut heads = vec![(Tally::default(), 0.0_f64); problem.classes];
        for (Ranked { item: node, .. }, link) in ranked {
            let class = labels[node as usize] as usize;
            let (head, widest) = &mut heads[class];
            *head = head.with(Tally::node(problem.degrees[node as usize]), link);
            *widest = widest.max(head.cut);
            if NARROWING * head.cut <= *widest {
                narrowest[class] = narrowest[class].min(head.cut);
            }
        }
        Self(narrowest)
    }

    /// These labels, or the harmonic ones.
    pub fn undo_spills(&self, problem: &Problem, labels: Vec<u32>) -> Result<Vec<u32>, Error> {
        let classes = problem.tallies(&labels);
        let saving: f64 = classes.iter().zip(&self.0).map(|(class, narrowest)| (class.cut - narrowest).max(0.0)).sum();
        if saving <= LEAST_SAVING * classes.iter().map(|class| class.cut).sum::<f64>() {
            return Ok(labels);
        }
        let harmonic = systems::harmonic(problem, None)?.labels;
        let others = problem.tallies(&harmonic);
        let has_collapsed = others.iter().any(|class| ratio(class.cut, class.volume) > COLLAPSED);
        let is_better = LIGHTER_NCUT * Objective::Ncut.value(&others) < Objective::Ncut.value(&classes)
            || (!has_collapsed && LIGHTER_CUT * cut_share(&others) < cut_share(&classes));
        Ok(if is_better { harmonic } else { labels })
    }
}
