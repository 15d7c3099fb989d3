"""The seed, the threads and the progress line of one call."""

import numbers
import os
import sys
import time
from typing import Any, TypedDict

from sklearn.utils import check_random_state

SECONDS_BEFORE_PROGRESS = 1.0


class RunOptions(TypedDict, total=False):
    """Keyword arguments that every function takes."""

    random_state: Any
    """An integer, as the binary's `--seed`, or a `numpy.random.RandomState`. `None` is 0."""
    n_jobs: int | None
    """The threads, which do not change the result. `None` and -1 use every core."""
    progress: bool | None
    """Whether to show progress on standard error. By default, in a terminal or a notebook, after a second."""


def count(name: str, value: Any, least: int = 1) -> int:
    """An argument that must be a whole number."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not least <= int(value) < 2**64:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def optional_count(name: str, value: Any, least: int = 1) -> int | None:
    return None if value is None else count(name, value, least)


class Run:
    """What the compiled functions need from `RunOptions`. As a context, it clears the progress line at the end."""

    def __init__(
        self, random_state: Any = None, n_jobs: int | None = None, progress: bool | None = None, **unknown: Any
    ) -> None:
        if unknown:
            known = "random_state, n_jobs and progress; how a graph is read or built is an option of Graph"
            raise TypeError(f"unexpected keyword argument {next(iter(unknown))!r}; every function takes {known}")
        if random_state is None or isinstance(random_state, numbers.Integral):
            self.seed = count("random_state", random_state or 0, least=0)
        else:
            self.seed = int(check_random_state(random_state).randint(2**31))
        if n_jobs is None or n_jobs == -1:
            self.threads = 0
        else:
            self.threads = max((os.cpu_count() or 1) + 1 + n_jobs, 1) if n_jobs < 0 else count("n_jobs", n_jobs)
        interactive = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._shown = interactive if progress is None else progress
        self._start = time.monotonic()
        self._delay = 0 if progress else SECONDS_BEFORE_PROGRESS
        self._width = 0

    def show(self, phase: str, done: int, total: int, residual: float | None) -> None:
        """Rewrites the progress line."""
        seconds = time.monotonic() - self._start
        if self._shown and seconds >= self._delay:
            line = f"eigencut {seconds:.0f}s {phase}"
            line += f" {done}/{total}" if total else ""
            line += "" if residual is None else f" residual {residual:.1e}"
            self._write(line)

    def _write(self, line: str) -> None:
        print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._write("")
