//! Tables as `.npy` and `.npz`, and graphs as `.ecg`, all of which NumPy loads without pickles.

use std::io::{self, Write};

use graph_core::Graph;
use graph_core::points::Values;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::typed::Typed;
use super::{Array, Cell, Table};
use crate::arrays::npy_header;
use crate::graph::stored::{VERSION, VERSION_MEMBER};
use crate::{NodeIds, require_memory};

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
    write_archive(out, |add| {
        if let Some((graph, ids)) = table.graph {
            let weights = graph.weights().map_or_else(|| vec![1.0; graph.targets().len()].into(), Values::from);
            add("format", &|out| write_cells(&[], &|_| Cell::Text("csr"), out))?;
            add_list(add, "shape", vec![graph.node_count() as i64; 2])?;
            add_list(add, "indptr", signed(graph.offsets()))?;
            add_list(add, "indices", graph.targets())?;
            add_list(add, "data", weights)?;
            add_ids(add, ids)
        } else if table.arrays.is_empty() {
            table.columns.iter().try_for_each(|(name, cell)| add(name, &|out| write_cells(&[table.rows], cell, out)))
        } else {
            table.arrays.iter().try_for_each(|(name, array)| add(name, &|out| write_array(array, out)))
        }
    })
}

pub(super) fn write_stored_graph((graph, ids): (&Graph, &NodeIds), out: &mut dyn Write) -> io::Result<()> {
    write_archive(out, |add| {
        add_list(add, VERSION_MEMBER, vec![VERSION])?;
        add_list(add, "offsets", signed(graph.offsets()))?;
        add_list(add, "targets", graph.targets())?;
        graph.weights().map_or(Ok(()), |weights| add_list(add, "weights", weights))?;
        add_ids(add, ids)
    })
}

/// Adds a member to an archive, from its name and a function that writes it.
type Add<'a> = dyn FnMut(&str, &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> + 'a;

fn write_archive(out: &mut dyn Write, fill: impl FnOnce(&mut Add) -> io::Result<()>) -> io::Result<()> {
    let mut archive = ZipWriter::new_stream(out);
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
    fill(&mut |name, write| {
        archive.start_file(format!("{name}.npy"), options)?;
        write(&mut archive)
    })?;
    archive.finish()?;
    Ok(())
}

fn add_list<'a>(add: &mut Add, name: &str, values: impl Into<Values<'a>>) -> io::Result<()> {
    let values = values.into();
    add(name, &|out| write_array(&Array::Numbers(vec![values.len()], values.view()), out))
}

/// The ids of a graph's nodes, unless they count from 0.
fn add_ids(add: &mut Add, ids: &NodeIds) -> io::Result<()> {
    match ids {
        NodeIds::Range(range) if range.start == 0 => Ok(()),
        NodeIds::Range(range) => add_list(add, "id_numbers", range.clone().collect::<Vec<_>>()),
        NodeIds::Integers(ids) => add_list(add, "id_numbers", &ids[..]),
        NodeIds::Texts(texts) => {
            let (joined, ends) = texts.parts();
            add_list(add, "id_text", joined.as_bytes())?;
            add_list(add, "id_ends", signed(ends))
        }
    }
}

fn signed(offsets: &[usize]) -> Vec<i64> {
    offsets.iter().map(|&offset| offset as i64).collect()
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

fn write_cells<'a>(shape: &[usize], cell: &(dyn Fn(usize) -> Cell<'a> + Sync), out: &mut dyn Write) -> io::Result<()> {
    let texts = match Typed::new(shape.iter().product(), cell) {
        Typed::Integers(values) => return write_elements("i8", shape, &values, out),
        Typed::Floats(values) => return write_elements("f8", shape, &values, out),
        Typed::Texts(texts) => texts,
    };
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
