//! Why data is not a point set.

use crate::MAX_NODES;

/// Why data is not a point set. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PointsError {
    /// The rows are empty.
    #[error("points need at least one coordinate")]
    NoColumns,
    /// The last row is incomplete.
    #[error("{values} values do not make rows of {columns}")]
    Ragged {
        /// The values of all rows.
        values: usize,
        /// The values of one row.
        columns: usize,
    },
    /// There are more points than [`MAX_NODES`].
    #[error("{points} points are more than the limit of {MAX_NODES}")]
    TooManyPoints {
        /// Their number.
        points: usize,
    },
    /// A coordinate is infinite or not a number.
    #[error("row {row}, column {column} (counted from 0) is {value}, but coordinates must be finite")]
    NotFinite {
        /// The first point with such a coordinate.
        row: usize,
        /// Its place in the row.
        column: usize,
        /// The coordinate.
        value: f64,
    },
    /// The three arrays of sparse rows do not fit together.
    #[error("the row offsets must rise from 0 to the number of values, and each value needs one column index")]
    BadOffsets,
    /// The columns of a sparse row are out of order or out of range.
    #[error("the column indices of row {row} (counted from 0) must ascend and stay below {columns}")]
    BadIndices {
        /// The first such row.
        row: usize,
        /// The dimensions of the points.
        columns: usize,
    },
    /// The points do not have so many principal components.
    #[error("{points} points in {dimensions} dimensions have from 1 to {} principal components, not {count}", points.min(dimensions))]
    BadComponentCount {
        /// The components asked for.
        count: usize,
        /// The number of points.
        points: usize,
        /// The coordinates of each.
        dimensions: usize,
    },
    /// The principal components need too much memory.
    #[error("{count} principal components of {dimensions} dimensions need more than the limit of 8 GB: ask for fewer")]
    TooManyComponents {
        /// The components asked for.
        count: usize,
        /// The coordinates of each point.
        dimensions: usize,
    },
    /// Two sets of points differ in their dimensions.
    #[error("the points have {found} coordinates, and those that they are compared with have {expected}")]
    WrongDimensions {
        /// Those of the new points.
        found: usize,
        /// Those of the points that they are compared with.
        expected: usize,
    },
    /// The decomposition behind the principal components failed.
    #[error("the principal components did not converge")]
    NotConverged,
}
