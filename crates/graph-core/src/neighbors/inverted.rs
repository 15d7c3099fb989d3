//! Exact search among sparse rows, by an inverted index.
//!
//! The products of a point with all others come from the columns in which it has a value. ‖x‖² + ‖y‖² − 2x·y, less
//! its rounding error, rules most points out, and the rest are measured directly. The time is quadratic in the points.

use monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::found::{Found, Run};
use super::{Goal, Lists, Space};

const POINTS_PER_TASK: usize = 128;
/// The search by cells handles about this many coordinates in the time that one entry of the index takes.
const COORDINATES_PER_ENTRY: f64 = 200.0;
/// Dense codes take a byte a coordinate, so rows that are emptier than one in this many stay sparse.
const MOST_COORDINATES_PER_VALUE: f64 = 100.0;

/// Whether the rows are sparse enough for the index to beat dense products.
pub(super) fn is_cheaper(space: &Space) -> bool {
    if !space.is_sparse() {
        return false;
    }
    let mut columns = Vec::new();
    let sample = (0..space.len()).step_by(space.len().div_ceil(1024));
    let points = sample.len() as f64;
    sample.for_each(|point| space.for_each_entry(point, |column, _| columns.push(column)));
    columns.sort_unstable();
    let shared_by_a_pair: f64 = columns.chunk_by(|a, b| a == b).map(|same| (same.len() as f64 / points).powi(2)).sum();
    let dimensions = space.dimensions() as f64;
    (shared_by_a_pair + 1.0) * COORDINATES_PER_ENTRY < dimensions
        || columns.len() as f64 / points * MOST_COORDINATES_PER_VALUE < dimensions
}

pub(super) fn search(space: &Space, goal: Goal, monitor: &dyn Monitor) -> Result<Lists, Cancelled> {
    // As (column, point, value). Sorting, unlike counting, needs no memory for columns that nobody uses.
    let mut entries = Vec::new();
    let mut norms = vec![0.0; space.len()];
    let mut longest = 0;
    for (point, norm) in norms.iter_mut().enumerate() {
        let before = entries.len();
        space.for_each_entry(point, |column, value| {
            entries.push((column, point as u32, value));
            *norm += value * value;
        });
        longest = longest.max(entries.len() - before);
    }
    entries.par_sort_unstable_by_key(|entry| (entry.0, entry.1));
    let columns: Vec<_> = entries.chunk_by(|a, b| a.0 == b.0).collect();
    let shrink = |terms: usize| 1.0 - 8.0 * (terms + 2) as f64 * f64::EPSILON;
    norms.iter_mut().for_each(|norm| *norm *= shrink(longest));

    let tasks = space.askers().into_par_iter().chunks(POINTS_PER_TASK).map(|points| {
        let (mut run, mut found) = (Run::with_capacity(points.len(), goal), Found::new(goal));
        let mut lower_bounds = norms.clone();
        for point in points {
            let (mut norm, mut length) = (0.0, 0);
            space.for_each_entry(point, |column, value| {
                (norm, length) = (norm + value * value, length + 1);
                if let Ok(at) = columns.binary_search_by_key(&column, |entries| entries[0].0) {
                    columns[at].iter().for_each(|entry| lower_bounds[entry.1 as usize] -= 2.0 * value * entry.2);
                }
            });
            norm *= shrink(longest.max(length));
            for (other, lower_bound) in lower_bounds.iter().enumerate() {
                if lower_bound + norm <= found.bound && other != point {
                    found.offer(space.squared(point, other), other as u32);
                }
            }
            lower_bounds.copy_from_slice(&norms);
            run.take(point as u32, &mut found);
        }
        run
    });
    Lists::collect(space.askers(), tasks, monitor)
}
