//! Personalised PageRank p = a·s + (1 − a)·pP by push (Andersen, Chung and Lang 2006), with s = d on the seeds, scaled.
//!
//! A push settles the share a of a node's residual and hands the rest to its neighbours. Once every residual is below
//! ε·d, each p/d is less than ε too low. Nodes get local numbers as they are met, so nothing here has the graph's size.

use std::collections::VecDeque;

use foldhash::HashMap;
use graph_core::Graph;
use monitor::{Cancelled, Monitor, Progress};

const PUSHES_PER_REPORT: usize = 1 << 16;
const UNLISTED: usize = usize::MAX;

struct Visit {
    node: u32,
    settled: f64,
    /// Where its neighbours start in `Push::neighbors`, once it has been pushed.
    first_neighbor: usize,
}

pub(super) struct Push<'a> {
    graph: &'a Graph,
    degrees: &'a [f64],
    teleport: f64,
    numbers: HashMap<u32, u32>,
    visits: Vec<Visit>,
    /// The residual and the degree of each visit.
    holdings: Vec<[f64; 2]>,
    neighbors: Vec<u32>,
}

impl<'a> Push<'a> {
    pub fn new(graph: &'a Graph, degrees: &'a [f64], seeds: &[u32], teleport: f64) -> Self {
        let (numbers, visits, holdings, neighbors) = Default::default();
        let mut push = Self { graph, degrees, teleport, numbers, visits, holdings, neighbors };
        let volume: f64 = seeds.iter().map(|&seed| degrees[seed as usize]).sum();
        for &seed in seeds.iter().filter(|&&seed| degrees[seed as usize] > 0.0) {
            let number = push.number(seed);
            push.holdings[number as usize][0] = degrees[seed as usize] / volume;
        }
        push
    }

    fn number(&mut self, node: u32) -> u32 {
        *self.numbers.entry(node).or_insert_with(|| {
            self.visits.push(Visit { node, settled: 0.0, first_neighbor: UNLISTED });
            self.holdings.push([0.0, self.degrees[node as usize]]);
            self.visits.len() as u32 - 1
        })
    }

    /// Goes on until every residual is below `epsilon` times the degree.
    pub fn run(&mut self, epsilon: f64, monitor: &dyn Monitor) -> Result<(), Cancelled> {
        let is_due = |[residual, degree]: [f64; 2]| residual > epsilon * degree;
        let due = (0..).zip(&self.holdings).filter(|(_, holding)| is_due(**holding));
        let (mut queue, mut pushes) = (due.map(|(number, _)| number).collect::<VecDeque<u32>>(), 0);
        while let Some(number) = queue.pop_front() {
            let (number, graph) = (number as usize, self.graph);
            let node = self.visits[number].node as usize;
            if self.visits[number].first_neighbor == UNLISTED {
                self.visits[number].first_neighbor = self.neighbors.len();
                for &other in graph.neighbors(node) {
                    let number = self.number(other);
                    self.neighbors.push(number);
                }
            }
            let (residual, visit) = (std::mem::take(&mut self.holdings[number][0]), &mut self.visits[number]);
            visit.settled += self.teleport * residual;
            let share = (1.0 - self.teleport) * residual / self.holdings[number][1];
            for (&other, (_, weight)) in self.neighbors[visit.first_neighbor..].iter().zip(graph.edges(node)) {
                let holding = &mut self.holdings[other as usize];
                let was_due = is_due(*holding);
                holding[0] += share * weight;
                if is_due(*holding) && !was_due {
                    queue.push_back(other);
                }
            }
            pushes += 1;
            if pushes % PUSHES_PER_REPORT == 0 {
                monitor.progress(Progress::default())?;
            }
        }
        Ok(())
    }

    /// p/d of every node that was pushed.
    pub fn scores(&self) -> impl Iterator<Item = (u32, f64)> {
        let pushed = self.visits.iter().zip(&self.holdings).filter(|(visit, _)| visit.settled > 0.0);
        pushed.map(|(visit, [residual, degree])| (visit.node, (visit.settled + self.teleport * residual) / degree))
    }

    /// The number of nodes that have been met.
    pub fn visited(&self) -> usize {
        self.visits.len()
    }
}
