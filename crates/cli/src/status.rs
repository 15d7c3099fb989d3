//! Exit statuses.

use std::process::ExitCode;

/// Options that are wrong whatever the input holds.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Ctrl-C arrived while files were being written.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; no file was changed")]
pub struct Interrupted;

/// 2 for wrong usage, 3 for a solver that did not converge, 130 for Ctrl-C, and 1 for anything else.
pub fn of(error: &anyhow::Error) -> ExitCode {
    let status = if error.is::<Usage>() {
        2
    } else if error.is::<Interrupted>() {
        130
    } else {
        1
    };
    status.into()
}
