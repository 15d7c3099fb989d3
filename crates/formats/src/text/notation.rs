//! How a table writes its numbers: the decimal mark, and whether thousands are grouped.

use unicode_normalization::UnicodeNormalization;

use super::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Notation {
    pub decimal: char,
    /// Some cell shows beyond doubt that the other mark groups thousands.
    grouped: bool,
}

impl Notation {
    const POINT: Self = Self { decimal: '.', grouped: false };
    const COMMA: Self = Self { decimal: ',', grouped: false };

    /// Judges from a sample. Where cells are not separated by semicolons, 1,234 alone decides nothing.
    pub fn judge<'a>(cells: impl Iterator<Item = &'a str> + Clone, semicolons: bool) -> Self {
        let unusual = || cells.clone().filter(|cell| number(cell).is_none());
        for plain in [Self::POINT, Self::COMMA] {
            let grouped = Self { grouped: true, ..plain };
            let readers = |cell| [grouped, Self::POINT, Self::COMMA].map(|notation| notation.parse(cell).is_some());
            if unusual().any(|cell| readers(cell) == [true, false, false]) {
                return grouped;
            }
        }
        let is_fraction = |(whole, fraction): (&str, &str)| {
            let whole = whole.trim_start_matches(['-', '+', '−']);
            semicolons || fraction.len() != 3 || whole == "0" || whole.len() > 3
        };
        let shows_comma =
            |cell: &str| cell.split_once(',').is_some_and(is_fraction) && Self::COMMA.parse(cell).is_some();
        if unusual().any(shows_comma) { Self::COMMA } else { Self::POINT }
    }

    /// Whether a cell is a number with either decimal mark, and no grouping.
    pub fn is_plain_number(cell: &str) -> bool {
        number(cell).is_some() || (!cell.contains('.') && number(&cell.replace(',', ".")).is_some())
    }

    #[inline]
    pub fn parse(self, cell: &str) -> Option<f64> {
        if self.decimal == '.' { number(cell).or_else(|| self.parse_typeset(cell)) } else { self.parse_typeset(cell) }
    }

    /// Also reads full-width digits, no-break spaces between thousands, and the negatives −1, (1) and 1-.
    fn parse_typeset(self, cell: &str) -> Option<f64> {
        let debit = cell.strip_suffix('-').or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
        if let Some(amount) = debit.filter(|amount| amount.bytes().all(|byte| !b"(-+".contains(&byte))) {
            return self.parse(amount).map(|amount| -amount);
        }
        let other_mark = if self.decimal == '.' { ',' } else { '.' };
        let is_gap = |mark| matches!(mark, '\u{a0}' | '\u{202f}' | '\u{2009}') || (self.grouped && mark == other_mark);
        let (whole, fraction) = cell.split_at(cell.find(self.decimal).unwrap_or(cell.len()));
        if !whole.split(is_gap).skip(1).all(|group| group.len() == 3) || whole.starts_with(is_gap) {
            return None;
        }
        let letters = whole.chars().filter(|&mark| !is_gap(mark)).chain(fraction.chars()).map(|letter| match letter {
            '−' => '-',
            '０'..='９' | '．' | '－' => letter.nfkc().next().unwrap_or(letter),
            _ if letter == self.decimal => '.',
            _ if letter == other_mark => '?',
            _ => letter,
        });
        number(&letters.collect::<String>())
    }
}
