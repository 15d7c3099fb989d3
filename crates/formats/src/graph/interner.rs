//! Numbering text ids from many threads.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Mutex;

use rayon::prelude::*;

use super::numbering::rename;
use crate::Texts;
use crate::error::{Fault, Parsed};
use crate::ids::natural_order;

const SHARDS: usize = 64;
/// How many lookups ahead a slot is fetched, so that many cache misses overlap.
const LOOKAHEAD: usize = 16;
/// The last byte of the key of an id that is too long to be its own key.
const LONG: u8 = u8::MAX;

/// An id of up to 15 bytes followed by its length plus one, or else its hash followed by [`LONG`]. Never all zeros.
type Key = [u8; 16];

/// Gives each distinct text a provisional number.
pub(super) struct Interner {
    hasher: foldhash::quality::RandomState,
    shards: [Mutex<Shard>; SHARDS],
}

/// A table with linear probing whose slots hold the keys, so that looking up a short id touches one place in memory.
#[derive(Default)]
struct Shard {
    slots: Vec<(Key, u32)>,
    texts: Texts,
}

#[derive(Clone, Copy)]
struct Lookup {
    key: Key,
    hash: u32,
    /// The place of the id in its batch.
    at: u32,
}

impl Interner {
    pub fn new() -> Self {
        Self { hasher: Default::default(), shards: std::array::from_fn(|_| Mutex::default()) }
    }

    /// Writes the provisional number of each id. A batch locks each shard once.
    pub fn intern(&self, ids: &[Cow<str>], numbers: &mut [u32]) -> Parsed<()> {
        let mut batches: [Vec<Lookup>; SHARDS] = std::array::from_fn(|_| Vec::with_capacity(ids.len() / 48));
        for (at, id) in (0..).zip(ids) {
            let key = self.key(id.as_bytes());
            let hash = self.hash(key);
            batches[(hash >> 32) as usize % SHARDS].push(Lookup { key, hash: hash as u32, at });
        }
        let first_shard = rayon::current_thread_index().unwrap_or(0) * 37;
        for index in (first_shard..first_shard + SHARDS).map(|index| index % SHARDS) {
            let (shard, batch) = (&mut *self.shards[index].lock().expect("no task panics"), &batches[index]);
            for group in batch.chunks(LOOKAHEAD) {
                shard.make_room(group.len(), |key| self.hash(key) as u32);
                let mask = shard.slots.len() - 1;
                let touched = group.iter().map(|lookup| shard.slots[lookup.hash as usize & mask]);
                std::hint::black_box(touched.fold(0, |sum, (key, place)| sum ^ u32::from(key[0]) ^ place));
                for lookup in group {
                    let number = shard.place(lookup, || &ids[lookup.at as usize]) as usize * SHARDS + index;
                    numbers[lookup.at as usize] =
                        number.try_into().map_err(|_| Fault::new("there are more ids than a graph can have nodes"))?;
                }
            }
        }
        Ok(())
    }

    /// Replaces provisional numbers by nodes, and returns the id of each node.
    pub fn finish(self, ends: &mut [u32]) -> Texts {
        let shards = self.shards.map(|shard| shard.into_inner().expect("no task panics").texts);
        let text = |number: u32| shards[number as usize % SHARDS].get(number as usize / SHARDS);
        let numbered = shards.iter().zip(0..).flat_map(|(texts, shard)| texts.iter().zip((shard..).step_by(SHARDS)));
        let mut order: Vec<(u128, u32)> = numbered.map(|(id, number)| (sort_key(id), number)).collect();
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| natural_order(text(a.1), text(b.1))));
        let span = SHARDS * shards.iter().map(Texts::len).max().unwrap_or(0);
        rename(ends, span, order.iter().map(|id| id.1), 0, 1, 0);
        order.into_iter().map(|id| text(id.1)).collect()
    }

    #[inline]
    fn key(&self, id: &[u8]) -> Key {
        let (bytes, last) = match id.len() {
            0..16 => (short_bytes(id), id.len() as u8 + 1),
            _ => (self.hasher.hash_one(id).into(), LONG),
        };
        (bytes | u128::from(last) << 120).to_le_bytes()
    }

    #[inline]
    fn hash(&self, key: Key) -> u64 {
        self.hasher.hash_one(u128::from_le_bytes(key))
    }
}

impl Shard {
    /// Keeps the table at most two thirds full.
    #[inline]
    fn make_room(&mut self, more: usize, hash: impl Fn(Key) -> u32) {
        if 3 * (self.texts.len() + more) > 2 * self.slots.len() {
            let size = (2 * self.slots.len()).max(4 * LOOKAHEAD);
            for slot in std::mem::replace(&mut self.slots, vec![Default::default(); size]) {
                if slot.0 != Key::default() {
                    let mut at = hash(slot.0) as usize & (size - 1);
                    while self.slots[at].0 != Key::default() {
                        at = (at + 1) & (size - 1);
                    }
                    self.slots[at] = slot;
                }
            }
        }
    }

    /// The place of an id in `texts`, to which it is added if it is new.
    #[inline]
    fn place<'a>(&mut self, &Lookup { key, hash, .. }: &Lookup, id: impl Fn() -> &'a str) -> u32 {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            let (found, place) = self.slots[at];
            if found == key && (key[15] != LONG || self.texts.get(place as usize) == id()) {
                return place;
            } else if found == Key::default() {
                self.slots[at] = (key, self.texts.len() as u32);
                self.texts.push(id());
                return self.slots[at].1;
            }
            at = (at + 1) & mask;
        }
    }
}

/// Up to 16 bytes as a little-endian number, from two overlapping loads.
#[inline]
fn short_bytes(bytes: &[u8]) -> u128 {
    if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(low)) | u128::from(u64::from_le_bytes(high)) << (8 * (bytes.len() - 8))
    } else if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u32::from_le_bytes(low)) | u128::from(u32::from_le_bytes(high)) << (8 * (bytes.len() - 4))
    } else {
        bytes.iter().rfold(0, |value, &byte| value << 8 | u128::from(byte))
    }
}

/// A number whose order agrees with [`natural_order`], and that seldom ties.
fn sort_key(id: &str) -> u128 {
    let class = match id.strip_prefix('-').unwrap_or(id) {
        digits if !digits.bytes().all(|byte| byte.is_ascii_digit()) => 255,
        digits if digits.len() < id.len() => return 0,
        digits if digits.len() > 250 => return 254 << 120,
        digits => digits.len() as u128 + 1,
    };
    class << 120 | short_bytes(&id.as_bytes()[..id.len().min(15)]).swap_bytes() >> 8
}
