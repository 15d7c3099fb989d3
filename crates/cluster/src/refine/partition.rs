//! A partition of one level, with the tallies that make the gain of a move cheap to find.

use rayon::prelude::*;

use super::goal::Goal;
use super::level::Level;
use crate::Tally;
use crate::links::Links;

const NODES_PER_TASK: usize = 1 << 12;

/// A change of one node's cluster.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub target: u32,
    /// How far the cost falls.
    pub gain: f64,
    /// The node's weight to the target over that to its own cluster.
    pub pull: f64,
}

#[derive(Clone)]
pub(super) struct Partition<'a> {
    pub level: &'a Level<'a>,
    pub goal: &'a Goal,
    pub labels: Vec<u32>,
    /// One more than the goal asks for. The last is empty, except within a split and merge.
    pub clusters: Vec<Tally>,
    costs: Vec<f64>,
    links: Links,
    /// The entries read so far: a measure of time that does not depend on the machine.
    pub effort: usize,
}

impl<'a> Partition<'a> {
    pub fn new(level: &'a Level<'a>, goal: &'a Goal, labels: Vec<u32>) -> Self {
        let clusters = Tally::sum(&level.graph, &labels, goal.count + 1, |node| level.nodes[node]);
        let costs = clusters.iter().map(|&cluster| goal.cost(cluster)).collect();
        Self { level, goal, labels, clusters, costs, links: Links::new(goal.count + 1), effort: 0 }
    }

    pub fn cost(&self) -> f64 {
        self.costs.iter().sum()
    }

    /// The nodes with a neighbour in another cluster.
    pub fn boundary(&self) -> Vec<u32> {
        let (graph, labels) = (&self.level.graph, &self.labels);
        let nodes = (0..labels.len() as u32).into_par_iter().with_min_len(1 << 14);
        nodes
            .filter(|&node| {
                graph.prefetch_neighbors(node as usize + 3, labels);
                graph.neighbors(node as usize).iter().any(|&other| labels[other as usize] != labels[node as usize])
            })
            .collect()
    }

    #[inline]
    fn gather(&mut self, node: usize) {
        let edges = self.level.graph.edges(node);
        self.effort += edges.len() + 4;
        self.links.gather(edges.map(|(target, weight)| (self.labels[target], weight)));
    }

    /// The best move of a node to a cluster that it touches. None may leave a cluster empty.
    #[inline]
    pub fn best_move(&mut self, node: usize) -> Option<Move> {
        self.gather(node);
        self.best_move_given(node, &self.links)
    }

    /// Those of the nodes whose best move passes a test, found on all threads.
    pub fn sift(&self, nodes: &[u32], passes: impl Fn(Move) -> bool + Sync) -> Vec<u32> {
        let tasks = nodes.par_chunks(NODES_PER_TASK.max(self.clusters.len())).flat_map_iter(|nodes| {
            let (mut links, passes) = (Links::new(self.clusters.len()), &passes);
            let graph = &*self.level.graph;
            nodes.iter().enumerate().filter_map(move |(at, &node)| {
                graph.prefetch_around(&nodes[at..], &self.labels);
                links.gather(graph.edges(node as usize).map(|(other, weight)| (self.labels[other], weight)));
                self.best_move_given(node as usize, &links).is_some_and(passes).then_some(node)
            })
        });
        tasks.collect()
    }

    #[inline]
    fn best_move_given(&self, node: usize, links: &Links) -> Option<Move> {
        let (own, tally) = (self.labels[node], self.level.nodes[node]);
        let mut best: Option<(u32, f64)> = None;
        for (target, link) in links.iter().filter(|link| link.0 != own) {
            let gain = self.costs[target as usize] - self.goal.cost(self.clusters[target as usize].with(tally, link));
            if best.is_none_or(|best| gain > best.1) {
                best = Some((target, gain));
            }
        }
        let (target, gain) = best?;
        let rest = self.clusters[own as usize].without(tally, links.to(own));
        let gain = gain + (self.costs[own as usize] - self.goal.cost(rest));
        (rest.size > 0).then(|| Move { target, gain, pull: links.to(target) / links.to(own) })
    }

    /// Moves a node to another cluster.
    #[inline]
    pub fn shift(&mut self, node: usize, target: u32) {
        self.gather(node);
        let (own, tally) = (self.labels[node], self.level.nodes[node]);
        let rest = self.clusters[own as usize].without(tally, self.links.to(own));
        let grown = self.clusters[target as usize].with(tally, self.links.to(target));
        for (cluster, tally) in [(own as usize, rest), (target as usize, grown)] {
            self.clusters[cluster] = if tally.size == 0 { Tally::default() } else { tally };
            self.costs[cluster] = self.goal.cost(tally);
        }
        self.labels[node] = target;
    }
}
