//! IDX, the format of MNIST: two zero bytes, the element type, the number of axes, and their lengths. All is big-endian.

use super::{Array, Element};
use crate::error::{Fault, Parsed};

pub(crate) fn is_idx(bytes: &[u8]) -> bool {
    matches!(bytes, [0, 0, 0x08..=0x0e, ..])
}

impl<'a> Array<'a> {
    pub fn from_idx(bytes: &'a [u8]) -> Parsed<Self> {
        let damaged = || Fault::new("the IDX header is truncated or damaged");
        let [0, 0, code, axes, rest @ ..] = bytes else { return Err(damaged()) };
        let (kind, size) = match code {
            0x08 => (b'u', 1),
            0x09 => (b'i', 1),
            0x0b => (b'i', 2),
            0x0c => (b'i', 4),
            0x0d => (b'f', 4),
            0x0e => (b'f', 8),
            _ => return Err(damaged()),
        };
        let (lengths, data) = rest.split_at_checked(4 * usize::from(*axes)).ok_or_else(damaged)?;
        let shape = lengths.as_chunks().0.iter().map(|&length| u32::from_be_bytes(length) as usize).collect();
        Array::new(shape, Element { kind, size, big_endian: true }, false, data)
    }
}
