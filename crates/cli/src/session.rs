//! What a command needs around its work: files to open, a monitor, the summary, the report and the output.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use formats::{OutputFile, OutputFormat, Source, Table};
use monitor::Monitor;
use serde_json::{Map, Value};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::options::CommonArgs;
use crate::plots::has_extension;
use crate::progress::Tracker;
use crate::status::{Interrupted, Usage};

/// One run of a command. A command loads its input, calls a library with [`monitor`](Self::monitor), tells what it
/// found through [`say`](Self::say) and [`record`](Self::record), and ends with [`finish`](Self::finish).
pub struct Session {
    /// The options of every command, such as the seed.
    pub common: CommonArgs,
    tracker: Tracker,
    started: Instant,
    report: RefCell<Map<String, Value>>,
    /// Every file that the run will write.
    reserved: RefCell<Vec<PathBuf>>,
    /// The files that are no tables, with their content.
    attached: RefCell<Vec<(PathBuf, Vec<u8>)>>,
}

impl Session {
    /// Starts the threads, and makes sure that the results can be written before any work is done.
    pub fn start(common: &CommonArgs, may_write_png: bool) -> Result<Self> {
        let started = Instant::now();
        if let Some(path) = common.output.as_deref().filter(|path| !(may_write_png && has_extension(path, "png"))) {
            OutputFormat::of_path(path).map_err(|error| Usage(error.to_string()))?;
        }
        rayon::ThreadPoolBuilder::new().num_threads(common.threads.map_or(0, usize::from)).build_global()?;
        let (report, reserved, attached) = Default::default();
        let session =
            Self { common: common.clone(), tracker: Tracker::new(common.quiet), started, report, reserved, attached };
        [&common.output, &common.report].into_iter().flatten().try_for_each(|path| session.reserve(path))?;
        Ok(session)
    }

    /// Makes sure that a file can be written and that no other result goes there. Call it before opening any input.
    pub fn reserve(&self, path: &Path) -> Result<()> {
        let mut reserved = self.reserved.borrow_mut();
        let is_taken = reserved.iter().any(|other| std::path::absolute(other).ok() == std::path::absolute(path).ok());
        ensure!(!is_taken, Usage(format!("two results name the same file, {}", path.display())));
        reserved.push(path.into());
        // Opening and closing a pipe would end it.
        if !path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            OutputFile::create(path).with_context(|| cannot_write(path))?;
        }
        Ok(())
    }

    /// Gives a reserved file its content, which [`finish`](Self::finish) writes. At `-o` it replaces the table.
    pub fn attach(&self, path: &Path, content: Vec<u8>) {
        self.attached.borrow_mut().push((path.into(), content));
    }

    /// Opens an input, unless a result would overwrite it.
    pub fn open(&self, path: &Path) -> Result<Source> {
        let input = path.canonicalize().ok().filter(|input| input.is_file());
        if input.is_some() && self.reserved.borrow().iter().any(|output| output.canonicalize().ok() == input) {
            return Err(Usage(format!("{} is both read and written; name another output", path.display())).into());
        }
        Ok(Source::open(path)?)
    }

    /// The monitor for the libraries, which shows and times their phases.
    pub fn monitor(&self) -> &dyn Monitor {
        &self.tracker
    }

    /// Adds a line to the summary on standard error.
    pub fn say(&self, line: impl std::fmt::Display) {
        if !self.common.quiet {
            self.tracker.print(line);
        }
    }

    /// Adds an entry to the report.
    pub fn record(&self, key: &str, value: impl serde::Serialize) {
        if self.common.report.is_some() {
            let value = serde_json::to_value(value).unwrap_or_else(|error| error.to_string().into());
            self.report.borrow_mut().insert(key.into(), value);
        }
    }

    /// Writes the result and the report.
    pub fn finish(&self, result: &Table) -> Result<()> {
        self.finish_with(result, &[])
    }

    /// Writes the result, further tables to their own files, and the report. No file changes until all are written.
    pub fn finish_with<'a>(&self, result: &Table<'a>, others: &[(&Path, &Table<'a>)]) -> Result<()> {
        self.tracker.phase("write");
        self.tracker.hide();
        if self.common.output.is_none() {
            let mut out = io::stdout().lock();
            match result.write(OutputFormat::Tsv, &mut out).and_then(|_| out.flush()) {
                // The reader, such as `head`, has all that it wants.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                written => written.context("standard output cannot be written")?,
            }
        }

        // Until here a signal may simply end the process. From here there are drafts to remove first.
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, interrupted.clone())?;
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        let (mut drafts, attached) = (Vec::new(), self.attached.take());
        for (path, content) in &attached {
            drafts.push((path.as_path(), draft(path, |file| file.write_all(content))?.0));
        }
        let output = self.common.output.as_deref().filter(|&output| attached.iter().all(|file| file.0 != output));
        for &(path, table) in output.map(|path| (path, result)).iter().chain(others) {
            let format = OutputFormat::of_path(path)?;
            let (draft, written) = draft(path, |file| table.write(format, file))?;
            if written.escaped_formulas > 0 {
                self.say(format_args!(
                    "cells that look like formulas, given an apostrophe: {}",
                    written.escaped_formulas
                ));
            }
            if written.renumbered {
                self.say(
                    "Matrix Market has no ids: the nodes are numbered from 1 in their order (.ecg and .npz keep ids)",
                );
            }
            drafts.push((path, draft));
        }
        if let Some(path) = &self.common.report {
            self.record("version", env!("CARGO_PKG_VERSION"));
            self.record("threads", rayon::current_num_threads());
            self.record("phases", self.tracker.times());
            self.record("seconds", self.started.elapsed().as_secs_f64());
            self.record("peak_memory_bytes", peak_memory());
            drafts.push((path, draft(path, |file| writeln!(file, "{:#}", Value::Object(self.report.take())))?.0));
        }
        ensure!(!interrupted.load(Ordering::SeqCst), Interrupted);
        drafts.into_iter().try_for_each(|(path, draft)| draft.commit().with_context(|| cannot_write(path)))?;
        self.say(format_args!("done in {:.2} s", self.started.elapsed().as_secs_f64()));
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.tracker.hide();
    }
}

fn draft<T>(path: &Path, write: impl FnOnce(&mut OutputFile) -> io::Result<T>) -> Result<(OutputFile, T)> {
    let written = OutputFile::create(path).and_then(|mut file| {
        let outcome = write(&mut file)?;
        file.flush().map(|()| (file, outcome))
    });
    written.with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("{} cannot be written", path.display())
}

/// The most resident memory so far, where the system tells it (Linux).
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
