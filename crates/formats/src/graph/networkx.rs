//! The edge lists of NetworkX's `write_edgelist`: two ids and a Python dictionary, as in `a b {'weight': 1.5}`.

use super::WeightRule;
use super::declared::{Declared, Edge};
use super::listing::Listing;
use crate::error::{Fault, Parsed};
use crate::text::lines;

/// Each line that is no comment: its offset, and its ends and the inside of its dictionary if it has that form.
fn rows(text: &str) -> impl Iterator<Item = (usize, Option<([&str; 2], &str)>)> {
    fn split(line: &str) -> Option<([&str; 2], &str)> {
        let (ids, attributes) = line.trim().strip_suffix('}')?.split_once('{')?;
        let ids = ids.strip_suffix([' ', '\t', ','])?;
        let ids: Vec<_> = ids.split(['\t', ',', ' ']).collect();
        Some((ids.try_into().ok()?, attributes))
    }
    let rows = lines(text, 0..text.len()).filter(|(_, line)| !(line.trim().is_empty() || line.starts_with('#')));
    rows.map(|(at, line)| (at, split(line)))
}

pub(super) fn has_dictionaries(text: &str) -> bool {
    rows(text).next().is_some_and(|(_, row)| row.is_some())
}

pub(super) fn read(text: &str, rule: &WeightRule) -> Parsed<Listing> {
    let key = format!("'{}':", rule.options.weight_column.as_deref().unwrap_or("weight"));
    let mut declared = Declared::default();
    for (at, row) in rows(text) {
        let (ends, attributes) =
            row.ok_or_else(|| Fault::at(at, "like the first, a row must be ID ID {ATTRIBUTES}"))?;
        // NumPy's numbers are written as np.float64(1.5).
        let weight =
            attributes.split_once(&key).and_then(|(_, rest)| rest.split([',', ')']).next()?.rsplit('(').next());
        declared.nodes.extend(ends.map(|id| (id.into(), None)));
        declared.edges.push(Edge { at, ends: ends.map(Into::into), weight: weight.map(Into::into) });
    }
    declared.into_listing(rule)
}
