//! Columns of a Cholesky factor, packed so that a triangular solve reads them as one stream.
//!
//! A strip is a few adjacent columns with the same rows. Each entry is read once for all the vectors of a panel.

use std::ops::Range;

use faer::MatRef;

const MOST_COLUMNS: usize = 4;

/// One row of a panel of vectors.
type Lanes<const LANES: usize> = [f64; LANES];

struct Strip {
    /// Its rows in `Strips::rows`. The first of them are those of its own diagonal entries.
    rows: Range<usize>,
    columns: usize,
}

#[derive(Default)]
pub(super) struct Strips {
    strips: Vec<Strip>,
    rows: Vec<u32>,
    /// Strip by strip and row by row, with the diagonal inverted.
    pub entries: Vec<f64>,
}

macro_rules! for_columns {
    ($columns:expr, $solve:ident, $($argument:expr),*) => {
        match $columns {
            1 => $solve::<1, LANES>($($argument),*),
            2 => $solve::<2, LANES>($($argument),*),
            3 => $solve::<3, LANES>($($argument),*),
            _ => $solve::<MOST_COLUMNS, LANES>($($argument),*),
        }
    };
}

impl Strips {
    pub fn with_capacity(entries: usize) -> Self {
        Self { entries: Vec::with_capacity(entries), ..Self::default() }
    }

    /// Adds the lower trapezoid of a supernode, whose rows are these rows of the panels.
    pub fn push(&mut self, supernode: MatRef<'_, f64>, rows: impl Iterator<Item = u32>) {
        let start = self.rows.len();
        self.rows.extend(rows);
        for first in (0..supernode.ncols()).step_by(MOST_COLUMNS) {
            let (columns, at) = (MOST_COLUMNS.min(supernode.ncols() - first), self.entries.len());
            self.strips.push(Strip { rows: start + first..self.rows.len(), columns });
            self.entries.resize(at + (supernode.nrows() - first) * columns, 0.0);
            for column in 0..columns {
                let source = supernode.col(first + column).subrows(first, supernode.nrows() - first);
                let target = &mut self.entries[at..];
                target.chunks_exact_mut(columns).zip(source.iter()).for_each(|(row, entry)| row[column] = *entry);
                target[column * columns + column] = source[column].recip();
            }
        }
    }

    /// Solves with these columns of L, and updates the rows that they reach.
    pub fn forward<const LANES: usize>(&self, panel: &mut [Lanes<LANES>]) {
        simd::vectorized(
            #[inline(always)]
            move || {
                let mut rest = &self.entries[..];
                for Strip { rows, columns } in &self.strips {
                    let entries;
                    (entries, rest) = rest.split_at(rows.len() * columns);
                    for_columns!(columns, forward, &self.rows[rows.clone()], entries, panel);
                }
            },
        );
    }

    /// Solves with these rows of Lᵀ, once the rows that they reach are solved.
    pub fn backward<const LANES: usize>(&self, panel: &mut [Lanes<LANES>]) {
        simd::vectorized(
            #[inline(always)]
            move || {
                let mut rest = &self.entries[..];
                for Strip { rows, columns } in self.strips.iter().rev() {
                    let entries;
                    (rest, entries) = rest.split_at(rest.len() - rows.len() * columns);
                    for_columns!(columns, backward, &self.rows[rows.clone()], entries, panel);
                }
            },
        );
    }
}

#[inline(always)]
fn forward<const COLUMNS: usize, const LANES: usize>(rows: &[u32], entries: &[f64], panel: &mut [Lanes<LANES>]) {
    let (triangle, below) = entries.as_chunks::<COLUMNS>().0.split_at(COLUMNS);
    let own = &mut panel[rows[0] as usize..][..COLUMNS];
    let mut solved: [Lanes<LANES>; COLUMNS] = own.try_into().expect("one row a column");
    for column in 0..COLUMNS {
        for earlier in 0..column {
            solved[column] = less(solved[column], triangle[column][earlier], solved[earlier]);
        }
        solved[column] = times(solved[column], triangle[column][column]);
    }
    own.copy_from_slice(&solved);
    for (&row, entries) in rows[COLUMNS..].iter().zip(below) {
        let mut updated = panel[row as usize];
        for column in 0..COLUMNS {
            updated = less(updated, entries[column], solved[column]);
        }
        panel[row as usize] = updated;
    }
}

#[inline(always)]
fn backward<const COLUMNS: usize, const LANES: usize>(rows: &[u32], entries: &[f64], panel: &mut [Lanes<LANES>]) {
    let (triangle, below) = entries.as_chunks::<COLUMNS>().0.split_at(COLUMNS);
    let own = rows[0] as usize..rows[0] as usize + COLUMNS;
    let mut sums: [Lanes<LANES>; COLUMNS] = panel[own.clone()].try_into().expect("one row a column");
    // Last row first, so that the whole solve walks down through memory.
    for (&row, entries) in rows[COLUMNS..].iter().zip(below).rev() {
        for column in 0..COLUMNS {
            sums[column] = less(sums[column], entries[column], panel[row as usize]);
        }
    }
    for column in (0..COLUMNS).rev() {
        for later in column + 1..COLUMNS {
            sums[column] = less(sums[column], triangle[later][column], sums[later]);
        }
        sums[column] = times(sums[column], triangle[column][column]);
    }
    panel[own].copy_from_slice(&sums);
}

#[inline(always)]
fn less<const LANES: usize>(mut row: Lanes<LANES>, factor: f64, other: Lanes<LANES>) -> Lanes<LANES> {
    for lane in 0..LANES {
        row[lane] -= factor * other[lane];
    }
    row
}

#[inline(always)]
fn times<const LANES: usize>(mut row: Lanes<LANES>, factor: f64) -> Lanes<LANES> {
    for entry in &mut row {
        *entry *= factor;
    }
    row
}
