"""One job through one interface, in a process of its own that is stopped at a limit."""

import multiprocessing
import subprocess
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from harness.breadth.inputs import Input

# A call that is faster than this is repeated, since a new process is slow to touch its first pages.
BRIEF_S = 0.1
REPEATS = 3


@dataclass(frozen=True)
class Timing:
    """The seconds of a run, or the limit at which it was stopped, or why it failed."""

    seconds: float = np.inf
    was_stopped: bool = False
    failure: str = ""
    # Where the result is a label for each node, its adjusted Rand index against the planted groups.
    agreement: float | None = None

    def __str__(self) -> str:
        text = self.failure or f"{'over ' * self.was_stopped}{self.seconds:.3g}"
        return text if self.agreement is None else f"{text} ({self.agreement:.2f})"


def best_of(run: Callable[[], Timing]) -> Timing:
    first = run()
    later = [run() for _ in range(REPEATS - 1) if first.seconds < BRIEF_S]
    return min([first, *later], key=lambda timing: timing.seconds)


def time_program(command: Sequence[str | Path], limit_s: float, *, times_itself: bool = False) -> Timing:
    """The time of a whole process, or the seconds that it prints."""
    started = time.perf_counter()
    try:
        output = subprocess.PIPE if times_itself else subprocess.DEVNULL
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, timeout=limit_s)
    except subprocess.TimeoutExpired:
        return Timing(limit_s, was_stopped=True)
    if done.returncode:
        return Timing(failure=f"status {done.returncode}")
    return Timing(float(done.stdout) if times_itself else time.perf_counter() - started)


def time_call(call: Callable[[], Any], given: Input, limit_s: float) -> Timing:
    """The time of a call in a fork of this process, which has already imported every library."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_report, args=(call, given, sender))
    process.start()
    timing: Timing = receiver.recv() if receiver.poll(limit_s) else Timing(limit_s, was_stopped=True)
    process.kill()
    process.join()
    return timing


def _report(call: Callable[[], Any], given: Input, sender: Connection) -> None:
    def once() -> Timing:
        started = time.perf_counter()
        result = call()
        seconds = time.perf_counter() - started
        if not (isinstance(result, np.ndarray) and result.shape == (given.size,)):
            return Timing(seconds)
        labels = result[: given.planted].astype(str)
        return Timing(seconds, agreement=adjusted_rand_score(given.truth[: given.planted], labels))

    warnings.simplefilter("ignore")
    try:
        sender.send(best_of(once))
    except Exception as error:
        sender.send(Timing(failure=type(error).__name__))
