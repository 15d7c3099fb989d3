"""The graph, from whatever form users have it in."""

import os
import re
import sys
from collections.abc import Hashable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from . import _arrays, _core
from ._arrays import Indices, Rows, floats
from ._run import Run, RunOptions, count

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Affinity(NamedTuple):
    """How to build a graph from points. `Graph.from_points` describes the fields."""

    n_neighbors: int = 10
    metric: str = "euclidean"
    exact: bool = False
    mutual: bool = False
    radius: float | None = None
    weights: str | None = None
    sigma: float | None = None
    density_normalization: float = 0.0
    connect: bool = False


class Graph:
    """An undirected graph with positive weights. Results have a row for each node, in the order of `ids`.

    An edge that is given in both directions, or twice, keeps its largest weight, except that the parallel edges
    of a NetworkX `MultiGraph` add up. Self-loops are dropped.

    Parameters
    ----------
    data : matrix, DataFrame, NetworkX graph, AnnData or path
        A square adjacency matrix, sparse or dense; a table of edges whose ends have usual names, such as `source` and
        `target`, or else come first; an AnnData with `obsp["connectivities"]`; or a file in any format that the binary
        reads.
    weight : str or None
        The column or edge attribute that holds the weights, if there is one. `None` gives every edge weight 1.

    Attributes
    ----------
    changes : list of str
        What reading a file dropped, merged or assumed.
    """

    def __init__(self, data: Any, *, weight: str | None = "weight", **options: "Unpack[RunOptions]") -> None:
        self.changes: list[str] = []
        self._points: Rows | None = None
        self._is_of_neighbors = False
        self._ids: Any = None
        with Run(**options) as run:
            self._core: _core.Graph = self._build(data, weight, run)
        if self.n_nodes == 0:
            raise ValueError("the graph has no nodes")

    def _build(self, data: Any, weight: str | None, run: Run) -> _core.Graph:
        if isinstance(data, _core.Graph):
            return data
        if isinstance(data, str | os.PathLike):
            if weight not in ("weight", None):
                raise ValueError("to choose a file's column of weights, read it with pandas")
            Path(data).stat()
            graph, self._ids, self.changes = _core.Graph.read(data, weight is None, run)
            return graph
        if _is(data, "networkx", "Graph"):
            self._ids = list(data)
            return _from_networkx(data, self._places, weight, run)
        if _is(data, "anndata", "AnnData"):
            if "connectivities" not in data.obsp:
                raise ValueError("the AnnData has no neighbour graph; run eigencut.anndata.neighbors first")
            self._ids, data = data.obs_names.to_numpy(), data.obsp["connectivities"]
        elif _is(data, "pandas", "DataFrame"):
            if not data.index.equals(data.columns):
                graph, self._ids = _from_edge_table(data, weight, run)
                return graph
            self._ids = data.index.to_numpy()
        matrix = _arrays.square(data, "; for points, use Graph.from_points")
        return from_matrix(matrix if weight else matrix != 0, run)

    @classmethod
    def from_points(
        cls,
        points: Any,
        n_neighbors: int = 10,
        *,
        metric: str = "euclidean",
        exact: bool = False,
        mutual: bool = False,
        radius: float | None = None,
        weights: str | None = None,
        sigma: float | None = None,
        density_normalization: float = 0.0,
        connect: bool = False,
        **options: "Unpack[RunOptions]",
    ) -> "Graph":
        """The similarity graph of a dense or sparse table of points, as the binary's `--points` builds it.

        Parameters
        ----------
        n_neighbors : int
            The neighbours of each point.
        metric : {"euclidean", "cosine"}
        exact : bool
            Find the true neighbours, however long that takes.
        mutual : bool
            Join two points only if each is a neighbour of the other.
        radius : float, optional
            Join all points within this distance. `inf` joins all.
        weights : {"adaptive", "binary", "gaussian", "local-scaling", "cosine"}
            By default "adaptive", or "gaussian" with a `sigma`.
        sigma : float, optional
            The width of the Gaussian weights exp(-d^2 / sigma^2).
        density_normalization : float
            Divide each weight by the degrees of its ends to this power, from 0 to 1.
        connect : bool
            Join the components by weak edges between close points.
        """
        neighbors, rows = count("n_neighbors", n_neighbors), _arrays.rows(points)
        affinity = Affinity(neighbors, metric, exact, mutual, radius, weights, sigma, density_normalization, connect)
        with Run(**options) as run:
            graph = cls(_core.Graph.from_points(rows, affinity, run))
        graph._points = rows
        return graph

    @classmethod
    def from_neighbors(
        cls, indices: Any, distances: Any, n_neighbors: int | None = None, **options: "Unpack[RunOptions]"
    ) -> "Graph":
        """The graph of neighbour lists: two arrays with a row for each point, of which `n_neighbors` are used."""
        indices, distances = np.asarray(indices), floats(distances)
        if indices.ndim != 2 or indices.shape != distances.shape or indices.dtype.kind not in "iu":
            raise ValueError("indices must be integers with a row for each point, and distances of the same shape")
        if indices.size == 0 or not 0 <= indices.min() <= indices.max() < len(indices):
            raise ValueError(f"the indices must be from 0 to {len(indices) - 1}")
        affinity = Affinity(count("n_neighbors", indices.shape[1] if n_neighbors is None else n_neighbors))
        indices = np.require(indices, np.uint32, ["C", "A"])
        with Run(**options) as run:
            graph = cls(_core.Graph.from_neighbors(indices, distances, affinity, run))
        graph._is_of_neighbors = True
        return graph

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return self._core.n_nodes

    @property
    def n_edges(self) -> int:
        """The number of undirected edges."""
        return self._core.n_edges

    @cached_property
    def ids(self) -> NDArray[Any]:
        """The id of each node: its name in the input, or its row."""
        if isinstance(self._ids, list):
            return np.fromiter(self._ids, object, self.n_nodes)
        return np.arange(self.n_nodes) if self._ids is None else np.asarray(self._ids)

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {node: place for place, node in enumerate(self._ids)}

    def index(self, ids: Iterable[Hashable]) -> Indices:
        """The row of each of these nodes."""
        if isinstance(ids, str) or not isinstance(ids, Iterable):
            raise ValueError(f"expected a list of nodes, such as [{ids!r}]")
        if self._ids is None:
            rows = np.asarray(ids if isinstance(ids, np.ndarray) else list(ids))
            if rows.size and (rows.dtype.kind not in "iu" or not 0 <= rows.min() <= rows.max() < self.n_nodes):
                raise ValueError(f"the nodes of this graph are the integers from 0 to {self.n_nodes - 1}")
            return rows.astype(np.uint32)
        try:
            return np.fromiter((self._places[node] for node in ids), np.uint32)
        except KeyError as missing:
            raise ValueError(f"{missing} is not a node of the graph") from None

    def to_scipy(self) -> Any:
        """The adjacency matrix, as a `scipy.sparse.csr_array`."""
        weights, targets, offsets = self._core.to_csr()
        index = np.int32 if max(len(targets), self.n_nodes) < 2**31 else np.int64
        return sp.csr_array((weights, targets.astype(index), offsets.astype(index)), shape=(self.n_nodes,) * 2)

    def __reduce__(self) -> tuple[Any, ...]:
        state = {name: getattr(self, name) for name in ("changes", "_ids", "_points", "_is_of_neighbors")}
        return Graph, (self.to_scipy(),), state

    def __repr__(self) -> str:
        return f"<eigencut.Graph with {self.n_nodes} nodes and {self.n_edges} edges>"


