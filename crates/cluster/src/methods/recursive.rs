//! Recursive bisection: the methods that split in two share this loop, and differ in [`bisect`].

use std::borrow::Cow;
use std::collections::BinaryHeap;

use graph_core::Graph;
use monitor::{Cancelled, Monitor, Progress};

use super::bisection::{Bisection, bisect, splits_largest_first};
use crate::modes::Job;
use crate::ranked::Ranked;
use crate::{Error, Method, Split, UNCLUSTERED};

/// The splits in the order they were made. Split `s` makes the parts 2s + 1 and 2s + 2, and part 0 is the graph.
pub(super) struct Tree {
    pub splits: Vec<Split>,
    /// The last part that each node was in.
    leaves: Vec<u32>,
}

struct Part<'a> {
    graph: Cow<'a, Graph>,
    nodes: Vec<u32>,
    bisection: Option<Bisection>,
}

/// Passes on a request to stop, but not the many phases of the solves within one method.
struct Muted<'a>(&'a dyn Monitor, Progress);

impl Monitor for Muted<'_> {
    fn progress(&self, progress: Progress) -> Result<(), Cancelled> {
        self.0.progress(Progress { residual: progress.residual, ..self.1 })
    }
}

impl Tree {
    /// Splits until there are `most` clusters, or no part has a bisection that `accept` takes.
    pub fn grow(job: Job, most: usize, accept: impl Fn(&Bisection) -> bool) -> Result<Self, Error> {
        job.monitor.phase("bisection");
        let (method, nodes) = (job.options.method, job.graph.node_count());
        let mut tree = Self { splits: Vec::new(), leaves: vec![0; nodes] };
        let mut parts =
            vec![Some(Part { graph: Cow::Borrowed(job.graph), nodes: (0..nodes as u32).collect(), bisection: None })];
        let mut queue = BinaryHeap::from([Ranked::new(f64::INFINITY, 0)]);
        while tree.splits.len() + 1 < most
            && let Some(Ranked { key, item: number }) = queue.pop()
        {
            let monitor = Muted(job.monitor, Progress { done: tree.splits.len(), total: most - 1, residual: None });
            monitor.progress(Progress::default())?;
            let Some(mut part) = parts[number as usize].take().filter(|part| part.nodes.len() > 1) else { continue };
            let Some(bisection) = part.bisection.take() else {
                // The part goes back into the queue, where its cost may now set its place.
                part.bisection = bisect(Job { graph: &part.graph, monitor: &monitor, ..job })?.filter(&accept);
                if let Some(bisection) = &part.bisection {
                    queue.push(Ranked::new(
                        if splits_largest_first(job.options) { key } else { -bisection.cost },
                        number,
                    ));
                    parts[number as usize] = Some(part);
                }
                continue;
            };
            let sizes = [0, 1].map(|side| {
                let inside: Vec<u32> = (0..).zip(&bisection.sides).filter(|at| *at.1 == side).map(|at| at.0).collect();
                let nodes: Vec<u32> = inside.iter().map(|&at| part.nodes[at as usize]).collect();
                nodes.iter().for_each(|&node| tree.leaves[node as usize] = parts.len() as u32);
                let key = match method {
                    // A foreground is split only when no background is left.
                    Method::PeronaFreeman if side == 0 => -1.0 / nodes.len() as f64,
                    _ if splits_largest_first(job.options) => nodes.len() as f64,
                    _ => f64::INFINITY,
                };
                queue.push(Ranked::new(key, parts.len() as u32));
                parts.push(Some(Part { graph: Cow::Owned(part.graph.subgraph(&inside)), nodes, bisection: None }));
                inside.len()
            });
            let separator = part.nodes.len() - sizes[0] - sizes[1];
            tree.splits.push(Split { part: number as usize, sizes, separator, cost: bisection.cost });
        }
        Ok(tree)
    }

    /// The clusters after the first `count` − 1 splits, numbered below `count`.
    pub fn labels(&self, count: usize) -> Vec<u32> {
        let mut clusters = vec![0];
        for (made, split) in (1..).zip(&self.splits) {
            let parent = clusters[split.part];
            if (made as usize) < count {
                // Only the nodes of a separator stay in a part that was split.
                clusters[split.part] = UNCLUSTERED;
                clusters.extend([parent, made]);
            } else {
                clusters.extend([parent, parent]);
            }
        }
        self.leaves.iter().map(|&part| clusters[part as usize]).collect()
    }
}
