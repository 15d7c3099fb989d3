//! Binary files: `.npy`, IDX, `.fvecs`, `.npz` and `.ecg`.

#![no_main]

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// An archive with right checksums, of members that the input gives as `|NAME:CONTENT`.
fn archive(members: &[u8]) -> Option<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for member in members.split(|&byte| byte == b'|') {
        let (name, content) = member.split_at(member.iter().position(|&byte| byte == b':')?);
        archive.start_file(format!("{}.npy", str::from_utf8(name).ok()?), options).ok()?;
        archive.write_all(&content[1..]).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(init: eigencut_fuzz::use_one_thread(), |input: &[u8]| {
    let [content @ .., choices] = input else { return };
    let file = content.strip_prefix(b"|").and_then(archive).unwrap_or_else(|| content.to_vec());
    let name = if *choices >= 128 { "input.fvecs" } else { "input" };
    if let Ok(source) = formats::Source::from_bytes(name, file) {
        eigencut_fuzz::read_graph(&source, *choices);
        eigencut_fuzz::read_tables(&source, *choices);
    }
});
