//! Neighbour lists that were computed elsewhere, in the two forms that `eigencut knn` writes.

use foldhash::HashMap;
use graph_core::neighbors::Neighbors;

use crate::arrays::{Archive, Array, ZIP_MAGIC};
use crate::error::{Fault, Parsed, shown};
use crate::text::Sheet;
use crate::{Error, Header, NodeIds, Source, Texts};

/// Reads an `.npz` archive with the n × K arrays `indices` and `distances`, or a table `source target distance` in
/// which each point has the same number of rows. A table's points are numbered as they first appear as a source.
pub fn read_neighbors(source: &Source) -> Result<(Neighbors, NodeIds), Error> {
    if source.bytes().starts_with(ZIP_MAGIC) { source.parse_bytes(archive) } else { source.parse_table(table) }
}

fn archive(file: &[u8]) -> Parsed<(Neighbors, NodeIds)> {
    let archive = Archive::new(file)?;
    if let Some(name) = ["indices", "distances"].into_iter().find(|name| !archive.has(name)) {
        let remedy = "write it with numpy.savez(file, indices=..., distances=...)";
        return Err(Fault::new(format_args!("the archive has no {name}.npy; {remedy}")));
    }
    let (indices, distances) = (archive.member("indices")?, archive.member("distances")?);
    let (indices, distances) = (Array::from_npy(&indices)?, Array::from_npy(&distances)?);
    if indices.shape.len() != 2 || indices.shape != distances.shape || indices.len() == 0 {
        return Err(Fault::new("indices and distances must have one shape, with a row for each point"));
    } else if indices.element.kind == b'f' {
        return Err(Fault::new("the indices must be integers"));
    }
    let [targets, lengths] = [&indices, &distances].map(Array::to_values);
    let targets: Vec<_> =
        (0..targets.len()).map(|at| u32::try_from(targets.get(at) as i64).unwrap_or(u32::MAX)).collect();
    let lengths: Vec<_> = (0..lengths.len()).map(|at| lengths.get(at)).collect();
    let neighbors = Neighbors::new(&targets, &lengths, indices.shape[1]).map_err(Fault::new)?;
    Ok((neighbors, NodeIds::rows(indices.shape[0])))
}

fn table(mut sheet: Sheet) -> Parsed<(Neighbors, NodeIds)> {
    if sheet.width() != 3 {
        return Err(Fault::at(sheet.first_span.start, "neighbour lists need the columns source, target and distance"));
    }
    sheet.take_header(Header::Auto, sheet.starts_with_words());
    let (mut points, mut ids, mut rows) = (HashMap::default(), Texts::default(), sheet.rows());
    while sheet.advance(&mut rows)? {
        if !points.contains_key(&rows.cells[0][..]) {
            points.insert(rows.cells[0].to_string(), ids.len() as u32);
            ids.push(&rows.cells[0]);
        }
    }
    let (mut lists, mut rows) = (vec![Vec::new(); ids.len()], sheet.rows());
    while sheet.advance(&mut rows)? {
        let no_list = || rows.fault(format_args!("{} has no neighbours of its own", shown(&rows.cells[1])));
        let target = *points.get(&rows.cells[1][..]).ok_or_else(no_list)?;
        let distance = sheet.finite_number(&rows, 2, "give each neighbour a distance")?;
        lists[points[&rows.cells[0][..]] as usize].push((target, distance));
    }
    let count = lists.first().ok_or_else(|| Fault::new("the file holds no neighbours"))?.len();
    if let Some(point) = lists.iter().position(|list| list.len() != count) {
        let (id, length) = (shown(ids.get(point)), lists[point].len());
        return Err(Fault::new(format_args!(
            "{id} has {length} neighbours and the first point {count}; make all alike"
        )));
    }
    let (targets, distances): (Vec<_>, Vec<_>) = lists.into_iter().flatten().unzip();
    Ok((Neighbors::new(&targets, &distances, count).map_err(Fault::new)?, NodeIds::from_texts(ids)))
}
