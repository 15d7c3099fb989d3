//! What the distances share. Each is Euclidean, d(x, z)² = ‖φ(x) − φ(z)‖² + a known part, with φ in a space too large
//! to write down.

use laplacian::Block;
use monitor::{Monitor, Progress};
use rayon::prelude::*;

use super::Way;
use super::embed::squared_distance;
use crate::Error;

/// The columns of one block.
pub(super) const WIDTH: usize = 16;
/// Blocks run side by side until they have about this many rows together.
const ROWS_AT_ONCE: usize = 1 << 19;
/// A square that is formed from inner products must exceed their error so many times.
const SIX_DIGITS: f64 = 2e6;

pub(super) trait Metric: Sync {
    /// Whether the distance between two different nodes is finite.
    fn is_finite(&self, pair: [u32; 2]) -> bool;

    /// The part of a pair's squared distance that takes no work, and that φ leaves out.
    fn known_part(&self, _pair: [u32; 2]) -> f64 {
        0.0
    }

    /// Settles every open pair exactly.
    fn measure(&self, pairs: &mut Pairs) -> Result<(), Error>;

    /// Sets up for about so many columns. It must precede the next two, which may then run in parallel.
    fn prepare(&self, columns: usize) -> Result<(), Error>;

    /// ⟨φ(x), φ(z)⟩ for every node x and each listed z, and a bound on the error of each column.
    fn inner_products(&self, nodes: &[u32]) -> Result<(Block, Vec<f64>), Error>;

    /// [`WIDTH`] random projections of φ at every node. Each keeps squared distances on average.
    fn projections(&self, seed: u64) -> Result<Block, Error>;
}

/// Pairs of nodes whose squared distances are found in rounds, each by the way that is cheapest for those left.
pub(super) struct Pairs {
    /// The pairs that are not settled, and their places in `squares`.
    pub open: Vec<[u32; 2]>,
    places: Vec<usize>,
    pub squares: Vec<f64>,
    /// Each way that settled pairs, and how many.
    pub ways: Vec<(Way, usize)>,
}

impl Pairs {
    /// Settles the pairs whose distance is 0 or infinite.
    pub fn new(pairs: &[[u32; 2]], metric: &dyn Metric) -> Self {
        let squares = pairs.iter().map(|[x, z]| if x == z { 0.0 } else { f64::INFINITY }).collect();
        let open = pairs.iter().copied().zip(0..).filter(|&(pair, _)| pair[0] != pair[1] && metric.is_finite(pair));
        let (open, places) = open.unzip();
        Self { open, places, squares, ways: Vec::new() }
    }

    /// Takes an answer, or none, for each open pair.
    pub fn settle(&mut self, way: Way, answers: impl IntoIterator<Item = impl Into<Option<f64>>>) {
        let (before, mut kept) = (self.open.len(), 0);
        for (at, answer) in answers.into_iter().enumerate() {
            if let Some(square) = answer.into() {
                self.squares[self.places[at]] = square.max(0.0);
            } else {
                (self.open[kept], self.places[kept]) = (self.open[at], self.places[at]);
                kept += 1;
            }
        }
        self.open.truncate(kept);
        self.places.truncate(kept);
        self.ways.extend((kept < before).then_some((way, before - kept)));
    }

    /// The nodes of the open pairs, ascending.
    pub fn nodes(&self) -> Vec<u32> {
        let mut nodes = self.open.as_flattened().to_vec();
        nodes.par_sort_unstable();
        nodes.dedup();
        nodes
    }

    /// Uses one column for each node in place of one for each pair: d² = ⟨x, x⟩ + ⟨z, z⟩ − 2⟨x, z⟩.
    ///
    /// A pair stays open where that difference cancels too many digits.
    pub fn settle_by_node(&mut self, metric: &dyn Metric, rows: usize, monitor: &dyn Monitor) -> Result<(), Error> {
        let nodes = self.nodes();
        metric.prepare(nodes.len())?;
        let mut by_first: Vec<_> = (0..self.open.len()).collect();
        by_first.par_sort_by_key(|&at| self.open[at][0]);
        let batches = in_batches(&nodes, rows, monitor, |batch| {
            let (products, errors) = metric.inner_products(batch)?;
            let columns = batch.iter().zip(errors).enumerate().map(|(column, (&node, error))| {
                let start = by_first.partition_point(|&at| self.open[at][0] < node);
                let partners = by_first[start..].iter().map(|&at| self.open[at]).take_while(|pair| pair[0] == node);
                let mixed: Vec<_> = partners.map(|pair| products.row(pair[1] as usize)[column]).collect();
                (products.row(node as usize)[column], error, mixed)
            });
            Ok(columns.collect())
        })?;
        let mut answers = vec![None; self.open.len()];
        for (&at, mixed) in by_first.iter().zip(batches.iter().flat_map(|column| &column.2)) {
            let [x, z] = self.open[at].map(|end| &batches[nodes.partition_point(|&node| node < end)]);
            answers[at] = Some(metric.known_part(self.open[at]) + x.0 + z.0 - 2.0 * mixed)
                .filter(|&square| square > SIX_DIGITS * (x.1 + z.1));
        }
        self.settle(Way::ByNode, answers);
        Ok(())
    }

    /// Estimates every open pair from `blocks` times [`WIDTH`] random projections.
    pub fn sketch(
        &mut self,
        metric: &dyn Metric,
        blocks: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<(), Error> {
        metric.prepare(blocks * WIDTH)?;
        let mut sums = vec![0.0; self.open.len()];
        for block in 0..blocks {
            let points = metric.projections(block_seed(seed, block))?;
            let add = |(sum, &[x, z]): (&mut f64, &[u32; 2])| *sum += squared_distance(&points, x as usize, z as usize);
            sums.par_iter_mut().zip(&self.open).with_min_len(1 << 12).for_each(add);
            monitor.progress(Progress { done: block + 1, total: blocks, residual: None })?;
        }
        let squares =
            sums.iter().zip(&self.open).map(|(sum, &pair)| metric.known_part(pair) + sum / (blocks * WIDTH) as f64);
        self.settle(Way::Sketch, squares.collect::<Vec<_>>());
        Ok(())
    }
}

/// The seed of one block of projections.
pub(super) fn block_seed(seed: u64, block: usize) -> u64 {
    rand::Rng::next_u64(&mut crate::random::stream(seed, block))
}

/// Joins the results for batches of [`WIDTH`] items, each of which works on blocks with so many rows.
pub(super) fn in_batches<Item: Sync, Found: Send>(
    items: &[Item],
    rows: usize,
    monitor: &dyn Monitor,
    work: impl Fn(&[Item]) -> Result<Vec<Found>, Error> + Sync,
) -> Result<Vec<Found>, Error> {
    let mut found = Vec::with_capacity(items.len());
    for group in items.chunks(WIDTH * (ROWS_AT_ONCE / rows).max(1)) {
        for batch in group.par_chunks(WIDTH).map(&work).collect::<Vec<_>>() {
            found.extend(batch?);
        }
        monitor.progress(Progress { done: found.len(), total: items.len(), residual: None })?;
    }
    Ok(found)
}
