//! Progress reports and cancellation for long computations.
//!
//! The eigencut libraries never print. They tell a [`Monitor`] what they are doing, and stop when it says so.

/// A monitor asked the computation to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// How far the current phase has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// Units of work that are finished: converged eigenpairs, restarts, rows.
    pub done: usize,
    /// Units of work in the whole phase.
    pub total: usize,
    /// The largest residual that is still open, in an iterative solver.
    pub residual: Option<f64>,
}

/// Watches a computation. Calls may come from any thread.
pub trait Monitor: Sync {
    /// A phase begins, and the one before it ends.
    fn phase(&self, _name: &'static str) {}

    /// The current phase has moved on. An error stops the computation.
    fn progress(&self, _progress: Progress) -> Result<(), Cancelled> {
        Ok(())
    }
}

/// The monitor that ignores everything and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Monitor for Silent {}
