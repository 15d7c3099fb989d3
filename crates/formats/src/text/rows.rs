//! Splitting delimited text into cells: RFC 4180, and also runs of blanks as separators, comments and padded cells.

use std::borrow::Cow;
use std::ops::Range;

use super::{line_end, short_integer};
use crate::error::{Fault, Parsed};

/// The most cells in a row, and so the most coordinates of a point in a text file.
const MAX_CELLS: usize = 1 << 20;
const MAX_ROW_BYTES: usize = 1 << 26;

/// What lies between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    /// Any run of spaces and tabs.
    Blanks,
    Byte(u8),
}

/// A cursor over the rows of a text. Empty rows, Markdown fences and lines that start with `#` or `%` are skipped.
pub(crate) struct Rows<'a> {
    text: &'a str,
    separator: Separator,
    pub quote: u8,
    /// If set, a line such as `#rust,#go` that has this many cells is refused: it may be a comment or a row.
    pub doubt_comments_of_width: Option<usize>,
    /// The cells of the current row, unquoted and trimmed.
    pub cells: Vec<Cow<'a, str>>,
    /// The offset of the current row.
    pub start: usize,
    /// The offset of what is still unread.
    pub at: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, range: Range<usize>, separator: Separator) -> Self {
        let (text, at) = (&text[..range.end], range.start);
        Self { text, separator, quote: b'"', doubt_comments_of_width: None, cells: Vec::new(), start: at, at }
    }

    /// A fault in the current row.
    pub fn fault(&self, message: impl ToString) -> Fault {
        Fault::at(self.start, message)
    }

    /// Moves to the next row, and tells whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Parsed<bool> {
        loop {
            self.start = self.at;
            self.skip_blanks();
            match self.peek() {
                None => return Ok(false),
                Some(b'#' | b'%') if !is_spreadsheet_error(&self.text[self.at..]) => self.skip_comment()?,
                Some(b'`') if self.text[self.at..].starts_with("```") => self.skip_comment()?,
                Some(_) => {
                    self.split()?;
                    if self.at - self.start > MAX_ROW_BYTES {
                        return Err(
                            self.fault(format_args!("the row is longer than the limit of {MAX_ROW_BYTES} bytes"))
                        );
                    } else if self.cells.iter().any(|cell| !cell.is_empty()) {
                        return Ok(true);
                    }
                }
            }
        }
    }

    /// Takes the next line if it is two short integers and nothing else, which is what large graphs consist of.
    #[inline(always)]
    pub fn take_integer_pair(&mut self) -> Option<[u32; 2]> {
        let (pair, end) = self.integer_pair()?;
        self.end_line(end).map(|()| pair)
    }

    /// Takes the next line if it is two short integers and a finite number with a decimal point.
    #[inline(always)]
    pub fn take_weighted_pair(&mut self) -> Option<([u32; 2], f64)> {
        let (pair, gap) = self.integer_pair().filter(|&(_, gap)| self.is_separator(gap))?;
        let (value, length) = fast_float2::parse_partial::<f64, _>(&self.text.as_bytes()[gap + 1..]).ok()?;
        value.is_finite().then(|| self.end_line(gap + 1 + length))?.map(|()| (pair, value))
    }

    /// About how many lines are unread.
    pub fn lines_left(&self) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.at..]).count() + 1
    }

    #[inline(always)]
    fn integer_pair(&self) -> Option<([u32; 2], usize)> {
        let (first, gap) = short_integer(self.text.as_bytes(), self.at)?;
        let (second, end) = short_integer(self.text.as_bytes(), gap + 1).filter(|_| self.is_separator(gap))?;
        Some(([first, second], end))
    }

    #[inline(always)]
    fn is_separator(&self, at: usize) -> bool {
        match (self.separator, self.text.as_bytes()[at]) {
            (Separator::Blanks, found) => matches!(found, b' ' | b'\t'),
            (Separator::Byte(byte), found) => found == byte,
        }
    }

    /// Moves to the next line, if this one ends at `end`.
    #[inline(always)]
    fn end_line(&mut self, end: usize) -> Option<()> {
        let next = match self.text.as_bytes()[end..] {
            [b'\n', ..] => end + 1,
            [b'\r', b'\n', ..] => end + 2,
            _ => return None,
        };
        (self.start, self.at) = (self.at, next);
        Some(())
    }

    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn skip_blanks(&mut self) {
        while self.peek().is_some_and(|byte| matches!(byte, b' ' | b'\t') && self.separator != Separator::Byte(byte)) {
            self.at += 1;
        }
    }

    fn skip_comment(&mut self) -> Parsed<()> {
        let (end, next) = line_end(self.text.as_bytes(), self.at);
        let comment = &self.text[self.at + 1..end];
        let cells = match self.separator {
            Separator::Blanks => comment.split_ascii_whitespace().count(),
            Separator::Byte(byte) => comment.split(char::from(byte)).count(),
        };
        if self.doubt_comments_of_width == Some(cells) && comment.starts_with(char::is_alphabetic) {
            return Err(self.fault("this may be a comment or a row; put a space after its first character if it is a comment, or else put its first cell in double quotes"));
        }
        self.at = next;
        Ok(())
    }

    #[inline]
    fn split(&mut self) -> Parsed<()> {
        self.cells.clear();
        while self.cells.len() < MAX_CELLS {
            let cell = if self.peek() == Some(self.quote) { self.quoted_cell()? } else { self.bare_cell().into() };
            self.cells.push(cell);
            self.skip_blanks();
            match (&self.text.as_bytes()[self.at..], self.separator) {
                ([b'\n', ..], _) => {
                    self.at += 1;
                    return Ok(());
                }
                ([] | [b'\r', ..], _) | ([b'#', b' ', ..], Separator::Blanks) => {
                    self.at = line_end(self.text.as_bytes(), self.at).1;
                    return Ok(());
                }
                (_, Separator::Blanks) => {}
                ([next, ..], Separator::Byte(byte)) if *next == byte => {
                    self.at += 1;
                    self.skip_blanks();
                }
                _ => return Err(self.fault("text follows a closing quote; write a quote inside a cell as two quotes")),
            }
        }
        Err(self.fault(format_args!("the row has more than the limit of {MAX_CELLS} cells")))
    }

    #[inline(always)]
    fn bare_cell(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let [one, other] = match self.separator {
            Separator::Blanks => [b' ', b'\t'],
            Separator::Byte(byte) => [byte, byte],
        };
        let length = first_of(rest.as_bytes(), [one, other, b'\n', b'\r']);
        self.at += length;
        rest[..length].trim_ascii_end()
    }

    fn quoted_cell(&mut self) -> Parsed<Cow<'a, str>> {
        let mut cell = Cow::Borrowed("");
        loop {
            let rest = &self.text[self.at + 1..];
            let length = memchr::memchr(self.quote, rest.as_bytes());
            let length = length.ok_or_else(|| self.fault("a quote opens here and is never closed"))?;
            self.at += length + 2;
            let doubled = self.peek() == Some(self.quote);
            cell += &rest[..length + usize::from(doubled)];
            if !doubled {
                return Ok(cell);
            }
        }
    }
}

fn is_spreadsheet_error(row: &str) -> bool {
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"].iter().any(|error| row.starts_with(error))
}

/// The place of the first of these bytes, or the length. It tests eight bytes at once, since cells are short.
#[inline(always)]
fn first_of(text: &[u8], wanted: [u8; 4]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let (words, rest) = text.as_chunks();
    for (at, &word) in words.iter().enumerate() {
        let differences = wanted.map(|byte| u64::from_le_bytes(word) ^ (ONES * u64::from(byte)));
        let zeros = differences.iter().fold(0, |zeros, word| zeros | (word.wrapping_sub(ONES) & !word)) & ONES << 7;
        if zeros != 0 {
            return 8 * at + zeros.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().position(|byte| wanted.contains(byte)).unwrap_or(rest.len())
}
