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

/// A computation whose least memory is known from its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// So many eigenvectors.
    Eigenvectors(usize),
    /// An embedding in so many dimensions.
    Coordinates(usize),
    /// Scores of so many classes.
    Scores(usize),
    /// Lists of so many neighbours.
    Neighbors(usize),
    /// Such lists, and their graph.
    NeighborGraph(usize),
    /// A graph that joins all points.
    FullGraph,
}

impl Job {
    /// Checks that the memory exists to do this for so many nodes or points.
    pub fn require_memory(self, nodes: usize) -> Result<(), OutOfMemory> {
        // A solve holds two or three copies of its result, at 8 bytes a number.
        let (bytes, columns, job) = match self {
            // The solver refuses these, and names the node count.
            Self::Eigenvectors(count) if count > nodes => return Ok(()),
            Self::Eigenvectors(count) => (16.0, count, format!("{count} eigenvectors of {nodes} nodes")),
            Self::Coordinates(count) => (24.0, count, format!("{count} coordinates of {nodes} nodes")),
            Self::Scores(count) => (16.0, count, format!("scores of {count} classes for {nodes} nodes")),
            Self::Neighbors(count) => (24.0, count, format!("{count} neighbours of {nodes} points")),
            Self::NeighborGraph(count) => (64.0, count, format!("a graph of {count} neighbours of {nodes} points")),
            Self::FullGraph => (24.0, nodes, format!("a fully connected graph of {nodes} points")),
        };
        require_memory(bytes * columns.min(nodes) as f64 * nodes as f64, job)
    }
}
