"""The commands of the binary, as functions of a `Graph` or of anything that makes one."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._arrays import Floats, Integers, floats
from ._graph import as_graph
from ._run import Run, RunOptions, count, optional_count

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Eigenpairs(NamedTuple):
    """Eigenvalues in ascending order, a unit column for each, and the norm of each residual."""

    values: Floats
    vectors: Floats
    residuals: Floats


class Labels(NamedTuple):
    """The label of each node, or `None` where no seed reaches it, and its score for each of the classes."""

    labels: NDArray[Any]
    scores: Floats
    classes: list[Any]


class LocalCluster(NamedTuple):
    """The ids of the seeds and then of the other members by falling score, and the conductance of the set."""

    ids: NDArray[Any]
    scores: Floats
    conductance: float


def eigenpairs(
    graph: Any,
    k: int = 6,
    *,
    laplacian: Literal["sym", "rw", "combinatorial"] = "sym",
    solver: str = "auto",
    tol: float = 1e-8,
    **options: "Unpack[RunOptions]",
) -> Eigenpairs:
    """The `k` smallest eigenpairs of a graph's Laplacian, zeros included, each with a residual of at most `tol`.

    `solver` is "auto", "lanczos", "shift-invert", "lobpcg" or "dense".
    """
    with Run(**options) as run:
        return Eigenpairs(*_core.eigenpairs(as_graph(graph, options)._core, count("k", k), laplacian, solver, tol, run))


def matrix_eigenpairs(
    matrix: Any,
    k: int = 6,
    *,
    solver: Literal["lanczos", "lobpcg", "dense"] = "lanczos",
    tol: float = 1e-8,
    start: Any = None,
    **options: "Unpack[RunOptions]",
) -> Eigenpairs:
    """The `k` algebraically smallest eigenpairs of any real symmetric matrix. For the largest, pass its negative.

    `tol` is the largest residual, and `start` may hold guesses of the eigenvectors as columns.
    """
    matrix = _arrays.square(matrix, "")
    parts = (*_arrays.pattern(matrix), floats(matrix.data))
    start = None if start is None else _columns(start)
    with Run(**options) as run:
        return Eigenpairs(*_core.matrix_eigenpairs(parts, count("k", k), solver, tol, start, run))


def solve(graph: Any, b: Any, *, ground: Any = None, tol: float = 1e-8, **options: "Unpack[RunOptions]") -> Floats:
    """Solves (D - W + diag(`ground`)) x = b for a vector, or for each column of a matrix, to a relative residual `tol`.

    On a component without ground, the result is that of the pseudo-inverse. `ground` is a number or one for each node.
    """
    graph = as_graph(graph, options)
    ground = None if ground is None else floats(np.broadcast_to(ground, graph.n_nodes))
    with Run(**options) as run:
        return _core.solve(graph._core, _columns(b), ground, tol, run).reshape(np.shape(b))


def cluster(
    graph: Any,
    n_clusters: int | Literal["auto"] | Sequence[int] = "auto",
    *,
    method: str = "auto",
    rounding: Literal["kmeans", "discretize", "qr"] | None = None,
    solver: str = "auto",
    min_size: int | None = None,
    max_size: int | None = None,
    **options: "Unpack[RunOptions]",
) -> Integers:
    """The cluster of each node, numbered by falling size. Several counts share one solve, and give a column each.

    `method` is any of the binary's, such as "ncut" or "ng-jordan-weiss". With "auto", the nodes of small loose
    components get -1, unless the graph came from points.
    """
    graph, several = as_graph(graph, options), np.ndim(n_clusters) > 0
    arguments = {
        "counts": ",".join(map(str, np.ravel(n_clusters))),
        "method": method,
        "rounding": rounding,
        "solver": solver,
        "min_size": optional_count("min_size", min_size),
        "max_size": optional_count("max_size", max_size),
        "is_of_neighbors": graph._is_of_neighbors,
    }
    with Run(**options) as run:
        partitions = _core.find_clusters(graph._core, graph._points, arguments, run)
    return partitions.T if several else partitions[-1]


def embed(
    graph: Any,
    n_components: int = 2,
    *,
    method: Literal["diffusion", "eigenmap", "commute"] = "diffusion",
    time: int | None = None,
    **options: "Unpack[RunOptions]",
) -> Floats:
    """Coordinates for each node. `time` is the number of steps of a diffusion map, by default from the spectrum."""
    dimensions, time = count("n_components", n_components), optional_count("time", time, least=0)
    with Run(**options) as run:
        return _core.embed(as_graph(graph, options)._core, dimensions, method, time, None, run)[0]


def pseudotime(graph: Any, root: Hashable, n_components: int = 10, **options: "Unpack[RunOptions]") -> Floats:
    """Diffusion pseudotime from the node `root`, from 0 to 1, and infinite outside its component."""
    graph = as_graph(graph, options)
    with Run(**options) as run:
        return _core.pseudotime(graph._core, int(graph.index([root])[0]), count("n_components", n_components), run)


def distances(
    graph: Any,
    pairs: Iterable[tuple[Hashable, Hashable]],
    *,
    kind: Literal["diffusion", "resistance", "commute", "amplified"] = "diffusion",
    time: int | None = None,
    **options: "Unpack[RunOptions]",
) -> Floats:
    """The distance between the two nodes of each pair of ids. `time` is the steps of the diffusion distance."""
    graph = as_graph(graph, options)
    is_array = isinstance(pairs, np.ndarray) and pairs.shape[1:] == (2,)
    ends = graph.index(np.ravel(np.asarray(pairs)) if is_array else [end for u, v in pairs for end in (u, v)])
    with Run(**options) as run:
        return _core.distances(graph._core, ends, kind, optional_count("time", time, least=0), run)


def label(
    graph: Any,
    seeds: Mapping[Any, Any],
    *,
    method: str = "auto",
    alpha: float | None = None,
    **options: "Unpack[RunOptions]",
) -> Labels:
    """Spreads the labels of a few nodes, given by id in a dictionary or a Series, to every node.

    `method` is any of the binary's, such as "harmonic", "zhou" (which takes `alpha`) or "poisson".
    """
    if not hasattr(seeds, "keys"):
        raise ValueError("seeds must give a label for each of some nodes, as a dictionary or a Series")
    graph, seeds = as_graph(graph, options), dict(seeds)
    classes = sorted(set(seeds.values()))
    places = {name: place for place, name in enumerate(classes)}
    given = np.full(graph.n_nodes, -1, np.int64)
    given[graph.index(seeds)] = [places[name] for name in seeds.values()]
    with Run(**options) as run:
        found, scores, _ = _core.label(graph._core, given, method, alpha, run)
    return Labels(np.fromiter([*classes, None], object)[found], scores, classes)


def local_cluster(
    graph: Any,
    seeds: Iterable[Hashable],
    *,
    method: Literal["pagerank", "fiedler"] = "pagerank",
    max_size: int | None = None,
    **options: "Unpack[RunOptions]",
) -> LocalCluster:
    """A set of low conductance around the nodes with these ids."""
    graph, max_size = as_graph(graph, options), optional_count("max_size", max_size)
    with Run(**options) as run:
        nodes, scores, conductance = _core.local_cluster(graph._core, graph.index(seeds), method, max_size, run)
    return LocalCluster(graph.ids[nodes], scores, conductance)


def nearest_neighbors(
    points: Any,
    n_neighbors: int = 10,
    *,
    queries: Any = None,
    metric: str = "euclidean",
    exact: bool = False,
    **options: "Unpack[RunOptions]",
) -> tuple[Integers, Floats]:
    """The indices and distances of the nearest other points of each point, or of the points nearest to each query.

    `metric` is "euclidean" or "cosine". Without `exact`, a large search in many dimensions is approximate.
    """
    rows, queries = _arrays.rows(points), None if queries is None else _arrays.rows(queries)
    with Run(**options) as run:
        return _core.nearest_neighbors(rows, queries, count("n_neighbors", n_neighbors), metric, exact, run)


def _columns(vectors: Any) -> Floats:
    array = floats(vectors)
    if array.ndim not in (1, 2) or array.size == 0 or not np.isfinite(array).all():
        raise ValueError("expected a vector, or a matrix with vectors as columns, of finite numbers")
    return array.reshape(len(array), -1)
