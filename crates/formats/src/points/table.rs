//! Points in a text table, one a row.

use graph_core::points::Points;

use super::{LoadedPoints, PointFormat, PointOptions};
use crate::error::{Fault, Parsed, shown};
use crate::text::{Sheet, concatenate, line_number};
use crate::{Header, NodeIds, Texts};

pub(super) fn read(text: &str, options: &PointOptions) -> Parsed<LoadedPoints<'static>> {
    let mut sheet = Sheet::new(text)?;
    let first_row = sheet.first_span.start;
    let by_name = [&options.id_column, &options.label_column]
        .into_iter()
        .flatten()
        .any(|choice| choice.parse::<isize>().is_err());
    // pandas and R write the row names first, under an empty name.
    let has_index = sheet.first[0].is_empty() && (counts_up(&sheet.first[1..]) || sheet.starts_with_words());
    sheet.take_header(options.header, by_name || has_index || sheet.starts_with_words());
    let all_whole = |row: &Vec<_>| row.iter().all(|cell: &std::borrow::Cow<str>| cell.parse::<i64>().is_ok());
    if options.header == Header::Auto
        && sheet.names.is_none()
        && sheet.width() > 1
        && counts_up(&sheet.first)
        && sheet.sample.len() > 1
        && !sheet.sample.iter().any(all_whole)
    {
        return Err(Fault::at(first_row, "this may be a point or column numbers; pass --header no or --header yes"));
    }

    let id = sheet.chosen_column("--id-column", options.id_column.as_deref())?;
    let label = sheet.chosen_column("--label-column", options.label_column.as_deref())?;
    let index = (has_index && sheet.names.is_some() && id != Some(0)).then_some(0);
    let mut loaded = read_rows(&sheet, id, label, index, PointFormat::Table)?;
    if sheet.names.is_some() {
        loaded.changes.insert(0, format!("line {} is a header", line_number(text, first_row)));
    }
    for (option, names, chosen) in
        [("--id-column", &["id", "index"][..], id), ("--label-column", &["label", "class", "target"], label)]
    {
        if let Some(column) =
            sheet.column_named(names).filter(|&column| chosen.is_none() && ![id, label].contains(&Some(column)))
        {
            loaded.changes.push(format!("{} is read as a coordinate; {option} leaves it out", sheet.describe(column)));
        }
    }
    Ok(loaded)
}

/// Whether the cells are 0, 1, 2 and so on, as pandas names columns.
fn counts_up(cells: &[impl AsRef<str>]) -> bool {
    cells.iter().zip(0..).all(|(cell, place): (_, usize)| cell.as_ref().parse() == Ok(place))
}

/// Reads every column but the three named ones as a coordinate.
pub(super) fn read_rows(
    sheet: &Sheet,
    id: Option<usize>,
    label: Option<usize>,
    ignored: Option<usize>,
    format: PointFormat,
) -> Parsed<LoadedPoints<'static>> {
    let coordinates: Vec<_> =
        (0..sheet.width()).filter(|&column| ![id, label, ignored].contains(&Some(column))).collect();
    let remedy = "correct it, or name the column with --label-column or --id-column (a header needs --header yes)";
    let parts = sheet.parse_rows(|mut rows| {
        let (mut values, mut texts) = (Vec::new(), [Texts::default(), Texts::default()]);
        while sheet.advance(&mut rows)? {
            for &column in &coordinates {
                values.push(sheet.finite_number(&rows, column, remedy)?);
            }
            for (texts, cell) in
                texts.iter_mut().zip([id, label]).filter_map(|(texts, column)| Some((texts, &rows.cells[column?])))
            {
                if cell.contains(char::REPLACEMENT_CHARACTER) {
                    return Err(rows.fault(format_args!("{} is not UTF-8; save the file as UTF-8", shown(cell))));
                }
                texts.push(cell);
            }
        }
        Ok((values, texts))
    })?;
    let [ids, labels] = [0, 1].map(|kind| parts.iter().flat_map(|part| part.1[kind].iter()).collect::<Texts>());
    let points = Points::dense(concatenate(parts.into_iter().map(|part| part.0).collect()), coordinates.len())?;

    let mut seen = foldhash::HashSet::default();
    if let Some(row) = ids.iter().position(|id| id.is_empty() || !seen.insert(id)) {
        let mut rows = sheet.rows();
        (0..=row).try_for_each(|_| rows.advance().map(drop))?;
        return Err(rows.fault(format_args!("the id {} is empty or was used before", shown(ids.get(row)))));
    }
    let roles = [(id, "holds the ids"), (label, "holds the labels"), (ignored, "has no name and is ignored")];
    let changes = roles.iter().filter_map(|&(column, role)| Some(format!("{} {role}", sheet.describe(column?))));
    let ids = if id.is_some() { NodeIds::from_texts(ids) } else { NodeIds::rows(points.len()) };
    Ok(LoadedPoints { points, ids, labels: label.map(|_| labels), format, changes: changes.collect() })
}
