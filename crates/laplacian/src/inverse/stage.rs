//! The triangular solves of one stage of elimination.
//!
//! Nodes stand in the order of their elimination, so a round is a run of rows that gathers from the rows before it on
//! the way down and from those after it on the way up. The square roots of the masses are folded into the entries:
//! vectors enter in the coordinates of the stage's operator and leave in those of the reduced pencil's.

use std::ops::Range;

use lanczos::SparseRows;
use rayon::prelude::*;

use super::elimination::Elimination;
use crate::pencil::{Pencil, per_node};

/// Sets each of some rows to `own` times itself plus a sparse combination of other rows.
struct Sweep {
    rows: Range<usize>,
    pattern: SparseRows<'static>,
    entries: Vec<f64>,
    own: Vec<f64>,
}

impl Sweep {
    fn run(&self, source: &[f64], target: &mut [f64]) {
        let (entries, own) = (&self.entries[..], &self.own[..]);
        let finish = move |row: usize, sum, old, []: [f64; 0]| sum + own[row] * old;
        self.pattern.gather(0..self.rows.len(), source, [], target, move |at, _| entries[at], finish);
    }
}

pub(super) struct Stage {
    /// For each round but the first, and then for the kept nodes.
    downward: Vec<Sweep>,
    /// For each round. Its columns count from the end of the round.
    upward: Vec<Sweep>,
    pub reduced: Pencil<'static>,
    pub hidden_time: f64,
}

impl Stage {
    /// `positions` places the nodes that had these masses, and `reduced_order` is the order of the kept ones.
    pub fn new(elimination: &Elimination, mass: &[f64], positions: &[u32], reduced_order: &[u32]) -> Self {
        let reduced = elimination.reduced.reordered(reduced_order);
        let (pivots, eliminated) = (elimination.pivots(), elimination.pivots().len());
        let kept_mass = |place: usize| mass[elimination.kept[reduced_order[place] as usize] as usize];
        let roots = per_node(positions.len(), |place| match place.checked_sub(eliminated) {
            None => mass[pivots[place] as usize].sqrt(),
            Some(place) => reduced.mass[place].sqrt(),
        });

        let ends = elimination.rounds.iter().scan(0, |end, round| {
            *end += round.pivots.len();
            Some((round, *end - round.pivots.len()..*end))
        });
        let (upward, columns): (Vec<_>, Vec<_>) = ends
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(|(round, rows)| {
                let places: Vec<_> = round.neighbors.iter().map(|&node| positions[node as usize]).collect();
                let mut entries = Vec::with_capacity(places.len());
                for (row, ends) in rows.clone().zip(round.offsets.windows(2)) {
                    entries.extend(
                        (ends[0]..ends[1]).map(|at| round.shares[at] * roots[row] / roots[places[at] as usize]),
                    );
                }
                let own = rows.clone().zip(&round.pivots).map(|(row, pivot)| roots[row] * roots[row] / pivot).collect();
                let later: Vec<_> = places.iter().map(|place| place - rows.end as u32).collect();
                (Sweep { pattern: SparseRows::new(round.offsets.clone(), later), rows, entries, own }, places)
            })
            .unzip();

        // The downward sweeps are the transpose: a counting sort of the same entries by their other end.
        let mut starts = vec![0; positions.len() + 2];
        columns.iter().flatten().for_each(|&place| starts[place as usize + 2] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut sorted = vec![(0, 0.0); starts[starts.len() - 1]];
        for ((sweep, places), round) in upward.iter().zip(&columns).zip(&elimination.rounds) {
            for (row, ends) in sweep.rows.clone().zip(round.offsets.windows(2)) {
                for (&place, &entry) in places[ends[0]..ends[1]].iter().zip(&sweep.entries[ends[0]..ends[1]]) {
                    let slot = &mut starts[place as usize + 1];
                    sorted[*slot] = (row as u32, entry);
                    *slot += 1;
                }
            }
        }
        let ranges =
            upward[1..].iter().map(|sweep| sweep.rows.clone()).chain(std::iter::once(eliminated..positions.len()));
        let downward = ranges.collect::<Vec<_>>().into_par_iter().map(|rows| {
            let offsets: Vec<_> =
                starts[rows.start..=rows.end].iter().map(|start| start - starts[rows.start]).collect();
            let (earlier, entries): (Vec<_>, _) = sorted[starts[rows.start]..starts[rows.end]].iter().copied().unzip();
            let rescale =
                |row: usize| row.checked_sub(eliminated).map_or(1.0, |place| kept_mass(place).sqrt() / roots[row]);
            Sweep {
                pattern: SparseRows::new(offsets, earlier),
                entries,
                own: rows.clone().map(rescale).collect(),
                rows,
            }
        });
        Self { downward: downward.collect(), upward, hidden_time: elimination.hidden_time, reduced }
    }

    fn kept(&self) -> &Sweep {
        &self.downward[self.downward.len() - 1]
    }

    /// The number of nodes before the stage.
    pub fn len(&self) -> usize {
        self.kept().rows.end
    }

    /// The stage's own rows, which are the last ones of any vector that it is given.
    fn rows_of<'a>(&self, vectors: &'a mut [f64], width: usize) -> &'a mut [f64] {
        let start = vectors.len() - self.len() * width;
        &mut vectors[start..]
    }

    /// Passes the right-hand side down to the kept nodes.
    pub fn forward(&self, vectors: &mut [f64], width: usize) {
        let vectors = self.rows_of(vectors, width);
        for sweep in &self.downward {
            let (earlier, rest) = vectors.split_at_mut(sweep.rows.start * width);
            sweep.run(earlier, &mut rest[..sweep.rows.len() * width]);
        }
    }

    /// Given the solution at the kept nodes, fills in the others.
    pub fn backward(&self, vectors: &mut [f64], width: usize) {
        let vectors = self.rows_of(vectors, width);
        for sweep in self.upward.iter().rev() {
            let (rest, later) = vectors.split_at_mut(sweep.rows.end * width);
            sweep.run(later, &mut rest[sweep.rows.start * width..]);
        }
        let kept = self.kept();
        lanczos::scale_rows(&mut vectors[kept.rows.start * width..], width, |row| kept.own[row]);
    }
}
