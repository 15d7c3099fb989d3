"""Other eigensolvers, each set up as an expert would, for the smallest eigenpairs of the normalised Laplacian.

This module is a process of its own, in any Python that has NumPy and SciPy:

    python -m harness.peers                                    lists the peers that this Python can run
    python -m harness.peers PEER GRAPH.npz K TOL PAIRS.npz     solves, and prints the cost as JSON
"""

import importlib
import importlib.util
import json
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, eigsh, lobpcg, splu

from harness.graphs import Floats, Matrix, normalized_laplacian

Pairs = tuple[Floats, Floats]

# Makes the singular Laplacian definite, and lies below the second eigenvalue of any graph in the manifest.
SHIFT = 1e-9


class Problem:
    def __init__(self, graph: Matrix, count: int, tolerance: float) -> None:
        self.graph, self.count, self.tolerance = graph, count, tolerance
        self.laplacian = normalized_laplacian(graph)
        self.identity = sp.eye_array(graph.shape[0], format="csr")
        self.root_degrees = np.sqrt(graph.sum(axis=1))
        self.basis_size = min(max(3 * count, 40), graph.shape[0])
        self.products = 0

    def counted(self, apply: Callable[[Floats], Floats]) -> Any:
        """An operator that counts the vectors that it is applied to."""

        def counting(vectors: Floats) -> Floats:
            self.products += vectors.size // len(vectors)
            return apply(vectors)

        return LinearOperator(self.graph.shape, matvec=counting, matmat=counting, dtype=np.float64)

    def shifted(self) -> Matrix:
        return self.laplacian + SHIFT * self.identity


def arpack(problem: Problem) -> Pairs:
    walk = problem.counted((problem.identity - problem.laplacian).dot)
    values, vectors = eigsh(walk, problem.count, which="LA", ncv=problem.basis_size, tol=problem.tolerance)
    return 1 - values, vectors


