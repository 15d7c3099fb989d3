//! A table in a text file: its header and its rows.

use std::borrow::Cow;
use std::ops::Range;

use strum::{Display, EnumString, VariantNames};

use super::notation::Notation;
use super::{Names, Rows, Separator, chunks, line_number, number, parse_chunks};
use crate::error::{Fault, Parsed, shown};

const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 1 << 18;

/// Whether the first row of a table names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = String, parse_err_fn = crate::error::unknown_name::<Self>)]
pub enum Header {
    /// Judge by the rows.
    #[default]
    Auto,
    /// It does.
    Yes,
    /// It is data.
    No,
}

impl Header {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

type Row<'a> = Vec<Cow<'a, str>>;

/// A table whose layout is known and whose rows are still unread.
pub(crate) struct Sheet<'a> {
    pub text: &'a str,
    pub(super) separator: Separator,
    pub(super) quote: u8,
    pub(super) notation: Notation,
    /// The number of rows above the table that were skipped.
    pub(super) titles: usize,
    /// The first row, without empty cells at its end.
    pub first: Row<'a>,
    /// Where the first row lies.
    pub first_span: Range<usize>,
    /// Some rows after the first.
    pub sample: Vec<Row<'a>>,
    /// The column names, if there are any.
    pub names: Option<Row<'a>>,
    /// Where the data begins.
    pub(super) body: usize,
}

impl<'a> Sheet<'a> {
    /// The table in `text[start..]`.
    pub fn with_layout(text: &'a str, start: usize, separator: Separator, quote: u8) -> Parsed<Self> {
        let mut rows = Rows::new(text, start..text.len(), separator);
        rows.quote = quote;
        if !rows.advance()? {
            return Err(Fault::new("the file holds no data"));
        }
        let (mut first, first_span) = (rows.cells.clone(), rows.start..rows.at);
        first.truncate(filled_width(&first));
        let mut sample = Vec::new();
        while sample.len() < SAMPLE_ROWS && rows.at < first_span.end + SAMPLE_BYTES && rows.advance().unwrap_or(false) {
            sample.push(rows.cells.clone());
        }
        let cells = first.iter().chain(sample.iter().flatten()).map(|cell| &cell[..]);
        let (notation, body) = (Notation::judge(cells, separator == Separator::Byte(b';')), first_span.start);
        Ok(Self { text, separator, quote, notation, titles: 0, first, first_span, sample, names: None, body })
    }

    #[inline]
    pub(super) fn fits(&self, row: &[Cow<str>]) -> bool {
        row.len() == self.width() || (row.len() > self.width() && filled_width(row) <= self.width())
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.first.len()
    }

    /// Takes the first row as the column names, if the option says so or leaves it to `judged`.
    pub fn take_header(&mut self, option: Header, judged: bool) {
        if self.names.is_none() && (option == Header::Yes || (option == Header::Auto && judged)) {
            (self.names, self.body) = (Some(self.first.clone()), self.first_span.end);
            let mut rows = self.rows();
            let is_unit = |(column, cell): (usize, &Cow<str>)| {
                cell.bytes().all(|byte| byte == b'-')
                    || (cell.starts_with(['(', '[']) && self.number(cell).is_none() && self.is_numeric(column))
            };
            if rows.advance().is_ok() && !rows.cells.is_empty() && rows.cells.iter().enumerate().all(is_unit) {
                // A row of units, or a rule, belongs to the header.
                self.body = rows.at;
                self.sample.drain(..self.sample.len().min(1));
            }
        }
    }

    /// What was skipped above the data.
    pub fn skipped(&self) -> Vec<String> {
        let line = |at| line_number(self.text, at);
        let titles = (self.titles > 0).then(|| format!("rows above the table, skipped: {}", self.titles));
        let header = self.names.as_ref().map(|_| match (line(self.first_span.start), line(self.body - 1)) {
            (first, last) if first == last => format!("line {first} is a header"),
            (first, last) => format!("lines {first} to {last} are a header"),
        });
        titles.into_iter().chain(header).collect()
    }

