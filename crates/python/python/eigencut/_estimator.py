"""What the estimators share: from scikit-learn's `affinity` or `kernel` to a graph, and new points."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _arrays, _core
from ._graph import Graph, from_matrix
from ._model import Model
from ._run import Run, RunOptions, count

NEIGHBOR_GRAPHS = ("nearest_neighbors", "knn")
PRECOMPUTED = ("precomputed", "precomputed_nearest_neighbors")


class GraphEstimator(BaseEstimator):
    """An estimator that works on a graph of its samples."""

    gamma: float | None
    n_neighbors: int | None
    n_jobs: int | None
    random_state: Any
    model_: Model | None
    _graph: Graph

    def _affinity(self) -> Any:
        """The parameter that chooses the graph."""
        raise NotImplementedError

    def _resolved_affinity(self) -> Any:
        if self._affinity() == "auto":
            return "nearest_neighbors" if self.gamma is None else "rbf"
        return self._affinity()

    def _is_from_points(self) -> bool:
        return self._resolved_affinity() in (*NEIGHBOR_GRAPHS, "rbf")

    def _options(self) -> RunOptions:
        """The options of one call, with a seed that its steps share."""
        progress = True if getattr(self, "verbose", False) else None
        return {"random_state": Run(self.random_state).seed, "n_jobs": self.n_jobs, "progress": progress}

    def _checks(self) -> dict[str, Any]:
        """The arguments of `validate_data` for samples."""
        return {"accept_sparse": "csr", "dtype": "numeric"}

    def _samples(self, X: Any) -> Any:
        """Checks the input of `fit`. With a precomputed affinity it may be a `Graph`."""
        if isinstance(X, Graph) and self._affinity() == "precomputed":
            return X
        return validate_data(self, X, ensure_min_samples=2, **self._checks())

    def _new_samples(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **self._checks())

    def _set_graph(
        self,
        X: Any,
        options: RunOptions,
        usual_gamma: float,
        kernel: Callable[[Any], Any],
        usual_neighbors: int = 10,
        **building: Any,
    ) -> Graph:
        """Sets the graph. `kernel` gives the matrix of any other affinity, and `building` goes to `from_points`."""
        affinity, neighbors = (
            self._resolved_affinity(),
            usual_neighbors if self.n_neighbors is None else self.n_neighbors,
        )
        self._affinities: Callable[[], Any] | None = None
        if affinity in NEIGHBOR_GRAPHS:
            self._graph = Graph.from_points(X, neighbors, **building, **options)
        elif affinity == "rbf":
            gamma = usual_gamma if self.gamma is None else self.gamma
            if not 0 <= gamma < math.inf:
                raise ValueError(f"gamma must be finite and not negative, not {gamma!r}")
            building |= {"sigma": gamma**-0.5} if gamma else {"weights": "binary"}
            self._graph = Graph.from_points(X, radius=math.inf, **building, **options)
            self._affinities = partial(rbf_kernel, X, gamma=gamma)
        elif affinity == "precomputed_nearest_neighbors":
            self._graph = Graph.from_neighbors(*_neighbor_lists(X, neighbors), neighbors, **options)
        elif isinstance(X, Graph):
            self._graph = X
        else:
            given = X if affinity == "precomputed" else kernel(X)
            self._affinities = partial(_unchanged, given)
            with Run(**options) as run:
                self._graph = Graph(from_matrix(_arrays.square(given, ""), run, average=True))
        return self._graph

    def _set_model(self, build: Callable[..., _core.Model], *outcome: Any) -> None:
        core, points = self._graph._core, self._graph._points
        self.model_ = Model(lambda run: build(core, points, *outcome, run)) if self._is_from_points() else None

    def _extend(self, X: Any) -> Any:
        X = self._new_samples(X)
        if self.model_ is None:
            raise ValueError("the estimator was not fitted on points")
        return self.model_.predict(X, n_jobs=self.n_jobs)

    @property
    def affinity_matrix_(self) -> Any:
        """The kernel's matrix, or the sparse adjacency matrix of a neighbour graph. It is made on demand."""
        check_is_fitted(self)
        return (self._affinities or self._graph.to_scipy)()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self._affinity() in PRECOMPUTED
        return tags


def solver_name(eigen_solver: str | None) -> str:
    """eigencut's solver for scikit-learn's."""
    return "auto" if eigen_solver is None or eigen_solver in ("arpack", "amg") else eigen_solver


def tolerance(eigen_tol: float | str) -> float | None:
    """`None` for scikit-learn's two ways to ask for the solver's own tolerance."""
    return None if eigen_tol in ("auto", 0) else float(eigen_tol)


def _unchanged(matrix: Any) -> Any:
    return matrix


def _neighbor_lists(distances: Any, n_neighbors: int) -> tuple[Any, Any]:
    """The nearest of each row's stored distances. A point that lists itself counts, as in scikit-learn."""
    wanted = count("n_neighbors", n_neighbors)
    if distances.shape[0] != distances.shape[1]:
        raise ValueError(f"the matrix of distances must be square, and its shape is {distances.shape}")
    if isinstance(distances, np.ndarray):
        nearest = np.argsort(distances, axis=1)[:, :wanted]
        return nearest, np.take_along_axis(distances, nearest, axis=1)
    lengths = np.diff(distances.indptr)
    if lengths.min() < wanted:
        raise ValueError(f"the distances must have at least {wanted} entries in each row")
    order = np.lexsort((distances.data, np.repeat(np.arange(len(lengths)), lengths)))
    nearest = order[distances.indptr[:-1, None] + np.arange(wanted)]
    return distances.indices[nearest], distances.data[nearest]
