"""Graphs as SciPy matrices. Nothing here uses eigencut, so that it can check eigencut."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import scipy.io
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

Matrix: TypeAlias = Any  # a scipy.sparse.csr_array
Floats: TypeAlias = NDArray[np.float64]

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def uncompressed_name(name: str) -> str:
    return (Path(name).stem if Path(name).suffix in OPENERS else name).lower()


def read(path: Path) -> Matrix:
    """The undirected graph in a file, without loops. An edge that is listed twice keeps its larger weight."""
    kind = Path(uncompressed_name(path.name)).suffix
    if kind == ".npz":
        return _undirected(sp.load_npz(path))
    with OPENERS.get(path.suffix, open)(path, "rt", encoding="utf-8-sig") as file:
        if kind == ".mtx":
            return _undirected(scipy.io.mmread(io.BytesIO(file.read().encode())))
        return _undirected({".graph": _metis, ".gr": _dimacs}.get(kind, _edge_list)(file))


def largest_component(graph: Matrix) -> Matrix:
    labels = connected_components(graph, directed=False)[1]
    nodes = np.flatnonzero(labels == np.bincount(labels).argmax())
    return graph[nodes][:, nodes].sorted_indices()


def normalized_laplacian(graph: Matrix) -> Matrix:
    scale = sp.diags_array(1 / np.sqrt(graph.sum(axis=1)))
    return sp.csr_array(sp.eye_array(graph.shape[0]) - scale @ graph @ scale)


def _undirected(matrix: Matrix) -> Matrix:
    matrix = sp.csr_array(matrix, dtype=np.float64)
    if not np.all(np.isfinite(matrix.data) & (matrix.data >= 0)):
        raise ValueError("a weight is negative or not finite")
    upper = sp.triu(matrix.maximum(matrix.T), k=1)
    graph = sp.csr_array(upper + upper.T)
    graph.eliminate_zeros()
    # Several peers take only 32-bit indices.
    index = np.int32 if graph.nnz < 2**31 else np.int64
    return sp.csr_array((graph.data, graph.indices.astype(index), graph.indptr.astype(index)), shape=graph.shape)


def _from_arcs(nodes: int, ends: NDArray[Any], weights: Floats | None) -> Matrix:
    """A matrix in which repeated arcs do not add up."""
    if weights is None:
        return sp.csr_array((np.ones(len(ends), dtype=bool), tuple(ends.T)), shape=(nodes, nodes))
    heaviest_first = np.argsort(-weights)
    kept = heaviest_first[np.unique(ends[heaviest_first] @ [nodes, 1], return_index=True)[1]]
    return sp.csr_array((weights[kept], tuple(ends[kept].T)), shape=(nodes, nodes))


def _edge_list(file: IO[str]) -> Matrix:
    """Integer ids and an optional weight, below comments and at most one header."""
    lines = (line.replace(",", " ") for line in file if line.strip() and line[0] not in "#%")
    first = next(lines, "")
    if not first.lstrip()[:1].isdigit():
        first = next(lines, "")
    if not first:
        raise ValueError("the file has no edges")

    def all_lines() -> Iterator[str]:
        yield first
        yield from lines

    weighted = len(first.split()) > 2
    columns = np.dtype([("ends", np.int64, 2), *[("weight", np.float64)] * weighted])
    table = np.loadtxt(all_lines(), dtype=columns, usecols=range(2 + weighted), ndmin=1)
    ids, ends = np.unique(table["ends"], return_inverse=True)
    return _from_arcs(len(ids), ends.reshape(-1, 2), table["weight"] if weighted else None)


def _dimacs(file: IO[str]) -> Matrix:
    """Arc lengths are not affinities, so the graph is unweighted."""
    lines = (line for line in file if line.strip() and line[0] != "c")
    nodes = int(next(lines).split()[2])
    ends = np.loadtxt((line.lstrip("ae") for line in lines), dtype=np.int64, usecols=(0, 1), ndmin=2)
    return _from_arcs(nodes, ends - 1, None)


def _metis(file: IO[str]) -> Matrix:
    lines = (line.split() for line in file if not line.startswith("%"))
    header = next(lines)
    has_size, has_node_weights, weighted = map(int, "".join(header[2:3]).zfill(3))
    leading = has_size + has_node_weights * int("".join(header[3:4]) or 1)
    rows = [words[leading:] for words in lines]
    entries = np.array([word for row in rows for word in row], dtype=np.float64).reshape(-1, 1 + weighted)
    sources = np.repeat(np.arange(len(rows)), [len(row) // (1 + weighted) for row in rows])
    ends = np.column_stack([sources, entries[:, 0].astype(np.int64) - 1])
    return _from_arcs(int(header[0]), ends, entries[:, 1] if weighted else None)
