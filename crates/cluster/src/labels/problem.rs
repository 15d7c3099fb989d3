//! The part of a graph that seeds can reach, and the way from scores to labels.

use std::borrow::Cow;

use graph_core::{Graph, Traversal};
use laplacian::Block;
use monitor::Monitor;
use rayon::prelude::*;

use super::{LabelRecord, Labeling, UNKNOWN};
use crate::Tally;

/// The components that have a seed and an edge, as a graph of their own.
pub(super) struct Problem<'a> {
    pub graph: Cow<'a, Graph>,
    pub degrees: Vec<f64>,
    /// The whole graph's node behind each node, unless this is the whole graph.
    originals: Option<Vec<u32>>,
    pub breadth_first: Vec<u32>,
    /// The most breadth-first levels of a component.
    pub depth: usize,
    pub components: Vec<u32>,
    /// For each component, the classes that have a seed in it, ascending, each with its share of those seeds.
    pub present: Vec<Vec<(usize, f64)>>,
    /// Each seed's node and class.
    pub seeds: Vec<(usize, usize)>,
    pub classes: usize,
    pub monitor: &'a dyn Monitor,
}

impl<'a> Problem<'a> {
    pub fn new(whole: &'a Graph, seeds: &[Option<u32>], classes: usize, monitor: &'a dyn Monitor) -> Self {
        let Traversal { order, spans } = whole.traverse();
        let (mut reached, mut components, mut present) = (Vec::new(), Vec::new(), Vec::new());
        let mut depth = 0;
        for span in spans.iter().filter(|span| span.nodes.len() > 1) {
            let members = &order[span.nodes.clone()];
            let mut found: Vec<_> = members.iter().filter_map(|&node| seeds[node as usize]).collect();
            if !found.is_empty() {
                depth = span.depth.max(depth);
                found.sort_unstable();
                reached.extend_from_slice(members);
                components.resize(reached.len(), present.len() as u32);
                let runs = found.chunk_by(|a, b| a == b);
                present.push(runs.map(|run| (run[0] as usize, run.len() as f64 / found.len() as f64)).collect());
            }
        }
        let (graph, breadth_first, originals) = if reached.len() == seeds.len() {
            reached.iter().zip(components.clone()).for_each(|(&node, label)| components[node as usize] = label);
            (Cow::Borrowed(whole), reached, None)
        } else {
            (Cow::Owned(whole.subgraph(&reached)), (0..reached.len() as u32).collect(), Some(reached))
        };
        let original = |node: usize| originals.as_ref().map_or(node, |all| all[node] as usize);
        let seeds = (0..components.len()).filter_map(|node| Some((node, seeds[original(node)]? as usize))).collect();
        Self {
            degrees: graph.degrees(),
            graph,
            originals,
            breadth_first,
            depth,
            components,
            present,
            seeds,
            classes,
            monitor,
        }
    }

    pub fn len(&self) -> usize {
        self.degrees.len()
    }

    /// The classes that a node can get.
    #[inline]
    pub fn choices(&self, node: usize) -> &[(usize, f64)] {
        &self.present[self.components[node] as usize]
    }

    /// The node's class of highest score, and the first of equal ones.
    #[inline]
    pub fn best(&self, node: usize, score: impl Fn(usize) -> f64) -> u32 {
        let choices = self.choices(node);
        let scored = choices.iter().map(|&(class, _)| (class, score(class)));
        scored.fold((choices[0].0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best }).0 as u32
    }

    /// [`best`](Self::best) of every node, given `score(node, class)`.
    pub fn best_of_all(&self, score: impl Fn(usize, usize) -> f64 + Sync) -> Vec<u32> {
        let nodes = (0..self.len()).into_par_iter().with_min_len(1 << 12);
        nodes.map(|node| self.best(node, |class| score(node, class))).collect()
    }

    pub fn tallies(&self, labels: &[u32]) -> Vec<Tally> {
        Tally::of_clusters(&self.graph, labels, self.classes)
    }

    /// Gives the seeds their own labels back.
    pub fn restore_seeds(&self, labels: &mut [u32]) {
        self.seeds.iter().for_each(|&(node, class)| labels[node] = class as u32);
    }

    pub fn decide(&self, scores: Block, record: LabelRecord) -> Labeling {
        Labeling { labels: self.best_of_all(|node, class| scores.row(node)[class]), scores, record }
    }

    /// S, with `weight(node)` at each seed.
    pub fn sources(&self, weight: impl Fn(usize) -> f64) -> Block {
        let mut sources = Block::zeros(self.len(), self.classes);
        self.seeds.iter().for_each(|&(node, class)| sources.row_mut(node)[class] = weight(node));
        sources
    }

    /// S, with the rows of each component's seeds centred.
    pub fn centred_sources(&self) -> Block {
        let mut sources = self.sources(|_| 1.0);
        for &(node, _) in &self.seeds {
            self.choices(node).iter().for_each(|&(class, share)| sources.row_mut(node)[class] -= share);
        }
        sources
    }

    /// Adds the other nodes. A seed without edges keeps its label, with the score 1.
    pub fn in_whole_graph(&self, found: Labeling, seeds: &[Option<u32>]) -> Labeling {
        let Some(originals) = &self.originals else { return found };
        let mut labels: Vec<_> = seeds.iter().map(|class| class.unwrap_or(UNKNOWN)).collect();
        let mut scores =
            Block::from_fn(seeds.len(), self.classes, |node, class| f64::from(labels[node] == class as u32));
        for (row, &node) in originals.iter().enumerate() {
            labels[node as usize] = found.labels[row];
            scores.row_mut(node as usize).copy_from_slice(found.scores.row(row));
        }
        Labeling { labels, scores, ..found }
    }
}
