//! The bytes of an input: a file, a pipe or standard input, decompressed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;
use rayon::prelude::*;

use crate::error::{Fault, Parsed};
use crate::frame::Frame;
use crate::text::{Separator, Sheet, line_number};
use crate::{Error, Header, memory};

const COMPRESSED_EXTENSIONS: [&str; 5] = ["gz", "xz", "zst", "zstd", "bz2"];

/// The content of an input, and its name for messages.
pub struct Source {
    name: String,
    content: Bytes,
}

impl Source {
    /// Opens a file, or standard input for `-`. gzip, xz, zstd and bzip2 are recognised by their content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if path == Path::new("-") {
            let name = "standard input";
            return Self::from_bytes(name, read_whole(io::stdin()).map_err(|error| Error::new(name, error))?);
        }
        let name = path.display().to_string();
        let cannot_read = |error| Error::new(path.display(), format_args!("cannot be read: {error}"));
        let file = File::open(path).map_err(cannot_read)?;
        // SAFETY: the map is only read. As with any mapped input, other programs must not change the file meanwhile.
        match unsafe { memmap2::Mmap::map(&file) } {
            Ok(map) if !map.is_empty() => Self { name, content: Bytes::from_owner(map) }.decompressed(),
            _ => Self::from_bytes(name, read_whole(file).map_err(cannot_read)?),
        }
    }

    /// An input that is already in memory. The extension of `name` counts as a file's does.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, Error> {
        Self { name: name.into(), content: bytes.into() }.decompressed()
    }

    /// The path, or "standard input".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The content, decompressed.
    pub fn bytes(&self) -> &[u8] {
        &self.content
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn shared_bytes(&self) -> Bytes {
        self.content.clone()
    }

    /// The last extension that is not a compression's, in lower case.
    pub(crate) fn extension(&self) -> String {
        let name = self.name.to_lowercase();
        name.split('.').skip(1).filter(|part| !COMPRESSED_EXTENSIONS.contains(part)).last().unwrap_or_default().into()
    }

    /// Runs a parser of binary data.
    pub(crate) fn parse_bytes<'a, T>(&'a self, parser: impl FnOnce(&'a [u8]) -> Parsed<T>) -> Result<T, Error> {
        parser(self.bytes()).map_err(|fault| Error::new(&self.name, fault.message))
    }

    /// Runs a parser of text, which is UTF-8 unless a byte-order mark says UTF-16.
    pub(crate) fn parse_text<T>(&self, parser: impl FnOnce(&str) -> Parsed<T>) -> Result<T, Error> {
        // Threads share the cost of the first touch of a mapped file.
        let text = match self.bytes().par_chunks(1 << 20).all(<[u8]>::is_ascii) {
            // SAFETY: ASCII is UTF-8.
            true => unsafe { str::from_utf8_unchecked(self.bytes()) }.into(),
            false => encoding_rs::UTF_8.decode(self.bytes()).0,
        };
        let parsed = match text.bytes().take(1024).position(|byte| byte == 0) {
            Some(at) => Err(Fault::at(at, "a NUL byte: this is neither UTF-8 text nor a known binary format")),
            None => parser(&text),
        };
        parsed.map_err(|fault| self.locate(&text, fault))
    }

    /// Runs a parser on a table in text, or in any form that makes a [`Frame`].
    pub(crate) fn parse_table<T>(&self, parser: impl FnOnce(Sheet) -> Parsed<T>) -> Result<T, Error> {
        if !Frame::is_in(self.bytes()) {
            return self.parse_text(|text| parser(Sheet::new(text)?));
        }
        let text = self.parse_bytes(|_| Frame::read(self)?.to_text())?;
        let parsed = Sheet::with_layout(&text, 0, Separator::Byte(b'\t'), b'"').and_then(|mut sheet| {
            sheet.take_header(Header::Yes, true);
            parser(sheet)
        });
        parsed.map_err(|fault| self.locate(&text, fault))
    }

    /// The error for a fault in this source's text. A frame has rows where the text has lines.
    pub(crate) fn locate(&self, text: &str, Fault { offset, message }: Fault) -> Error {
        match (offset.map(|offset| line_number(text, offset)), Frame::is_in(self.bytes())) {
            (Some(line @ 2..), true) => Error::new(&self.name, format_args!("row {}: {message}", line - 1)),
            (line, is_frame) => Error { file: self.name.clone(), line: line.filter(|_| !is_frame), message },
        }
    }

    fn decompressed(self) -> Result<Self, Error> {
        let bytes = self.bytes();
        let (kind, content) = match bytes {
            [0x1f, 0x8b, ..] => ("gzip", read_whole(flate2::bufread::MultiGzDecoder::new(bytes))),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
                ("xz", read_whole(liblzma::bufread::XzDecoder::new_multi_decoder(bytes)))
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                ("zstd", zstd::Decoder::with_buffer(bytes).and_then(read_whole))
            }
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] => {
                ("bzip2", read_whole(bzip2::bufread::MultiBzDecoder::new(bytes)))
            }
            _ => return Ok(self),
        };
        match content {
            Ok(content) => Ok(Self { name: self.name, content: content.into() }),
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(Error::new(self.name, error)),
            Err(error) => Err(Error::new(self.name, format_args!("the {kind} data is truncated or damaged ({error})"))),
        }
    }
}

/// Reads to the end, unless that takes more than half of the memory.
pub(crate) fn read_whole(reader: impl Read) -> io::Result<Vec<u8>> {
    let limit = *memory::LIMIT as u64 / 2;
    let mut bytes = Vec::new();
    if reader.take(limit).read_to_end(&mut bytes)? as u64 == limit {
        let message = format!("the content exceeds {:.1} GB, which is half of the memory here", limit as f64 / 1e9);
        return Err(io::Error::new(io::ErrorKind::OutOfMemory, message));
    }
    Ok(bytes)
}
