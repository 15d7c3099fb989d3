//! Exact search in few dimensions, by a k-d tree (Friedman, Bentley and Finkel 1977).
//!
//! The tree is complete and split at medians, so node `i` has the children `2i` and `2i + 1`. A search starts in the
//! point's own leaf and climbs. The distance to a box is rounded like that to a point, so it never exceeds it.

use monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::found::{Found, Run};
use super::{Goal, Lists, Space};
use simd::{bits_where, vectorized};

/// Beyond this many dimensions a tree visits too many leaves.
pub(super) const MOST_DIMENSIONS: usize = 8;
const LEAF_SIZE: usize = 32;
const LEAVES_PER_TASK: usize = 64;

pub(super) fn search(space: &Space, goal: Goal, monitor: &dyn Monitor) -> Result<Lists, Cancelled> {
    match space.dimensions() {
        ..=2 => Tree::<2>::new(space).search(space, goal, monitor),
        3 => Tree::<3>::new(space).search(space, goal, monitor),
        4..=5 => Tree::<5>::new(space).search(space, goal, monitor),
        _ => Tree::<MOST_DIMENSIONS>::new(space).search(space, goal, monitor),
    }
}

type Item<const D: usize> = ([f64; D], u32);

fn item<const D: usize>(space: &Space, point: usize) -> Item<D> {
    let mut coordinates = [0.0; D];
    space.read(point, &mut coordinates);
    (coordinates, point as u32)
}

/// The smallest box around some points.
#[derive(Clone, Copy)]
struct Bounds<const D: usize> {
    low: [f64; D],
    high: [f64; D],
}

impl<const D: usize> Bounds<D> {
    const EMPTY: Self = Self { low: [f64::INFINITY; D], high: [f64::NEG_INFINITY; D] };

    fn around<'a>(points: impl Iterator<Item = &'a [f64; D]>) -> Self {
        points.fold(Self::EMPTY, |Self { low, high }, point| Self {
            low: std::array::from_fn(|axis| low[axis].min(point[axis])),
            high: std::array::from_fn(|axis| high[axis].max(point[axis])),
        })
    }

    #[inline(always)]
    fn squared_from(&self, point: &[f64; D]) -> f64 {
        let mut sum = 0.0;
        for (axis, &at) in point.iter().enumerate() {
            let raised = if at < self.low[axis] { self.low[axis] } else { at };
            let nearest = if raised > self.high[axis] { self.high[axis] } else { raised };
            sum += (at - nearest).powi(2);
        }
        sum
    }
}

/// Points stored by axis, so that their distances vectorise. Unused places hold NaN, which is within no bound.
struct Leaf<const D: usize> {
    axes: [[f64; LEAF_SIZE]; D],
    points: [u32; LEAF_SIZE],
    len: usize,
}

struct Tree<const D: usize> {
    /// By node, from 1. The leaves are the second half.
    bounds: Vec<Bounds<D>>,
    leaves: Vec<Leaf<D>>,
}

impl<const D: usize> Tree<D> {
    fn new(space: &Space) -> Self {
        let items = (0..space.len()).into_par_iter().with_min_len(1 << 12).map(|point| item(space, point));
        let mut items: Vec<Item<D>> = items.collect();
        let count = items.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut parts: Vec<&mut [Item<D>]> = std::iter::repeat_with(Default::default).take(count).collect();
        split(&mut items, &mut parts);

        let mut bounds = vec![Bounds::EMPTY; count];
        bounds.par_extend(parts.par_iter().map(|part| Bounds::around(part.iter().map(|item| &item.0))));
        for node in (1..count).rev() {
            let children = bounds[2 * node..][..2].iter();
            bounds[node] = Bounds::around(children.flat_map(|child| [&child.low, &child.high]));
        }
        let leaves = parts.par_iter().map(|part| Leaf {
            axes: std::array::from_fn(|axis| std::array::from_fn(|at| part.get(at).map_or(f64::NAN, |i| i.0[axis]))),
            points: std::array::from_fn(|at| part.get(at).map_or(0, |item| item.1)),
            len: part.len(),
        });
        Self { bounds, leaves: leaves.collect() }
    }

