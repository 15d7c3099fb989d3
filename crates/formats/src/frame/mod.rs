//! Tables that are not delimited text (Parquet, `.npy`, `.npz`, IDX, JSON), as typed columns.

mod arrays;
mod json;
#[cfg(feature = "parquet")]
mod parquet;

use graph_core::points::Values;

use crate::arrays::{Archive, Array, NPY_MAGIC, ZIP_MAGIC, is_idx};
use crate::error::{Fault, Parsed, shown};
use crate::{Cell, OutputFormat, Source, Table, Texts};
pub(crate) use json::is_json;

const PARQUET_MAGIC: &[u8] = b"PAR1";
#[cfg(not(feature = "parquet"))]
pub(crate) const NO_PARQUET: &str = "this build lacks the feature \"parquet\"";

/// The cells of a column that are not null.
#[cfg_attr(not(feature = "parquet"), allow(dead_code))]
pub(crate) enum Cells {
    Numbers(Values<'static>),
    Texts(Texts),
    /// Dates and times, which are neither ids nor measurements.
    Unread,
}

pub(crate) struct Column {
    pub name: String,
    pub cells: Cells,
    /// The cells in each row: 1 unless the column holds lists, and `None` if those differ in length.
    pub width: Option<usize>,
    /// The places of the null cells, ascending.
    pub nulls: Vec<usize>,
}

pub(crate) struct Frame {
    pub rows: usize,
    pub columns: Vec<Column>,
}

/// Whether a file is Parquet, which has its magic at both ends, or what is left of one. Text may start with PAR1 too.
pub(crate) fn is_parquet(bytes: &[u8]) -> bool {
    bytes.starts_with(PARQUET_MAGIC) && (bytes.ends_with(PARQUET_MAGIC) || bytes.get(4) == Some(&0x15))
}

impl Column {
    /// A column with one cell in every row.
    fn plain(name: String, cells: Cells) -> Self {
        Self { name, cells, width: Some(1), nulls: Vec::new() }
    }

    /// The cell in a row of a column without lists. A null is empty text.
    pub fn cell(&self, row: usize) -> Cell<'_> {
        match (&self.cells, self.nulls.binary_search(&row)) {
            (Cells::Unread, _) | (_, Ok(_)) => Cell::Text(""),
            (Cells::Texts(texts), Err(nulls)) => Cell::Text(texts.get(row - nulls)),
            (Cells::Numbers(Values::I64(values)), Err(nulls)) => Cell::Integer(values[row - nulls]),
            (Cells::Numbers(values), Err(nulls)) => Cell::Float(values.get(row - nulls)),
        }
    }
}

impl Frame {
    pub fn is_in(bytes: &[u8]) -> bool {
        let is_numpy = bytes.starts_with(NPY_MAGIC) || bytes.starts_with(ZIP_MAGIC);
        is_numpy || is_idx(bytes) || is_json(bytes) || is_parquet(bytes)
    }

    pub fn read(source: &Source) -> Parsed<Self> {
        match source.bytes() {
            bytes if bytes.starts_with(NPY_MAGIC) => arrays::read_array(&Array::from_npy(bytes)?),
            bytes if is_idx(bytes) => arrays::read_array(&Array::from_idx(bytes)?),
            bytes if bytes.starts_with(ZIP_MAGIC) => arrays::read_archive(&Archive::new(bytes)?),
            bytes if is_json(bytes) => json::read(bytes),
            #[cfg(feature = "parquet")]
            _ => parquet::read(source.shared_bytes()),
            #[cfg(not(feature = "parquet"))]
            _ => Err(Fault::new(NO_PARQUET)),
        }
    }

    /// The table as tab-separated text with a header, so that one reader serves ids and values in any kind of file.
    pub fn to_text(&self) -> Parsed<String> {
        let mut table = Table::new(self.rows);
        // pandas saves its row numbers under such a name.
        for column in self.columns.iter().filter(|column| !column.name.starts_with("__index_level_")) {
            if column.width != Some(1) {
                return Err(Fault::new(format_args!("the column {} holds lists; drop it", shown(&column.name))));
            }
            table = table.column(&column.name, |row| column.cell(row));
        }
        let mut text = Vec::new();
        table.write(OutputFormat::Tsv, &mut text)?;
        Ok(String::from_utf8(text)?)
    }
}
