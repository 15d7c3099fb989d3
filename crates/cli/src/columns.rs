//! The columns of clusters, labels and coordinates, which `predict` writes as the command that saved the model does.

use cluster::UNCLUSTERED;
use formats::{NodeIds, Table};

/// The label of a node that no seed reaches.
pub const UNKNOWN_NAME: &str = "unknown";

/// `cluster`, or `kN` for each of several partitions, which come with their counts N. No cluster is -1.
pub fn clusters<'a>(ids: &'a NodeIds, partitions: impl ExactSizeIterator<Item = (&'a [u32], usize)>) -> Table<'a> {
    let is_alone = partitions.len() == 1;
    partitions.fold(Table::of_nodes(ids), |table, (labels, count)| {
        let name = if is_alone { "cluster".into() } else { format!("k{count}") };
        table.column(name, |node| if labels[node] == UNCLUSTERED { -1 } else { i64::from(labels[node]) })
    })
}

/// `label` and `score`.
pub fn labels<'a>(ids: &'a NodeIds, classes: &'a [u32], names: &'a [String], scores: &'a [f64]) -> Table<'a> {
    let label = |node: usize| names.get(classes[node] as usize).map_or(UNKNOWN_NAME, String::as_str);
    Table::of_nodes(ids).column("label", label).column("score", |node| scores[node])
}

/// A column for each name, from a row for each node.
pub fn coordinates<'a>(ids: &'a NodeIds, values: &'a [f64], names: &'a [String]) -> Table<'a> {
    names.iter().enumerate().fold(Table::of_nodes(ids), |table, (column, name)| {
        table.column(name, move |node| values[node * names.len() + column])
    })
}
