//! From the ids in a file to nodes `0..n`, in an order that does not depend on the order of the lines.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashTable;
use rayon::prelude::*;

use crate::error::{Fault, Parsed};
use crate::ids::{composed, natural_order};
use crate::{NodeIds, Texts};

const SHARDS: usize = 64;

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
fn rename(ends: &mut [u32], span: usize, order: impl Iterator<Item = u32>, first: usize, step: usize, base: u32) {
    let mut places = vec![0; span];
    order.zip(base..).for_each(|(id, place)| places[id as usize] = place);
    ends.par_chunks_mut(1 << 16).for_each(|ids| {
        ids.iter_mut().skip(first).step_by(step).for_each(|id| *id = places[*id as usize]);
    });
}

/// Gives each distinct text a provisional number, from any thread.
pub(super) struct Interner {
    hasher: foldhash::fast::RandomState,
    shards: [Mutex<Shard>; SHARDS],
}

#[derive(Default)]
struct Shard {
    places: HashTable<u32>,
    texts: Texts,
}

impl Interner {
    pub fn new() -> Self {
        Self { hasher: Default::default(), shards: std::array::from_fn(|_| Mutex::default()) }
    }

    /// Appends the provisional number of each id. A batch visits each shard once, which keeps the shard in cache.
    pub fn intern(&self, ids: &[Cow<str>], numbers: &mut Vec<u32>) -> Parsed<()> {
        let mut batches: [Vec<(u64, usize)>; SHARDS] = std::array::from_fn(|_| Vec::with_capacity(ids.len() / 48));
        for (at, id) in ids.iter().enumerate() {
            let hash = self.hasher.hash_one(&**id);
            batches[(hash >> 40) as usize % SHARDS].push((hash, at));
        }
        let base = numbers.len();
        numbers.resize(base + ids.len(), 0);
        let first_shard = rayon::current_thread_index().unwrap_or(0) * 37;
        for index in (first_shard..first_shard + SHARDS).map(|index| index % SHARDS) {
            let Shard { places, texts } = &mut *self.shards[index].lock().expect("no task panics");
            for &(hash, at) in &batches[index] {
                let rehash = |&place: &u32| self.hasher.hash_one(texts.get(place as usize));
                let entry = places.entry(hash, |&place| texts.get(place as usize) == ids[at], rehash);
                let place = *entry.or_insert(texts.len() as u32).get() as usize;
                if place == texts.len() {
                    texts.push(&ids[at]);
                }
                let number = u32::try_from(place * SHARDS + index);
                numbers[base + at] =
                    number.map_err(|_| Fault::new("there are more ids than a graph can have nodes"))?;
            }
        }
        Ok(())
    }

    /// Replaces provisional numbers by nodes, and returns the id of each node.
    pub fn finish(self, ends: &mut [u32]) -> Texts {
        let shards = self.shards.map(|shard| shard.into_inner().expect("no task panics").texts);
        let numbered = shards.iter().zip(0..).flat_map(|(texts, shard)| texts.iter().zip((shard..).step_by(SHARDS)));
        let mut order: Vec<(&str, u32)> = numbered.collect();
        order.par_sort_unstable_by(|a, b| natural_order(a.0, b.0));
        let span = SHARDS * shards.iter().map(Texts::len).max().unwrap_or(0);
        rename(ends, span, order.iter().map(|id| id.1), 0, 1, 0);
        order.into_iter().map(|id| id.0).collect()
    }
}
