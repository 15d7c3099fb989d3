//! Tables that would parse as an edge list, but hold something else.

use super::GraphOptions;
use crate::Texts;
use crate::error::{Fault, Parsed};
use crate::text::{Sheet, number};

/// Refuses a dense matrix and rows of tuples, unless an option vouches for the columns.
pub(super) fn refuse_other_layouts(sheet: &Sheet, options: &GraphOptions) -> Parsed<()> {
    let (first, last) = (&sheet.first[0], &sheet.first[sheet.width() - 1]);
    let message = if options.source_column.is_some() || options.target_column.is_some() {
        return Ok(());
    } else if is_matrix(sheet) {
        "this looks like an adjacency matrix; save it as .npy or .mtx, or pass --source-column 1 if it lists edges"
    } else if first.starts_with('(') && !first.contains(')') && last.ends_with(')') && !last.contains('(') {
        "the rows look like tuples; remove the brackets, or pass --source-column 1 if they are part of the ids"
    } else {
        return Ok(());
    };
    Err(Fault::at(sheet.first_span.start, message))
}

/// Refuses ids that are mostly fractions, if they seldom repeat, are negative, or have further columns beside them.
pub(super) fn refuse_coordinates(sheet: &Sheet, ids: &Texts, edges: usize, options: &GraphOptions) -> Parsed<()> {
    let is_fraction = |id: &&str| sheet.number(id).is_some_and(|value| value.is_finite() && value.fract() != 0.0);
    let sample = || ids.iter().step_by(ids.len() / 1000 + 1);
    let unlike_ids = (edges >= 5 && 2 * ids.len() > 3 * edges)
        || sheet.width() > 3
        || sample().filter(is_fraction).any(|id| id.starts_with('-'));
    if !options.text_ids && unlike_ids && 2 * sample().filter(is_fraction).count() > sample().count() {
        let remedy = "pass the file as --points, or pass --text-ids if it lists edges";
        return Err(Fault::at(sheet.first_span.start, format_args!("the ids look like coordinates; {remedy}")));
    }
    Ok(())
}

/// Whether the numbers form a square that is symmetric or has a zero diagonal. A narrow one must be both.
fn is_matrix(sheet: &Sheet) -> bool {
    let skipped = usize::from(sheet.has_row_names());
    let rows: Vec<_> = sheet.names.is_none().then_some(&sheet.first).into_iter().chain(&sheet.sample).collect();
    // pandas may number the columns in a header that passes for data.
    let (size, seen) = (sheet.width() - skipped, rows.len());
    let rows = &rows[usize::from(seen == size + 1 && size > 4)..];
    if size < 3 || !(rows.len() == size || (size > 64 && (3..size).contains(&rows.len()))) {
        return false;
    }
    let entry = |row: usize, column: usize| number(rows[row].get(skipped + column)?);
    let is_hollow = (0..rows.len()).all(|row| entry(row, row) == Some(0.0));
    let mirrors = |row, column| entry(row, column).is_some() && entry(row, column) == entry(column, row);
    let is_symmetric = (0..rows.len()).all(|row| (0..row).all(|column| mirrors(row, column)));
    if size > 4 { is_hollow || is_symmetric } else { is_hollow && is_symmetric }
}