def as_graph(data: Any, options: RunOptions) -> Graph:
    return data if isinstance(data, Graph) else Graph(data, n_jobs=options.get("n_jobs"))


def from_matrix(matrix: Any, run: Run, average: bool = False) -> _core.Graph:
    """The graph of a canonical csr matrix. An entry that differs from its mirror image gives the larger or the mean."""
    weights = floats(matrix.data)
    graph = _core.Graph.from_symmetric(*_arrays.pattern(matrix), weights, run)
    if graph is not None:
        return graph
    if np.any(weights < 0):
        raise ValueError("Negative values in data passed as an adjacency matrix; a weight is a similarity")
    entries = matrix.tocoo()
    ends = np.column_stack([entries.row, entries.col]).astype(np.uint32).reshape(-1)
    return _core.Graph.from_edges(matrix.shape[0], ends, weights / 2 if average else weights, average, run)


def _is(data: Any, module: str, name: str) -> bool:
    """Tests for a class of an optional package without importing it."""
    return module in sys.modules and isinstance(data, getattr(sys.modules[module], name))


def _from_networkx(graph: Any, places: dict[Hashable, int], weight: str | None, run: Run) -> _core.Graph:
    if weight not in ("weight", None) and not any(weight in edge[2] for edge in graph.edges(data=True)):
        raise ValueError(f"no edge has the attribute {weight!r}")
    ends = np.fromiter((places[end] for edge in graph.edges() for end in edge), np.uint32)
    weights = np.fromiter((edge[2] for edge in graph.edges(data=weight, default=1)), float) if weight else None
    return _core.Graph.from_edges(len(places), ends, weights, graph.is_multigraph() and not graph.is_directed(), run)


def _ends_of(table: Any, weight: str | None) -> Any:
    """The two columns that a file with this header would give as the ends."""
    plain = {re.sub(r"[\W_]", "", str(name).lower()): name for name in table.columns}
    named = ([plain[end] for end in pair] for pair in _core.END_NAMES if set(pair) <= set(plain))
    ends = table[next(named, [name for name in table.columns if name not in (weight, "weight")][:2])]
    if ends.shape[1] != 2:
        raise ValueError("a table of edges needs two columns of ids")
    if (ends.select_dtypes("floating") % 1 > 0).any(axis=None):
        raise ValueError(f"the ids in {list(ends.columns)} have fractions; for points, use Graph.from_points")
    return ends


def _from_edge_table(table: Any, weight: str | None, run: Run) -> tuple[_core.Graph, Any]:
    ends = _ends_of(table, weight)
    others = [name for name in table.columns if name not in ends.columns]
    if weight is not None and weight not in others and (others or weight != "weight"):
        raise ValueError(f"no column is named {weight!r}; pass Graph(table, weight=...) one of {[*others, None]}")
    pandas = sys.modules["pandas"]
    codes, ids = pandas.factorize(pandas.concat([ends.iloc[:, 0], ends.iloc[:, 1]]), sort=True)
    if np.any(codes < 0):
        raise ValueError("an edge has a missing id")
    weights = floats(table[weight]) if weight in others else None
    pairs = codes.reshape(2, -1).T.astype(np.uint32, order="C").reshape(-1)
    return _core.Graph.from_edges(len(ids), pairs, weights, False, run), ids.to_numpy()
