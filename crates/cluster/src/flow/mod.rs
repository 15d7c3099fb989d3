//! Exact cuts: the minimum s-t cut, the global minimum cut, and the smallest vertex separator within a cut.

mod global;
mod separator;
mod terminals;

pub use global::global_min_cut;
pub use separator::vertex_separator;
pub use terminals::min_st_cut;

/// A split of the nodes in two.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    /// The weight of the edges between the sides.
    pub weight: f64,
    /// Whether each node is on the first side: that of the sources, in an s-t cut.
    pub side: Vec<bool>,
}
