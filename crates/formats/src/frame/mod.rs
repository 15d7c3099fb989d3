//! Tables in binary files (Parquet, `.npy`, IDX), as typed columns.

#[cfg(feature = "parquet")]
mod parquet;

use graph_core::points::Values;

use crate::arrays::{Array, NPY_MAGIC, is_idx};
use crate::error::{Fault, Parsed, shown};
use crate::{Cell, OutputFormat, Source, Table, Texts};

pub(crate) const PARQUET_MAGIC: &[u8] = b"PAR1";
#[cfg(not(feature = "parquet"))]
pub(crate) const NO_PARQUET: &str = "this build lacks the feature \"parquet\"";
/// The most columns of an array that is read as a table of ids and values.
const MOST_ARRAY_COLUMNS: usize = 64;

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
        is_parquet(bytes) || bytes.starts_with(NPY_MAGIC) || is_idx(bytes)
    }

    pub fn read(source: &Source) -> Parsed<Self> {
        match source.bytes() {
            bytes if bytes.starts_with(NPY_MAGIC) => Self::of_array(&Array::from_npy(bytes)?),
            bytes if is_idx(bytes) => Self::of_array(&Array::from_idx(bytes)?),
            #[cfg(feature = "parquet")]
            _ => parquet::read(source.shared_bytes()),
            #[cfg(not(feature = "parquet"))]
            _ => Err(Fault::new(NO_PARQUET)),
        }
    }

    fn of_array(array: &Array) -> Parsed<Self> {
        let (rows, width) = match array.shape[..] {
            [rows] => (rows, 1),
            [rows, width @ 1..=MOST_ARRAY_COLUMNS] => (rows, width),
            _ => return Err(Fault::new(format_args!("the shape {:?} is no table; save its transpose", array.shape))),
        };
        let values = array.to_values();
        let column = |column| {
            let places = (column..values.len()).step_by(width);
            let numbers = match &values {
                Values::I64(values) => places.map(|at| values[at]).collect::<Vec<_>>().into(),
                Values::U64(values) => {
                    return Cells::Texts(places.map(|at| values[at].to_string()).collect());
                }
                Values::F32(_) | Values::F64(_) => places.map(|at| values.get(at)).collect::<Vec<_>>().into(),
                _ => places.map(|at| values.get(at) as i64).collect::<Vec<_>>().into(),
            };
            Cells::Numbers(numbers)
        };
        let column =
            |at: usize| Column { name: (at + 1).to_string(), cells: column(at), width: Some(1), nulls: vec![] };
        Ok(Self { rows, columns: (0..width).map(column).collect() })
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
