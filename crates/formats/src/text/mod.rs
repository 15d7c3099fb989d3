//! What the readers of text share: lines, numbers, and splitting a text between threads.

mod layout;
mod names;
mod notation;
mod rows;
mod sheet;

use std::ops::Range;

use rayon::prelude::*;

use crate::error::Parsed;
pub(crate) use names::{Names, plain_name};
pub(crate) use rows::{Rows, Separator};
pub use sheet::Header;
pub(crate) use sheet::Sheet;

/// Bytes that one task parses.
const CHUNK: usize = 1 << 19;

/// Where the line that holds `at` ends, and where the next begins. Lines end in LF, CRLF or CR.
#[inline]
pub(crate) fn line_end(text: &[u8], at: usize) -> (usize, usize) {
    let Some(length) = memchr::memchr2(b'\n', b'\r', &text[at..]) else { return (text.len(), text.len()) };
    let end = at + length;
    (end, end + 1 + usize::from(text[end..].starts_with(b"\r\n")))
}

/// The lines of `text[range]`, each with its offset.
pub(crate) fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let (text, mut at) = (&text[..range.end], range.start);
    std::iter::from_fn(move || {
        let (start, end);
        (start, (end, at)) = (at, line_end(text.as_bytes(), at));
        (start < text.len()).then(|| (start, &text[start..end]))
    })
}

/// The number of the line that holds an offset, from 1.
pub(crate) fn line_number(text: &str, offset: usize) -> usize {
    lines(text, 0..text.len()).take_while(|&(start, _)| start <= offset).count().max(1)
}

/// Runs of whole lines that cover `text[start..]`.
pub(crate) fn chunks(text: &str, mut start: usize) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    while start < text.len() {
        let end = line_end(text.as_bytes(), text.len().min(start + CHUNK)).1;
        chunks.push(start..end);
        start = end;
    }
    chunks
}

/// Parses chunks in parallel. Of several faults, the first in the file is returned.
pub(crate) fn parse_chunks<T: Send>(
    chunks: Vec<Range<usize>>,
    parse: impl Fn(Range<usize>) -> Parsed<T> + Send + Sync,
) -> Parsed<Vec<T>> {
    chunks.into_par_iter().map(parse).collect::<Vec<_>>().into_iter().collect()
}

/// Joins what the tasks parsed, in parallel, and frees each part as it goes.
pub(crate) fn concatenate<T: bytemuck::Pod + Send>(parts: Vec<Vec<T>>) -> Vec<T> {
    let mut whole = vec![T::zeroed(); parts.iter().map(Vec::len).sum()];
    let mut rest = &mut whole[..];
    let places: Vec<_> = parts.iter().filter_map(|part| rest.split_off_mut(..part.len())).collect();
    places.into_par_iter().zip(parts).for_each(|(place, part)| place.copy_from_slice(&part));
    whole
}

/// The number in a cell, which may be NaN or infinite.
#[inline]
pub(crate) fn number(cell: &str) -> Option<f64> {
    fast_float2::parse(cell).ok()
}

/// The integer that an id spells. `12.0` and `12e+00` spell 12, as NumPy and R write floats. `012` and `+12` are text,
/// since the integer would not give them back, and so is `12e3`, which may be a hash.
#[inline]
pub(crate) fn integer_id(id: &str) -> Option<i64> {
    if let [b'0', b'0'..=b'9', ..] | [b'-', b'0', ..] | [b'+' | b'.', ..] = id.as_bytes() {
        return None;
    }
    let whole = |value: &f64| value.fract() == 0.0 && value.abs() < (1u64 << 53) as f64;
    id.parse().ok().or_else(|| id.contains(['.', '+']).then(|| number(id))?.filter(whole).map(|value| value as i64))
}

/// Reads the digits at `at`, if they are a plain integer of at most nine digits. Returns it and where it ends.
#[inline(always)]
pub(crate) fn short_integer(text: &[u8], at: usize) -> Option<(u32, usize)> {
    // Eight bytes at once, without a branch on the length (Lemire 2021, "Number parsing at a gigabyte per second").
    let window: &[u8; 10] = text.get(at..)?.first_chunk()?;
    let digits = u64::from_le_bytes(*window.first_chunk()?) ^ 0x3030_3030_3030_3030;
    let others = (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080;
    let length = others.trailing_zeros() as usize / 8;
    if length == 0 || (window[0] == b'0' && length > 1) {
        return None;
    }
    let digits = digits << (64 - 8 * length);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let value = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
    if !window[length].is_ascii_digit() {
        return Some((value, at + length));
    }
    (!window[9].is_ascii_digit()).then_some((value * 10 + u32::from(window[8] - b'0'), at + 9))
}
