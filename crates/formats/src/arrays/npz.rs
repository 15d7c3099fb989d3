//! Sparse matrices as `scipy.sparse.save_npz` writes them.

use std::borrow::Cow;

use rayon::prelude::*;

use super::npy::split_npy;
use super::{Archive, Array, damaged};
use crate::error::{Fault, Parsed, shown};
use crate::require_memory;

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
    pub fn new(archive: &Archive<'a>) -> Parsed<Self> {
        if !archive.has("format") {
            return Err(Fault::new("the archive has no format.npy; write it with scipy.sparse.save_npz, or unpack it"));
        }
        let member = |name| archive.member(name);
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
        let offsets = Array::from_npy(&self.members[0])?.to_offsets();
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
            Array::from_npy(&self.members[0])?.to_indices()
        } else {
            let offsets = self.offsets()?;
            offsets.windows(2).zip(0..).flat_map(|(ends, line)| std::iter::repeat_n(line, ends[1] - ends[0])).collect()
        };
        let place = |(outer, inner)| if self.layout == Layout::Columns { [inner, outer] } else { [outer, inner] };
        let complete = outer.len() == values.len();
        let places: Vec<_> = outer.into_par_iter().zip(inner.to_indices()).map(place).collect();
        let inside = |place: &[u32; 2]| (0..2).all(|axis| (place[axis] as usize) < self.shape[axis]);
        if !(complete && places.par_iter().all(inside)) {
            return Err(damaged("an index is missing or lies outside the shape"));
        }
        Ok((places, values.to_vec(|value| value)))
    }
}
