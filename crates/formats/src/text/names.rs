//! The names of a table's columns, and how options and messages refer to a column.

use std::borrow::Cow;

use crate::error::{Fault, Parsed, shown};

pub(crate) struct Names<'a> {
    /// Empty if the table has no header.
    pub list: &'a [Cow<'a, str>],
    pub width: usize,
    /// The offset of the first row in a text.
    pub at: Option<usize>,
}

impl Names<'_> {
    /// The first column that has one of these names, which are spelled as [`plain_name`] gives them.
    pub fn find(&self, wanted: &[&str]) -> Option<usize> {
        wanted.iter().find_map(|wanted| self.list.iter().position(|name| plain_name(name) == *wanted))
    }

    /// The column that an option chooses: by name, by number from 1, or by negative number from the end.
    pub fn chosen(&self, option: &str, choice: Option<&str>) -> Parsed<Option<usize>> {
        let Some(choice) = choice else { return Ok(None) };
        let exact = self.list.iter().position(|name| name == choice);
        let named = exact.or_else(|| self.list.iter().position(|name| name.eq_ignore_ascii_case(choice)));
        let numbered = choice.parse::<isize>().ok().and_then(|place| match place {
            1.. => Some(place as usize - 1),
            _ => self.width.checked_add_signed(place),
        });
        named.or(numbered.filter(|&column| column < self.width)).map(Some).ok_or_else(|| {
            let names: String = self.list.iter().take(12).map(|name| format!("{}, ", shown(name))).collect();
            let choices = format!("{names}a number from 1 to {}, or -1 for the last", self.width);
            Fault { offset: self.at, message: format!("{option} {} is not a column; give {choices}", shown(choice)) }
        })
    }

    /// A column as messages name it.
    pub fn describe(&self, column: usize) -> String {
        let name = self.list.get(column).map(|name| format!(" ({})", shown(name)));
        format!("column {}{}", column + 1, name.unwrap_or_default())
    }
}

/// A column name in lower case, with only its letters and digits.
pub(crate) fn plain_name(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
