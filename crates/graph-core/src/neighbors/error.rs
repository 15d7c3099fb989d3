//! Why there are no neighbour lists.

use monitor::Cancelled;

use super::MAX_ENTRIES;
use crate::points::PointsError;

/// Why there are no neighbour lists.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SearchError {
    /// No point can have so many neighbours, or none were asked for.
    #[error("cannot find {count} neighbours among {points} points: ask for at least 1, and fewer than the points")]
    BadCount {
        /// The neighbours asked for.
        count: usize,
        /// The points to choose them from.
        points: usize,
    },
    /// The lists would exceed [`MAX_ENTRIES`].
    #[error("{count} neighbours of {points} points are more than the limit of {MAX_ENTRIES} in all: ask for fewer")]
    TooLarge {
        /// The length of each list.
        count: usize,
        /// The number of lists.
        points: usize,
    },
    /// The recall asked for is out of its range.
    #[error("the recall must be above 0 and at most 1, not {0}")]
    BadRecall(f64),
    /// A distance could be infinite.
    #[error("the distances are more than a 64-bit float holds; scale the coordinates down")]
    Overflow,
    /// Given lists do not make a table.
    #[error("{indices} indices and {distances} distances do not make rows of {count} neighbours")]
    BadShape {
        /// The number of indices.
        indices: usize,
        /// The number of distances.
        distances: usize,
        /// The length of each list.
        count: usize,
    },
    /// A given list names a neighbour that is not a point.
    #[error("point {point} lists neighbour {neighbor}, but there are {points} points, counted from 0")]
    BadIndex {
        /// The point whose list it is.
        point: usize,
        /// That neighbour.
        neighbor: u32,
        /// The number of points.
        points: usize,
    },
    /// A given distance is negative, infinite or not a number.
    #[error("point {point} has a neighbour at distance {distance}, but distances must be finite and not negative")]
    BadDistance {
        /// The point whose list holds it.
        point: usize,
        /// The distance.
        distance: f64,
    },
    /// The queries do not go with the points.
    #[error(transparent)]
    Points(#[from] PointsError),
    /// The monitor cancelled the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
