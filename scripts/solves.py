#!/usr/bin/env python3
"""Time one Laplacian solve, set-up included, by the Python package and by apxchol, and recompute both residuals."""

import argparse
import time
from pathlib import Path

import apxchol
import eigencut
import numpy as np
import scipy.sparse as sp

from harness import graphs

TOLERANCE = 1e-8
REPEATS = 2


def compare(path: Path) -> str:
    graph = graphs.largest_component(graphs.read(path))
    laplacian = sp.csc_matrix(sp.diags_array(graph.sum(axis=1)) - graph)
    right = np.random.default_rng(0).standard_normal(graph.shape[0])
    right -= right.mean()
    cells = [path.name]
    for is_ours in (True, False):
        best = np.inf
        for _ in range(REPEATS):
            started = time.perf_counter()
            if is_ours:
                solution = eigencut.solve(graph, right, tol=TOLERANCE)
            else:
                solution = apxchol.factorize(laplacian, keep_factor=False).solve(right, rtol=TOLERANCE).x
            best = min(best, time.perf_counter() - started)
        cells += [f"{best:.2f}", f"{np.linalg.norm(laplacian @ solution - right) / np.linalg.norm(right):.1e}"]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path, help="graph files")
    paths = parser.parse_args().graphs
    print("| Graph | eigencut, s | Residual | apxchol, s | Residual |\n|---|--:|--:|--:|--:|")
    for path in paths:
        print(compare(path), flush=True)
