//! Tables as Parquet: columns of 64-bit integers, doubles or strings, compressed with Snappy.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::Table;
use super::typed::Typed;

const ROWS_PER_GROUP: usize = 1 << 20;

pub(super) fn write(table: &Table, out: &mut dyn Write) -> Result<()> {
    let columns: Vec<_> = table.columns.iter().map(|(_, cell)| Typed::new(table.rows, cell)).collect();
    let fields = table.columns.iter().zip(&columns).map(|((name, _), column)| {
        let (physical, logical) = match column {
            Typed::Integers(_) => (Physical::INT64, None),
            Typed::Floats(_) => (Physical::DOUBLE, None),
            Typed::Texts(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::REQUIRED).build().map(Arc::new)
    });
    let schema = Type::group_type_builder("schema").with_fields(fields.collect::<Result<_>>()?).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    // The writer wants a sink that can move between threads, so each row group is passed on from a buffer.
    let mut file = SerializedFileWriter::new(Vec::new(), schema.into(), properties.into())?;
    for first in (0..table.rows).step_by(ROWS_PER_GROUP) {
        let (mut group, rows) = (file.next_row_group()?, first..table.rows.min(first + ROWS_PER_GROUP));
        for column in &columns {
            let mut chunk = group.next_column()?.expect("the schema has each column");
            match column {
                Typed::Integers(values) => chunk.typed::<Int64Type>().write_batch(&values[rows.clone()], None, None),
                Typed::Floats(values) => chunk.typed::<DoubleType>().write_batch(&values[rows.clone()], None, None),
                Typed::Texts(texts) => {
                    let texts: Vec<_> = texts[rows.clone()].iter().map(|text| ByteArray::from(&text[..])).collect();
                    chunk.typed::<ByteArrayType>().write_batch(&texts, None, None)
                }
            }?;
            chunk.close()?;
        }
        group.close()?;
        out.write_all(&std::mem::take(file.inner_mut()))?;
    }
    Ok(out.write_all(&file.into_inner()?)?)
}
