//! Running a computation without the GIL, while the calling thread shows progress and watches for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use monitor::{Cancelled, Monitor, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::error::{Failure, exception};

const TICK: Duration = Duration::from_millis(100);

/// The settings of every call, from `eigencut._run.Run`.
#[derive(FromPyObject)]
pub struct Run<'py> {
    pub seed: u64,
    /// 0 for one a core.
    threads: usize,
    /// Called on each tick with the phase, the work done, the total and the residual.
    show: Bound<'py, PyAny>,
}

#[derive(Default)]
struct Watch {
    state: Mutex<(&'static str, Progress)>,
    cancelled: AtomicBool,
}

impl Monitor for Watch {
    fn phase(&self, name: &'static str) {
        *self.state.lock().expect("nothing panics under the lock") = (name, Progress::default());
    }

    fn progress(&self, progress: Progress) -> Result<(), Cancelled> {
        self.state.lock().expect("nothing panics under the lock").1 = progress;
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

impl<'py> Run<'py> {
    pub fn py(&self) -> Python<'py> {
        self.show.py()
    }

    /// Does the work on threads of its own. Rayon's global pool would not survive `multiprocessing`'s fork.
    pub fn work<T: Send>(&self, work: impl FnOnce(&dyn Monitor) -> Result<T, Failure> + Send) -> PyResult<T> {
        let pool = Pool::take(self.threads).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let (watch, show) = (&Watch::default(), self.show.as_unbound());
        let tick = |py: Python| {
            py.check_signals()?;
            let (phase, Progress { done, total, residual }) =
                *watch.state.lock().expect("nothing panics under the lock");
            show.call1(py, (phase, done, total, residual)).map(drop)
        };
        let result = self.py().detach(|| {
            pool.threads.in_place_scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                scope.spawn(move |_| drop(sender.send(work(watch))));
                loop {
                    match receiver.recv_timeout(TICK) {
                        Ok(result) => return result.map_err(exception),
                        Err(mpsc::RecvTimeoutError::Timeout) => {
                            Python::attach(tick).inspect_err(|_| watch.cancelled.store(true, Relaxed))?;
                        }
                        // The scope passes the panic on.
                        Err(error) => return Err(PyRuntimeError::new_err(error.to_string())),
                    }
                }
            })
        });
        *IDLE.lock().expect("nothing panics under the lock") = Some(pool);
        result
    }
}

/// Threads that one call uses alone, and leaves to the next. Starting them takes longer than a small job.
struct Pool {
    threads: ThreadPool,
    /// The process that started them, and the count that was asked for.
    origin: (u32, usize),
}

/// Only locked under the GIL, so never at a fork.
static IDLE: Mutex<Option<Pool>> = Mutex::new(None);

impl Pool {
    fn take(count: usize) -> Result<Self, ThreadPoolBuildError> {
        let origin = (std::process::id(), count);
        match IDLE.lock().expect("nothing panics under the lock").take() {
            Some(pool) if pool.origin == origin => return Ok(pool),
            // The threads of a parent process are not here to be stopped.
            Some(pool) if pool.origin.0 != origin.0 => std::mem::forget(pool),
            _ => {}
        }
        Ok(Self { threads: ThreadPoolBuilder::new().num_threads(count).build()?, origin })
    }
}
