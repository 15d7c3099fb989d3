//! Sparse matrices as `scipy.sparse.save_npz` writes them: a zip archive of `.npy` arrays, stored or deflated.

use std::borrow::Cow;
use std::io::Cursor;

use rayon::prelude::*;
use zip::{CompressionMethod, ZipArchive};

use super::Array;
use super::npy::split_npy;
use crate::error::{Fault, Parsed, shown};
use crate::require_memory;
use crate::source::read_whole;

pub(crate) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// SciPy's `csr`, `csc` and `coo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Rows,
    Columns,
    Coordinates,
}

/// The members of an archive that holds a sparse matrix.
pub(crate) struct SparseFile<'a> {
    pub layout: Layout,
    pub shape: [usize; 2],
    /// `indptr`, `indices` and `data`, or `row`, `col` and `data`.
    members: Vec<Cow<'a, [u8]>>,
}

impl<'a> SparseFile<'a> {
    pub fn new(file: &'a [u8]) -> Parsed<Self> {
        let member = |name| npz_member(file, name, "write it with scipy.sparse.save_npz, or unpack it");
        let format = member("format")?;
        // Bytes or UTF-32, by the version of SciPy.
        let letters = split_npy(&format).unwrap_or_default().1.iter().filter(|&&byte| byte != 0);
        let (layout, names) = match &letters.map(|&byte| char::from(byte)).collect::<String>()[..] {
            "csr" => (Layout::Rows, ["indptr", "indices", "data"]),
            "csc" => (Layout::Columns, ["indptr", "indices", "data"]),
            "coo" => (Layout::Coordinates, ["row", "col", "data"]),
            other => return Err(Fault::new(format_args!("the layout is {}; save matrix.tocsr()", shown(other)))),
        };
        let shape = Array::from_npy(&member("shape")?)?.to_vec(|length| length as usize);
        let shape = shape.try_into().map_err(|_| Fault::new("the sparse array does not have two dimensions"))?;
        Ok(Self { layout, shape, members: names.into_par_iter().map(member).collect::<Parsed<_>>()? })
    }

    /// The `indices` or `col` array, and `data`.
    pub fn indices_and_values(&self) -> Parsed<(Array<'_>, Array<'_>)> {
        let (indices, values) = (Array::from_npy(&self.members[1])?, Array::from_npy(&self.members[2])?);
        if indices.len() != values.len() || indices.element.kind == b'f' {
            return Err(damaged("each value needs one integer index"));
        }
        Ok((indices, values))
    }

    /// Where each compressed row or column starts, and where the last ends.
    pub fn offsets(&self) -> Parsed<Vec<usize>> {
        let offsets = Array::from_npy(&self.members[0])?.to_vec(|offset| offset as i64 as usize);
        let (count, entries) =
            (self.shape[usize::from(self.layout == Layout::Columns)], self.indices_and_values()?.1.len());
        if offsets.len().checked_sub(1) != Some(count)
            || offsets[0] != 0
            || offsets[count] != entries
            || !offsets.is_sorted()
        {
            return Err(damaged("indptr does not fit the shape and the values"));
        }
        Ok(offsets)
    }

    /// The row and column of each entry, and its value.
    pub fn entries(&self) -> Parsed<(Vec<[u32; 2]>, Vec<f64>)> {
        let (inner, values) = self.indices_and_values()?;
        require_memory(64.0 * values.len() as f64, format_args!("a matrix of {} entries", values.len()))?;
        let outer = if self.layout == Layout::Coordinates {
            Array::from_npy(&self.members[0])?.to_vec(Self::index)
        } else {
            let offsets = self.offsets()?;
            offsets.windows(2).zip(0..).flat_map(|(ends, line)| std::iter::repeat_n(line, ends[1] - ends[0])).collect()
        };
        let place = |(outer, inner)| if self.layout == Layout::Columns { [inner, outer] } else { [outer, inner] };
        let complete = outer.len() == values.len();
        let places: Vec<_> = outer.into_par_iter().zip(inner.to_vec(Self::index)).map(place).collect();
        let inside = |place: &[u32; 2]| (0..2).all(|axis| (place[axis] as usize) < self.shape[axis]);
        if !(complete && places.par_iter().all(inside)) {
            return Err(damaged("an index is missing or lies outside the shape"));
        }
        Ok((places, values.to_vec(|value| value)))
    }

    /// An index as stored. One that no matrix can have becomes `u32::MAX`, which is out of range.
    #[inline]
    pub fn index(stored: f64) -> u32 {
        if stored < 0.0 { u32::MAX } else { stored as u32 }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    Fault::new(format_args!("the .npz archive is truncated or damaged ({cause})"))
}

/// One array of the archive, in place if it is stored.
pub(crate) fn npz_member<'a>(file: &'a [u8], name: &str, remedy: &str) -> Parsed<Cow<'a, [u8]>> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let missing = || Fault::new(format_args!("the archive has no {name}.npy; {remedy}"));
    let index = archive.index_for_name(&format!("{name}.npy")).ok_or_else(missing)?;
    let entry = archive.by_index(index).map_err(damaged)?;
    require_memory(2.0 * entry.size() as f64, format_args!("{name}.npy"))?;
    if entry.compression() != CompressionMethod::Stored {
        return Ok(read_whole(entry).map_err(damaged)?.into());
    }
    let stored = entry.data_start().and_then(|start| file.get(start as usize..)?.get(..entry.size() as usize));
    let checksum = |bytes: &[u8]| {
        let parts = bytes.par_chunks(1 << 22).map(|part| {
            let mut sum = crc32fast::Hasher::new();
            sum.update(part);
            sum
        });
        let whole = parts.reduce(crc32fast::Hasher::new, |mut sum, next| {
            sum.combine(&next);
            sum
        });
        whole.finalize()
    };
    stored.filter(|bytes| checksum(bytes) == entry.crc32()).map(Cow::from).ok_or_else(|| damaged("wrong checksum"))
}
