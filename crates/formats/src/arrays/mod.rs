//! Arrays of numbers in binary files.

mod archive;
mod idx;
mod npy;
mod npz;

use graph_core::points::Values;
use rayon::prelude::*;

use crate::error::{Fault, Parsed};
pub(crate) use archive::{Archive, ZIP_MAGIC, damaged};
pub(crate) use idx::is_idx;
pub(crate) use npy::{NPY_MAGIC, npy_header, npy_texts};
pub(crate) use npz::{Layout, SparseFile};

/// Elements that one task converts.
const CHUNK: usize = 1 << 16;

/// The type of an array's elements: NumPy's kind (`f`, `i`, `u`) and the size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    pub kind: u8,
    pub size: usize,
    pub big_endian: bool,
}

/// An array as it lies in a file.
pub(crate) struct Array<'a> {
    pub shape: Vec<usize>,
    pub element: Element,
    pub column_major: bool,
    data: &'a [u8],
}

/// Evaluates an expression with `$number` as the type of an element, or `$half` for 16-bit floats.
macro_rules! with_type {
    ($element:expr, $number:ident => $body:expr, $half:expr) => {
        with_type!($element, $number => $body, $half; b'u' 1 u8, b'u' 2 u16, b'u' 4 u32, b'u' 8 u64,
            b'i' 1 i8, b'i' 2 i16, b'i' 4 i32, b'i' 8 i64, b'f' 4 f32, b'f' 8 f64)
    };
    ($element:expr, $number:ident => $body:expr, $half:expr; $($kind:literal $size:literal $type:ty),*) => {
        match ($element.kind, $element.size) {
            $(($kind, $size) => {
                type $number = $type;
                $body
            })*
            _ => $half,
        }
    };
}

impl<'a> Array<'a> {
    /// The array that fills `data`.
    pub fn new(shape: Vec<usize>, element: Element, column_major: bool, data: &'a [u8]) -> Parsed<Self> {
        let promised = shape.iter().try_fold(element.size, |bytes, &length| bytes.checked_mul(length.max(1)));
        let promised = promised.map(|bytes| if shape.contains(&0) { 0 } else { bytes });
        if promised != Some(data.len()) {
            let needed = shape.iter().fold(element.size as f64, |bytes, &length| bytes * length as f64);
            return Err(Fault::new(format_args!(
                "the shape {shape:?} takes {needed} bytes, but {} follow the header; the file is truncated or damaged",
                data.len()
            )));
        }
        Ok(Self { shape, element, column_major, data })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.data.len() / self.element.size
    }

    /// Converts all elements in parallel, in the order of the file.
    #[allow(clippy::unnecessary_cast)]
    pub fn to_vec<T: Copy + Default + Send>(&self, convert: impl Fn(f64) -> T + Sync) -> Vec<T> {
        let big_endian = self.element.big_endian;
        with_type!(
            self.element,
            Number => self.decoded(|bytes| {
                convert(if big_endian { Number::from_be_bytes(bytes) } else { Number::from_le_bytes(bytes) } as f64)
            }),
            self.decoded(|bytes| convert(half_to_f32(bytes, big_endian).into()))
        )
    }

    /// The elements as indices. One that no matrix can have becomes at least 2³¹, and so is out of range.
    pub fn to_indices(&self) -> Vec<u32> {
        match self.element {
            Element { kind: b'i' | b'u', size: 4, big_endian: false } => self.decoded(u32::from_le_bytes),
            _ => self.to_vec(|index| if index < 0.0 { u32::MAX } else { index as u32 }),
        }
    }

    /// The elements as places in another array.
    pub fn to_offsets(&self) -> Vec<usize> {
        self.to_vec(|offset| offset as i64 as usize)
    }

    /// Whether every element is 1.
    pub fn is_all_ones(&self) -> bool {
        let size = self.element.size;
        // Bytes that equal themselves one element later are one element repeated.
        let repeats = |part: &[u8]| part[..size] == self.data[..size] && part[size..] == part[..part.len() - size];
        let first = Array { shape: Vec::new(), data: &self.data[..size.min(self.data.len())], ..*self };
        first.to_vec(|value| value == 1.0) != [false] && self.data.par_chunks(size * CHUNK).all(repeats)
    }

    fn decoded<T: Copy + Default + Send, const SIZE: usize>(&self, decode: impl Fn([u8; SIZE]) -> T + Sync) -> Vec<T> {
        let mut all = vec![T::default(); self.len()];
        all.par_chunks_mut(CHUNK).zip(self.data.as_chunks().0.par_chunks(CHUNK)).for_each(|(out, elements)| {
            out.iter_mut().zip(elements).for_each(|(slot, &bytes)| *slot = decode(bytes));
        });
        all
    }

    /// The elements of a matrix in their own type and row after row, borrowed where the file has them so.
    pub fn to_values(&self) -> Values<'a> {
        let big_endian = self.element.big_endian;
        let in_place = !self.column_major && (big_endian == cfg!(target_endian = "big") || self.element.size == 1);
        with_type!(
            self.element,
            Number => match bytemuck::try_cast_slice::<u8, Number>(self.data) {
                Ok(values) if in_place => values.into(),
                _ => self.by_rows(if big_endian { Number::from_be_bytes } else { Number::from_le_bytes }).into(),
            },
            self.by_rows(|bytes| half_to_f32(bytes, big_endian)).into()
        )
    }

    fn by_rows<T: Copy + Default + Send, const SIZE: usize>(&self, decode: impl Fn([u8; SIZE]) -> T + Sync) -> Vec<T> {
        let (elements, rows) = (self.data.as_chunks().0, self.shape.first().map_or(1, |&rows| rows.max(1)));
        let columns = (elements.len() / rows).max(1);
        let (row_step, column_step) = if self.column_major { (1, rows) } else { (columns, 1) };
        let mut all = vec![T::default(); elements.len()];
        all.par_chunks_mut(columns).enumerate().with_min_len(256).for_each(|(row, out)| {
            (0..).zip(out).for_each(|(column, slot)| *slot = decode(elements[row * row_step + column * column_step]));
        });
        all
    }
}

/// An IEEE 754 binary16 number. Its bits, moved to their places in an `f32`, are off by the difference of the biases.
pub(crate) fn half_to_f32(bytes: [u8; 2], big_endian: bool) -> f32 {
    let bits = u32::from(if big_endian { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) });
    let special = if bits & 0x7c00 == 0x7c00 { 0x7f80_0000 } else { 0 };
    f32::from_bits((bits & 0x8000) << 16 | special | (bits & 0x7fff) << 13) * 2f32.powi(127 - 15)
}
