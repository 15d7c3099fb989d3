//! The crate's tests, in one binary.

mod affinity;
mod generate;
mod graph;
mod neighbors;
mod points;
mod support;
