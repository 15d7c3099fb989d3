//! NumPy's `.npy` (`numpy.lib.format`): a magic string, a version, a Python dictionary as text, and the elements.

use super::{Array, Element};
use crate::Texts;
use crate::error::{Fault, Parsed, shown};

pub(crate) const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// What the header says, and the elements.
struct Parts<'a> {
    dtype: &'a str,
    column_major: bool,
    shape: Vec<usize>,
    data: &'a [u8],
}

impl<'a> Parts<'a> {
    fn of(file: &'a [u8]) -> Parsed<Self> {
        let parts = || {
            let (header, data) = split_npy(file)?;
            let value_of = |key: &str| Some(header.split_once(key)?.1.split_once(':')?.1.trim_start());
            let lengths = value_of("shape")?.strip_prefix('(')?.split_once(')')?.0.split(',');
            let lengths = lengths.map(|length| length.trim().trim_end_matches('L')).filter(|length| !length.is_empty());
            Some(Self {
                dtype: value_of("descr")?.split(',').next()?.trim_matches(['\'', '"']),
                column_major: value_of("fortran_order")?.starts_with("True"),
                shape: lengths.map(|length| length.parse().ok()).collect::<Option<_>>()?,
                data,
            })
        };
        parts().ok_or_else(|| Fault::new("the .npy header is truncated or damaged"))
    }
}

impl<'a> Array<'a> {
    /// The array of numbers in a `.npy` file.
    pub fn from_npy(file: &'a [u8]) -> Parsed<Self> {
        let Parts { dtype, column_major, shape, data } = Parts::of(file)?;
        let (order, kind, size) = match *dtype.as_bytes() {
            [order, b'b', b'1'] => (order, b'u', b'1'),
            [order, kind @ (b'u' | b'i'), size @ b'1'] => (order, kind, size),
            [order, kind @ (b'u' | b'i' | b'f'), size @ (b'2' | b'4' | b'8')] => (order, kind, size),
            _ => {
                let remedy = "convert it with array.astype(float)";
                return Err(Fault::new(format_args!("the dtype {} is not a real number; {remedy}", shown(dtype))));
            }
        };
        Self::new(
            shape,
            Element { kind, size: usize::from(size - b'0'), big_endian: order == b'>' },
            column_major,
            data,
        )
    }
}

/// The shape and the strings of a `.npy` file, if it holds strings. Each is in UTF-32 and padded with zeros.
pub(crate) fn npy_texts(file: &[u8]) -> Parsed<Option<(Vec<usize>, Texts)>> {
    let Parts { dtype, shape, data, .. } = Parts::of(file)?;
    let Some((order, width)) = dtype.split_once('U') else { return Ok(None) };
    let width: usize = width.parse().unwrap_or(0).max(1);
    let element = Element { kind: b'u', size: 4, big_endian: order == ">" };
    let codes = Array::new([&shape[..], &[width]].concat(), element, false, data)?;
    let letters = codes.to_vec(|code| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER));
    let text = |row: &[char]| row.iter().take_while(|&&letter| letter != '\0').collect::<String>();
    Ok(Some((shape, letters.chunks(width).map(text).collect())))
}

/// The dictionary and the elements.
pub(super) fn split_npy(file: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = match file.strip_prefix(NPY_MAGIC)? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (header, data) = rest.split_at_checked(length as usize)?;
    Some((str::from_utf8(header).ok()?, data))
}

/// All that precedes the elements of a row-major array in this machine's byte order. `dtype` is such as `f8`.
pub(crate) fn npy_header(dtype: &str, shape: &[usize]) -> Vec<u8> {
    let order = if cfg!(target_endian = "big") { '>' } else { '<' };
    let lengths: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let fields = format!("{{'descr': '{order}{dtype}', 'fortran_order': False, 'shape': ({lengths}), }}");
    let padded = format!("{fields:width$}\n", width = (fields.len() + 11).next_multiple_of(64) - 11);
    [NPY_MAGIC, &[1, 0], &(padded.len() as u16).to_le_bytes(), padded.as_bytes()].concat()
}
