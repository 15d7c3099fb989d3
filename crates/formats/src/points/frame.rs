//! Points in typed columns, as Parquet has them. A column of lists holds several coordinates.

use graph_core::points::{Points, Values};
use rayon::prelude::*;

use super::roles::Roles;
use super::{LoadedPoints, PointFormat, PointOptions, first_repeat};
use crate::error::{Fault, Parsed, shown};
use crate::frame::{Cells, Column, Frame};
use crate::text::Names;
use crate::{NodeIds, Texts};

const ROWS_PER_TASK: usize = 64;

pub(super) fn read(Frame { rows, mut columns }: Frame, options: &PointOptions) -> Parsed<LoadedPoints<'static>> {
    let list: Vec<_> = columns.iter().map(|column| column.name.clone().into()).collect();
    let names = Names { list: &list, width: list.len(), at: None };
    let Roles { id, label, coordinates, changes } =
        Roles::new(&names, options, |column| !matches!(columns[column].cells, Cells::Numbers(_)))?;
    let fault = |column, message: &str| Fault::new(format_args!("{} {message}", names.describe(column)));

    let texts = |column: usize| match columns[column].width {
        Some(1) => Ok((0..rows).map(|row| columns[column].cell(row).to_string()).collect::<Texts>()),
        _ => Err(fault(column, "holds lists, and not one value a row")),
    };
    let (ids, labels) = (id.map(texts).transpose()?, label.map(texts).transpose()?);
    if let Some((row, id)) = ids.as_ref().and_then(first_repeat) {
        return Err(Fault::new(format_args!("row {}: the id {} is empty or was used before", row + 1, shown(id))));
    }

    let chosen = coordinates.iter().map(|&column| columns[column].name.clone()).collect();
    let mut parts = Vec::new();
    for column in coordinates {
        let Column { cells, width, nulls, .. } = &mut columns[column];
        let width = width.ok_or_else(|| fault(column, "holds lists of different lengths"))?;
        if let Some(null) = nulls.first() {
            return Err(fault(
                column,
                &format!("has no value in row {}; fill it in or drop the row", null / width + 1),
            ));
        } else if let Cells::Numbers(values) = std::mem::replace(cells, Cells::Unread) {
            parts.push((width, values));
        }
    }
    let dimensions = parts.iter().map(|part| part.0).sum();
    let values = match &parts[..] {
        [] | [_] => parts.pop().map_or(Values::F64(Default::default()), |part| part.1),
        _ if parts.iter().all(|part| matches!(part.1, Values::F32(_))) => {
            side_by_side(&parts, rows, dimensions, |value| value as f32).into()
        }
        _ => side_by_side(&parts, rows, dimensions, |value| value).into(),
    };
    let points = Points::dense(values, dimensions)?;
    let ids = ids.map_or_else(|| NodeIds::rows(rows), NodeIds::from_texts);
    Ok(LoadedPoints { points, ids, columns: chosen, labels, format: PointFormat::Parquet, changes })
}

fn side_by_side<T: Copy + Default + Send>(
    parts: &[(usize, Values)],
    rows: usize,
    dimensions: usize,
    convert: impl Fn(f64) -> T + Sync,
) -> Vec<T> {
    let mut all = vec![T::default(); rows * dimensions];
    all.par_chunks_mut(ROWS_PER_TASK * dimensions).enumerate().for_each(|(task, tile)| {
        let mut first = 0;
        for (width, values) in parts {
            for (row, out) in (task * ROWS_PER_TASK..).zip(tile.chunks_mut(dimensions)) {
                (row * width..)
                    .zip(&mut out[first..first + width])
                    .for_each(|(at, slot)| *slot = convert(values.get(at)));
            }
            first += width;
        }
    });
    all
}
