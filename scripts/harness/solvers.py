"""Running eigencut and its peers, each in a process of its own."""

import json
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

SCRIPTS = Path(__file__).resolve().parent.parent


class SolverError(Exception):
    """A solver gave no answer."""


@dataclass(frozen=True)
class Job:
    """Find the smallest `count` eigenpairs of `graph`, and write them to `pairs`."""

    graph: Path
    pairs: Path
    count: int
    tolerance: float
    limit_s: float


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_memory_bytes: int | None
    # Vectors that the matrix, its inverse or a preconditioner was applied to.
    products: int | None


class Solver(Protocol):
    @property
    def name(self) -> str: ...

    def run(self, job: Job) -> Cost: ...


@dataclass(frozen=True)
class Eigencut:
    binary: Path
    solver: str
    repeats: int

    @property
    def name(self) -> str:
        return f"eigencut {self.solver}"

    def run(self, job: Job) -> Cost:
        """One run writes the vectors. The time is the best of further whole runs, which must print the same values."""
        report = job.pairs.with_suffix(".json")
        command = [self.binary, "eigs", job.graph, "-k", job.count, "--tol", job.tolerance, "--solver", self.solver]
        _output([*command, "--quiet", "-o", job.pairs, "--report", report], job.limit_s)
        facts = json.loads(report.read_text())
        times = []
        for _ in range(self.repeats):
            started = time.perf_counter()
            table = _output([*command, "--quiet"], job.limit_s)
            times.append(time.perf_counter() - started)
            if [float(row.split("\t")[1]) for row in table.splitlines()[1:]] != facts["eigenvalues"]:
                raise SolverError("two runs gave different eigenvalues")
        work = [solve["convergence"] for solve in facts["solves"]]
        return Cost(min(times), facts["peak_memory_bytes"], sum(part["products"] + part["solves"] for part in work))


@dataclass(frozen=True)
class Peer:
    python: Path
    name: str

    def run(self, job: Job) -> Cost:
        command = [self.python, "-m", "harness.peers", self.name, job.graph, job.count, job.tolerance, job.pairs]
        return Cost(**json.loads(_output(command, job.limit_s).splitlines()[-1]))


def installed_peers(pythons: Sequence[Path]) -> list[Peer]:
    """Each peer in the first Python that has it."""
    peers: dict[str, Peer] = {}
    for python in pythons:
        for name in json.loads(_output([python, "-m", "harness.peers"], limit_s=120)):
            peers.setdefault(name, Peer(python, name))
    return list(peers.values())


def _output(command: Sequence[object], limit_s: float) -> str:
    try:
        done = subprocess.run(list(map(str, command)), cwd=SCRIPTS, capture_output=True, text=True, timeout=limit_s)
    except subprocess.TimeoutExpired:
        raise SolverError(f"over {limit_s:g} s") from None
    except OSError as error:
        raise SolverError(str(error)) from error
    if done.returncode:
        raise SolverError(f"status {done.returncode}: {' '.join(done.stderr.strip().splitlines()[-1:])}")
    return done.stdout
