"""Every solver on one graph, with every answer verified."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from harness import graphs, verify
from harness.solvers import Cost, Job, Solver, SolverError

VERIFIED = "verified"


@dataclass
class Result:
    graph: str
    nodes: int
    edges: int
    solver: str
    # VERIFIED, or why not.
    outcome: str
    # Only a verified answer has a cost.
    cost: Cost | None = None
    residual: float | None = None
    eigenvalues: list[float] | None = None


def measure(
    name: str, graph: graphs.Matrix, solvers: Sequence[Solver], count: int, tolerance: float, limit_s: float
) -> list[Result]:
    """Runs the solvers one after the other on the largest component, which they all get as the same file."""
    graph = graphs.largest_component(graph)
    if not count < graph.shape[0]:
        raise ValueError(f"k must be below the {graph.shape[0]} nodes of the largest component")
    laplacian = graphs.normalized_laplacian(graph)
    results, answers = [], []
    with tempfile.TemporaryDirectory() as folder:
        job = Job(Path(folder, "graph.npz"), Path(folder, "pairs.npz"), count, tolerance, limit_s)
        sp.save_npz(job.graph, graph, compressed=False)
        for solver in solvers:
            result = Result(name, graph.shape[0], graph.nnz // 2, solver.name, VERIFIED)
            results.append(result)
            job.pairs.unlink(missing_ok=True)
            try:
                cost = solver.run(job)
            except SolverError as error:
                result.outcome = str(error)
                continue
            with np.load(job.pairs) as pairs:
                answers.append(
                    (result, cost, verify.check(laplacian, pairs["values"], pairs["vectors"], count, tolerance))
                )

    smallest = verify.smallest_known(laplacian, count, [verdict for _, _, verdict in answers])
    for result, cost, verdict in answers:
        if np.isfinite(verdict.residual):
            result.residual, result.eigenvalues = verdict.residual, verdict.values.tolist()
        if verdict.flaw:
            result.outcome = verdict.flaw
        elif verify.skips_an_eigenvalue(verdict.values, smallest, tolerance):
            result.outcome = "skipped an eigenvalue"
        else:
            result.cost = cost
    return results
