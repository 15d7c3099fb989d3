#!/usr/bin/env python3
"""Time every command and method through the binary, the library and Python, beside scikit-learn, SciPy or NetworkX."""

import argparse
import contextlib
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from harness.breadth.inputs import INPUTS
from harness.breadth.jobs import COMMANDS, Job, jobs_of
from harness.breadth.peers import PEERS
from harness.breadth.timing import Timing, best_of, time_call, time_program
from harness.solvers import SCRIPTS

INTERFACES = ("binary", "library", "python", "peer")
# A peer is stopped once it has taken so many times as long as eigencut, and so many seconds more.
PEER_FACTOR, PEER_GRACE_S = 3, 0.5


def measure(job: Job, programs: Path, interfaces: Sequence[str], limit_s: float) -> dict[str, Timing]:
    """The times of one job. Once an interface has run out of time, the others of eigencut are left out."""
    source = "graph.npz" if job.given.is_graph else "points.npy"
    library: list[str | Path] = [programs / "eigencut-job", source, str(job.count), job.command, job.method]
    runs: dict[str, Callable[[], Timing]] = {
        "binary": lambda: best_of(lambda: time_program([programs / "eigencut", *job.arguments()], limit_s)),
        "library": lambda: best_of(lambda: time_program(library, limit_s, times_itself=True)),
        **({"python": lambda: time_call(job.call, job.given, limit_s)} if job.is_in_python else {}),
    }
    times: dict[str, Timing] = {}
    for interface, run in runs.items():
        if interface in interfaces and not any(timing.was_stopped for timing in times.values()):
            times[interface] = run()
    if "peer" in interfaces and (peer := PEERS.get(job.name)):
        if peer.name.startswith("nx."):
            _ = job.given.networkx
        ours = min((timing.seconds for timing in times.values()), default=limit_s)
        patience_s = min(PEER_FACTOR * ours + PEER_GRACE_S, limit_s)
        times["peer"] = time_call(lambda: peer.call(job.given), job.given, patience_s)
    return times


def row(name: str, job: Job, times: dict[str, Timing]) -> str:
    """The speed-up compares calls on data in memory: Python's, or the library's where Python has none."""
    peer, ours = times.get("peer"), times.get("python") or times.get("library")
    cells = [name, job.name, *(str(times.get(interface, "")) for interface in INTERFACES)]
    cells.append(PEERS[job.name].name if peer else "")
    is_comparable = peer and ours and not (peer.failure or ours.failure or ours.was_stopped)
    cells.append(str(Timing(peer.seconds / ours.seconds, peer.was_stopped)) if peer and ours and is_comparable else "")
    return f"| {' | '.join(cells)} |"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS), help=f"some of {', '.join(INPUTS)}")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--methods", nargs="+", help="only these")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--limit", type=float, default=30, help="seconds after which a run is stopped")
    release = SCRIPTS.parent / "target/release"
    parser.add_argument("--programs", type=Path, default=release, help="the folder of eigencut and eigencut-job")
    args = parser.parse_args(arguments)
    if unknown := set(args.inputs) - set(INPUTS):
        parser.error(f"no such input: {', '.join(sorted(unknown))}")
    programs = args.programs.absolute()
    print("| Input | Job | Binary, s | Library, s | Python, s (ARI) | Peer, s (ARI) | Peer | Speed-up |")
    print("|---|---|--:|--:|--:|--:|---|--:|")
    for name in args.inputs:
        given = INPUTS[name]()
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            given.save(Path(folder))
            if "predict" in args.commands and not given.is_graph:
                fit = [*Job("cluster", "auto", given).arguments(), "--save-model", "points.model"]
                subprocess.run([programs / "eigencut", *fit], capture_output=True, check=True)
            for job in (job for command in args.commands for job in jobs_of(command, given, programs / "eigencut")):
                if not args.methods or job.method in args.methods:
                    print(row(name, job, measure(job, programs, args.interfaces, args.limit)), flush=True)


if __name__ == "__main__":
    main()
