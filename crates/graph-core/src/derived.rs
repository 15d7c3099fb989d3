//! Graphs made from another graph: subgraphs, reorderings and contractions.

use rayon::prelude::*;

use crate::edges::accumulate;
use crate::{Graph, RowAccumulator, Rows};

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
        let mut starts = vec![0; count + 1];
        labels.iter().for_each(|&label| starts[label as usize + 1] += 1);
        let mut members = vec![0; accumulate(&mut starts)];
        let mut next = starts.clone();
        for (node, &label) in (0..).zip(labels) {
            members[next[label as usize]] = node;
            next[label as usize] += 1;
        }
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

    /// The nodes of one group, ascending.
    #[inline]
    pub fn members(&self, group: usize) -> &[u32] {
        &self.members[self.starts[group]..self.starts[group + 1]]
    }
}

impl Graph {
    /// The graph induced by distinct `nodes`, in which node `i` is `nodes[i]`. With every node listed, a reordering.
    pub fn subgraph(&self, nodes: &[u32]) -> Self {
        let mut position = vec![ABSENT; self.node_count()];
        (0..).zip(nodes).for_each(|(new, &old)| position[old as usize] = new);
        let runs = nodes.par_chunks(ROWS_PER_TASK).map(|nodes| {
            let entries = nodes.iter().map(|&node| self.neighbors(node as usize).len()).sum();
            let mut rows = Rows::with_capacity(nodes.len(), entries);
            // The new target in the high half and its place in the old row in the low half.
            let mut keys = Vec::new();
            for &node in nodes {
                let renamed = self.neighbors(node as usize).iter().map(|&target| position[target as usize]);
                keys.extend(renamed.zip(0u64..).map(|(target, place)| u64::from(target) << 32 | place));
                keys.sort_unstable();
                let weights = self.weights().map(|all| &all[self.offsets[node as usize]..]);
                for key in keys.drain(..).take_while(|key| (key >> 32) as u32 != ABSENT) {
                    rows.push((key >> 32) as u32, weights.map_or(1.0, |row| row[key as u32 as usize]));
                }
                rows.end_row();
            }
            rows
        });
        Self::from_rows(runs.collect())
    }

    /// The graph of groups: node `i` joins group `labels[i]`, which must be below `count`.
    ///
    /// Weights between two groups add up, and edges inside a group vanish.
    pub fn contract(&self, labels: &[u32], count: usize) -> Self {
        assert_eq!(labels.len(), self.node_count(), "one label a node");
        let groups = Groups::new(labels, count);
        // Few groups are large ones, and still need many tasks.
        let rows_per_task = (count / 256).clamp(1, ROWS_PER_TASK);
        let runs = (0..count.div_ceil(rows_per_task)).into_par_iter().map_init(
            || RowAccumulator::new(count),
            |row, task| {
                let mut rows = Rows::default();
                for group in task * rows_per_task..count.min((task + 1) * rows_per_task) {
                    for &member in groups.members(group) {
                        self.edges(member as usize).for_each(|(target, weight)| row.add(labels[target], weight));
                    }
                    row.flush(group as u32, &mut rows);
                }
                rows
            },
        );
        Self::from_rows(runs.collect())
    }
}
