//! Zip archives of `.npy` arrays, stored or deflated.

use std::borrow::Cow;
use std::io::Cursor;

use rayon::prelude::*;
use zip::{CompressionMethod, ZipArchive};

use crate::error::{Fault, Parsed};
use crate::require_memory;
use crate::source::read_whole;

pub(crate) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

pub(crate) struct Archive<'a> {
    file: &'a [u8],
    directory: ZipArchive<Cursor<&'a [u8]>>,
}

impl<'a> Archive<'a> {
    pub fn new(file: &'a [u8]) -> Parsed<Self> {
        Ok(Self { file, directory: ZipArchive::new(Cursor::new(file)).map_err(damaged)? })
    }

    pub fn has(&self, name: &str) -> bool {
        self.directory.index_for_name(&format!("{name}.npy")).is_some()
    }

    /// The names of the arrays, in the order of the file.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.directory.file_names().filter_map(|name| name.strip_suffix(".npy"))
    }

    /// The `.npy` file of one array, with its checksum verified, and in place if it is stored.
    pub fn member(&self, name: &str) -> Parsed<Cow<'a, [u8]>> {
        let mut directory = self.directory.clone();
        let entry = directory.by_name(&format!("{name}.npy")).map_err(|error| damaged(format!("{name}: {error}")))?;
        if entry.compression() != CompressionMethod::Stored {
            let size = entry.size();
            require_memory(2.0 * size as f64, format_args!("{name}.npy"))?;
            return Ok(read_whole(entry).map_err(damaged)?.into());
        }
        let stored = entry.data_start().and_then(|start| self.file.get(start as usize..)?.get(..entry.size() as usize));
        stored.filter(|bytes| checksum(bytes) == entry.crc32()).map(Cow::from).ok_or_else(|| damaged("wrong checksum"))
    }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Fault {
    Fault::new(format_args!("the archive is truncated or damaged ({cause})"))
}

fn checksum(bytes: &[u8]) -> u32 {
    let parts = bytes.par_chunks(1 << 21).map(|part| {
        let mut sum = crc32fast::Hasher::new();
        sum.update(part);
        sum
    });
    let whole = parts.reduce(crc32fast::Hasher::new, |mut sum, next| {
        sum.combine(&next);
        sum
    });
    whole.finalize()
}
