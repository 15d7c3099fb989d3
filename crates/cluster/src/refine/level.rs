//! One level of the multilevel scheme: a graph whose nodes stand for groups of the original nodes.

use std::borrow::Cow;

use graph_core::Graph;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::Tally;
use crate::links::Links;
use crate::random::Random;

/// Nodes are visited in a random order of runs this long, which keeps the cache warm.
const RUN: usize = 32;

pub(super) struct Level<'a> {
    pub graph: Cow<'a, Graph>,
    /// The tally of the group behind each node.
    pub nodes: Vec<Tally>,
}

/// The group of each node of a level.
pub(super) struct Grouping {
    pub groups: Vec<u32>,
    pub count: usize,
}

impl Grouping {
    /// The label of each group, where its members agree.
    pub fn restrict(&self, labels: &[u32]) -> Vec<u32> {
        let mut coarse = vec![0; self.count];
        self.groups.iter().zip(labels).for_each(|(&group, &label)| coarse[group as usize] = label);
        coarse
    }

    /// The label of each node's group.
    pub fn project(&self, coarse: &[u32]) -> Vec<u32> {
        self.groups.iter().map(|&group| coarse[group as usize]).collect()
    }
}

impl<'a> Level<'a> {
    pub fn finest(graph: &'a Graph) -> Self {
        Self { graph: Cow::Borrowed(graph), nodes: graph.degrees().into_iter().map(Tally::node).collect() }
    }

    /// What one pass over the level costs.
    pub fn work(&self) -> usize {
        self.graph.targets().len() + self.nodes.len()
    }

    /// Gathers neighbours of the same `class` into small groups that hold much of their weight inside.
    ///
    /// Each node joins the group to which it has the most weight for the root of that group's volume.
    pub fn group(&self, class: &[u32], largest_volume: f64, random: &mut Random) -> Grouping {
        let count = self.nodes.len();
        let mut groups: Vec<u32> = (0..count as u32).collect();
        let mut volumes: Vec<f64> = self.nodes.iter().map(|node| node.volume).collect();
        let mut alone = vec![true; count];
        let run = if count > 1 << 14 { RUN } else { 1 };
        let mut runs: Vec<usize> = (0..count).step_by(run).collect();
        runs.chunks_mut(if run > 1 { 256 } else { count }).for_each(|window| window.shuffle(random));
        let mut links = Links::new(count);
        for node in runs.iter().flat_map(|&start| start..count.min(start + run)) {
            self.graph.prefetch_neighbors(node + 3, class);
            self.graph.prefetch_neighbors(node + 3, &groups);
            if !alone[node] {
                continue;
            }
            let volume = volumes[node];
            let kin = self.graph.edges(node).filter(|&(target, _)| class[target] == class[node]);
            links.gather(kin.map(|(target, weight)| (groups[target], weight)));
            let mut best = (0.0, node);
            for (group, weight) in links.iter() {
                let joined = volumes[group as usize] + volume;
                let rating = weight / joined * weight;
                if rating > best.0 && joined <= largest_volume {
                    best = (rating, group as usize);
                }
            }
            if best.1 != node {
                groups[node] = best.1 as u32;
                volumes[best.1] += volume;
                alone[best.1] = false;
            }
        }
        let mut numbers = vec![u32::MAX; count];
        let mut next = 0;
        for group in &mut groups {
            let number = &mut numbers[*group as usize];
            if *number == u32::MAX {
                (*number, next) = (next, next + 1);
            }
            *group = *number;
        }
        Grouping { groups, count: next as usize }
    }

    /// The level whose nodes are the groups.
    pub fn contract(&self, grouping: &Grouping) -> Level<'static> {
        let graph = self.graph.contract(&grouping.groups, grouping.count);
        let mut nodes = vec![Tally::default(); grouping.count];
        for (&group, &node) in grouping.groups.iter().zip(&self.nodes) {
            nodes[group as usize] = nodes[group as usize].with(node, 0.0);
        }
        nodes.par_iter_mut().enumerate().with_min_len(1 << 14).for_each(|(at, node)| node.cut = graph.degree(at));
        Level { graph: Cow::Owned(graph), nodes }
    }
}
