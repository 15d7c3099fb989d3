//! What a command needs around its work: files to open, a monitor, the summary, the report and the output.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use formats::{OutputFormat, Source, Table, Written};
use laplacian::SolveRecord;
use monitor::Monitor;
use serde_json::{Map, Value};

use crate::files::{self, Drafts, Reserved, has_extension};
use crate::options::CommonArgs;
use crate::progress::Tracker;
use crate::status::Usage;

/// One run of a command. A command loads its input, calls a library with [`monitor`](Self::monitor), tells what it
/// found through [`say`](Self::say) and [`record`](Self::record), and ends with [`finish`](Self::finish).
pub struct Session {
    /// The options of every command, such as the seed.
    pub common: CommonArgs,
    tracker: Tracker,
    started: Instant,
    report: RefCell<Map<String, Value>>,
    reserved: Reserved,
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
        self.reserved.add(path)
    }

    /// Gives a reserved file its content, which [`finish`](Self::finish) writes. At `-o` it replaces the table.
    pub fn attach(&self, path: &Path, content: Vec<u8>) {
        self.attached.borrow_mut().push((path.into(), content));
    }

    /// Opens an input, unless a result would overwrite it.
    pub fn open(&self, path: &Path) -> Result<Source> {
        ensure!(
            !self.reserved.overwrites(path),
            Usage(format!("{} is both read and written; name another output", path.display()))
        );
        Ok(Source::open(path)?)
    }

    /// The monitor for the libraries, which shows and times their phases.
    pub fn monitor(&self) -> &dyn Monitor {
        &self.tracker
    }

    /// Adds a line to the summary on standard error.
    pub fn say(&self, line: impl Display) {
        if !self.common.quiet {
            self.tracker.print(line);
        }
    }

    /// Adds a count to the summary, unless it is 0.
    pub fn say_count(&self, what: impl Display, count: usize) {
        if count > 0 {
            self.say(format_args!("{what}: {count}"));
        }
    }

    /// Adds lines under the last one.
    pub fn say_details(&self, lines: &[String]) {
        lines.iter().for_each(|line| self.say(format_args!("  {line}")));
    }

    /// Adds an entry to the report.
    pub fn record(&self, key: &str, value: impl serde::Serialize) {
        if self.common.report.is_some() {
            let value = serde_json::to_value(value).unwrap_or_else(|error| error.to_string().into());
            self.report.borrow_mut().insert(key.into(), value);
        }
    }

    /// Adds ascending eigenvalues to the report, with their gaps and how they were found.
    pub fn record_spectrum(&self, values: &[f64], residuals: &[f64], solves: &[SolveRecord]) {
        self.record("solves", solves);
        self.record("eigenvalues", values);
        self.record("residuals", residuals);
        self.record("eigengaps", values.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>());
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
            files::print(|out| result.write(OutputFormat::Tsv, out))?;
        }
        let (mut drafts, attached) = (Drafts::start()?, self.attached.take());
        for (path, content) in &attached {
            drafts.add(path, |file| file.write_all(content))?;
        }
        let output = self.common.output.as_deref().filter(|&output| attached.iter().all(|file| file.0 != output));
        for &(path, table) in output.map(|path| (path, result)).iter().chain(others) {
            let format = OutputFormat::of_path(path)?;
            self.describe(drafts.add(path, |file| table.write(format, file))?);
        }
        if let Some(path) = &self.common.report {
            drafts.add(path, |file| writeln!(file, "{:#}", self.finished_report()))?;
        }
        drafts.commit()?;
        self.say(format_args!("done in {:.2} s", self.started.elapsed().as_secs_f64()));
        Ok(())
    }

    fn describe(&self, Written { escaped_formulas, renumbered }: Written) {
        self.say_count("cells that look like formulas, given an apostrophe", escaped_formulas);
        if renumbered {
            self.say("Matrix Market has no ids: the nodes are numbered from 1 in their order (.ecg and .npz keep ids)");
        }
    }

    fn finished_report(&self) -> Value {
        self.record("version", env!("CARGO_PKG_VERSION"));
        self.record("threads", rayon::current_num_threads());
        self.record("phases", self.tracker.times());
        self.record("seconds", self.started.elapsed().as_secs_f64());
        self.record("peak_memory_bytes", peak_memory());
        Value::Object(self.report.take())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.tracker.hide();
    }
}

/// The most resident memory so far, where the system tells it (Linux).
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
