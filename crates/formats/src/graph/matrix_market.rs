//! Matrix Market (Boisvert, Pozo and Remington 1996): `%%MatrixMarket matrix LAYOUT FIELD SYMMETRY`, sizes, entries.
//!
//! `coordinate` lists `ROW COLUMN [VALUE]`, and `array` lists values column by column. A symmetric matrix stores only
//! its lower triangle.

use super::listing::{Edges, Listing, check_promise, checked_node, numbered_node};
use super::matrix::{check_shape, entry_weight, from_weights, sum_duplicates};
use super::{NegativeWeights, WeightRule};
use crate::error::{Fault, Parsed, shown};
use crate::text::{Rows, Separator, chunks, line_end, number, parse_chunks};

const BANNER: &str = "matrixmarket";

pub(super) fn has_banner(text: &str) -> bool {
    let word = text.strip_prefix('%').and_then(|rest| rest.trim_start_matches('%').get(..BANNER.len()));
    word.is_some_and(|word| word.eq_ignore_ascii_case(BANNER))
}

pub(super) fn read(text: &str, rule: &WeightRule) -> Parsed<Listing> {
    let banner = text[..line_end(text.as_bytes(), 0).0].to_lowercase();
    let (dense, field, symmetry) = match banner.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        [_, "matrix", layout @ ("coordinate" | "array"), field, symmetry] => (layout == "array", field, symmetry),
        _ => return Err(Fault::at(0, "the first line must be \"%%MatrixMarket matrix LAYOUT FIELD SYMMETRY\"")),
    };
    let has_values = match field {
        "real" | "double" | "integer" | "unsigned-integer" => true,
        "pattern" if !dense => false,
        _ => return Err(Fault::at(0, format_args!("{} entries are no weights; save real ones", shown(field)))),
    };
    let signless = rule.options.unweighted || rule.options.negative_weights == NegativeWeights::Absolute;
    // How far below the diagonal the stored triangle begins.
    let triangle = match symmetry {
        "general" => None,
        "symmetric" | "hermitian" => Some(0),
        "skew-symmetric" if signless => Some(1),
        "skew-symmetric" => {
            return Err(Fault::at(0, "half of a skew-symmetric matrix is negative; pass --negative-weights absolute"));
        }
        _ => return Err(Fault::at(0, format_args!("{} is not a kind of symmetry", shown(symmetry)))),
    };

    let mut header = Rows::new(text, 0..text.len(), Separator::Blanks);
    let found = header.advance()?;
    let sizes: Option<Vec<usize>> = header.cells.iter().map(|cell| cell.parse().ok()).collect();
    let sizes = sizes.filter(|sizes| found && sizes.len() == if dense { 2 } else { 3 });
    let sizes = sizes.ok_or_else(|| header.fault("the sizes must be ROWS COLUMNS, and ENTRIES for coordinates"))?;
    let shape = [sizes[0], sizes[1]];
    check_shape(shape).map_err(|message| header.fault(message))?;
    if triangle.is_some() && shape[0] != shape[1] {
        return Err(header.fault("a symmetric matrix must be square"));
    }

    let mut entries = if dense {
        read_array(Rows::new(text, header.at..text.len(), Separator::Blanks), header.start, shape, triangle, rule)?
    } else {
        let read_chunk = |chunk| read_coordinates(Rows::new(text, chunk, Separator::Blanks), shape, has_values, rule);
        let entries = Edges::join(parse_chunks(chunks(text, header.at), read_chunk)?);
        check_promise(header.start, sizes[2], entries.ends.len(), "entries")?;
        entries
    };
    let Edges { ends, weights } = &mut entries;
    let duplicates = if has_values && !rule.options.unweighted { sum_duplicates(ends, weights) } else { 0 };
    if triangle.is_some() && rule.options.bipartite {
        for at in 0..ends.len() {
            if let [row, column] = ends[at]
                && row != column
            {
                ends.push([column, row]);
                weights.extend(weights.get(at).copied());
            }
        }
    }
    let listing = from_weights(shape, 1, entries, duplicates, rule)?;
    Ok(Listing { mirrored: listing.mirrored && triangle.is_none(), ..listing })
}

fn weight(shape: [usize; 2], place: [u32; 2], word: &str, rule: &WeightRule) -> Result<f64, String> {
    entry_weight(shape, place, number(word).ok_or_else(|| format!("{} is not a number", shown(word)))?, rule)
}

fn read_coordinates(mut rows: Rows, shape: [usize; 2], has_values: bool, rule: &WeightRule) -> Parsed<Edges> {
    let mut entries = Edges::with_capacity(rows.lines_left(), has_values);
    loop {
        let place = |pair: [u32; 2]| Ok([checked_node(pair[0], shape[0])?, checked_node(pair[1], shape[1])?]);
        while !has_values && let Some(pair) = rows.take_integer_pair() {
            entries.ends.push(place(pair).map_err(|message: String| rows.fault(message))?);
        }
        while has_values && let Some((pair, value)) = rows.take_weighted_pair() {
            let place = place(pair).map_err(|message| rows.fault(message))?;
            entries.ends.push(place);
            entries.weights.push(entry_weight(shape, place, value, rule).map_err(|message| rows.fault(message))?);
        }
        if !rows.advance()? {
            return Ok(entries);
        }
        let mut push = || {
            if rows.cells.len() != 2 + usize::from(has_values) {
                return Err(format!("an entry must be ROW COLUMN{}", if has_values { " VALUE" } else { "" }));
            }
            let place = [numbered_node(&rows.cells[0], shape[0])?, numbered_node(&rows.cells[1], shape[1])?];
            entries.ends.push(place);
            entries.weights.extend(rows.cells.get(2).map(|word| weight(shape, place, word, rule)).transpose()?);
            Ok(())
        };
        push().map_err(|message| rows.fault(message))?;
    }
}

fn read_array(
    mut rows: Rows,
    header_at: usize,
    shape: [usize; 2],
    triangle: Option<usize>,
    rule: &WeightRule,
) -> Parsed<Edges> {
    let rows_of = move |column: usize| triangle.map_or(0, |gap| column + gap)..shape[0];
    let promised = triangle.map_or(shape[0] * shape[1], |gap| (shape[0] + 1).saturating_sub(2 * gap) * shape[0] / 2);
    let places = (0..shape[1]).flat_map(|column| rows_of(column).map(move |row| [row as u32, column as u32]));
    let (mut places, mut entries, mut found) = (places.take(promised), Edges::default(), 0);
    while rows.advance()? {
        found += rows.cells.len();
        for (word, place) in rows.cells.iter().zip(&mut places).filter(|(word, _)| number(word) != Some(0.0)) {
            entries.ends.push(place);
            entries.weights.push(weight(shape, place, word, rule).map_err(|message| rows.fault(message))?);
        }
    }
    check_promise(header_at, promised, found, "values").map(|()| entries)
}
