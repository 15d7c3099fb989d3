//! Matrices as graphs. A square one is an adjacency matrix, and any other joins its rows to its columns.

use graph_core::{Graph, Repeats};
use rayon::prelude::*;

use super::listing::{Edges, Listing, check_node_count, count, count_dropped};
use super::numbering::side_name;
use super::stored::read_ids;
use super::{GraphFormat, LoadedGraph, WeightRule};
use crate::arrays::{Archive, Array, Layout, SparseFile};
use crate::error::{Fault, Parsed};
use crate::{NodeIds, require_memory};

pub(super) fn read_npz(archive: &Archive, rule: &WeightRule) -> Parsed<LoadedGraph> {
    let file = SparseFile::new(archive)?;
    check_shape(file.shape).map_err(Fault::new)?;
    let mut loaded = match read_symmetric(&file, rule)? {
        Some(loaded) => loaded,
        None => {
            let (mut ends, mut weights) = file.entries()?;
            let duplicates = sum_duplicates(&mut ends, &mut weights);
            from_values(file.shape, Edges { ends, weights }, duplicates, rule)?.into_graph(GraphFormat::Npz, rule)?
        }
    };
    if let NodeIds::Range(_) = loaded.ids {
        loaded.ids = read_ids(archive, loaded.ids.len())?.unwrap_or(loaded.ids);
    }
    Ok(loaded)
}

pub(super) fn read_npy(bytes: &[u8], rule: &WeightRule) -> Parsed<LoadedGraph> {
    let array = Array::from_npy(bytes)?;
    let (rows, columns) = match array.shape[..] {
        [rows, columns] if rows == columns || rule.options.bipartite => (rows, columns),
        _ => {
            let remedy = "pass --points for a table of points, --format edges for a list of edges, or --bipartite to join rows to columns";
            return Err(Fault::new(format_args!("the shape {:?} is not square; {remedy}", array.shape)));
        }
    };
    check_shape([rows, columns]).map_err(Fault::new)?;
    let place = |at: usize| if array.column_major { [at % rows, at / rows] } else { [at / columns, at % columns] };
    let entries = array.to_vec(|value| value).into_iter().enumerate().filter(|entry| entry.1 != 0.0);
    let (ends, weights) = entries.map(|(at, value)| (place(at).map(|index| index as u32), value)).unzip();
    from_values([rows, columns], Edges { ends, weights }, 0, rule)?.into_graph(GraphFormat::Npy, rule)
}

/// The short way, for a compressed matrix that is a graph as it stands.
fn read_symmetric(file: &SparseFile, rule: &WeightRule) -> Parsed<Option<LoadedGraph>> {
    let (options, [rows, columns]) = (rule.options, file.shape);
    let changed = options.bipartite || options.unweighted || options.lengths || options.repeats == Repeats::Sum;
    if changed || file.layout == Layout::Coordinates || rows != columns || rows == 0 {
        return Ok(None);
    }
    let (indices, values) = file.indices_and_values()?;
    require_memory(12.0 * values.len() as f64, format_args!("a matrix of {} entries", values.len()))?;
    let weights = (!values.is_all_ones()).then(|| values.to_vec(|value| value));
    let built = Graph::from_symmetric_parts(file.offsets()?, indices.to_indices(), weights);
    Ok(built.map(|(graph, cleanup)| {
        let mut changes = Vec::new();
        count_dropped(&mut changes, cleanup);
        LoadedGraph { graph, ids: NodeIds::rows(rows), format: GraphFormat::Npz, changes }
    }))
}

pub(super) fn check_shape([rows, columns]: [usize; 2]) -> Result<(), String> {
    check_node_count(if rows == columns { rows } else { rows.saturating_add(columns) })
}

/// Adds up entries that share a place, as SciPy does, and returns how many vanished.
///
/// Entries that are in the order of their rows or of their columns stay so. Others are sorted by rows.
pub(crate) fn sum_duplicates(places: &mut Vec<[u32; 2]>, values: &mut Vec<f64>) -> usize {
    if places.is_sorted_by(|a, b| a < b) || places.is_sorted_by(|a, b| (a[1], a[0]) < (b[1], b[0])) {
        return 0;
    }
    let mut entries: Vec<_> = places.drain(..).zip(values.drain(..)).collect();
    entries.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for copies in entries.chunk_by(|a, b| a.0 == b.0) {
        places.push(copies[0].0);
        values.push(copies.iter().map(|copy| copy.1).sum());
    }
    entries.len() - places.len()
}

/// The weight of a matrix entry. A zero is no edge under any option, and the diagonal is dropped whatever it holds.
#[inline]
pub(super) fn entry_weight(shape: [usize; 2], place: [u32; 2], value: f64, rule: &WeightRule) -> Result<f64, String> {
    let is_loop = place[0] == place[1] && shape[0] == shape[1] && !rule.options.bipartite;
    if value == 0.0 || is_loop { Ok(0.0) } else { rule.weight(value) }
}

fn from_values(shape: [usize; 2], mut entries: Edges, duplicates: usize, rule: &WeightRule) -> Parsed<Listing> {
    for (&place, value) in entries.ends.iter().zip(&mut entries.weights) {
        let fault = |message| Fault::new(format_args!("entry {place:?}, counted from 0: {message}"));
        *value = entry_weight(shape, place, *value, rule).map_err(fault)?;
    }
    from_weights(shape, 0, entries, duplicates, rule)
}

/// The listing of a matrix whose rows and columns are numbered from `first`.
pub(super) fn from_weights(
    [rows, columns]: [usize; 2],
    first: usize,
    mut entries: Edges,
    duplicates: usize,
    rule: &WeightRule,
) -> Parsed<Listing> {
    let mut changes = Vec::new();
    count(&mut changes, "entries added to another in the same place", duplicates);
    if rows == columns && !rule.options.bipartite {
        return Ok(Listing { mirrored: true, changes, ..Listing::numbered(first as i64, rows, entries) });
    }
    check_node_count(rows + columns).map_err(Fault::new)?;
    entries.ends.par_iter_mut().for_each(|ends| ends[1] += rows as u32);
    let side = |side, count| (first..first + count).map(move |id| side_name(side, id));
    changes.push(format!("bipartite: the {rows} rows are named row:ID and the {columns} columns col:ID"));
    let ids = NodeIds::Texts(side(0, rows).chain(side(1, columns)).collect());
    Ok(Listing { ids, edges: entries, mirrored: false, changes })
}
