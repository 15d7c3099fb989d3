//! Points in a text table, one a row.

use graph_core::points::Points;

use super::roles::Roles;
use super::{LoadedPoints, PointFormat, PointOptions, first_repeat};
use crate::error::{Fault, Parsed, shown};
use crate::text::{Sheet, concatenate, plain_name};
use crate::{Header, NodeIds, Texts};

pub(super) fn read(text: &str, options: &PointOptions) -> Parsed<LoadedPoints<'static>> {
    let mut sheet = Sheet::new(text)?;
    let first_row = sheet.first_span.start;
    let by_name = [&options.id_column, &options.label_column]
        .into_iter()
        .flatten()
        .chain(&options.ignored_columns)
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

    let holds_text = |column: usize| {
        let first = sheet.names.is_none().then_some(&sheet.first);
        let mut cells =
            sheet.sample.iter().chain(first).filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
        let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && sheet.number(cell).is_none();
        let is_gap = |cell: &str| ["na", "null", "none"].contains(&&plain_name(cell)[..]);
        cells.clone().any(|cell| !is_gap(cell)) && cells.all(|cell| is_word(cell))
    };
    let mut loaded = read_rows(&sheet, Roles::new(&sheet.columns(), options, holds_text)?, PointFormat::Table)?;
    loaded.changes.splice(..0, sheet.skipped());
    Ok(loaded)
}

/// Whether the cells are 0, 1, 2 and so on, as pandas names columns.
fn counts_up(cells: &[impl AsRef<str>]) -> bool {
    cells.iter().zip(0..).all(|(cell, place): (_, usize)| cell.as_ref().parse() == Ok(place))
}

pub(super) fn read_rows(sheet: &Sheet, roles: Roles, format: PointFormat) -> Parsed<LoadedPoints<'static>> {
    let Roles { id, label, coordinates, changes } = roles;
    let remedy = "correct it, or name the column with --label-column, --id-column or --ignore-columns (a header needs \
                  --header yes)";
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

    if let Some((row, id)) = first_repeat(&ids) {
        let mut rows = sheet.rows();
        (0..=row).try_for_each(|_| rows.advance().map(drop))?;
        return Err(rows.fault(format_args!("the id {} is empty or was used before", shown(id))));
    }
    let ids = if id.is_some() { NodeIds::from_texts(ids) } else { NodeIds::rows(points.len()) };
    let columns =
        coordinates.iter().filter_map(|&column| Some(sheet.columns().list.get(column)?.to_string())).collect();
    Ok(LoadedPoints { points, ids, columns, labels: label.map(|_| labels), format, changes })
}
