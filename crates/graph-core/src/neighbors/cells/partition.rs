//! Dividing the points into compact cells: k-means from the top down, then two steps of Lloyd's between nearby cells.

use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::codes::{BATCH_ROWS, Batch, Block};
use super::frame::{Frame, Lanes, Table, squared};
use super::kernel::WIDTH;
use crate::{Groups, random};
use simd::vectorized;

const MOST_CHILDREN: usize = 32;
const SAMPLE_PER_CHILD: usize = 16;
const TRAINING_STEPS: usize = 3;
const POINTS_PER_TASK: usize = 256;
/// The cells to which a step of Lloyd's can move a point.
const RIVALS: usize = 48;

/// Cells, none of them empty. A point is mostly, but not always, in the cell of the nearest centre.
pub(super) struct Partition {
    pub centres: Table,
    pub members: Vec<Vec<u32>>,
}

impl Partition {
    /// Cells of about `size` points. Those with close numbers tend to lie close.
    pub fn new(frame: &Frame, size: usize, seed: u64) -> Self {
        let members = split(frame, (0..frame.space.len() as u32).collect(), size, seed);
        let members = Self::around_means(frame, members).reassigned(frame).members;
        Self::around_means(frame, members).reassigned(frame)
    }

    fn around_means(frame: &Frame, members: Vec<Vec<u32>>) -> Self {
        let means = members.par_iter().map_init(
            || frame.table(0),
            |rows, members| {
                frame.read(members, rows);
                means(frame, rows, &vec![0; members.len()], frame.table(1))
            },
        );
        let mut centres = frame.table(0);
        means.collect::<Vec<_>>().iter().for_each(|mean| centres.push(mean.row(0)));
        Self { centres, members }
    }

    /// Moves each point to the nearest of the centres around its own.
    fn reassigned(self, frame: &Frame) -> Self {
        let moves = self.members.par_iter().enumerate().map_init(
            || (frame.table(0), Batch::new()),
            |(rows, batch), (cell, members)| {
                frame.read(members, rows);
                let block = Block::new(rows, self.centres.row(cell), frame.dimensions());
                nearest_centres(&block, &self.centres, &self.cells_around(cell, RIVALS), batch)
            },
        );
        let mut members = vec![Vec::new(); self.members.len()];
        for (points, cells) in self.members.iter().zip(moves.collect::<Vec<_>>()) {
            points.iter().zip(cells).for_each(|(&point, cell)| members[cell as usize].push(point));
        }
        let mut centres = frame.table(0);
        (0..members.len()).filter(|&cell| !members[cell].is_empty()).for_each(|c| centres.push(self.centres.row(c)));
        members.retain(|members| !members.is_empty());
        Self { centres, members }
    }

    /// The cell with the nearest centre, for each of some points that are in none.
    pub fn cells_of(&self, frame: &Frame, points: std::ops::Range<usize>) -> Vec<u32> {
        let points: Vec<u32> = points.map(|point| point as u32).collect();
        assign(frame, &points, frame.table(1).row(0), &self.centres)
    }

    /// Up to `count` cells: this one, and then the others by the distance of their centres from its own.
    pub fn cells_around(&self, cell: usize, count: usize) -> Vec<u32> {
        let mut keys = vec![0; self.members.len()];
        vectorized(
            #[inline(always)]
            || {
                for (other, key) in keys.iter_mut().enumerate() {
                    let bits = squared(self.centres.row(cell), self.centres.row(other)).to_bits();
                    *key = u64::from(bits + u32::from(other != cell)) << 32 | other as u64;
                }
            },
        );
        if count < keys.len() {
            keys.select_nth_unstable(count);
            keys.truncate(count);
        }
        keys.sort_unstable();
        keys.into_iter().map(|key| key as u32).collect()
    }
}

