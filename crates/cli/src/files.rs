//! The files that a run writes: reserved before the work, drafted after it, and put in place together.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use formats::OutputFile;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::status::{Interrupted, Usage};

/// The paths of all results.
#[derive(Default)]
pub struct Reserved(RefCell<Vec<PathBuf>>);

impl Reserved {
    /// Makes sure that a file can be written and that no other result goes there.
    pub fn add(&self, path: &Path) -> Result<()> {
        let mut paths = self.0.borrow_mut();
        let is_taken = paths.iter().any(|other| std::path::absolute(other).ok() == std::path::absolute(path).ok());
        ensure!(!is_taken, Usage(format!("two results name the same file, {}", path.display())));
        paths.push(path.into());
        // Opening and closing a pipe would end it.
        if !path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            OutputFile::create(path).with_context(|| cannot_write(path))?;
        }
        Ok(())
    }

    /// Whether a result would replace this file.
    pub fn overwrites(&self, path: &Path) -> bool {
        let file = path.canonicalize().ok().filter(|file| file.is_file());
        file.is_some() && self.0.borrow().iter().any(|output| output.canonicalize().ok() == file)
    }
}

/// Finished files under temporary names. Dropping them removes them.
pub struct Drafts {
    files: Vec<(PathBuf, OutputFile)>,
    interrupted: Arc<AtomicBool>,
}

impl Drafts {
    /// Until here a signal may simply end the process. From here the first is only noted, so that no draft is left.
    pub fn start() -> Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, interrupted.clone())?;
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        Ok(Self { files: Vec::new(), interrupted })
    }

    pub fn add<T>(&mut self, path: &Path, write: impl FnOnce(&mut OutputFile) -> io::Result<T>) -> Result<T> {
        let written = OutputFile::create(path).and_then(|mut file| {
            let outcome = write(&mut file)?;
            file.flush()?;
            self.files.push((path.into(), file));
            Ok(outcome)
        });
        written.with_context(|| cannot_write(path))
    }

    /// Puts every file in its place, unless a signal has come.
    pub fn commit(self) -> Result<()> {
        ensure!(!self.interrupted.load(Ordering::SeqCst), Interrupted);
        self.files.into_iter().try_for_each(|(path, file)| file.commit().with_context(|| cannot_write(&path)))
    }
}

/// Writes to standard output. A closed pipe is no failure: its reader, such as `head`, has all that it wants.
pub fn print<T>(write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<()> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|_| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output cannot be written"),
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn cannot_write(path: &Path) -> String {
    format!("{} cannot be written", path.display())
}
