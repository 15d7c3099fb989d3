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
    let status = error.chain().find_map(|cause| match cause.downcast_ref::<laplacian::Error>() {
        Some(laplacian::Error::InvalidOption(_)) => Some(2),
        Some(laplacian::Error::NotConverged { .. }) => Some(3),
        _ if matches!(cause.downcast_ref(), Some(cluster::Error::InvalidOption(_))) => Some(2),
        _ if cause.is::<Usage>() => Some(2),
        _ if cause.is::<Interrupted>() => Some(130),
        _ => None,
    });
    status.unwrap_or(1).into()
}
