//! From the ids in a file to nodes `0..n`, in an order that does not depend on the order of the lines.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use crate::ids::composed;
use crate::{NodeIds, Texts};

/// Replaces small integer ids by their ranks. Gives `None`, and changes nothing, if they are too sparse for a table.
pub(super) fn rank_integers(ends: &mut [u32]) -> Option<NodeIds> {
    let span =
        ends.par_chunks(1 << 16).filter_map(|ids| ids.iter().copied().max()).max().map_or(0, |id| id as usize + 1);
    if span > 4 * ends.len() + (1 << 16) {
        return None;
    }
    let ids = used_ids(span, ends, 0, 1);
    if ids.len() == span {
        return Some(NodeIds::rows(span));
    }
    rename(ends, span, ids.iter().copied(), 0, 1, 0);
    Some(NodeIds::Integers(ids.into_iter().map(i64::from).collect()))
}

/// Merges each id whose accents are separate characters into the same id with composed ones, if both occur.
pub(super) fn merge_spellings(ids: Texts, ends: &mut [u32]) -> Texts {
    let mut twins: foldhash::HashMap<_, _> =
        ids.iter().zip(0..).filter_map(|(id, at)| Some((composed(id)?, at))).collect();
    if twins.is_empty() {
        return ids;
    }
    let merged: foldhash::HashMap<u32, u32> =
        ids.iter().zip(0..).filter_map(|(id, node)| Some((twins.remove(id)?, node))).collect();
    ends.par_iter_mut().for_each(|end| *end = merged.get(end).copied().unwrap_or(*end));
    let kept = || (0..ids.len() as u32).filter(|node| !merged.contains_key(node));
    rename(ends, ids.len(), kept(), 0, 1, 0);
    kept().map(|node| ids.get(node as usize)).collect()
}

/// Makes the sources and the targets separate nodes, named `row:ID` and `col:ID`.
pub(super) fn split_sides(edges: &mut [[u32; 2]], ids: &NodeIds) -> NodeIds {
    let (ends, mut names) = (edges.as_flattened_mut(), Texts::default());
    for side in 0..2 {
        let used = used_ids(ids.len(), ends, side, 2);
        rename(ends, ids.len(), used.iter().copied(), side, 2, names.len() as u32);
        used.iter().for_each(|&node| names.push(&side_name(side, ids.get(node as usize))));
    }
    NodeIds::Texts(names)
}

pub(super) fn side_name(side: usize, id: impl std::fmt::Display) -> String {
    format!("{}:{id}", ["row", "col"][side])
}

/// The distinct values, all below `span`, at every `step`th place from `first`, ascending.
fn used_ids(span: usize, ends: &[u32], first: usize, step: usize) -> Vec<u32> {
    let used: Vec<_> = (0..span).map(|_| AtomicBool::new(false)).collect();
    ends.par_chunks(1 << 16).for_each(|ids| {
        // Reading first keeps the threads from fighting over cache lines.
        let flags = ids.iter().skip(first).step_by(step).map(|&id| &used[id as usize]);
        flags.filter(|flag| !flag.load(Relaxed)).for_each(|flag| flag.store(true, Relaxed));
    });
    (0..).zip(used).filter_map(|(id, flag)| flag.into_inner().then_some(id)).collect()
}

/// Replaces the value at every `step`th place from `first` by `base` plus its place in `order`.
pub(super) fn rename(
    ends: &mut [u32],
    span: usize,
    order: impl Iterator<Item = u32>,
    first: usize,
    step: usize,
    base: u32,
) {
    let mut places = vec![0; span];
    order.zip(base..).for_each(|(id, place)| places[id as usize] = place);
    ends.par_chunks_mut(1 << 16).for_each(|ids| {
        ids.iter_mut().skip(first).step_by(step).for_each(|id| *id = places[*id as usize]);
    });
}
