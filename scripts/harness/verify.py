"""Checking eigenpairs against the matrix, and against each other for a skipped eigenvalue."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.linalg

from harness.graphs import Floats, Matrix

# A solver that stops just at the tolerance must not fail on the rounding of this check.
RESIDUAL_SLACK = 1.01
ORTHONORMALITY = 1e-7
# Graphs up to this size are also solved densely.
DENSE_NODES = 2000


@dataclass(frozen=True)
class Verdict:
    values: Floats
    residual: float
    # What is wrong with the pairs, if anything.
    flaw: str | None


def check(laplacian: Matrix, values: Floats, vectors: Floats, count: int, tolerance: float) -> Verdict:
    """Whether these are `count` orthonormal eigenpairs to the tolerance."""
    if values.shape != (count,) or vectors.shape != (laplacian.shape[0], count):
        return Verdict(values, np.inf, "wrong shape")
    residual = float(np.linalg.norm(laplacian @ vectors - vectors * values, axis=0).max())
    flaw = None
    if not residual <= RESIDUAL_SLACK * tolerance:
        flaw = "residual too large"
    elif np.abs(vectors.T @ vectors - np.eye(count)).max() > max(ORTHONORMALITY, 10 * tolerance):
        flaw = "not orthonormal"
    return Verdict(np.sort(values), residual, flaw)


def smallest_known(laplacian: Matrix, count: int, verdicts: Sequence[Verdict]) -> Floats:
    """The best upper bound on each of the smallest eigenvalues.

    By Courant-Fischer, the i-th value of any orthonormal eigenpairs is at least the i-th eigenvalue.
    """
    bounds = [np.append(0.0, np.full(count - 1, np.inf)), *(each.values for each in verdicts if each.flaw is None)]
    if laplacian.shape[0] <= DENSE_NODES:
        bounds.append(scipy.linalg.eigvalsh(laplacian.toarray())[:count])
    return np.asarray(np.min(bounds, axis=0))


def skips_an_eigenvalue(values: Floats, smallest: Floats, tolerance: float) -> bool:
    return bool(np.any(values > smallest * (1 + max(1e-5, tolerance)) + 1e-3 * tolerance))
