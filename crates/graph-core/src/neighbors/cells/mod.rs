//! Search in many dimensions, by dense products between the cells of a k-means partition (an inverted file, as in
//! Jégou, Douze and Schmid 2011).
//!
//! The exact search compares a point with every cell whose ball it can reach. The approximate one compares a point x
//! of the cell around h with the cell around c only if ‖x − c‖² − ‖x − h‖² ≤ reach · ‖c − h‖^½ · r^1½, where r is the
//! distance to its k-th neighbour so far. With both exponents at 1 this would bound the distance to the plane between
//! the cells; these visit fewer for the same recall. The exact neighbours of a sample set the reach.

mod codes;
mod frame;
mod kernel;
mod partition;
mod recall;
mod reduce;
mod scan;
mod web;

use monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::found::Run;
use super::{Goal, Lists, SearchOptions, Space};
use codes::{BATCH_ROWS, Batch, Block, SMALLEST_STEP};
use frame::Frame;
use kernel::WIDTH;
use partition::Partition;
use scan::Scan;
use simd::{bits_where, vectorized};

/// With more dimensions, a product of codes could overflow 32 bits.
pub(super) const MOST_DIMENSIONS: usize = 1 << 17;
const GUESTS_PER_TASK: usize = 512;

/// The lists, and their measured recall unless they are exact.
pub(super) fn search(
    space: &Space,
    goal: Goal,
    may_miss: bool,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<(Lists, Option<f64>), Cancelled> {
    let Some(count) = goal.count.filter(|_| may_miss) else {
        return Ok((Index::new(space, options.seed).exact(goal, monitor)?, None));
    };
    if let Some(index) = Index::reduced(space, options.seed)
        && let Some((lists, recall)) = index.approximate(count, options, monitor)?
    {
        return Ok((lists, Some(recall)));
    }
    let index = Index::new(space, options.seed);
    Ok(match index.approximate(count, options, monitor)? {
        Some((lists, recall)) => (lists, Some(recall)),
        None => (index.exact(goal, monitor)?, None),
    })
}

/// How far an approximate search looks.
#[derive(Clone, Copy, Debug)]
struct Effort {
    reach: f32,
    /// Only so many of the cells around a point's own are considered.
    breadth: usize,
    /// This and the next are as in [`Scan::new`].
    shortlist: usize,
    certain: bool,
}

/// r^1½ in the rule above, from r².
#[inline(always)]
fn radius_term(squared: f32) -> f32 {
    squared.sqrt() * squared.sqrt().sqrt()
}

/// ‖c − h‖^½ in the rule above, from ‖c − h‖².
#[inline(always)]
fn centre_term(squared: f32) -> f32 {
    squared.sqrt().max(SMALLEST_STEP).sqrt()
}

/// The points of a space, divided into cells and encoded.
struct Index<'a> {
    frame: Frame<'a>,
    partition: Partition,
    blocks: Vec<Block>,
    /// The cell of each point, and then of each guest.
    homes: Vec<u32>,
    /// The guests of each cell, if the space has any.
    guests: Option<Vec<Vec<u32>>>,
}

impl<'a> Index<'a> {
    pub fn new(space: &'a Space<'a>, seed: u64) -> Self {
        Self::of_frame(Frame::new(space), seed)
    }

    /// An index in fewer dimensions, if those describe the points. It serves only an approximate search.
    pub fn reduced(space: &'a Space<'a>, seed: u64) -> Option<Self> {
        let mut frame = Frame::new(space);
        frame.projected = Some(reduce::project(&frame, seed)?);
        Some(Self::of_frame(frame, seed))
    }

