//! Tables as TSV, CSV and JSON, and graphs as Matrix Market, formatted in parallel.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use graph_core::Graph;
use rayon::prelude::*;

use super::{Cell, OutputFormat, Table, Written};
use crate::text::number;

const CELLS_PER_TASK: usize = 1 << 15;
/// Tasks whose text is held in memory at once.
const TASKS_PER_ROUND: usize = 64;

pub(super) fn write_table(table: &Table, format: OutputFormat, out: &mut dyn Write) -> io::Result<Written> {
    let writer = CellWriter { format, escaped_formulas: AtomicUsize::new(0) };
    let is_json = format == OutputFormat::Json;
    let separator = if format == OutputFormat::Tsv { b'\t' } else { b',' };
    let name = |(name, _): &(String, _)| {
        let mut text = Vec::new();
        writer.push(Cell::Text(name), &mut text);
        text
    };
    let names: Vec<_> = table.columns.iter().map(name).collect();
    out.write_all(&if is_json { b"[".to_vec() } else { [names.join(&separator), b"\n".to_vec()].concat() })?;
    write_rows(table.rows, names.len(), out, |row, text| {
        if is_json {
            text.extend(if row == 0 { &b"\n{"[..] } else { b",\n{" });
        }
        for (column, (name, (_, cell))) in names.iter().zip(&table.columns).enumerate() {
            if column > 0 {
                text.push(separator);
            }
            if is_json {
                text.extend(name);
                text.push(b':');
            }
            writer.push(cell(row), text);
        }
        text.push(if is_json { b'}' } else { b'\n' });
    })?;
    out.write_all(if is_json { b"\n]\n" } else { b"" })?;
    Ok(Written { escaped_formulas: writer.escaped_formulas.into_inner(), renumbered: false })
}

/// The lower triangle, with the nodes numbered from 1 in their order.
pub(super) fn write_matrix_market(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    let (nodes, weighted) = (graph.node_count(), graph.weights().is_some());
    let field = if weighted { "real" } else { "pattern" };
    writeln!(out, "%%MatrixMarket matrix coordinate {field} symmetric\n{nodes} {nodes} {}", graph.edge_count())?;
    write_rows(nodes, 3 * graph.edge_count() / nodes.max(1), out, |node, text| {
        for (target, weight) in graph.edges(node).filter(|&(target, _)| target > node) {
            for cell in &[(target + 1).into(), (node + 1).into(), weight.into()][..2 + usize::from(weighted)] {
                push_bare(*cell, text);
                text.push(b' ');
            }
            text.pop();
            text.push(b'\n');
        }
    })
}

fn write_rows(
    rows: usize,
    width: usize,
    out: &mut dyn Write,
    push: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let task_rows = CELLS_PER_TASK.div_ceil(width.max(1));
    let mut texts = vec![Vec::new(); TASKS_PER_ROUND];
    for round in (0..rows).step_by(task_rows * TASKS_PER_ROUND) {
        texts.par_iter_mut().enumerate().for_each(|(task, slot)| {
            // A local vector, so that threads do not share the cache line of its length.
            let (first, mut text) = (round + task * task_rows, std::mem::take(slot));
            text.clear();
            (first..rows.min(first + task_rows)).for_each(|row| push(row, &mut text));
            *slot = text;
        });
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}

#[inline]
fn push_bare(cell: Cell, text: &mut Vec<u8>) {
    match cell {
        Cell::Integer(value) => text.extend(itoa::Buffer::new().format(value).as_bytes()),
        Cell::Float(value) => text.extend(zmij::Buffer::new().format(value).as_bytes()),
        Cell::Text(value) => text.extend(value.as_bytes()),
    }
}

struct CellWriter {
    format: OutputFormat,
    escaped_formulas: AtomicUsize,
}

impl CellWriter {
    #[inline]
    fn push(&self, cell: Cell, text: &mut Vec<u8>) {
        match (cell, self.format) {
            (Cell::Text(value), OutputFormat::Json) => text.extend(serde_json::Value::from(value).to_string().bytes()),
            // JSON has no number for these.
            (Cell::Float(value), OutputFormat::Json) if !value.is_finite() => {
                text.extend(format!("\"{value}\"").bytes())
            }
            (Cell::Text(value), OutputFormat::Csv) if is_formula(value) => {
                self.escaped_formulas.fetch_add(1, Relaxed);
                push_quoted(&format!("'{value}"), b",;", text);
            }
            (Cell::Text(value), OutputFormat::Csv) => push_quoted(value, b",;", text),
            (Cell::Text(value), _) => push_quoted(value, b"", text),
            _ => push_bare(cell, text),
        }
    }
}

fn is_formula(text: &str) -> bool {
    let starts_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    starts_formula && !number(text).is_some_and(f64::is_finite)
}

/// Quotes text that a reader would otherwise split, trim or take for a comment.
fn push_quoted(value: &str, separators: &[u8], text: &mut Vec<u8>) {
    let splits = |byte| matches!(byte, b'\t' | b'\n' | b'\r' | b'"') || separators.contains(&byte);
    if value.bytes().any(splits) || value.starts_with(['#', '%']) || value.trim_ascii().len() < value.len() {
        text.extend(format!("\"{}\"", value.replace('"', "\"\"")).bytes());
    } else {
        text.extend(value.as_bytes());
    }
}
