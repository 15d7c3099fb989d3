//! The nodes nearest to a given one, without measuring the distance to all.
//!
//! One column of inner products gives the part of φ(z) − φ(x) along φ(x) exactly, and a sketch estimates the rest.
//! Nodes are measured exactly in the order of the resulting lower bounds, until no other can be nearer. Where that
//! would take more than doubling the sketch, the sketch is doubled.

use graph_core::Graph;
use monitor::Monitor;
use rayon::prelude::*;

use super::DistanceOptions;
use super::distance::Ruler;
use super::metric::{Metric, WIDTH, block_seed};
use super::phases::Phases;
use crate::Error;
use crate::ranked::Ranked;

/// The blocks of projections in the first sketch and in the largest.
const FIRST_BLOCKS: usize = 2;
const MOST_BLOCKS: usize = 32;
/// A bound fails if a sketch is too long by so many standard deviations: in about one case in a million.
const DEVIATIONS: f64 = 4.75;
/// With no more nodes than this, all are measured.
const FEW_NODES: usize = 256;
/// The search measures at least this many nodes for each wanted one, and this many entries of the graph in all.
const CANDIDATES_PER_NODE: usize = 32;
const ENTRIES: usize = 1 << 28;

/// The nodes nearest to one node.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    /// Nearest first. There are fewer than asked for if the others are infinitely far.
    pub nodes: Vec<u32>,
    /// The distance to each.
    pub values: Vec<f64>,
    /// The time of a diffusion distance.
    pub time: Option<u64>,
    /// The number of nodes whose distance was measured.
    pub measured: usize,
    /// The number that were neither measured nor ruled out, because too many are about equally far.
    pub undecided: usize,
}

/// The `count` other nodes nearest to `node`.
pub fn nearest(
    graph: &Graph,
    node: u32,
    count: usize,
    options: &DistanceOptions,
    monitor: &dyn Monitor,
) -> Result<Nearest, Error> {
    Error::check_nodes(graph, [node])?;
    if count == 0 {
        return Err(Error::InvalidOption("ask for at least one nearest node".into()));
    }
    rayon::scope(|_| {
        let phases = Phases::new(graph);
        let ruler = Ruler::new(graph, &phases, options, monitor)?;
        let others = (0..graph.node_count() as u32).filter(|&other| other != node);
        let mut open: Vec<_> =
            others.filter(|&other| ruler.metric.is_finite([node, other])).map(Candidate::new).collect();
        let count = count.min(open.len());
        let most = (CANDIDATES_PER_NODE * count + FEW_NODES).max(ENTRIES / graph.targets().len().max(1));
        let (mut sketch, mut batch) = (None, open.len());
        if ruler.map.is_none() && open.len() > FEW_NODES.max(2 * count) {
            sketch.insert(Sketch::new(&*ruler.metric, node, options.seed)?).grow(&mut open, FIRST_BLOCKS)?;
            batch = (count + count / 2).next_multiple_of(WIDTH);
        }
        let (mut best, mut measured) = (Vec::<Ranked>::new(), 0);
        while !open.is_empty() && measured < most {
            let pairs: Vec<_> = open.drain(..batch.min(open.len())).map(|other| [node, other.bound.item]).collect();
            let squares = ruler.measure(&pairs)?.0.squares;
            best.extend(squares.into_iter().zip(&pairs).map(|(square, pair)| Ranked::new(square, pair[1])));
            best.par_sort_unstable();
            best.truncate(count);
            measured += pairs.len();
            open.retain(|other| other.bound.key <= best[count - 1].key);
            match sketch.as_mut().filter(|sketch| sketch.is_worth_doubling(open.len())) {
                Some(sketch) => sketch.grow(&mut open, 2 * sketch.blocks)?,
                None => batch = (4 * batch).min(most.saturating_sub(measured)),
            }
            open.retain(|other| other.bound.key <= best[count - 1].key);
        }
        let (nodes, values) = best.iter().map(|found| (found.item, ruler.value(node, found.key))).unzip();
        Ok(Nearest { nodes, values, time: ruler.time, measured, undecided: open.len() })
    })
}

/// A node that has not been measured.
struct Candidate {
    /// A number that its squared distance almost surely exceeds, and the node.
    bound: Ranked,
    /// The sum of the squared projections of its part that is orthogonal to φ(x).
    projected: f64,
}

impl Candidate {
    fn new(node: u32) -> Self {
        Self { bound: Ranked::new(0.0, node), projected: 0.0 }
    }
}

struct Sketch<'a> {
    metric: &'a dyn Metric,
    origin: u32,
    seed: u64,
    blocks: usize,
    /// ‖φ(x)‖², and for each node z the multiple of φ(x) in φ(z).
    own: f64,
    multiples: Vec<f64>,
}

impl<'a> Sketch<'a> {
    fn new(metric: &'a dyn Metric, origin: u32, seed: u64) -> Result<Self, Error> {
        metric.prepare(4 * FIRST_BLOCKS * WIDTH)?;
        let (products, errors) = metric.inner_products(&[origin])?;
        let own = products.row(origin as usize)[0];
        // A φ(x) that is lost in rounding has no direction.
        let multiples = products.column(0).map(|product| if own > 1e4 * errors[0] { product / own } else { 1.0 });
        Ok(Self { metric, origin, seed, blocks: 0, own, multiples: multiples.collect() })
    }

    fn is_worth_doubling(&self, open: usize) -> bool {
        self.blocks < MOST_BLOCKS && open > 2 * self.blocks * WIDTH
    }

    /// Adds projections until there are so many blocks, and sorts the candidates by their new bounds.
    fn grow(&mut self, candidates: &mut [Candidate], blocks: usize) -> Result<(), Error> {
        for block in std::mem::replace(&mut self.blocks, blocks)..blocks {
            let points = self.metric.projections(block_seed(self.seed, block))?;
            candidates.par_iter_mut().with_min_len(1 << 12).for_each(|Candidate { bound, projected }| {
                let (z, x) = (points.row(bound.item as usize), points.row(self.origin as usize));
                let multiple = self.multiples[bound.item as usize];
                *projected += z.iter().zip(x).map(|(z, x)| (z - multiple * x).powi(2)).sum::<f64>();
            });
        }
        // The cube root of a mean of k squared normal numbers is nearly normal (Wilson and Hilferty 1931).
        let (columns, variance) = ((blocks * WIDTH) as f64, 2.0 / (9 * blocks * WIDTH) as f64);
        let overshoot = (1.0 - variance + DEVIATIONS * variance.sqrt()).powi(3);
        candidates.par_iter_mut().with_min_len(1 << 12).for_each(|Candidate { bound, projected }| {
            let along = self.own * (self.multiples[bound.item as usize] - 1.0).powi(2);
            let exact = self.metric.known_part([self.origin, bound.item]) + along;
            bound.key = 0.999 * exact + *projected / columns / overshoot;
        });
        candidates.par_sort_unstable_by_key(|candidate| candidate.bound);
        Ok(())
    }
}
