//! Solves with a supernodal Cholesky factor on rows of several vectors at once.
//!
//! faer's own solve wants columns and makes a dense product of every supernode, most of which are tiny. Here each entry
//! of the factor is read once for all lanes, a few columns of the factor at a time.

use faer::sparse::linalg::cholesky::supernodal::SupernodalLltRef;

const GROUP: usize = 4;

type Lanes<const LANES: usize> = [f64; LANES];

/// Adjacent columns of the factor.
struct Columns<'a, const COUNT: usize> {
    /// The row of the first one's diagonal entry.
    first: usize,
    /// Each column from row `first` down: the rest of the supernode's own rows, then the rows of `pattern`.
    entries: [&'a [f64]; COUNT],
    pattern: &'a [usize],
}

/// rows ← (L Lᵀ)⁻¹ rows.
pub(super) fn solve<const LANES: usize>(factor: SupernodalLltRef<'_, usize, f64>, rows: &mut [Lanes<LANES>]) {
    lanczos::vectorized(
        #[inline(always)]
        move || {
            let supernodes = 0..factor.symbolic().n_supernodes();
            for index in supernodes.clone() {
                let supernode = Supernode::new(factor, index);
                for column in (0..supernode.grouped).step_by(GROUP) {
                    supernode.columns::<GROUP>(column).forward(rows);
                }
                for column in supernode.grouped..supernode.width {
                    supernode.columns::<1>(column).forward(rows);
                }
            }
            for index in supernodes.rev() {
                let supernode = Supernode::new(factor, index);
                for column in (supernode.grouped..supernode.width).rev() {
                    supernode.columns::<1>(column).backward(rows);
                }
                for column in (0..supernode.grouped).step_by(GROUP).rev() {
                    supernode.columns::<GROUP>(column).backward(rows);
                }
            }
        },
    );
}

struct Supernode<'a> {
    start: usize,
    width: usize,
    /// The number of columns in whole groups.
    grouped: usize,
    pattern: &'a [usize],
    /// Column by column.
    entries: &'a [f64],
}

impl<'a> Supernode<'a> {
    #[inline(always)]
    fn new(factor: SupernodalLltRef<'a, usize, f64>, index: usize) -> Self {
        let (symbolic, shape) = (factor.symbolic(), factor.symbolic().supernode(index));
        let width = symbolic.supernode_end()[index] - shape.start();
        let entries = &factor.values()[symbolic.col_ptr_for_val()[index]..];
        Self { start: shape.start(), width, grouped: width - width % GROUP, pattern: shape.pattern(), entries }
    }

    #[inline(always)]
    fn columns<const COUNT: usize>(&self, first: usize) -> Columns<'a, COUNT> {
        let height = self.width + self.pattern.len();
        let mut entries = [&[][..]; COUNT];
        for (at, column) in entries.iter_mut().enumerate() {
            *column = &self.entries[(first + at) * height + first..][..height - first];
        }
        Columns { first: self.start + first, entries, pattern: self.pattern }
    }
}

impl<const COUNT: usize> Columns<'_, COUNT> {
    /// Calls `visit(row, entries)` for each row below the columns' own triangle.
    #[inline(always)]
    fn below(&self, mut visit: impl FnMut(usize, [f64; COUNT])) {
        let height = self.entries[0].len();
        let own = height - self.pattern.len();
        for at in COUNT..height {
            let mut entries = [0.0; COUNT];
            for (entry, column) in entries.iter_mut().zip(&self.entries) {
                *entry = column[..height][at];
            }
            visit(if at < own { self.first + at } else { self.pattern[at - own] }, entries);
        }
    }

    #[inline(always)]
    fn forward<const LANES: usize>(&self, rows: &mut [Lanes<LANES>]) {
        let mut solved = [[0.0; LANES]; COUNT];
        for column in 0..COUNT {
            let mut row = rows[self.first + column];
            for (earlier, entries) in solved.iter().zip(&self.entries).take(column) {
                subtract(&mut row, entries[column], earlier);
            }
            solved[column] = divided(row, self.entries[column][column]);
            rows[self.first + column] = solved[column];
        }
        self.below(
            #[inline(always)]
            |index, entries| {
                let mut row = rows[index];
                for (entry, solved) in entries.iter().zip(&solved) {
                    subtract(&mut row, *entry, solved);
                }
                rows[index] = row;
            },
        );
    }

    #[inline(always)]
    fn backward<const LANES: usize>(&self, rows: &mut [Lanes<LANES>]) {
        let mut sums: [Lanes<LANES>; COUNT] = rows[self.first..][..COUNT].try_into().expect("the length is COUNT");
        self.below(
            #[inline(always)]
            |index, entries| {
                for (sum, entry) in sums.iter_mut().zip(entries) {
                    subtract(sum, entry, &rows[index]);
                }
            },
        );
        for column in (0..COUNT).rev() {
            for later in column + 1..COUNT {
                subtract(&mut sums[column], self.entries[column][later], &rows[self.first + later]);
            }
            rows[self.first + column] = divided(sums[column], self.entries[column][column]);
        }
    }
}

#[inline(always)]
fn subtract<const LANES: usize>(target: &mut Lanes<LANES>, factor: f64, source: &Lanes<LANES>) {
    for lane in 0..LANES {
        target[lane] -= factor * source[lane];
    }
}

#[inline(always)]
fn divided<const LANES: usize>(mut row: Lanes<LANES>, pivot: f64) -> Lanes<LANES> {
    let factor = pivot.recip();
    for entry in &mut row {
        *entry *= factor;
    }
    row
}
