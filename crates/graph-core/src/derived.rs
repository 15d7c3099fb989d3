//! Graphs made from another graph: subgraphs, reorderings and contractions.

use rayon::prelude::*;

use crate::counting::group_by;
use crate::{Graph, RowAccumulator};

const ROWS_PER_TASK: usize = 4096;
const ABSENT: u32 = u32::MAX;

/// The members of each group of a partition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Groups {
    starts: Vec<usize>,
    members: Vec<u32>,
}

impl Groups {
    /// Groups the nodes by their label. Every label must be below `count`.
    pub fn new(labels: &[u32], count: usize) -> Self {
        Self::in_order(0..labels.len() as u32, labels, count)
    }

    /// [`new`](Self::new), with the members of each group in the order of `nodes`.
    pub fn in_order(nodes: impl Iterator<Item = u32> + Clone, labels: &[u32], count: usize) -> Self {
        let (members, starts) = group_by(nodes, count, |node| labels[node as usize] as usize);
        Self { starts, members }
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where each group starts, followed by the node count, and all members, group by group.
    pub fn into_parts(self) -> (Vec<usize>, Vec<u32>) {
        (self.starts, self.members)
    }

    /// The nodes of one group, ascending unless another order was given.
    #[inline]
    pub fn members(&self, group: usize) -> &[u32] {
        &self.members[self.starts[group]..self.starts[group + 1]]
    }
}

/// The place of each node in an order of all nodes.
pub fn positions(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    (0..).zip(order).for_each(|(position, &node)| positions[node as usize] = position);
    positions
}

impl Graph {
    /// The graph induced by distinct `nodes`, in which node `i` is `nodes[i]`. With every node listed, a reordering.
    pub fn subgraph(&self, nodes: &[u32]) -> Self {
        let mut position = vec![ABSENT; self.node_count()];
        (0..).zip(nodes).for_each(|(new, &old)| position[old as usize] = new);
        let entries = nodes.par_iter().with_min_len(1 << 14).map(|&node| self.neighbors(node as usize).len()).sum();
        // A key has the new target in its high half, and its place in the old row in the low half.
        Self::from_runs([nodes.len(), entries], ROWS_PER_TASK, Vec::new, |keys, run, rows| {
            for at in run {
                self.prefetch_around(&nodes[at..], &position);
                let node = nodes[at] as usize;
                let renamed = self.neighbors(node).iter().map(|&target| position[target as usize]);
                keys.extend(renamed.zip(0u64..).map(|(target, place)| u64::from(target) << 32 | place));
                keys.sort_unstable();
                let weights = self.weights().map(|all| &all[self.offsets[node]..]);
                for key in keys.drain(..).take_while(|key| (key >> 32) as u32 != ABSENT) {
                    rows.push((key >> 32) as u32, weights.map_or(1.0, |row| row[key as u32 as usize]));
                }
                rows.end_row();
            }
        })
    }

    /// The graph of groups: node `i` joins group `labels[i]`, which must be below `count`.
    ///
    /// Weights between two groups add up, and edges inside a group vanish.
    pub fn contract(&self, labels: &[u32], count: usize) -> Self {
        assert_eq!(labels.len(), self.node_count(), "one label a node");
        let groups = Groups::new(labels, count);
        // Few groups are large ones, and still need many tasks.
        let rows_per_task = (count / 256).clamp(1, ROWS_PER_TASK);
        let size = [count, self.targets.len().min(count.saturating_mul(count))];
        Self::from_runs(
            size,
            rows_per_task,
            || RowAccumulator::new(count),
            |row, run, rows| {
                for group in run {
                    for at in groups.starts[group]..groups.starts[group + 1] {
                        self.prefetch_around(&groups.members[at..], labels);
                        self.edges(groups.members[at] as usize)
                            .for_each(|(target, weight)| row.add(labels[target], weight));
                    }
                    row.flush(group as u32, rows);
                }
            },
        )
    }
}
