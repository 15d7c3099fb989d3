//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Writes to a draft beside the file, which [`commit`](Self::commit) renames and dropping removes.
///
/// A device or a pipe is written to directly.
///
/// ```no_run
/// use std::io::Write;
///
/// let mut file = formats::OutputFile::create("clusters.tsv".as_ref())?;
/// writeln!(file, "node\tcluster")?;
/// file.commit()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct OutputFile {
    writer: BufWriter<File>,
    draft: Option<PathBuf>,
    path: PathBuf,
}

impl OutputFile {
    /// Starts the file. An earlier one stays as it is until the commit, and passes on its permissions.
    pub fn create(path: &Path) -> io::Result<Self> {
        static DRAFTS: AtomicUsize = AtomicUsize::new(0);
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(path)?), draft: None, path: path.into() });
        }
        // A symbolic link stays one.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let draft =
            path.with_file_name(format!(".eigencut-{}-{}.tmp", std::process::id(), DRAFTS.fetch_add(1, Relaxed)));
        let file = Self { writer: BufWriter::new(File::create_new(&draft)?), draft: Some(draft), path };
        earlier.map(|earlier| file.writer.get_ref().set_permissions(earlier.permissions())).transpose()?;
        Ok(file)
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.draft.as_ref().map(|draft| fs::rename(draft, &self.path)).transpose()?;
        self.draft = None;
        Ok(())
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            // The error that caused the drop is the one to report.
            let _ = fs::remove_file(draft);
        }
    }
}