def arpack_superlu(problem: Problem) -> Pairs:
    factor = splu(problem.shifted().tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    inverse = problem.counted(factor.solve)
    pairs: Pairs = eigsh(problem.laplacian, problem.count, sigma=-SHIFT, OPinv=inverse, tol=problem.tolerance / 2)
    return pairs


def lobpcg_pyamg(problem: Problem) -> Pairs:
    import pyamg

    hierarchy = pyamg.smoothed_aggregation_solver(problem.shifted(), B=problem.root_degrees[:, None])
    guesses = np.random.default_rng(0).normal(size=(len(problem.root_degrees), problem.count + 3))
    start = np.column_stack([problem.root_degrees, guesses])
    operator, cycle = problem.counted(problem.laplacian.dot), problem.counted(hierarchy.aspreconditioner().dot)
    values, vectors = lobpcg(operator, start, M=cycle, largest=False, tol=problem.tolerance, maxiter=1000)
    return values[: problem.count], vectors[:, : problem.count]


def primme_with(problem: Problem, *, approximate_cholesky: bool) -> Pairs:
    import primme

    roots, options = problem.root_degrees[:, None], {}
    if approximate_cholesky:
        import apxchol

        factor = apxchol.factorize(sp.csc_matrix(sp.diags_array(problem.graph.sum(axis=1)) - problem.graph))

        def precondition(vectors: Floats) -> Floats:
            scaled = roots * vectors.reshape(len(roots), -1)
            return np.asarray(roots * np.column_stack([factor.apply(column.copy()) for column in scaled.T]))

        options = {"OPinv": problem.counted(precondition), "method": "PRIMME_DEFAULT_MIN_MATVECS"}
    # PRIMME's tolerance is relative to the norm, which is at most 2.
    null, operator = roots / np.linalg.norm(roots), problem.counted(problem.laplacian.dot)
    values, vectors = primme.eigsh(
        operator, problem.count - 1, which="SA", lock=null, tol=problem.tolerance / 2, **options
    )
    return np.append(0.0, values), np.column_stack([null, vectors])


def slepc_with(problem: Problem, *, cholmod: bool) -> Pairs:
    """Krylov-Schur, on the inverse or on the matrix whose largest eigenvalues are wanted."""
    from petsc4py import PETSc
    from slepc4py import SLEPc

    rows = problem.laplacian if cholmod else problem.identity - problem.laplacian
    matrix = PETSc.Mat().createAIJ(rows.shape, csr=(rows.indptr, rows.indices, rows.data))
    matrix.setOption(PETSc.Mat.Option.SPD if cholmod else PETSc.Mat.Option.SYMMETRIC, True)
    inverse = f"-st_type sinvert -eps_target {-SHIFT} -st_pc_type cholesky -st_pc_factor_mat_solver_type cholmod"
    PETSc.Options().insertString(
        f"-eps_hermitian -eps_nev {problem.count} -eps_ncv {problem.basis_size} -eps_tol {problem.tolerance} "
        f"-eps_max_it 100000 {inverse if cholmod else '-eps_largest_real'}"
    )
    PETSc.Log.begin()
    solver = SLEPc.EPS().create()
    solver.setOperators(matrix)
    solver.setFromOptions()
    solver.solve()
    problem.products = sum(int(PETSc.Log.Event(name).getPerfInfo()["count"]) for name in ("MatMult", "MatSolve"))
    vectors = [matrix.createVecRight() for _ in range(problem.count)]
    values = np.array([solver.getEigenpair(index, vector).real for index, vector in enumerate(vectors)])
    return (values if cholmod else 1 - values), np.column_stack([vector.array for vector in vectors])


def scikit_learn(problem: Problem) -> Pairs:
    from sklearn.manifold import spectral_embedding

    embedding = spectral_embedding(problem.graph, n_components=problem.count, drop_first=False, random_state=0)
    vectors = problem.root_degrees[:, None] * embedding
    vectors /= np.linalg.norm(vectors, axis=0)
    return (vectors * (problem.laplacian @ vectors)).sum(axis=0), vectors


# Each peer, and the modules that it needs beside SciPy.
PEERS: dict[str, tuple[Callable[[Problem], Pairs], list[str]]] = {
    "arpack": (arpack, []),
    "arpack-superlu": (arpack_superlu, []),
    "lobpcg-pyamg": (lobpcg_pyamg, ["pyamg"]),
    "primme": (partial(primme_with, approximate_cholesky=False), ["primme"]),
    "primme-apxchol": (partial(primme_with, approximate_cholesky=True), ["primme", "apxchol"]),
    "slepc": (partial(slepc_with, cholmod=False), ["slepc4py.SLEPc"]),
    "slepc-cholmod": (partial(slepc_with, cholmod=True), ["slepc4py.SLEPc"]),
    "scikit-learn": (scikit_learn, ["sklearn.manifold"]),
}


def installed() -> list[str]:
    def has(module: str) -> bool:
        return importlib.util.find_spec(module.partition(".")[0]) is not None

    return [name for name, (_, modules) in PEERS.items() if all(map(has, modules))]


def peak_memory_bytes() -> int:
    # On Linux, getrusage also counts the process that started this one.
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def solve(name: str, graph: str, count: str, tolerance: str, pairs: str) -> dict[str, float | None]:
    """Imports, reading the graph and forming its Laplacian stay out of the time."""
    solver, modules = PEERS[name]
    for module in modules:
        importlib.import_module(module)
    problem = Problem(sp.csr_array(sp.load_npz(graph)), int(count), float(tolerance))
    started = time.perf_counter()
    values, vectors = solver(problem)
    seconds, peak = time.perf_counter() - started, peak_memory_bytes()
    np.savez(pairs, values=values, vectors=vectors)
    return {"seconds": seconds, "peak_memory_bytes": peak, "products": problem.products or None}


if __name__ == "__main__":
    print(json.dumps(solve(*sys.argv[1:]) if sys.argv[1:] else installed()))