fn split(frame: &Frame, points: Vec<u32>, size: usize, seed: u64) -> Vec<Vec<u32>> {
    let children = ((points.len() + size / 2) / size).min(MOST_CHILDREN);
    if children < 2 {
        return vec![points];
    }
    let mut random = random::stream(seed, u64::from(points[0]) << 32 | points.len() as u64);
    let sample: Vec<u32> = points.sample(&mut random, children * SAMPLE_PER_CHILD).copied().collect();
    let (mut rows, mut centres, mut batch) = (frame.table(0), frame.table(0), Batch::new());
    frame.read(&sample, &mut rows);
    frame.read(&sample[..children], &mut centres);
    let origin: &[Lanes] = rows.row(0);
    let (block, all): (_, Vec<u32>) = (Block::new(&rows, origin, frame.dimensions()), (0..children as u32).collect());
    for _ in 0..TRAINING_STEPS {
        centres = means(frame, &rows, &nearest_centres(&block, &centres, &all, &mut batch)[..sample.len()], centres);
    }

    let groups = Groups::new(&assign(frame, &points, origin, &centres), children);
    let mut parts: Vec<Vec<u32>> = Vec::new();
    for group in (0..children).map(|child| groups.members(child)).filter(|group| !group.is_empty()) {
        // Where k-means separates next to nothing, halving keeps the recursion shallow.
        let pieces = if group.len() > points.len() - points.len() / 32 - 1 { 2 } else { 1 };
        let piece = |places: &[u32]| places.iter().map(|&place| points[place as usize]).collect();
        parts.extend(group.chunks(group.len().div_ceil(pieces)).map(piece));
    }
    parts.into_par_iter().flat_map_iter(|part| split(frame, part, size, seed)).collect()
}

/// The nearest centre of each point, by their codes around an origin.
fn assign(frame: &Frame, points: &[u32], origin: &[Lanes], centres: &Table) -> Vec<u32> {
    let all: Vec<u32> = (0..centres.len() as u32).collect();
    let labels = points.par_chunks(POINTS_PER_TASK).map_init(
        || (frame.table(0), Batch::new()),
        |(rows, batch), points| {
            frame.read(points, rows);
            let mut labels = nearest_centres(&Block::new(rows, origin, frame.dimensions()), centres, &all, batch);
            labels.truncate(points.len());
            labels
        },
    );
    labels.collect::<Vec<_>>().concat()
}

/// For each row of a block, and for its padding, the nearest of the `candidates` among the centres.
fn nearest_centres(block: &Block, centres: &Table, candidates: &[u32], batch: &mut Batch) -> Vec<u32> {
    let panels = block.steps.len() / WIDTH;
    let (mut least, mut nearest) = (vec![[f32::INFINITY; WIDTH]; panels], vec![[candidates[0]; WIDTH]; panels]);
    vectorized(
        #[inline(always)]
        || {
            for candidates in candidates.chunks(BATCH_ROWS) {
                batch.multiply(block, centres, candidates, |_, _| true);
                for (centre, scale, products) in batch.results() {
                    for panel in 0..panels {
                        let gaps = block.gaps(panel, scale, &products[panel]);
                        let (mut lows, mut labels) = (least[panel], nearest[panel]);
                        for at in 0..WIDTH {
                            labels[at] = if gaps[at] < lows[at] { centre as u32 } else { labels[at] };
                            lows[at] = if gaps[at] < lows[at] { gaps[at] } else { lows[at] };
                        }
                        (least[panel], nearest[panel]) = (lows, labels);
                    }
                }
            }
        },
    );
    nearest.into_flattened()
}

/// Moves each centre that has rows to their mean.
fn means(frame: &Frame, rows: &Table, labels: &[u32], mut centres: Table) -> Table {
    let (mut sums, mut counts) = (frame.table(centres.len()), vec![0.0f32; centres.len()]);
    for (row, &label) in labels.iter().enumerate() {
        let sums = sums.row_mut(label as usize).as_flattened_mut();
        sums.iter_mut().zip(rows.row(row).as_flattened()).for_each(|(sum, value)| *sum += value);
        counts[label as usize] += 1.0;
    }
    for (centre, count) in counts.into_iter().enumerate().filter(|(_, count)| *count > 0.0) {
        let slots = centres.row_mut(centre).as_flattened_mut().iter_mut();
        slots.zip(sums.row(centre).as_flattened()).for_each(|(slot, sum)| *slot = sum / count);
    }
    centres
}
