//! An entry of a priority queue.

use std::cmp::Ordering;

/// An item that is ordered by its key, and among equal keys by its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ranked {
    pub key: f64,
    pub item: u32,
}

impl Ranked {
    #[inline]
    pub fn new(key: f64, item: u32) -> Self {
        Self { key, item }
    }
}

impl Eq for Ranked {}

impl Ord for Ranked {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.total_cmp(&other.key).then(self.item.cmp(&other.item))
    }
}

impl PartialOrd for Ranked {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
