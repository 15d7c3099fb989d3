//! Refusing work that cannot fit in memory, before any is taken.

use std::sync::LazyLock;

/// A job needs more memory than this process can have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{job} would need about {:.1} GB of memory, and the limit here is {:.1} GB", needed / 1e9, limit / 1e9)]
pub struct OutOfMemory {
    job: String,
    needed: f64,
    limit: f64,
}

/// The least of the machine's memory, the container's and `ulimit -v`, in bytes. Only Linux tells them.
#[allow(unexpected_cfgs)]
pub(crate) static LIMIT: LazyLock<f64> = LazyLock::new(|| {
    if cfg!(fuzzing) {
        return 4e6;
    }
    let number_after = |path: &str, label: &str| -> Option<f64> {
        std::fs::read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    let limits = [
        number_after("/proc/meminfo", "MemTotal:").map(|kibibytes| kibibytes * 1024.0),
        number_after("/sys/fs/cgroup/memory.max", ""),
        number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""),
        number_after("/proc/self/limits", "Max address space"),
    ];
    limits.into_iter().flatten().fold(1e13, f64::min)
});

/// Checks that `bytes` of memory exist. `job` is the subject of the message.
pub fn require_memory(bytes: f64, job: impl ToString) -> Result<(), OutOfMemory> {
    if bytes <= *LIMIT { Ok(()) } else { Err(OutOfMemory { job: job.to_string(), needed: bytes, limit: *LIMIT }) }
}
