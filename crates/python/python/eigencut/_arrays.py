"""Arrays in the layouts that the compiled functions borrow. Those that already have one are not copied."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.uint32]
Offsets: TypeAlias = NDArray[np.uintp]

MOST_NODES = 2**32 - 2


class Rows(NamedTuple):
    """Points: their stored values row after row, and the offsets and column indices if they are sparse."""

    values: NDArray[Any]
    columns: int
    pattern: tuple[Offsets, Indices] | None


def floats(values: Any) -> Floats:
    if np.iscomplexobj(values):
        raise ValueError("complex numbers are not supported")
    return np.require(values, np.float64, ["C", "A", "E"])


def pattern(matrix: Any) -> tuple[Offsets, Indices]:
    """The offsets and indices of a csr matrix."""
    if max(matrix.shape) > MOST_NODES:
        raise ValueError(f"the shape {matrix.shape} exceeds the limit of {MOST_NODES}")
    indices = matrix.indices.view(np.uint32) if matrix.indices.dtype == np.int32 else matrix.indices
    return matrix.indptr.astype(np.uintp), np.require(indices, np.uint32, ["C", "A"])


def canonical(matrix: Any) -> Any:
    """A csr matrix with sorted indices and no duplicates. The caller's is left as it is."""
    matrix = matrix.tocsr() if sp.issparse(matrix) else sp.csr_array(floats(matrix))
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def square(matrix: Any, remedy: str) -> Any:
    """A square matrix as `canonical` gives it."""
    shape = np.shape(matrix)
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"the matrix must be square, and its shape is {shape}{remedy}")
    return canonical(matrix)


def rows(points: Any) -> Rows:
    """A table of points, dense or sparse, in its own number type."""
    sparse = sp.issparse(points)
    points = canonical(points) if sparse else np.asarray(points)
    if points.ndim != 2 or points.shape[0] == 0:
        raise ValueError(f"points must be a matrix with a row for each, and the shape is {points.shape}")
    values = points.data if sparse else points
    is_supported = values.dtype.isnative and (values.dtype.kind in "iu" or values.dtype in (np.float32, np.float64))
    values = np.require(values, None, ["C", "A"]) if is_supported else floats(values)
    return Rows(values.reshape(-1), points.shape[1], pattern(points) if sparse else None)
