//! Edge lists: SNAP, KONECT, CSV and TSV.
//!
//! Small integer ids are parsed straight to numbers. Any other id makes the reader start again with a hash table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::columns::{Columns, WEIGHT_NAMES};
use super::interner::Interner;
use super::listing::{Edges, Listing, count};
use super::mistaken::{refuse_coordinates, refuse_other_layouts};
use super::numbering::{merge_spellings, rank_integers, split_sides};
use super::{GraphOptions, WeightRule};
use crate::error::{Fault, Parsed, shown};
use crate::ids::lookalikes;
use crate::text::{Rows, Sheet, integer_id, line_number, number};
use crate::{Header, NodeIds, Texts};

/// Ids that a task collects before it looks them up.
const BATCH: usize = 1 << 14;
/// Fewer words than one in this many ids are taken for damage.
const RARE_WORDS: usize = 50;
/// So is a single word among this many numbers.
const FEWEST_NUMBERS: usize = 8;
/// So is a single one of these among any numbers.
const MISSING: [&str; 6] = ["NaN", "nan", "NA", "#N/A", "NULL", "None"];
/// Larger graphs are not searched for ids that look alike.
const MOST_COMPARED: usize = 100_000;
/// 1990 to 2040 in Unix seconds.
const TIMES: std::ops::Range<f64> = 6.3e8..2.2e9;

pub(super) fn read(mut sheet: Sheet, rule: &WeightRule) -> Parsed<Listing> {
    let (options, text) = (rule.options, sheet.text);
    let mut columns = Columns::find(&mut sheet, options)?;
    refuse_other_layouts(&sheet, options)?;
    // KONECT opens with "% sym|asym|bip KIND". Its third column is a weight or a multiplicity, and its fourth a time.
    let konect = match text.split_ascii_whitespace().take(3).collect::<Vec<_>>()[..] {
        ["%", structure @ ("sym" | "asym" | "bip"), kind] => Some((structure, kind)),
        _ => None,
    };
    match konect {
        Some((_, "unweighted")) if options.weight_column.is_none() => columns.weight = None,
        Some((_, "dynamic")) if !options.unweighted => {
            return Err(Fault::at(0, "the rows add and remove edges; pass --unweighted for all that ever existed"));
        }
        _ => {}
    }

    let list = EdgeList { sheet, columns, rule };
    let (mut edges, mut ids) = match list.with_small_integers()? {
        Some(found) => found,
        None => list.with_any_ids()?,
    };
    if konect.is_none() {
        list.refuse_times(&edges.weights, options)?;
    }
    let mut changes = list.assumptions(text, &edges, &ids);
    if options.bipartite || matches!(konect, Some(("bip", _))) {
        ids = split_sides(&mut edges.ends, &ids);
        changes.push("bipartite: sources are named row:ID and targets col:ID".into());
    }
    Ok(Listing { ids, edges, mirrored: false, changes })
}

struct EdgeList<'a> {
    sheet: Sheet<'a>,
    columns: Columns,
    rule: &'a WeightRule<'a>,
}

