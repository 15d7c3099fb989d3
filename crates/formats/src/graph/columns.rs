//! Which row of an edge list is a header, and which columns hold the ends and the weight.

use super::GraphOptions;
use crate::error::{Fault, Parsed};
use crate::text::{Sheet, plain_name};

/// Usual names for the columns of the two ends of an edge, in lower case and without punctuation.
pub const END_NAMES: [[&str; 2]; 14] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["sourceid", "targetid"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["from", "to"],
    ["fromid", "toid"],
    ["fromnodeid", "tonodeid"],
    ["origin", "destination"],
    ["sender", "receiver"],
    ["id1", "id2"],
    ["u", "v"],
];
pub(super) const WEIGHT_NAMES: [&str; 2] = ["weight", "weights"];
/// A third column with one of these names is not a weight.
const OTHER_NAMES: [&str; 11] =
    ["time", "timestamp", "ts", "date", "datetime", "year", "id", "edgeid", "key", "type", "label"];
/// A third column with one of these names is the opposite of a weight.
const LENGTH_NAMES: [&str; 4] = ["length", "distance", "dist", "cost"];

pub(super) struct Columns {
    pub ends: [usize; 2],
    pub weight: Option<usize>,
}

impl Columns {
    /// Takes the sheet's header, if it has one, and finds the columns.
    pub fn find(sheet: &mut Sheet, options: &GraphOptions) -> Parsed<Self> {
        let first_row = sheet.first_span.start;
        if sheet.width() < 2 {
            let remedy = "an edge needs two ids, and a title must start with \"# \"";
            return Err(Fault::at(first_row, format_args!("the first row has one cell; {remedy}")));
        }
        let choices = [&options.source_column, &options.target_column, &options.weight_column];
        let by_name = choices.into_iter().flatten().any(|choice| choice.parse::<isize>().is_err());
        sheet.take_header(options.header, by_name || has_header(sheet));

        let source = sheet.columns().chosen("--source-column", options.source_column.as_deref())?;
        let target = sheet.columns().chosen("--target-column", options.target_column.as_deref())?;
        let chosen_weight = sheet.columns().chosen("--weight-column", options.weight_column.as_deref())?;
        let weight = chosen_weight.or_else(|| sheet.columns().find(&WEIGHT_NAMES));
        let named =
            |[source, target]: [&str; 2]| Some((sheet.columns().find(&[source])?, sheet.columns().find(&[target])?));
        let (named_source, named_target) = END_NAMES.into_iter().find_map(named).unzip();
        let (source, target) = (source.or(named_source), target.or(named_target));

        // pandas and R write the row numbers first, under an empty name.
        let is_index = |column: usize| sheet.names.as_ref().is_some_and(|names| names[column].is_empty());
        let taken = [source, target, weight];
        let mut free = (0..sheet.width()).filter(|&column| !(taken.contains(&Some(column)) || is_index(column)));
        let ends = match [source, target].map(|end| end.or_else(|| free.next())) {
            [Some(source), Some(target)] if source != target => [source, target],
            _ => return Err(Fault::at(first_row, "an edge needs two columns of ids, apart from its weight")),
        };
        let weight = match (weight, free.next()) {
            _ if options.unweighted => None,
            (None, Some(third)) => is_weight(sheet, third, options)?.then_some(third),
            _ => weight,
        };
        Ok(Self { ends, weight })
    }
}

fn has_header(sheet: &Sheet) -> bool {
    if sheet.has_row_names() {
        return true;
    } else if !sheet.starts_with_words() {
        return false;
    } else if (0..sheet.width()).any(|column| sheet.is_numeric(column)) {
        return true;
    }
    // Words above words: the names must be usual ones, and not come back as ids.
    let names: Vec<_> = sheet.first.iter().map(|name| plain_name(name)).collect();
    let usual = END_NAMES.iter().any(|ends| ends.iter().all(|end| names.iter().any(|name| name == end)));
    let numbered = [('1', '2'), ('a', 'b')].into_iter().any(|(one, two)| {
        names[0].strip_suffix(one).is_some_and(|stem| stem.len() >= 4 && Some(stem) == names[1].strip_suffix(two))
    });
    let rest = &sheet.text.as_bytes()[sheet.first_span.end - 1..];
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| b" \t\r\n,;|\"".contains(byte));
    let recurs = |name: &str| {
        memchr::memmem::find_iter(rest, name)
            .any(|at| at > 0 && is_edge(rest.get(at - 1)) && is_edge(rest.get(at + name.len())))
    };
    (usual || numbered) && !sheet.first[..2].iter().any(|name| recurs(name))
}

/// Whether a third column that no option chose holds weights.
fn is_weight(sheet: &Sheet, column: usize, options: &GraphOptions) -> Parsed<bool> {
    let Some(names) = &sheet.names else { return Ok(true) };
    let name = plain_name(&names[column]);
    if LENGTH_NAMES.contains(&&name[..]) && !options.lengths {
        return Err(Fault::at(
            sheet.first_span.start,
            format_args!(
                "{} seems to hold lengths, but a large weight means close; pass --lengths for weights of 1/length, \
                 --unweighted, or --weight-column {} to take them as they are",
                sheet.describe(column),
                column + 1
            ),
        ));
    }
    let has_digits = |cell: &str| cell.starts_with(|first: char| first.is_numeric() || "+-.".contains(first));
    Ok(!OTHER_NAMES.contains(&&name[..])
        && sheet.sample.iter().filter_map(|row| row.get(column)).any(|cell| has_digits(cell)))
}
