//! Weka's ARFF: `@relation`, a line `@attribute NAME TYPE` for each column, `@data`, and comma-separated rows.

use super::roles::Roles;
use super::{LoadedPoints, PointFormat, PointOptions, table};
use crate::error::{Fault, Parsed};
use crate::text::{Separator, Sheet, line_end, lines};

/// The lines that are not comments, each with its offset, its first word in lower case, and the rest.
fn declarations(text: &str) -> impl Iterator<Item = (usize, String, &str)> {
    let lines = lines(text, 0..text.len()).map(|(at, line)| (at, line.trim()));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('%')).map(|(at, line)| {
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        (at, keyword.to_lowercase(), rest.trim_start())
    })
}

pub(super) fn has_relation(text: &str) -> bool {
    declarations(text).next().is_some_and(|(_, keyword, _)| keyword == "@relation")
}

pub(super) fn read(text: &str, options: &PointOptions) -> Parsed<LoadedPoints<'static>> {
    let (mut names, mut nominal, mut body) = (Vec::new(), Vec::new(), None);
    for (at, keyword, rest) in declarations(text) {
        match &keyword[..] {
            "@relation" => {}
            "@attribute" => {
                let parts = match rest.chars().next() {
                    Some(quote @ ('\'' | '"')) => rest[1..].split_once(quote),
                    _ => rest.split_once([' ', '\t', '{']),
                };
                let (name, kind) = parts.ok_or_else(|| Fault::at(at, "an attribute needs a name and a type"))?;
                let kind = kind.trim().to_lowercase();
                if !["numeric", "real", "integer"].iter().any(|number| kind.starts_with(number)) {
                    nominal.push(names.len());
                }
                names.push(name.into());
            }
            "@data" => {
                body = Some(line_end(text.as_bytes(), at).1);
                break;
            }
            _ => return Err(Fault::at(at, "expected @relation, @attribute or @data")),
        }
    }
    let body = body.ok_or_else(|| Fault::new("the @data line is missing"))?;
    let quote = text[body..].bytes().find(|byte| matches!(byte, b'\'' | b'"')).unwrap_or(b'\'');
    let mut sheet = Sheet::with_layout(text, body, Separator::Byte(b','), quote)?;
    let first_row = sheet.first_span.start;
    if sheet.first[0].starts_with('{') {
        return Err(Fault::at(first_row, "sparse ARFF rows are not read; save the matrix with scipy.sparse.save_npz"));
    } else if sheet.width() != names.len() {
        return Err(Fault::at(first_row, format_args!("{} cells, but {} attributes", sheet.width(), names.len())));
    }
    sheet.names = Some(names);

    // By Weka's convention the class comes last.
    let mut roles = Roles::new(&sheet.columns(), options, |column| nominal.binary_search(&column).is_ok())?;
    roles.label = roles.label.or(nominal.into_iter().rfind(|&column| Some(column) != roles.id));
    table::read_rows(&sheet, roles, PointFormat::Arff)
}
