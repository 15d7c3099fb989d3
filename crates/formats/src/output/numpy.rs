//! Tables as `.npy` and `.npz`, which NumPy loads without pickles.

use std::io::{self, Write};

use graph_core::Graph;
use graph_core::points::Values;
use rayon::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Array, Cell, Table};
use crate::arrays::npy_header;
use crate::require_memory;

/// The last array, or else all columns side by side.
pub(super) fn write_npy(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    if let Some((_, array)) = table.arrays.last() {
        return write_array(array, out);
    }
    let width = table.columns.len();
    write_cells(&[table.rows, width], &|at| table.columns[at % width].1(at / width), out)
}

/// A graph's SciPy matrix, or the arrays, or else an array for each column.
pub(super) fn write_npz(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut archive = ZipWriter::new_stream(out);
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
    let mut add = |name: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        archive.start_file(format!("{name}.npy"), options)?;
        write(&mut archive)
    };
    if let Some(graph) = table.graph {
        add("format", &|out| write_cells(&[], &|_| Cell::Text("csr"), out))?;
        scipy_arrays(graph).iter().try_for_each(|(name, array)| add(name, &|out| write_array(array, out)))?;
    } else if table.arrays.is_empty() {
        table.columns.iter().try_for_each(|(name, cell)| add(name, &|out| write_cells(&[table.rows], cell, out)))?;
    } else {
        table.arrays.iter().try_for_each(|(name, array)| add(name, &|out| write_array(array, out)))?;
    }
    archive.finish()?;
    Ok(())
}

fn scipy_arrays(graph: &Graph) -> [(&'static str, Array<'_>); 4] {
    fn list(values: Values) -> Array {
        Array::Numbers(vec![values.len()], values)
    }
    let weights = graph.weights().map_or_else(|| vec![1.0; graph.targets().len()].into(), Values::from);
    [
        ("shape", list(vec![graph.node_count() as i64; 2].into())),
        ("indptr", list(graph.offsets().iter().map(|&offset| offset as i64).collect::<Vec<_>>().into())),
        ("indices", list(graph.targets().into())),
        ("data", list(weights)),
    ]
}

fn write_array(array: &Array, out: &mut dyn Write) -> io::Result<()> {
    macro_rules! write_values {
        ($shape:expr, $values:expr, $($variant:ident $dtype:literal),*) => {
            match $values {
                $(Values::$variant(values) => write_elements($dtype, $shape, values, out),)*
            }
        };
    }
    match array {
        Array::Ids(ids) => write_cells(&[ids.len()], &|node| ids.get(node), out),
        Array::Numbers(shape, values) => write_values!(shape, values,
            U8 "u1", I8 "i1", U16 "u2", I16 "i2", U32 "u4", I32 "i4", U64 "u8", I64 "i8", F32 "f4", F64 "f8"),
    }
}

/// Writes cells as integers, floats or text: the first of these that holds them all exactly.
fn write_cells<'a>(shape: &[usize], cell: &(dyn Fn(usize) -> Cell<'a> + Sync), out: &mut dyn Write) -> io::Result<()> {
    let cells = || (0..shape.iter().product()).into_par_iter().map(cell);
    let integer = |cell| if let Cell::Integer(value) = cell { Some(value) } else { None };
    let float = |cell| match cell {
        Cell::Integer(value) => (value.unsigned_abs() <= 1 << 53).then_some(value as f64),
        Cell::Float(value) => Some(value),
        Cell::Text(_) => None,
    };
    if let Some(values) = cells().map(integer).collect::<Option<Vec<_>>>() {
        return write_elements("i8", shape, &values, out);
    } else if let Some(values) = cells().map(float).collect::<Option<Vec<_>>>() {
        return write_elements("f8", shape, &values, out);
    }
    let texts: Vec<_> = cells().map(|cell| cell.to_string()).collect();
    let width = texts.iter().map(|text| text.chars().count()).fold(1, usize::max);
    require_memory(4.0 * (width * texts.len()) as f64, "an array of text").map_err(io::Error::other)?;
    let padded = texts.iter().flat_map(|text| text.chars().map(u32::from).chain(std::iter::repeat(0)).take(width));
    write_elements(&format!("U{width}"), shape, &padded.collect::<Vec<_>>(), out)
}

fn write_elements<T: bytemuck::Pod>(dtype: &str, shape: &[usize], values: &[T], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&npy_header(dtype, shape))?;
    // In pieces, so that the checksum of an archive finds them in cache.
    bytemuck::cast_slice(values).chunks(1 << 18).try_for_each(|piece| out.write_all(piece))
}
