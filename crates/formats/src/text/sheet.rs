//! A table in a text file: its separator, decimal mark, header and columns, judged from its first rows.

use std::borrow::Cow;
use std::ops::Range;

use super::{Rows, Separator, chunks, line_end, number, parse_chunks};
use crate::error::{Fault, Parsed, shown};
use crate::names::named_enum;

const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 1 << 18;

named_enum! {
    /// Whether the first row of a table names its columns.
    #[derive(Default)]
    Header {
        /// Judge by the rows.
        #[default]
        Auto = "auto",
        /// It does.
        Yes = "yes",
        /// It is data.
        No = "no",
    }
}

type Row<'a> = Vec<Cow<'a, str>>;

/// A table whose layout is known and whose rows are still unread.
pub(crate) struct Sheet<'a> {
    text: &'a str,
    separator: Separator,
    quote: u8,
    decimal_comma: bool,
    /// The first row, without empty cells at its end.
    pub first: Row<'a>,
    /// Where the first row lies.
    pub first_span: Range<usize>,
    /// Some rows after the first.
    pub sample: Vec<Row<'a>>,
    /// The column names, if there are any.
    pub names: Option<Row<'a>>,
    /// Where the data begins.
    body: usize,
}

impl<'a> Sheet<'a> {
    /// The table that fills a text. Its first row is data until [`take_header`](Self::take_header) is called.
    pub fn new(text: &'a str) -> Parsed<Self> {
        // Excel's way to state the separator.
        if let [b's', b'e', b'p', b'=', byte @ (b'\t' | b'!'..=b'~'), b'\r' | b'\n', ..] = text.as_bytes() {
            return Self::with_layout(text, line_end(text.as_bytes(), 0).1, Separator::Byte(*byte), b'"');
        }
        let split_by = |separator| Self::with_layout(text, 0, separator, b'"');
        let [tab, semicolon, comma, bar] = b"\t;,|".map(Separator::Byte);
        let candidates = [tab, semicolon, comma, Separator::Blanks, bar].into_iter();
        let mut plausible: Vec<_> = candidates.flat_map(split_by).filter(Self::is_plausible).collect();
        // Blanks inside cells are common, so they never win over a separator that a ragged row speaks against.
        let even = plausible.iter().position(|sheet| sheet.separator != Separator::Blanks && sheet.is_even());
        if plausible.is_empty() { split_by(Separator::Blanks) } else { Ok(plausible.swap_remove(even.unwrap_or(0))) }
    }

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
        // Without semicolons, 1,234 is as likely to be a thousand.
        let shows_comma = |cell: &Cow<str>| {
            let unambiguous = |(whole, fraction): (&str, &str)| fraction.len() != 3 || whole == "0" || whole.len() > 4;
            comma_number(cell).is_some()
                && (separator == Separator::Byte(b';') || cell.split_once(',').is_some_and(unambiguous))
        };
        let decimal_comma = first.iter().chain(sample.iter().flatten()).any(shows_comma);
        let body = first_span.start;
        Ok(Self { text, separator, quote, decimal_comma, first, first_span, sample, names: None, body })
    }

    /// Whether the separator splits the first row, and blanks are not the better reading.
    fn is_plausible(&self) -> bool {
        let is_number = |cell: &str| number(cell).or_else(|| comma_number(cell)).is_some();
        let holds_numbers = |cell: &Cow<str>| cell.contains([' ', '\t']) && cell.split_whitespace().all(is_number);
        self.width() > 1
            && match self.separator {
                // Numeric files mix tabs and spaces freely.
                Separator::Byte(b'\t') => !self.first.iter().all(|cell| is_number(cell) || holds_numbers(cell)),
                _ => !holds_numbers(&self.first[0]),
            }
    }

    fn is_even(&self) -> bool {
        self.sample.iter().all(|row| self.fits(row))
    }

    #[inline]
    fn fits(&self, row: &[Cow<str>]) -> bool {
        row.len() == self.width() || (row.len() > self.width() && filled_width(row) <= self.width())
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.first.len()
    }

    /// Takes the first row as the column names, if the option says so or leaves it to `judged`.
    pub fn take_header(&mut self, option: Header, judged: bool) {
        if option == Header::Yes || (option == Header::Auto && judged) {
            (self.names, self.body) = (Some(self.first.clone()), self.first_span.end);
        }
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

    /// The first column that has one of these names, which are spelled as [`plain_name`] gives them.
    pub fn column_named(&self, wanted: &[&str]) -> Option<usize> {
        let names = self.names.as_ref()?;
        wanted.iter().find_map(|wanted| names.iter().position(|name| plain_name(name) == *wanted))
    }

    /// The column that an option chooses: by name, by number from 1, or by negative number from the end.
    pub fn chosen_column(&self, option: &str, choice: Option<&str>) -> Parsed<Option<usize>> {
        let Some(choice) = choice else { return Ok(None) };
        let names = self.names.as_deref().unwrap_or_default();
        let exact = names.iter().position(|name| name == choice);
        let named = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(choice)));
        let numbered = choice.parse::<isize>().ok().and_then(|place| match place {
            1.. => Some(place as usize - 1),
            _ => self.width().checked_add_signed(place),
        });
        named.or(numbered.filter(|&column| column < self.width())).map(Some).ok_or_else(|| {
            let names: String = names.iter().take(12).map(|name| format!("{}, ", shown(name))).collect();
            let choices = format!("{names}a number from 1 to {}, or -1 for the last", self.width());
            Fault::at(self.first_span.start, format_args!("{option} {} is not a column; give {choices}", shown(choice)))
        })
    }

    /// A column as messages name it.
    pub fn describe(&self, column: usize) -> String {
        let name = self.names.as_ref().map(|names| format!(" ({})", shown(&names[column])));
        format!("column {}{}", column + 1, name.unwrap_or_default())
    }

    /// The number in a cell, with this table's decimal mark.
    #[inline]
    pub fn number(&self, cell: &str) -> Option<f64> {
        if self.decimal_comma { comma_number(cell) } else { number(cell) }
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

/// A column name in lower case, with only its letters and digits.
pub(crate) fn plain_name(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn filled_width(row: &[Cow<str>]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

fn comma_number(cell: &str) -> Option<f64> {
    if cell.contains('.') { None } else { number(&cell.replace(',', ".")) }
}
