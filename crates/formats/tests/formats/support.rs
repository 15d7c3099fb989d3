//! Inputs built in memory, and graphs in a form that is easy to compare.

use std::io::{Cursor, Write};

use formats::{Error, GraphOptions, LoadedGraph, OutputFormat, Source, Table, read_graph};
use zip::write::SimpleFileOptions;

pub fn source(name: &str, content: impl AsRef<[u8]>) -> Source {
    Source::from_bytes(name, content.as_ref().to_vec()).unwrap()
}

pub fn read(name: &str, content: impl AsRef<[u8]>) -> Result<LoadedGraph, Error> {
    read_graph(&source(name, content), &GraphOptions::default())
}

pub fn read_with(content: impl AsRef<[u8]>, change: impl Fn(&mut GraphOptions)) -> Result<LoadedGraph, Error> {
    let mut options = GraphOptions::default();
    change(&mut options);
    read_graph(&source("graph", content), &options)
}

/// A graph such as `a-b b-c*2.5 d`: each edge with its weight unless that is 1, and each isolated node.
#[track_caller]
pub fn spelled(loaded: Result<LoadedGraph, Error>) -> String {
    let LoadedGraph { graph, ids, .. } = loaded.unwrap();
    let mut words = Vec::new();
    for node in 0..graph.node_count() {
        words.extend(graph.neighbors(node).is_empty().then(|| ids.get(node).to_string()));
        for (target, weight) in graph.edges(node).filter(|edge| edge.0 > node) {
            let weight = if weight == 1.0 { String::new() } else { format!("*{weight}") };
            words.push(format!("{}-{}{weight}", ids.get(node), ids.get(target)));
        }
    }
    words.join(" ")
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, line: Option<usize>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.line == line && error.message.contains(words), "wanted line {line:?} and {words:?} in: {error}");
}

pub fn written(table: &Table, format: OutputFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write(format, &mut bytes).unwrap();
    bytes
}

/// A `.npy` file, from the format's specification.
pub fn npy(dtype: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{:<117}\n", format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat()
}

/// A SciPy archive with two integer arrays and the values.
pub fn npz(layout: &str, shape: [i32; 2], first: &[i32], second: &[i32], values: &[f64], deflate: bool) -> Vec<u8> {
    let list = |dtype, length: usize, data: Vec<u8>| npy(dtype, false, &format!("({length},)"), &data);
    let integers = |values: &[i32]| match deflate {
        true => list("<i8", values.len(), values.iter().flat_map(|&value| i64::from(value).to_le_bytes()).collect()),
        false => list("<i4", values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect()),
    };
    let names = if layout == "coo" { ["row", "col"] } else { ["indptr", "indices"] };
    let members = [
        ("format", npy("|S3", false, "()", layout.as_bytes())),
        ("shape", integers(&shape)),
        (names[0], integers(first)),
        (names[1], integers(second)),
        ("data", list("<f8", values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect())),
    ];
    archive(&members, deflate)
}

pub fn archive(members: &[(&str, Vec<u8>)], deflate: bool) -> Vec<u8> {
    let method = if deflate { zip::CompressionMethod::Deflated } else { zip::CompressionMethod::Stored };
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(format!("{name}.npy"), SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
