//! One type for a run of cells, as binary formats need it.

use rayon::prelude::*;

use super::Cell;

/// Cells as integers, floats or text: the first of these that holds them all exactly.
pub(super) enum Typed {
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    Texts(Vec<String>),
}

impl Typed {
    pub fn new<'a>(count: usize, cell: &(dyn Fn(usize) -> Cell<'a> + Sync)) -> Self {
        let cells = || (0..count).into_par_iter().with_min_len(1 << 12).map(cell);
        let is_float = |cell| match cell {
            Cell::Integer(value) => value.unsigned_abs() <= 1 << 53,
            other => matches!(other, Cell::Float(_)),
        };
        if cells().all(|cell| matches!(cell, Cell::Integer(_))) {
            Self::Integers(cells().map(|cell| if let Cell::Integer(value) = cell { value } else { 0 }).collect())
        } else if cells().all(is_float) {
            let float = |cell| match cell {
                Cell::Integer(value) => value as f64,
                Cell::Float(value) => value,
                Cell::Text(_) => f64::NAN,
            };
            Self::Floats(cells().map(float).collect())
        } else {
            Self::Texts(cells().map(|cell| cell.to_string()).collect())
        }
    }
}
