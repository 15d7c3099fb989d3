//! Merging copies of a point before a search, and listing them again after it.

use rayon::prelude::*;

use super::{Lists, Neighbors, Space};
use crate::Groups;
use simd::vectorized;

/// The distinct points of a space, in the order in which they first appear.
pub(crate) struct Distinct {
    firsts: Vec<u32>,
    /// For each point, which distinct point it is.
    labels: Vec<u32>,
}

impl Distinct {
    pub fn new(space: &Space) -> Self {
        let keys = (0..space.len()).into_par_iter().with_min_len(1024).map_init(
            || vec![0.0; if space.is_sparse() { 0 } else { space.dimensions() }],
            |row, point| (hash(space, point, row) & !u64::from(u32::MAX)) | point as u64,
        );
        let mut keys: Vec<u64> = keys.collect();
        keys.par_sort_unstable();

        let mut labels: Vec<u32> = (0..space.len() as u32).collect();
        let mut seen: Vec<u32> = Vec::new();
        for same_hash in keys.chunk_by(|a, b| a >> 32 == b >> 32).filter(|keys| keys.len() > 1) {
            seen.clear();
            for point in same_hash.iter().map(|&key| key as u32) {
                match seen.iter().find(|&&first| space.squared(first as usize, point as usize) == 0.0) {
                    Some(&first) => labels[point as usize] = first,
                    None => seen.push(point),
                }
            }
        }
        let mut firsts = Vec::with_capacity(labels.len());
        for point in 0..labels.len() {
            let first = labels[point] as usize;
            labels[point] = if first == point { firsts.len() as u32 } else { labels[first] };
            firsts.extend((first == point).then_some(point as u32));
        }
        Self { firsts, labels }
    }

    /// Where each distinct point first appears, ascending.
    pub fn firsts(&self) -> &[u32] {
        &self.firsts
    }

    /// For each point, its place in [`firsts`](Self::firsts).
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    pub fn duplicates(&self) -> usize {
        self.labels.len() - self.firsts.len()
    }

    /// The points that each distinct point stands for.
    pub fn copies(&self) -> Groups {
        Groups::new(&self.labels, self.firsts.len())
    }

    /// Turns the lists of the distinct points into those of all points of the space, or of its guests.
    pub fn neighbors_of_all(&self, lists: &Lists, count: usize, space: &Space) -> Neighbors {
        if self.duplicates() == 0 {
            return lists.to_neighbors(space);
        }
        let copies = self.copies();
        let first = space.askers().start;
        Neighbors::from_fn(space.askers().len(), count, |asker, row| {
            // A guest has a list of its own. A point shares one with its copies, which come first.
            let (point, own) = (first + asker, self.labels.get(first + asker).copied());
            let list = lists.of(own.map_or(asker, |own| own as usize));
            for (squared, label) in own.map(|own| (0.0, own)).into_iter().chain(list) {
                if row.len() >= count && squared > row[row.len() - 1].0 {
                    break;
                }
                let others = copies.members(label as usize).iter().filter(|&&other| other as usize != point);
                row.extend(others.take(count).map(|&other| (squared, other)));
            }
            row.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            row.iter_mut().for_each(|entry| entry.0 = space.distance(entry.0));
        })
    }
}

/// A sum over the coordinates that are not zero, so that it vectorises and ignores stored zeros and their signs.
fn hash(space: &Space, point: usize, row: &mut [f64]) -> u64 {
    #[inline(always)]
    fn mix(column: usize, value: f64) -> u64 {
        let bits = value.to_bits() ^ (column as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        if value == 0.0 { 0 } else { (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) }
    }
    let mut sum = 0u64;
    if space.is_sparse() {
        space.for_each_entry(point, |column, value| sum = sum.wrapping_add(mix(column, value)));
        return sum;
    }
    vectorized(
        #[inline(always)]
        || {
            space.read(point, row);
            row.iter().enumerate().fold(sum, |sum, (column, &value)| sum.wrapping_add(mix(column, value)))
        },
    )
}
