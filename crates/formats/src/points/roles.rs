//! Which columns of a table are coordinates, and what the others are.

use std::borrow::Cow;

use super::PointOptions;
use crate::error::Parsed;
use crate::text::{Names, plain_name};

/// A column with one of these names, as [`plain_name`] spells them, is no coordinate.
const BOOKKEEPING: [&str; 8] = ["id", "index", "indexlevel0", "unnamed0", "node", "label", "class", "target"];

pub(super) struct Roles {
    pub id: Option<usize>,
    pub label: Option<usize>,
    pub coordinates: Vec<usize>,
    /// What became of each other column.
    pub changes: Vec<String>,
}

impl Roles {
    /// `holds_text` tells the columns that cannot be coordinates.
    pub fn new(names: &Names, options: &PointOptions, holds_text: impl Fn(usize) -> bool) -> Parsed<Self> {
        let id = names.chosen("--id-column", options.id_column.as_deref())?;
        let label = names.chosen("--label-column", options.label_column.as_deref())?;
        let unwanted = options.ignored_columns.iter().map(|choice| names.chosen("--ignore-columns", Some(choice)));
        let unwanted = unwanted.collect::<Parsed<Vec<_>>>()?;
        // A name of symbols alone, such as "%", is a name.
        let is_bookkeeping = |name: &Cow<str>| match &plain_name(name)[..] {
            "" => name.is_empty(),
            plain => BOOKKEEPING.contains(&plain),
        };
        let mut roles = Self { id, label, coordinates: Vec::new(), changes: Vec::new() };
        for column in 0..names.width {
            let role = match Some(column) {
                this if this == id => "holds the ids",
                this if this == label => "holds the labels",
                this if unwanted.contains(&this) => "is left out",
                _ if holds_text(column) => "holds no numbers and is left out",
                _ if names.list.get(column).is_some_and(is_bookkeeping) => {
                    "is left out for its name; rename it if it is a coordinate"
                }
                _ => {
                    roles.coordinates.push(column);
                    continue;
                }
            };
            roles.changes.push(format!("{} {role}", names.describe(column)));
        }
        Ok(roles)
    }
}