impl EdgeList<'_> {
    fn with_small_integers(&self) -> Parsed<Option<(Edges, NodeIds)>> {
        let only_pairs = self.sheet.width() == 2 && self.columns.ends == [0, 1] && self.columns.weight.is_none();
        let weighted_pairs = self.sheet.width() == 3
            && self.columns.ends == [0, 1]
            && self.columns.weight == Some(2)
            && self.sheet.has_decimal_point();
        let other_ids = AtomicBool::new(false);
        let parts = self.sheet.parse_rows(|mut rows| {
            let mut edges = Edges::with_capacity(rows.lines_left(), self.columns.weight.is_some());
            while !other_ids.load(Relaxed) {
                while only_pairs && let Some(pair) = rows.take_integer_pair() {
                    edges.ends.push(pair);
                }
                while weighted_pairs && let Some((pair, value)) = rows.take_weighted_pair() {
                    edges.ends.push(pair);
                    edges.weights.push(self.rule.weight(value).map_err(|message| rows.fault(message))?);
                }
                if !self.sheet.advance(&mut rows)? {
                    break;
                }
                match self.columns.ends.map(|column| u32::try_from(integer_id(&rows.cells[column])?).ok()) {
                    [Some(source), Some(target)] => edges.ends.push([source, target]),
                    _ => other_ids.store(true, Relaxed),
                }
                self.push_weight(&rows, &mut edges)?;
            }
            Ok(edges)
        });
        if other_ids.into_inner() {
            return Ok(None);
        }
        let mut edges = Edges::join(parts?);
        Ok(rank_integers(edges.ends.as_flattened_mut()).map(|ids| (edges, ids)))
    }

    fn with_any_ids(&self) -> Parsed<(Edges, NodeIds)> {
        self.rule.take_negatives();
        let interner = Interner::new();
        let parts = self.sheet.parse_rows(|mut rows| {
            rows.doubt_comments_of_width = Some(self.sheet.width());
            let mut edges = Edges::with_capacity(rows.lines_left(), self.columns.weight.is_some());
            let mut batch = Vec::with_capacity(BATCH.min(2 * edges.ends.capacity()));
            let look_up = |batch: &mut Vec<_>, ends: &mut Vec<[u32; 2]>| {
                let first = ends.len();
                ends.resize(first + batch.len() / 2, [0; 2]);
                interner.intern(batch, ends[first..].as_flattened_mut()).map(|()| batch.clear())
            };
            while self.sheet.advance(&mut rows)? {
                self.push_weight(&rows, &mut edges)?;
                for column in self.columns.ends {
                    if rows.cells[column].is_empty() {
                        return Err(rows.fault(format_args!("{} has no id", self.sheet.describe(column))));
                    }
                    batch.push(std::mem::take(&mut rows.cells[column]));
                }
                if batch.len() == BATCH {
                    look_up(&mut batch, &mut edges.ends)?;
                }
            }
            look_up(&mut batch, &mut edges.ends)?;
            Ok(edges)
        })?;
        let mut edges = Edges::join(parts);
        let texts = interner.finish(edges.ends.as_flattened_mut());
        refuse_coordinates(&self.sheet, &texts, edges.ends.len(), self.rule.options)?;
        self.refuse_damaged_ids(&texts, &edges)?;
        let texts = merge_spellings(texts, edges.ends.as_flattened_mut());
        // As with small integers, 12.0 is 12.
        let integers: Option<Vec<_>> = texts.iter().map(integer_id).collect();
        let Some(integers) = integers else { return Ok((edges, NodeIds::Texts(texts))) };
        let mut ids = integers.clone();
        ids.par_sort();
        ids.dedup();
        if ids != integers {
            let rank = |node: u32| ids.partition_point(|&id| id < integers[node as usize]) as u32;
            edges.ends.par_iter_mut().for_each(|ends| *ends = ends.map(rank));
        }
        Ok((edges, NodeIds::Integers(ids)))
    }

    #[inline]
    fn push_weight(&self, rows: &Rows, edges: &mut Edges) -> Parsed<()> {
        if let Some(column) = self.columns.weight {
            let remedy = "correct it, choose another --weight-column, or pass --unweighted";
            let value = self.sheet.finite_number(rows, column, remedy)?;
            edges.weights.push(self.rule.weight(value).map_err(|message| rows.fault(message))?);
        }
        Ok(())
    }

    /// Refuses ids that lost letters in decoding, and a stray word among numbers, such as a second header.
    fn refuse_damaged_ids(&self, ids: &Texts, edges: &Edges) -> Parsed<()> {
        let words = || ids.iter().zip(0..).filter(|(id, _)| !number(id).is_some_and(f64::is_finite));
        // In a small graph, a word that occurs again is more likely a hub with a name.
        let is_alone = |node: u32| edges.ends.as_flattened().iter().filter(|&&end| end == node).count() == 1;
        let (id, cause) = if let Some(id) = ids.iter().find(|id| id.contains(char::REPLACEMENT_CHARACTER)) {
            (id, "is not UTF-8; save the file as UTF-8")
        } else if let Some((id, node)) = words().next()
            && !self.rule.options.text_ids
            && words().nth((ids.len() / RARE_WORDS).max(1)).is_none()
            && (ids.len() >= RARE_WORDS
                || (ids.len() > 2 && MISSING.contains(&id))
                || (ids.len() > FEWEST_NUMBERS && is_alone(node)))
        {
            (id, "stands among numbers; correct it, or pass --text-ids if it is a node")
        } else {
            return Ok(());
        };
        let mut rows = self.sheet.rows();
        while rows.advance()? && self.columns.ends.iter().all(|&column| rows.cells[column] != id) {}
        Err(rows.fault(format_args!("the id {} {cause}", shown(id))))
    }

    /// Refuses a column that nothing but its place marks as weights, if it looks like Unix times.
    fn refuse_times(&self, weights: &[f64], options: &GraphOptions) -> Parsed<()> {
        let all_times =
            |unit: f64| weights.iter().all(|weight| TIMES.contains(&(weight / unit)) && weight.fract() == 0.0);
        if let Some(column) = self.columns.weight
            && options.weight_column.is_none()
            && self.sheet.columns().find(&WEIGHT_NAMES).is_none()
            && weights.iter().any(|&weight| weight != weights[0])
            && (all_times(1.0) || all_times(1e3))
        {
            let remedy =
                format!("pass --unweighted to ignore it, or --weight-column {} if it holds weights", column + 1);
            let message = format!("{} looks like timestamps; {remedy}", self.sheet.describe(column));
            return Err(Fault::at(self.sheet.first_span.start, message));
        }
        Ok(())
    }

    /// What was assumed about the header and the columns.
    fn assumptions(&self, text: &str, edges: &Edges, ids: &NodeIds) -> Vec<String> {
        let (sheet, Columns { ends, weight }) = (&self.sheet, &self.columns);
        let line = line_number(text, sheet.first_span.start);
        let mut changes = sheet.skipped();
        if sheet.names.is_some() {
            let [source, target] = ends.map(|column| sheet.describe(column));
            changes.push(format!("edges join {source} and {target}"));
        } else if let (NodeIds::Texts(_), Header::Auto, [first, rest @ ..]) =
            (ids, self.rule.options.header, &edges.ends[..])
            && !rest.as_flattened().iter().any(|node| first.contains(node))
        {
            changes.push(format!("line {line} is read as an edge that touches no other; --header yes skips it"));
        }
        if let NodeIds::Texts(ids) = ids
            && ids.len() <= MOST_COMPARED
        {
            count(
                &mut changes,
                "ids kept apart that differ only in case, width or a final period",
                lookalikes(ids.iter()),
            );
        }
        changes.extend(weight.map(|column| format!("weights come from {}", sheet.describe(column))));
        let ignored = (0..sheet.width()).filter(|column| !ends.contains(column) && Some(*column) != *weight);
        if let Some(first) = ignored.clone().next() {
            changes.push(format!("columns ignored: {}, from {}", ignored.count(), sheet.describe(first)));
        }
        changes
    }
}
