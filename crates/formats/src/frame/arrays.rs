//! Arrays as columns: those of one matrix, or the members of an archive.

use graph_core::points::Values;

use super::{Cells, Column, Frame};
use crate::arrays::{Archive, Array, npy_texts};
use crate::error::{Fault, Parsed, shown};

/// The most columns of an array that is read as a table of ids and values.
const MOST_COLUMNS: usize = 64;

/// A list or a narrow matrix, with its columns named from 1.
pub(super) fn read_array(array: &Array) -> Parsed<Frame> {
    let (rows, width) = match array.shape[..] {
        [rows] => (rows, 1),
        [rows, width @ 1..=MOST_COLUMNS] => (rows, width),
        _ => return Err(Fault::new(format_args!("the shape {:?} is no table; save its transpose", array.shape))),
    };
    let values = array.to_values();
    let columns = (0..width).map(|at| Column::plain((at + 1).to_string(), cells(&values, at, width)));
    Ok(Frame { rows, columns: columns.collect() })
}

/// An archive with a list for each column.
pub(super) fn read_archive(archive: &Archive) -> Parsed<Frame> {
    let mut frame = Frame { rows: 0, columns: Vec::new() };
    for name in archive.names() {
        let member = archive.member(name)?;
        let (shape, cells) = match npy_texts(&member)? {
            Some((shape, texts)) => (shape, Cells::Texts(texts)),
            None => Array::from_npy(&member).map(|array| (array.shape.clone(), cells(&array.to_values(), 0, 1)))?,
        };
        match shape[..] {
            [rows] if frame.columns.is_empty() || rows == frame.rows => frame.rows = rows,
            _ => {
                let remedy = "a table needs an array for each column, all of one length";
                return Err(Fault::new(format_args!("{} has the shape {shape:?}; {remedy}", shown(name))));
            }
        }
        frame.columns.push(Column::plain(name.into(), cells));
    }
    Ok(frame)
}

/// One column of a row-major matrix.
fn cells(values: &Values, column: usize, width: usize) -> Cells {
    let places = (column..values.len()).step_by(width);
    Cells::Numbers(match values {
        Values::I64(values) => places.map(|at| values[at]).collect::<Vec<_>>().into(),
        Values::U64(values) => return Cells::Texts(places.map(|at| values[at].to_string()).collect()),
        Values::F32(_) | Values::F64(_) => places.map(|at| values.get(at)).collect::<Vec<_>>().into(),
        _ => places.map(|at| values.get(at) as i64).collect::<Vec<_>>().into(),
    })
}
