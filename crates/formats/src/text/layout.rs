//! Finding the table in a text: its separator, and the titles above it.

use std::borrow::Cow;

use super::notation::Notation;
use super::sheet::filled_width;
use super::{Rows, Separator, Sheet, line_end, lines};
use crate::error::Parsed;

/// The most rows of titles and export details.
const MOST_TITLES: usize = 8;

impl<'a> Sheet<'a> {
    /// The table in a text. Its first row is data until [`take_header`](Self::take_header) is called.
    pub fn new(text: &'a str) -> Parsed<Self> {
        // Excel's way to state the separator.
        if let [b's', b'e', b'p', b'=', byte @ (b'\t' | b'!'..=b'~'), b'\r' | b'\n', ..] = text.as_bytes() {
            return Self::with_layout(text, line_end(text.as_bytes(), 0).1, Separator::Byte(*byte), b'"');
        }
        let mut whole = Self::with_likely_separator(text, 0)?;
        let (top, mut start) = (whole.first_span.start, whole.first_span.end);
        let lacks_one_name = !whole.sample.is_empty() && whole.sample.iter().all(|row| row.len() == whole.width() + 1);
        if lacks_one_name && whole.starts_with_words() && text[top..].starts_with('"') {
            // R's write.table gives the column of row names no name.
            whole.first.insert(0, "".into());
            return Ok(whole);
        }
        let is_sound = whole.width() > 1 && whole.is_even();
        for titles in (1..=MOST_TITLES).filter(|_| whole.number(&whole.first[0]).is_none()) {
            let Ok(table) = Self::with_likely_separator(text, start) else { break };
            let is_headed = || table.starts_with_words() && (0..table.width()).any(|column| table.is_numeric(column));
            let set_apart = || follows_empty_row(&text[top..table.first_span.start]);
            let is_better =
                if is_sound { set_apart() && is_headed() } else { set_apart() || table.has_only_titles(top) };
            if table.width() > 1 && table.is_even() && is_better {
                return Ok(Self { titles, ..table });
            } else if table.number(&table.first[0]).is_some() {
                break;
            }
            start = table.first_span.end;
        }
        Ok(whole)
    }

    fn with_likely_separator(text: &'a str, start: usize) -> Parsed<Self> {
        let split_by = |separator| Self::with_layout(text, start, separator, b'"');
        let [tab, semicolon, comma, bar] = b"\t;,|".map(Separator::Byte);
        let mut first_plausible = None;
        for sheet in [tab, semicolon, comma, Separator::Blanks, bar].into_iter().flat_map(split_by) {
            // Blanks inside cells are common, so they never win over a separator that a ragged row speaks against.
            if sheet.is_plausible() && sheet.separator != Separator::Blanks && sheet.is_even() {
                return Ok(sheet);
            } else if sheet.is_plausible() {
                first_plausible.get_or_insert(sheet);
            }
        }
        first_plausible.map_or_else(|| split_by(Separator::Blanks), Ok)
    }

    /// Whether the separator splits the first row, and blanks are not the better reading.
    fn is_plausible(&self) -> bool {
        let is_number = Notation::is_plain_number;
        let holds_numbers =
            |cell: &Cow<str>| cell.contains([' ', '\t']) && cell.split_ascii_whitespace().all(is_number);
        self.width() > 1
            && match self.separator {
                // Numeric files mix tabs and spaces freely.
                Separator::Byte(b'\t') => !self.first.iter().all(|cell| is_number(cell) || holds_numbers(cell)),
                _ => {
                    !holds_numbers(&self.first[0])
                        && !self.first.iter().any(|cell| cell.contains('\t') && holds_numbers(cell))
                }
            }
    }

    fn is_even(&self) -> bool {
        self.sample.iter().all(|row| self.fits(row))
    }

    /// Whether each row from `top` to the table fills a single cell.
    fn has_only_titles(&self, top: usize) -> bool {
        let mut rows = Rows::new(self.text, top..self.first_span.start, self.separator);
        loop {
            match rows.advance() {
                Ok(true) if filled_width(&rows.cells) == 1 => {}
                other => return matches!(other, Ok(false)),
            }
        }
    }
}

fn follows_empty_row(above: &str) -> bool {
    lines(above, 0..above.len()).last().is_some_and(|(_, line)| line.trim_matches([' ', '\t', ',', ';']).is_empty())
}
