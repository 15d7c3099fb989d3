//! One level of the multilevel scheme: a graph whose nodes stand for groups of the original nodes.

use std::borrow::Cow;

use graph_core::{Graph, Groups, positions};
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
        self.groups.par_iter().with_min_len(1 << 14).map(|&group| coarse[group as usize]).collect()
    }
}

impl<'a> Level<'a> {
    pub fn finest(graph: &'a Graph) -> Self {
        let nodes = (0..graph.node_count()).into_par_iter().with_min_len(1 << 14);
        Self { graph: Cow::Borrowed(graph), nodes: nodes.map(|node| Tally::node(graph.degree(node))).collect() }
    }

    /// What one pass over the level costs.
    pub fn work(&self) -> usize {
        self.graph.targets().len() + self.nodes.len()
    }

    /// Gathers neighbours of the same `class` into small groups that hold much of their weight inside.
    ///
    /// No group spans two classes, so the classes are gathered side by side.
    pub fn group(&self, class: &[u32], largest_volume: f64, random: &mut Random) -> Grouping {
        let count = self.nodes.len();
        let run = if count > 1 << 14 { RUN } else { 1 };
        let mut runs: Vec<usize> = (0..count).step_by(run).collect();
        runs.chunks_mut(if run > 1 { 256 } else { count }).for_each(|window| window.shuffle(random));
        let visits = runs.iter().flat_map(|&start| start as u32..count.min(start + run) as u32);
        let classes = class.iter().max().map_or(0, |&last| last as usize + 1);
        let (starts, order) = Groups::in_order(visits, class, classes).into_parts();
        let places = positions(&order);

        let tasks = starts.par_windows(2).with_min_len(if run > 1 { 1 } else { classes });
        let leaders = tasks.map(|ends| self.leaders(&order[ends[0]..ends[1]], ends[0] as u32, &places, largest_volume));
        let leaders = leaders.collect::<Vec<_>>().concat();
        let mut groups = Grouping { groups: places, count }.project(&leaders);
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

    /// Each member of a class in turn joins the group to which it has the most weight for the root of that group's
    /// volume. Their `places` count from `first`, and each gets the place of its group's leader.
    fn leaders(&self, members: &[u32], first: u32, places: &[u32], largest_volume: f64) -> Vec<u32> {
        let mut leaders: Vec<u32> = (0..members.len() as u32).collect();
        let mut volumes: Vec<f64> = members.iter().map(|&node| self.nodes[node as usize].volume).collect();
        let (mut alone, mut links) = (vec![true; members.len()], Links::new(members.len()));
        for (own, &node) in members.iter().enumerate() {
            self.graph.prefetch_around(&members[own..], places);
            if !alone[own] {
                continue;
            }
            let leader_of = |other: usize| leaders.get(places[other].wrapping_sub(first) as usize).copied();
            links.gather(
                self.graph.edges(node as usize).filter_map(|(other, weight)| Some((leader_of(other)?, weight))),
            );
            let (volume, mut best) = (volumes[own], (0.0, own));
            for (group, weight) in links.iter() {
                let joined = volumes[group as usize] + volume;
                let rating = weight / joined * weight;
                if rating > best.0 && joined <= largest_volume {
                    best = (rating, group as usize);
                }
            }
            if best.1 != own {
                leaders[own] = best.1 as u32;
                volumes[best.1] += volume;
                alone[best.1] = false;
            }
        }
        leaders.into_iter().map(|leader| first + leader).collect()
    }

    /// The level whose nodes are the groups.
    pub fn contract(&self, grouping: &Grouping) -> Level<'static> {
        let totals = || {
            let mut nodes = vec![Tally::default(); grouping.count];
            for (&group, &node) in grouping.groups.iter().zip(&self.nodes) {
                nodes[group as usize] = nodes[group as usize].with(node, 0.0);
            }
            nodes
        };
        let (graph, mut nodes) = rayon::join(|| self.graph.contract(&grouping.groups, grouping.count), totals);
        nodes.par_iter_mut().enumerate().with_min_len(1 << 14).for_each(|(at, node)| node.cut = graph.degree(at));
        Level { graph: Cow::Owned(graph), nodes }
    }
}
