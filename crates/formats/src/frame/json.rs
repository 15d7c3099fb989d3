//! JSON tables: an array with an object for each row.

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::{Cells, Column, Frame};
use crate::error::{Fault, Parsed, shown};
use crate::{Texts, require_memory};

/// Memory for the rows, for each byte of the file.
const BYTES_PER_BYTE: f64 = 16.0;

pub(crate) fn is_json(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().strip_prefix(b"[").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{"))
}

/// The first row names the columns. A cell that a later row lacks is empty.
pub(super) fn read(bytes: &[u8]) -> Parsed<Frame> {
    require_memory(BYTES_PER_BYTE * bytes.len() as f64, "the table")?;
    let rows: Vec<Row> = serde_json::from_slice(bytes)
        .map_err(|error| Fault::new(format_args!("the JSON is damaged, or is no array of objects ({error})")))?;
    let column = |(place, (name, _)): (usize, &(String, Value))| {
        let cell = |Row(cells): &Row| match cells.get(place).into_iter().chain(cells).find(|cell| cell.0 == *name) {
            None | Some((_, Value::Null)) => Ok(String::new()),
            Some((_, Value::String(text))) => Ok(text.clone()),
            Some((_, value @ (Value::Number(_) | Value::Bool(_)))) => Ok(value.to_string()),
            Some(_) => Err(Fault::new(format_args!("the column {} holds lists or objects; drop it", shown(name)))),
        };
        Ok(Column::plain(name.clone(), Cells::Texts(rows.iter().map(cell).collect::<Parsed<Texts>>()?)))
    };
    let names = rows.first().map_or(&[][..], |first| &first.0);
    require_memory(8.0 * names.len() as f64 * rows.len() as f64, "the table")?;
    Ok(Frame { rows: rows.len(), columns: names.iter().enumerate().map(column).collect::<Parsed<_>>()? })
}

/// An object with its keys in the order of the file, which `serde_json::Map` would sort.
struct Row(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Row {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