    fn of_frame(frame: Frame<'a>, seed: u64) -> Self {
        let space = frame.space;
        // Below some 500 points a visit is mostly overhead, but small sets need cells for every thread. Growing the
        // cells with a large set keeps the work between all pairs of centres linear in the points.
        let root = space.len().isqrt();
        let partition = Partition::new(&frame, (2 * root).clamp(64, 512).max(root / 6), seed);
        let blocks = partition.members.par_iter().enumerate().map_init(
            || frame.table(0),
            |rows, (cell, members)| {
                frame.read(members, rows);
                Block::new(rows, partition.centres.row(cell), frame.dimensions())
            },
        );
        let blocks = blocks.collect();
        let mut homes = vec![0; space.len()];
        for (cell, members) in (0..).zip(&partition.members) {
            members.iter().for_each(|&point| homes[point as usize] = cell);
        }
        let guests = space.has_guests().then(|| {
            homes.extend(partition.cells_of(&frame, space.askers()));
            let mut guests = vec![Vec::new(); partition.members.len()];
            space.askers().for_each(|guest| guests[homes[guest] as usize].push(guest as u32));
            guests
        });
        Self { frame, partition, blocks, homes, guests }
    }

    /// The askers in groups, each with the cell that is its home.
    fn groups(&self) -> Vec<(usize, &[u32])> {
        match &self.guests {
            None => self.partition.members.iter().map(Vec::as_slice).enumerate().collect(),
            Some(guests) => {
                let cells = guests.iter().enumerate();
                cells.flat_map(|(home, guests)| guests.chunks(GUESTS_PER_TASK).map(move |part| (home, part))).collect()
            }
        }
    }

    pub fn exact(&self, goal: Goal, monitor: &dyn Monitor) -> Result<Lists, Cancelled> {
        let tasks = self.groups().into_par_iter().with_max_len(1).map(|(home, askers)| {
            let mut scan = Scan::new(self, askers, goal, goal.count.unwrap_or(0), true);
            let queries: Vec<u32> = (0..askers.len() as u32).collect();
            for cell in self.partition.cells_around(home, usize::MAX) {
                scan.visit(cell as usize, &queries);
            }
            scan.finish()
        });
        Lists::collect(self.frame.space.askers(), tasks, monitor)
    }

    fn probe(&self, count: usize, effort: Effort, monitor: &dyn Monitor) -> Result<Lists, Cancelled> {
        let tasks = self.groups().into_par_iter().with_max_len(4).map(|(home, askers)| {
            vectorized(
                #[inline(always)]
                || self.probe_from(home, askers, count, effort),
            )
        });
        Lists::collect(self.frame.space.askers(), tasks, monitor)
    }

    #[inline(always)]
    fn probe_from(&self, home: usize, askers: &[u32], count: usize, effort: Effort) -> Run {
        let mut scan = Scan::new(self, askers, Goal::nearest(count), effort.shortlist, effort.certain);
        let encode = |_| Block::new(&scan.rows, self.partition.centres.row(home), self.frame.dimensions());
        let guests = self.guests.as_ref().map(encode);
        let block = guests.as_ref().unwrap_or(&self.blocks[home]);
        let mut queries: Vec<u32> = (0..askers.len() as u32).collect();
        scan.visit(home, &queries);
        let mut batch = Batch::new();
        let mut radii: Vec<f32> = scan.limits.iter().map(|&limit| radius_term(limit)).collect();
        // A point reaches every cell until it has its neighbours, and no cell is empty, so a shortlist of cells is enough.
        for cells in self.partition.cells_around(home, effort.breadth.max(effort.shortlist + 1))[1..].chunks(BATCH_ROWS)
        {
            batch.multiply(block, &self.partition.centres, cells, |_, _| true);
            for (cell, scale, products) in batch.results() {
                let reach = effort.reach * centre_term(scale.norm);
                queries.clear();
                for (panel, radii) in radii.as_chunks::<WIDTH>().0.iter().enumerate() {
                    let gaps = block.gaps(panel, scale, &products[panel]);
                    for at in bits_where(|at| gaps[at] <= reach * radii[at]) {
                        queries.push((panel * WIDTH + at) as u32);
                    }
                }
                scan.visit(cell, &queries);
                queries.iter().for_each(|&query| radii[query as usize] = radius_term(scan.limits[query as usize]));
            }
        }
        scan.finish()
    }
}