    /// Whether the first of several columns has an empty name, under which pandas and R write the row numbers.
    pub fn has_row_names(&self) -> bool {
        self.width() > 2 && self.first[0].is_empty()
    }

    /// Whether the first row holds no number.
    pub fn starts_with_words(&self) -> bool {
        self.first.iter().all(|cell| self.number(cell).is_none())
    }

    /// Whether most of the sample has numbers in a column.
    pub fn is_numeric(&self, column: usize) -> bool {
        let numbers = self.sample.iter().filter_map(|row| self.number(row.get(column)?)).count();
        2 * numbers > self.sample.len()
    }

    pub fn columns(&self) -> Names<'_> {
        Names { list: self.names.as_deref().unwrap_or_default(), width: self.width(), at: Some(self.first_span.start) }
    }

    /// A column as messages name it.
    pub fn describe(&self, column: usize) -> String {
        self.columns().describe(column)
    }

    /// The number in a cell, with this table's decimal mark.
    #[inline]
    pub fn number(&self, cell: &str) -> Option<f64> {
        self.notation.parse(cell)
    }

    /// Whether a cell of several words may have been split: blanks separate the cells, and no header counts them.
    pub fn may_split_words(&self) -> bool {
        self.separator == Separator::Blanks && self.names.is_none()
    }

    pub fn has_decimal_point(&self) -> bool {
        self.notation.decimal == '.'
    }

    /// The finite number in a column of the current row.
    #[inline]
    pub fn finite_number(&self, rows: &Rows, column: usize, remedy: &str) -> Parsed<f64> {
        let cell = &rows.cells[column];
        self.number(cell).filter(|value| value.is_finite()).ok_or_else(|| {
            let remedy = match number(&cell.replace(',', "")) {
                Some(value) if value.is_finite() => "use one decimal mark throughout, and no thousands separators",
                _ => remedy,
            };
            rows.fault(format_args!("{} is {}, not a finite number; {remedy}", self.describe(column), shown(cell)))
        })
    }

    /// Moves to the next row, which must have all columns, and tells whether there is one.
    #[inline]
    pub fn advance(&self, rows: &mut Rows) -> Parsed<bool> {
        let more = rows.advance()?;
        if more && !self.fits(&rows.cells) {
            let (found, wanted) = (filled_width(&rows.cells), self.width());
            return Err(rows.fault(format_args!(
                "the number of cells is {found} here and {wanted} in the first row; complete the row, or start \
                 titles and notes with \"# \""
            )));
        }
        Ok(more)
    }

    /// A cursor over all data rows.
    pub fn rows(&self) -> Rows<'a> {
        self.rows_in(self.body..self.text.len())
    }

    fn rows_in(&self, range: Range<usize>) -> Rows<'a> {
        let mut rows = Rows::new(self.text, range, self.separator);
        rows.quote = self.quote;
        rows.doubt_comments_of_width = (self.separator != Separator::Blanks).then_some(self.width());
        rows
    }

    /// Parses runs of data rows in parallel.
    pub fn parse_rows<T: Send>(&self, parse: impl Fn(Rows<'a>) -> Parsed<T> + Send + Sync) -> Parsed<Vec<T>> {
        let mut runs = chunks(self.text, self.body);
        let ends_unquoted = |run: Range<usize>| {
            if memchr::memchr(self.quote, self.text[run.clone()].as_bytes()).is_some() {
                let mut rows = self.rows_in(run);
                while rows.advance()? {}
            }
            Ok(())
        };
        // A line break inside quotes is no place to split.
        if runs.len() > 1 && parse_chunks(runs.clone(), ends_unquoted).is_err() {
            runs.truncate(1);
            runs[0].end = self.text.len();
        }
        parse_chunks(runs, |run| parse(self.rows_in(run)))
    }
}

pub(super) fn filled_width(row: &[Cow<str>]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}
