//! The counting sort.

use crate::edges::accumulate;

/// The items by group, in their order within each, and where each group starts, followed by the number of items.
///
/// It goes over the items twice.
#[inline]
pub(crate) fn group_by<T: Copy + Default>(
    items: impl Iterator<Item = T> + Clone,
    groups: usize,
    group: impl Fn(T) -> usize,
) -> (Vec<T>, Vec<usize>) {
    let mut starts = vec![0; groups + 1];
    items.clone().for_each(|item| starts[group(item) + 1] += 1);
    let mut sorted = vec![T::default(); accumulate(&mut starts)];
    let mut next = starts.clone();
    for item in items {
        let slot = &mut next[group(item)];
        sorted[*slot] = item;
        *slot += 1;
    }
    (sorted, starts)
}
