//! The nearest neighbours of every point of a set.
//!
//! ```
//! use graph_core::neighbors::{SearchOptions, nearest_neighbors};
//! use graph_core::points::Points;
//!
//! let points = Points::dense(vec![0.0, 1.0, 3.0, 7.0], 1)?;
//! let (neighbors, _) = nearest_neighbors(&points, 2, &SearchOptions::default(), &monitor::Silent)?;
//! assert_eq!(neighbors.indices_of(2), [1, 0]);
//! assert_eq!(neighbors.distances_of(2), [2.0, 3.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Copies of a point are merged first. The distinct points then go to a k-d tree, an inverted index or a partition
//! into cells. Whichever finds a pair, its distance is computed in `f64` from the coordinates as given.

mod cells;
mod distance;
mod distinct;
mod error;
mod found;
mod inverted;
mod space;
mod table;
mod tree;

use monitor::Monitor;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::points::{Points, PointsError};
pub(crate) use distinct::Distinct;
pub use error::SearchError;
pub(crate) use found::{Goal, Lists};
pub(crate) use space::Space;
pub use table::Neighbors;

/// The most neighbours, over all points, that a search returns. Each takes 12 bytes, and twice that while it runs.
pub const MAX_ENTRIES: usize = 1_000_000_000;
/// Up to this many points, measuring the recall would cost about as much as an exact search.
const MOST_POINTS_ALWAYS_EXACT: usize = 8192;
/// In more dimensions, an approximate search is several times faster than the tree.
const QUICK_TREE: usize = 6;

/// How the distance between two points is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Metric {
    /// ‖x − y‖.
    #[default]
    Euclidean,
    /// 1 − cos ∠(x, y). A row of zeros is at 0 from its like and at 1 from every other row.
    Cosine,
}

impl Metric {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// The options of a neighbour search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchOptions {
    /// How distances are measured.
    pub metric: Metric,
    /// The share of the true neighbours to find, above 0. At 1 the search is exact, and ties go to the lower index.
    pub recall: f64,
    /// Seeds an approximate search. An exact result does not depend on it.
    pub seed: u64,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self { metric: Metric::Euclidean, recall: 0.99, seed: 0 }
    }
}

/// The algorithm that a search chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SearchMethod {
    /// Exact, in few dimensions.
    KdTree,
    /// Exact, over the columns of sparse rows.
    InvertedIndex,
    /// Exact: products with every cell of a partition that can hold a neighbour.
    AllCells,
    /// Approximate: products with the cells that are likely to hold one, in a large set followed by a walk over the
    /// neighbours of neighbours.
    NearCells,
}

/// What a search did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SearchReport {
    /// The algorithm.
    pub method: SearchMethod,
    /// The share of true neighbours found for a random sample of the points, or `None` after an exact search.
    pub recall: Option<f64>,
    /// Points that repeat an earlier one.
    pub duplicates: usize,
}

/// The `count` nearest other points of each point, nearest first. Copies of a point are its neighbours at distance 0.
pub fn nearest_neighbors(
    points: &Points,
    count: usize,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<(Neighbors, SearchReport), SearchError> {
    if count == 0 || count >= points.len() {
        return Err(SearchError::BadCount { count, points: points.len() });
    }
    check_size(points.len(), count)?;
    monitor.phase("neighbors");
    search_with_copies(&Space::new(points, options.metric)?, count, options, monitor)
}

/// The `count` nearest of `points` to each of `queries`, nearest first. The lists hold indices of `points`.
pub fn nearest_among(
    points: &Points,
    queries: &Points,
    count: usize,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<(Neighbors, SearchReport), SearchError> {
    if count == 0 || count > points.len() {
        return Err(SearchError::BadCount { count, points: points.len() });
    }
    check_size(queries.len(), count)?;
    monitor.phase("neighbors");
    let guests = as_guests(queries, points)?;
    search_with_copies(&Space::with_guests(points, &guests, options.metric)?, count, options, monitor)
}

/// Queries in the form that [`Space::with_guests`] takes.
pub(crate) fn as_guests<'a>(queries: &'a Points, points: &Points) -> Result<Points<'a>, PointsError> {
    if queries.dimensions() != points.dimensions() {
        return Err(PointsError::WrongDimensions { found: queries.dimensions(), expected: points.dimensions() });
    } else if points.len() + queries.len() > crate::MAX_NODES {
        return Err(PointsError::TooManyPoints { points: points.len() + queries.len() });
    }
    Ok(queries.stored_like(points))
}

fn search_with_copies(
    space: &Space,
    count: usize,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<(Neighbors, SearchReport), SearchError> {
    let distinct = Distinct::new(space);
    let (lists, report) = search(&space.subset(distinct.firsts()), Goal::nearest(count), options, monitor)?;
    let neighbors = distinct.neighbors_of_all(&lists, count, space);
    Ok((neighbors, SearchReport { duplicates: distinct.duplicates(), ..report }))
}

fn check_size(points: usize, count: usize) -> Result<(), SearchError> {
    if points.saturating_mul(count) > MAX_ENTRIES { Err(SearchError::TooLarge { count, points }) } else { Ok(()) }
}

/// Searches by the algorithm that suits the space. Many copies of one point make every one of them slow.
pub(crate) fn search(
    space: &Space,
    goal: Goal,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<(Lists, SearchReport), SearchError> {
    if !(options.recall > 0.0 && options.recall <= 1.0) {
        return Err(SearchError::BadRecall(options.recall));
    }
    let others = space.len().saturating_sub(usize::from(!space.has_guests()));
    let goal = Goal { count: goal.count.map(|count| count.min(others)), ..goal };
    check_size(space.askers().len(), goal.count.unwrap_or(0))?;
    let is_large = space.len().min(space.askers().len()) > MOST_POINTS_ALWAYS_EXACT;
    let may_miss = options.recall < 1.0 && goal.count.is_some() && is_large;
    let (lists, method, recall) = if space.dimensions() <= if may_miss { QUICK_TREE } else { tree::MOST_DIMENSIONS } {
        (tree::search(space, goal, monitor)?, SearchMethod::KdTree, None)
    } else if space.len() < 2 || space.dimensions() > cells::MOST_DIMENSIONS || inverted::is_cheaper(space) {
        (inverted::search(space, goal, monitor)?, SearchMethod::InvertedIndex, None)
    } else {
        match cells::search(space, goal, may_miss, options, monitor)? {
            (lists, None) => (lists, SearchMethod::AllCells, None),
            (lists, recall) => (lists, SearchMethod::NearCells, recall),
        }
    };
    Ok((lists, SearchReport { method, recall, duplicates: 0 }))
}
