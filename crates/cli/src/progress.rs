//! The monitor of a run: it times the phases and, on a terminal, draws a progress bar.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use monitor::{Cancelled, Monitor, Progress};

const WITHOUT_COUNT: &str = "{spinner} {elapsed:>3} {prefix} {msg}";
const WITH_COUNT: &str = "{spinner} {elapsed:>3} {prefix} [{bar:24}] {pos}/{len} {msg}";

/// The time spent in all phases of one name.
#[derive(serde::Serialize)]
pub struct PhaseTime {
    name: &'static str,
    seconds: f64,
    /// Of all threads together.
    cpu_seconds: f64,
}

#[derive(Clone, Copy)]
struct Moment {
    wall: Instant,
    cpu: ProcessTime,
}

impl Moment {
    fn now() -> Self {
        Self { wall: Instant::now(), cpu: ProcessTime::now() }
    }
}

pub struct Tracker {
    bar: Option<ProgressBar>,
    /// The start of each phase so far.
    phases: Mutex<Vec<(&'static str, Moment)>>,
}

impl Tracker {
    pub fn new(quiet: bool) -> Self {
        let bar = (!quiet && std::io::stderr().is_terminal()).then(|| {
            let bar = ProgressBar::no_length().with_style(style(WITHOUT_COUNT)).with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        Self { bar, phases: Mutex::default() }
    }

    /// Prints a line on standard error, above the bar.
    pub fn print(&self, line: impl std::fmt::Display) {
        // A closed standard error is no reason to lose the result.
        let print = || drop(writeln!(std::io::stderr(), "{line}"));
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
    }

    /// Removes the bar for good.
    pub fn hide(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }

    /// The time of each phase up to now, in the order of their first starts.
    pub fn times(&self) -> Vec<PhaseTime> {
        let phases = self.phases.lock().expect("nothing panics under the lock");
        let ends = phases.iter().skip(1).map(|phase| phase.1).chain([Moment::now()]);
        let mut times: Vec<PhaseTime> = Vec::new();
        for (&(name, start), end) in phases.iter().zip(ends) {
            let (seconds, cpu_seconds) =
                ((end.wall - start.wall).as_secs_f64(), end.cpu.duration_since(start.cpu).as_secs_f64());
            match times.iter_mut().find(|time| time.name == name) {
                Some(time) => {
                    (time.seconds, time.cpu_seconds) = (time.seconds + seconds, time.cpu_seconds + cpu_seconds)
                }
                None => times.push(PhaseTime { name, seconds, cpu_seconds }),
            }
        }
        times
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ")
}

impl Monitor for Tracker {
    fn phase(&self, name: &'static str) {
        self.phases.lock().expect("nothing panics under the lock").push((name, Moment::now()));
        if let Some(bar) = self.bar.as_ref().filter(|bar| !bar.is_finished()) {
            bar.set_style(style(WITHOUT_COUNT));
            bar.unset_length();
            bar.set_message("");
            bar.set_prefix(name);
        }
    }

    fn progress(&self, Progress { done, total, residual }: Progress) -> Result<(), Cancelled> {
        if let Some(bar) = &self.bar {
            if bar.length() != Some(total as u64) {
                bar.set_length(total as u64);
                bar.set_style(style(WITH_COUNT));
            }
            bar.set_position(done as u64);
            bar.set_message(residual.map(|residual| format!("residual {residual:.1e}")).unwrap_or_default());
        }
        Ok(())
    }
}
