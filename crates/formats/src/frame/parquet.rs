//! Parquet columns, decoded in parallel.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{self, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, SerializedFileReader};
use rayon::prelude::*;

use super::{Cells, Column, Frame};
use crate::arrays::half_to_f32;
use crate::error::{Fault, Parsed};
use crate::require_memory;

/// Memory for a value while it is decoded, and in the table that is made of it.
const BYTES_PER_VALUE: f64 = 20.0;

type File = SerializedFileReader<Bytes>;

pub(super) fn read(bytes: Bytes) -> Parsed<Frame> {
    let damaged =
        |cause: String| Fault::new(format_args!("the Parquet data is truncated, damaged or not supported ({cause})"));
    let file = File::new(bytes).map_err(|error| damaged(error.to_string()))?;
    let groups = file.metadata().row_groups();
    let chunks = groups.iter().flat_map(|group| group.columns());
    require_memory(chunks.map(|chunk| chunk.num_values() as f64).sum::<f64>() * BYTES_PER_VALUE, "the table")?;
    let rows = groups.iter().fold(0usize, |rows, group| rows.saturating_add(group.num_rows() as usize));
    let leaves = 0..file.metadata().file_metadata().schema_descr().num_columns();
    let decode = || leaves.into_par_iter().map(|leaf| read_column(&file, leaf, rows)).collect::<Result<Vec<_>>>();
    // The decoders assert on some damaged pages.
    let columns = catch_unwind(AssertUnwindSafe(decode)).map_err(|_| damaged("a page is malformed".into()))?;
    Ok(Frame { rows, columns: columns.map_err(|error| damaged(error.to_string()))? })
}

fn read_column(file: &File, leaf: usize, rows: usize) -> Result<Column> {
    let schema = file.metadata().file_metadata().schema_descr().column(leaf);
    let name = if schema.max_rep_level() > 0 { schema.path().parts()[0].clone() } else { schema.path().string() };
    let mut column = Column::plain(name, Cells::Unread);
    let is_time =
        matches!(schema.logical_type_ref(), Some(LogicalType::Date | LogicalType::Time(_) | LogicalType::Timestamp(_)));
    let is_half = schema.logical_type_ref() == Some(&LogicalType::Float16) && schema.type_length() == 2;
    let unit = 10f64.powi(schema.type_scale().max(0));
    macro_rules! cells {
        ($type:ident) => {
            read_values::<data_type::$type>(file, leaf, rows, &mut column)?.into_iter()
        };
    }
    fn numbers<T>(values: impl Iterator<Item = T>) -> Cells
    where
        Vec<T>: Into<graph_core::points::Values<'static>>,
    {
        Cells::Numbers(values.collect::<Vec<_>>().into())
    }
    let cells = match (schema.physical_type(), schema.converted_type()) {
        _ if is_time => Cells::Unread,
        (Type::FLOAT, _) => numbers(cells!(FloatType)),
        (Type::DOUBLE, _) => numbers(cells!(DoubleType)),
        (Type::BOOLEAN, _) => numbers(cells!(BoolType).map(i64::from)),
        (Type::INT32, ConvertedType::DECIMAL) => numbers(cells!(Int32Type).map(|digits| f64::from(digits) / unit)),
        (Type::INT32, ConvertedType::UINT_32) => numbers(cells!(Int32Type).map(|bits| i64::from(bits as u32))),
        (Type::INT32, _) => numbers(cells!(Int32Type).map(i64::from)),
        (Type::INT64, ConvertedType::DECIMAL) => numbers(cells!(Int64Type).map(|digits| digits as f64 / unit)),
        (Type::INT64, kind) => match cells!(Int64Type) {
            hashes if kind == ConvertedType::UINT_64 && hashes.as_slice().iter().any(|&bits| bits < 0) => {
                Cells::Texts(hashes.map(|bits| (bits as u64).to_string()).collect())
            }
            integers => numbers(integers),
        },
        (Type::BYTE_ARRAY, ConvertedType::DECIMAL) => numbers(cells!(ByteArrayType).map(|d| decimal(d.data()) / unit)),
        (Type::BYTE_ARRAY, _) => Cells::Texts(cells!(ByteArrayType).map(|cell| text(cell.data())).collect()),
        (Type::FIXED_LEN_BYTE_ARRAY, ConvertedType::DECIMAL) => {
            numbers(cells!(FixedLenByteArrayType).map(|digits| decimal(digits.data()) / unit))
        }
        (Type::FIXED_LEN_BYTE_ARRAY, _) if is_half => {
            numbers(cells!(FixedLenByteArrayType).map(|half| half_to_f32([half.data()[0], half.data()[1]], false)))
        }
        // Such as UUIDs.
        (Type::FIXED_LEN_BYTE_ARRAY, _) => {
            Cells::Texts(cells!(FixedLenByteArrayType).map(|cell| hexadecimal(cell.data())).collect())
        }
        (Type::INT96, _) => Cells::Unread,
    };
    Ok(Column { cells, ..column })
}

/// The values that are not null. Sets the column's width and nulls from the repetition and definition levels.
fn read_values<T: DataType>(file: &File, leaf: usize, rows: usize, column: &mut Column) -> Result<Vec<T::T>> {
    let schema = file.metadata().file_metadata().schema_descr().column(leaf);
    let (mut values, mut definitions, mut repetitions, mut found) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for group in 0..file.num_row_groups() {
        let mut reader = get_typed_column_reader::<T>(file.get_row_group(group)?.get_column_reader(leaf)?);
        while let (records @ 1.., ..) =
            reader.read_records(1 << 14, Some(&mut definitions), Some(&mut repetitions), &mut values)?
        {
            found += records;
        }
    }
    let defined = schema.max_def_level();
    column.nulls = (0..definitions.len()).filter(|&at| definitions[at] < defined).collect();
    let width = (repetitions.len() / rows.max(1)).max(1);
    let is_even = repetitions.chunks(width).all(|row| row.len() == width && row[0] == 0);
    column.width = (is_even && values.len() + column.nulls.len() == rows.saturating_mul(width)).then_some(width);
    if found == rows { Ok(values) } else { Err(ParquetError::General("a column lacks rows".into())) }
}

/// A big-endian integer in two's complement.
fn decimal(bytes: &[u8]) -> f64 {
    let sign = -i128::from(bytes.first().is_some_and(|&first| first >= 0x80));
    bytes.iter().fold(sign, |digits, &byte| digits << 8 | i128::from(byte)) as f64
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| hexadecimal(bytes))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