    fn search(&self, space: &Space, goal: Goal, monitor: &dyn Monitor) -> Result<Lists, Cancelled> {
        if space.has_guests() {
            return self.search_for_guests(space, goal, monitor);
        }
        let tasks = self.leaves.par_chunks(LEAVES_PER_TASK).enumerate().map(|(task, leaves)| {
            let mut run = Run::with_capacity(leaves.iter().map(|leaf| leaf.len).sum(), goal);
            let (mut found, mut stack) = (Found::new(goal), Vec::new());
            for (node, leaf) in (self.leaves.len() + task * LEAVES_PER_TASK..).zip(leaves) {
                for at in 0..leaf.len {
                    let query = (std::array::from_fn(|axis| leaf.axes[axis][at]), leaf.points[at]);
                    vectorized(
                        #[inline(always)]
                        || self.climb(node, &query, &mut found, &mut stack),
                    );
                    run.take(query.1, &mut found);
                }
            }
            run
        });
        Lists::collect(space.askers(), tasks, monitor)
    }

    fn search_for_guests(&self, space: &Space, goal: Goal, monitor: &dyn Monitor) -> Result<Lists, Cancelled> {
        let tasks = space.askers().into_par_iter().chunks(LEAVES_PER_TASK * LEAF_SIZE).map(|guests| {
            let (mut run, mut found, mut stack) =
                (Run::with_capacity(guests.len(), goal), Found::new(goal), Vec::new());
            for query in guests.into_iter().map(|guest| item(space, guest)) {
                vectorized(
                    #[inline(always)]
                    || self.descend(1, &query, &mut found, &mut stack),
                );
                run.take(query.1, &mut found);
            }
            run
        });
        Lists::collect(space.askers(), tasks, monitor)
    }

    /// Searches a leaf, and then the sibling of each of its ancestors.
    #[inline(always)]
    fn climb(&self, leaf: usize, query: &Item<D>, found: &mut Found, stack: &mut Vec<(f64, usize)>) {
        self.leaves[leaf - self.leaves.len()].scan(query, found);
        for level in 0..leaf.ilog2() {
            self.descend((leaf >> level) ^ 1, query, found, stack);
        }
    }

    /// Searches below a node, the nearer child first.
    #[inline(always)]
    fn descend(&self, node: usize, query: &Item<D>, found: &mut Found, stack: &mut Vec<(f64, usize)>) {
        let first_leaf = self.leaves.len();
        let measured = |node: usize| (self.bounds[node].squared_from(&query.0), node);
        let mut next = Some(measured(node));
        while let Some((squared, node)) = next.take().or_else(|| stack.pop()) {
            if squared > found.bound {
                continue;
            } else if node >= first_leaf {
                self.leaves[node - first_leaf].scan(query, found);
            } else {
                let (left, right) = (measured(2 * node), measured(2 * node + 1));
                let (near, far) = if left.0 <= right.0 { (left, right) } else { (right, left) };
                stack.push(far);
                next = Some(near);
            }
        }
    }
}

impl<const D: usize> Leaf<D> {
    #[inline(always)]
    fn scan(&self, query: &Item<D>, found: &mut Found) {
        let mut squared = [0.0; LEAF_SIZE];
        for (place, sum) in squared.iter_mut().enumerate() {
            for axis in 0..D {
                *sum += (query.0[axis] - self.axes[axis][place]).powi(2);
            }
        }
        let bound = found.bound;
        for at in bits_where(|at| squared[at] <= bound) {
            if self.points[at] != query.1 {
                found.offer(squared[at], self.points[at]);
            }
        }
    }
}

/// Deals items into a power of two of parts, by halving along the widest axis.
fn split<'a, const D: usize>(items: &'a mut [Item<D>], parts: &mut [&'a mut [Item<D>]]) {
    if let [part] = parts {
        *part = items;
        return;
    }
    let Bounds { low, high } = Bounds::around(items.iter().step_by(items.len().div_ceil(64)).map(|item| &item.0));
    let axis = (0..D).max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b]))).unwrap_or(0);
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let ((left, right), (left_parts, right_parts)) = (items.split_at_mut(middle), parts.split_at_mut(parts.len() / 2));
    rayon::join(|| split(left, left_parts), || split(right, right_parts));
}
