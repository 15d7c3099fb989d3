#!/usr/bin/env python3
"""Time the commands on inputs of unusual shapes: as the binary, from Python, and by scikit-learn, SciPy or NetworkX."""

import argparse
import importlib
import multiprocessing
import re
import subprocess
import tempfile
import time
import warnings
from collections.abc import Sequence
from pathlib import Path

from harness.breadth.inputs import INPUTS, Input
from harness.breadth.jobs import JOBS
from harness.solvers import SCRIPTS

HAVE_METHODS = ("cluster", "embed", "label", "local")


def time_binary(command: Sequence[str], folder: Path, limit_s: float) -> str:
    started = time.perf_counter()
    try:
        done = subprocess.run([*command, "--quiet"], cwd=folder, capture_output=True, text=True, timeout=limit_s)
    except subprocess.TimeoutExpired:
        return f"over {limit_s:g}"
    return done.stderr.splitlines()[0] if done.returncode else f"{time.perf_counter() - started:.3f}"


def time_call(command: str, given: Input, is_peer: bool) -> str:
    warnings.simplefilter("ignore")
    job = JOBS[command]
    module = importlib.import_module(job.peer_module if is_peer else "eigencut")
    started = time.perf_counter()
    (job.peer if is_peer else job.ours)(module, given)
    return f"{time.perf_counter() - started:.3f}"


def time_in_process(command: str, given: Input, limit_s: float, *, is_peer: bool) -> str:
    """The limit also covers the start of the process, which the time does not."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(time_call, (command, given, is_peer)).get(limit_s)
        except multiprocessing.TimeoutError:
            return f"over {limit_s:g}"
        except Exception as error:
            return type(error).__name__


def methods_of(binary: Path, command: str) -> list[str]:
    """The binary lists them when it refuses an unknown one."""
    refusal = subprocess.run([binary, command, "--method", "?"], capture_output=True, text=True).stderr
    return [name for names in re.findall(r"possible values: (.*)\]", refusal) for name in names.split(", ")]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS), help=f"some of {', '.join(INPUTS)}")
    parser.add_argument("--commands", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--methods", action="store_true", help="also time every named method of the binary")
    parser.add_argument("--binary-only", action="store_true", help="leave out Python and the peers")
    parser.add_argument("--limit", type=float, default=30, help="seconds after which a run is stopped")
    parser.add_argument("--binary", type=Path, default=SCRIPTS.parent / "target/release/eigencut")
    args = parser.parse_args(arguments)
    if unknown := set(args.inputs) - set(INPUTS):
        parser.error(f"no such input: {', '.join(sorted(unknown))}")
    print("| Input | Command | Binary, s | Python, s | Peer, s |\n|---|---|--:|--:|--:|")
    for name in args.inputs:
        given = INPUTS[name]()
        with tempfile.TemporaryDirectory() as folder:
            source = given.save(Path(folder))
            for command in args.commands:
                job = JOBS[command]
                if not (job.on_graphs if given.is_graph else job.on_points):
                    continue
                line = [str(args.binary.absolute()), command, *source, *job.arguments.format(k=given.groups).split()]
                times = [time_binary(line, Path(folder), args.limit)]
                for is_peer in (False, True):
                    times += ["" if args.binary_only else time_in_process(command, given, args.limit, is_peer=is_peer)]
                print(f"| {name} | {command} | {' | '.join(times)} |", flush=True)
                plain = line[: line.index("--method")] if "--method" in line else line
                for method in methods_of(args.binary, command) if args.methods and command in HAVE_METHODS else ():
                    seconds = time_binary([*plain, "--method", method], Path(folder), args.limit)
                    print(f"| {name} | {command} {method} | {seconds} | | |", flush=True)


if __name__ == "__main__":
    main()
