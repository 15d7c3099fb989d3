#!/usr/bin/env python3
"""Cluster generated inputs of several sizes, and give the time, the memory and the serial share of each phase."""

import argparse
import json
import math
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from harness.solvers import SCRIPTS

CLUSTERS = 16
CORES = 64
# The arguments of `generate` for so many nodes. Repeated edges are dropped, which leaves a mean degree of about 20.
INPUTS: dict[str, Callable[[int], str]] = {
    "planted": lambda nodes: f"planted-partition -n {nodes} -k {CLUSTERS} --degree 20.4 --mixing 0.1 --exponent 2.5",
    "grid": lambda nodes: "grid --sides {0},{0}".format(math.ceil(math.sqrt(nodes))),
    "manifold": lambda nodes: f"point-cloud -n {nodes} -k {CLUSTERS} --dims 16 --shape manifold",
    "blobs": lambda nodes: f"point-cloud -n {nodes} -k {CLUSTERS} --dims 16 --shape blobs",
}


def serial_seconds(seconds: float, cpu_seconds: float, threads: int) -> float:
    """S in Amdahl's law, where seconds = S + P / threads and cpu_seconds = S + P. Waiting counts as serial."""
    return min(max((threads * seconds - cpu_seconds) / (threads - 1), 0.0), seconds)


def run(binary: Path, name: str, nodes: int, threads: int, folder: Path) -> dict[str, Any]:
    """The report of one run, with its agreement with the planted groups."""

    def call(arguments: str) -> None:
        subprocess.run([binary, *arguments.split(), "--quiet"], cwd=folder, check=True)

    def labels(file: str) -> Any:
        return np.loadtxt(folder / file, np.int64, skiprows=1, usecols=1)

    recipe = INPUTS[name](nodes)
    source = "--points points.npy" if recipe.startswith("point-cloud") else "edges.tsv"
    call(f"generate {recipe} --truth truth.tsv -o {source.split()[-1]}")
    call(f"cluster {source} -k {CLUSTERS} --threads {threads} -o found.tsv --report report.json")
    agreement = "" if name == "grid" else f"{adjusted_rand_score(labels('truth.tsv'), labels('found.tsv')):.3f}"
    return {**json.loads((folder / "report.json").read_text()), "agreement": agreement}


def print_phases(name: str, report: dict[str, Any]) -> None:
    threads, projected = report["threads"], 0.0
    print(f"\n| Phase of {name} | Seconds | Serial, s | Serial share of the work |\n|---|--:|--:|--:|")
    for phase in report["phases"]:
        serial = serial_seconds(phase["seconds"], phase["cpu_seconds"], threads)
        parallel = (phase["seconds"] - serial) * threads
        projected += serial + parallel / CORES
        print(f"| {phase['name']} | {phase['seconds']:.2f} | {serial:.2f} | {serial / (serial + parallel):.0%} |")
    print(f"\nBy Amdahl's law, {CORES} cores would take {projected:.1f} s.")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS), help=f"some of {', '.join(INPUTS)}")
    parser.add_argument("--nodes", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--threads", type=int, default=2, help="at least 2, and no more than there are idle cores")
    parser.add_argument("--binary", type=Path, default=SCRIPTS.parent / "target/release/eigencut")
    args = parser.parse_args(arguments)
    if not set(args.inputs) <= set(INPUTS) or args.threads < 2:
        parser.error(f"the inputs are {', '.join(INPUTS)}, and a serial share needs two threads or more")
    print("| Input | Nodes | Edges | Seconds | Peak GB | ARI |\n|---|--:|--:|--:|--:|--:|")
    last = {}
    for name in args.inputs:
        for nodes in args.nodes:
            with tempfile.TemporaryDirectory() as folder:
                last[name] = report = run(args.binary.absolute(), name, nodes, args.threads, Path(folder))
            size, peak = report["input"], (report["peak_memory_bytes"] or math.nan) / 1e9
            cells = f"{size['nodes']:,} | {size['edges']:,} | {report['seconds']:.1f} | {peak:.2f}"
            print(f"| {name} | {cells} | {report['agreement']} |", flush=True)
    for name, report in last.items():
        print_phases(name, report)


if __name__ == "__main__":
    main()
