#!/usr/bin/env python3
"""Time eigencut's solvers and every installed peer on real graphs, and verify each answer."""

import argparse
import os
import platform
import sys
from collections.abc import Sequence
from pathlib import Path

from harness import graphs, manifest, report
from harness.measure import VERIFIED, Result, measure
from harness.solvers import SCRIPTS, Eigencut, Solver, SolverError, installed_peers

ROOT = SCRIPTS.parent


def absolute(path: str) -> Path:
    # Not resolved: the Python of a virtual environment is a link, and works only under its own name.
    return Path(path).absolute()


def names(text: str) -> list[str]:
    return [] if text == "none" else text.split(",")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("graphs", nargs="*", default=["standard"], help="names or suites of the manifest, or your own files")
    add("--from", dest="local", type=Path, help="take the manifest's graphs from this folder, and download nothing")
    add("--fetch-only", action="store_true", help="get the graphs, and run nothing")
    add("-k", type=int, default=16, help="the number of eigenpairs")
    add("--tol", type=float, default=1e-8, help="the largest residual")
    add("--solvers", type=names, default="auto,lanczos,shift-invert,lobpcg", help="eigencut's solvers, or none")
    add("--peers", type=names, help="only these of the installed peers, or none")
    add("--python", type=absolute, action="append", default=[], help="a further Python with peers; may be repeated")
    add("--limit", type=float, default=120, help="seconds after which a run is stopped")
    add("--repeats", type=int, default=2, help="timed runs of each of eigencut's solvers")
    add("--binary", type=absolute, default=ROOT / "target/release/eigencut", help="the program")
    add("--manifest", type=Path, default=ROOT / "datasets/manifest.toml", help="the list of graphs")
    add("--downloads", type=Path, default=ROOT / "datasets/downloads", help="where downloads are kept")
    add("--out", type=Path, default=ROOT / "benches/results", help="where results.md, .json and .png go")
    return parser


def choose_graphs(args: argparse.Namespace) -> list[manifest.Dataset | Path]:
    datasets = manifest.load(args.manifest)
    chosen: list[manifest.Dataset | Path] = []
    for word in args.graphs:
        listed: list[manifest.Dataset | Path] = [
            dataset for dataset in datasets if word in (dataset.name, dataset.suite)
        ]
        if not (listed or Path(word).is_file()):
            known = dict.fromkeys([each.suite for each in datasets] + [each.name for each in datasets])
            raise ValueError(f"{word} is neither a file nor one of {', '.join(known)}")
        chosen += [graph for graph in listed or [Path(word)] if graph not in chosen]
    return chosen


def choose_solvers(args: argparse.Namespace) -> list[Solver]:
    if args.k < 2 or args.repeats < 1:
        raise ValueError("-k must be at least 2, and --repeats at least 1")
    if args.solvers and not args.binary.is_file():
        raise ValueError(f"{args.binary} is missing; run cargo build --release, or pass --binary")
    peers = installed_peers([Path(sys.executable), *args.python])
    if missing := set(args.peers or ()) - {peer.name for peer in peers}:
        raise ValueError(f"not installed: {', '.join(sorted(missing))}; there are {', '.join(p.name for p in peers)}")
    ours = [Eigencut(args.binary, solver, args.repeats) for solver in args.solvers]
    return [*ours, *(peer for peer in peers if args.peers is None or peer.name in args.peers)]


def run_graph(chosen: manifest.Dataset | Path, solvers: Sequence[Solver], args: argparse.Namespace) -> list[Result]:
    path = chosen if isinstance(chosen, Path) else manifest.obtain(chosen, args.local, args.downloads)
    if args.fetch_only:
        print(path)
        return []
    graph = graphs.read(path)
    if isinstance(chosen, Path):
        return measure(str(chosen), graph, solvers, args.k, args.tol, args.limit)
    if (size := (graph.shape[0], graph.nnz // 2)) != (chosen.nodes, chosen.edges):
        listed = f"the manifest lists {chosen.nodes} and {chosen.edges}"
        raise ValueError(
            f"{path} has {size[0]} nodes and {size[1]} edges, but {listed}; name the file to run it anyway"
        )
    return measure(chosen.name, graph, solvers, args.k, args.tol, args.limit)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 1 if a graph could not be had, or if eigencut gave a wrong answer or its default solver none."""
    parser = build_parser()
    args = parser.parse_args(arguments)
    try:
        chosen, solvers = choose_graphs(args), [] if args.fetch_only else choose_solvers(args)
    except (OSError, ValueError, SolverError) as error:
        parser.error(str(error))
    settings = {"k": args.k, "tolerance": args.tol, "system": platform.platform(), "cores": os.cpu_count()}
    results: list[Result] = []
    failed = False
    for graph in chosen:
        try:
            found = run_graph(graph, solvers, args)
        except (manifest.FetchError, OSError, EOFError, ValueError) as error:
            print(f"{graph.name}: {error}", file=sys.stderr)
            failed = True
            continue
        if found:
            results += found
            print(report.table(found), flush=True)
            report.write(args.out, results, settings)
    if results:
        print(f"{report.speedup_table(results)}\nThe table, JSON and plot are in {args.out}")
    ours = [result for result in results if result.solver.startswith(report.OURS) and result.outcome != VERIFIED]
    return int(failed or any(result.solver == report.DEFAULT or result.residual is not None for result in ours))


if __name__ == "__main__":
    sys.exit(main())
