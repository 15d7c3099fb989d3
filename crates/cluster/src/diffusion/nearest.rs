//! The nodes nearest to a given one, without measuring the distance to all.
//!
//! One column of inner products gives the part of φ(z) − φ(x) along φ(x) exactly, and a small sketch estimates the
//! rest. Nodes are measured exactly in the order of the resulting lower bounds, until no other can be nearer.

use graph_core::Graph;
use monitor::Monitor;
use rayon::prelude::*;

use super::DistanceOptions;
use super::distance::Ruler;
use super::metric::{Metric, WIDTH, block_seed};
use super::phases::Phases;
use crate::Error;
use crate::ranked::Ranked;

const BLOCKS: usize = 4;
/// The mean of 64 squared projections exceeds its expectation so many times in about one case in a million.
const OVERSHOOT: f64 = 2.1;
/// With no more nodes than this, all are measured.
const FEW_NODES: usize = 4 * BLOCKS * WIDTH;
/// The search measures at least this many nodes for each wanted one, and this many entries of the graph in all.
const CANDIDATES_PER_NODE: usize = 32;
const ENTRIES: usize = 1 << 30;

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
        let mut queue: Vec<_> = others
            .filter(|&other| ruler.metric.is_finite([node, other]))
            .map(|other| Ranked::new(0.0, other))
            .collect();
        let (count, mut batch, mut most) = (count.min(queue.len()), queue.len(), queue.len());
        if ruler.map.is_none() && queue.len() > FEW_NODES.max(2 * count) {
            bound_from_below(&mut queue, &*ruler.metric, node, options.seed)?;
            batch = (2 * count).next_multiple_of(WIDTH);
            most = (CANDIDATES_PER_NODE * count + FEW_NODES).max(ENTRIES / graph.targets().len());
        }
        let (mut best, mut measured, mut possible) = (Vec::<Ranked>::new(), 0, queue.len());
        while measured < possible.min(most) {
            let pairs: Vec<_> =
                queue[measured..possible.min(most)].iter().take(batch).map(|z| [node, z.item]).collect();
            let squares = ruler.measure(&pairs)?.0.squares;
            best.extend(squares.into_iter().zip(&pairs).map(|(square, pair)| Ranked::new(square, pair[1])));
            best.par_sort_unstable();
            best.truncate(count);
            (measured, batch) = (measured + pairs.len(), 4 * batch);
            possible = queue.partition_point(|bound| bound.key <= best[count - 1].key);
        }
        let (nodes, values) = best.iter().map(|found| (found.item, ruler.value(node, found.key))).unzip();
        Ok(Nearest { nodes, values, time: ruler.time, measured, undecided: possible.saturating_sub(measured) })
    })
}

/// Sets each key to a number that the squared distance from `origin` almost surely exceeds, and sorts by it.
fn bound_from_below(queue: &mut [Ranked], metric: &dyn Metric, origin: u32, seed: u64) -> Result<(), Error> {
    let (products, errors) = metric.inner_products(&[origin])?;
    let own = products.row(origin as usize)[0];
    // φ(z) = multiple · φ(x) + a part orthogonal to it. Any φ(x) that is lost in rounding counts as zero.
    let multiple = |other: u32| if own > 1e4 * errors[0] { products.row(other as usize)[0] / own } else { 1.0 };
    queue.iter_mut().for_each(|bound| bound.key = 0.999 * own * (multiple(bound.item) - 1.0).powi(2));
    for block in 0..BLOCKS {
        let points = metric.projections(block_seed(seed, block))?;
        queue.par_iter_mut().with_min_len(1 << 12).for_each(|bound| {
            let (multiple, ends) = (multiple(bound.item), [bound.item, origin].map(|end| points.row(end as usize)));
            let rest: f64 = ends[0].iter().zip(ends[1]).map(|(z, x)| (z - multiple * x).powi(2)).sum();
            bound.key += rest / (BLOCKS * WIDTH) as f64 / OVERSHOOT;
        });
    }
    queue.par_sort_unstable();
    Ok(())
}
