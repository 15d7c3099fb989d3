//! Points in binary files: `.npy`, `.npz`, IDX and `.fvecs`.

use graph_core::MAX_NODES;
use graph_core::points::Points;
use rayon::prelude::*;

use super::{LoadedPoints, PointFormat, PointOptions};
use crate::arrays::{Archive, Array, SparseFile};
use crate::error::{Fault, Parsed};
use crate::graph::sum_duplicates;
use crate::{NodeIds, require_memory};

pub(super) fn read<'a>(bytes: &'a [u8], format: PointFormat, options: &PointOptions) -> Parsed<LoadedPoints<'a>> {
    if options.id_column.is_some() || options.label_column.is_some() || !options.ignored_columns.is_empty() {
        return Err(Fault::new(format_args!(
            "{format} files hold only coordinates; drop the options that name columns"
        )));
    }
    let points = match format {
        PointFormat::Npz => archived(&Archive::new(bytes)?),
        PointFormat::Fvecs => fvecs(bytes),
        PointFormat::Idx => dense(&Array::from_idx(bytes)?),
        _ => dense(&Array::from_npy(bytes)?),
    }?;
    Ok(LoadedPoints {
        ids: NodeIds::rows(points.len()),
        points,
        columns: Vec::new(),
        labels: None,
        format,
        changes: Vec::new(),
    })
}

/// A sparse matrix, or the dense array `points`.
fn archived<'a>(archive: &Archive<'a>) -> Parsed<Points<'a>> {
    if !archive.has("points") {
        return sparse(&SparseFile::new(archive)?);
    }
    let member = archive.member("points")?;
    Ok(dense(&Array::from_npy(&member)?)?.into_owned())
}

/// A point for each index of the first axis, such as an image.
fn dense<'a>(array: &Array<'a>) -> Parsed<Points<'a>> {
    Ok(Points::dense(array.to_values(), array.shape.iter().skip(1).product())?)
}

/// Each point is its dimension and then its `f32` coordinates. All is little-endian.
fn fvecs(bytes: &[u8]) -> Parsed<Points<'static>> {
    let (words, rest) = bytes.as_chunks::<4>();
    let dimensions = words.first().map_or(0, |&word| u32::from_le_bytes(word) as usize);
    let mut records = words.chunks(dimensions + 1);
    if let Some(point) = records.position(|record| record.len() <= dimensions || record[0] != words[0]) {
        return Err(Fault::new(format_args!(
            "point {point}, counted from 0, lacks the {dimensions} coordinates of the first"
        )));
    } else if !rest.is_empty() {
        return Err(Fault::new("the file ends inside a number"));
    }
    let coordinates = words.par_chunks(dimensions + 1).flat_map_iter(|record| &record[1..]);
    Ok(Points::dense(coordinates.map(|&word| f32::from_le_bytes(word)).collect::<Vec<_>>(), dimensions)?)
}

fn sparse(file: &SparseFile) -> Parsed<Points<'static>> {
    let [rows, columns] = file.shape;
    if rows.max(columns) > MAX_NODES {
        return Err(Fault::new(format_args!("the shape {rows} x {columns} exceeds the limit of {MAX_NODES}")));
    }
    require_memory(64.0 * rows as f64, format_args!("{rows} points"))?;
    let (mut places, mut values) = file.entries()?;
    sum_duplicates(&mut places, &mut values);
    let mut entries: Vec<_> = places.into_iter().zip(values).collect();
    entries.par_sort_unstable_by_key(|entry| entry.0);
    let start = |row| entries.partition_point(|entry| (entry.0[0] as usize) < row);
    let offsets: Vec<_> = (0..rows + 1).into_par_iter().map(start).collect();
    let (indices, values): (Vec<_>, Vec<_>) = entries.into_iter().map(|(place, value)| (place[1], value)).unzip();
    Ok(Points::sparse(offsets, indices, values, columns)?)
}
