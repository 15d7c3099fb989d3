"""Nearest neighbours as a scikit-learn transformer."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ._arrays import Floats, Integers
from ._functions import nearest_neighbors
from ._run import count


class KNeighborsTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Turns points into a sparse matrix of their nearest fitted points, for "precomputed" estimators and for scanpy.

    Parameters
    ----------
    mode : {"distance", "connectivity"}
        The entries are distances or ones. A fitted point is its own neighbour, so "distance" lists one more.
    n_neighbors : int
    algorithm : str
        "auto" is approximate on large data in many dimensions. scikit-learn's other names ask for an exact search.
    metric : {"euclidean", "minkowski", "cosine"}
    p : float
        The power of "minkowski", which must be 2.
    leaf_size, metric_params
        Accepted for scikit-learn's sake.
    random_state, n_jobs
        See `RunOptions`.
    """

    def __init__(
        self,
        *,
        mode: str = "distance",
        n_neighbors: int = 5,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: str = "euclidean",
        p: float = 2,
        metric_params: None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.mode = mode
        self.n_neighbors = n_neighbors
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> "KNeighborsTransformer":
        """Keeps the points. `y` is ignored."""
        if self.mode not in ("distance", "connectivity"):
            raise ValueError(f"mode is {self.mode!r}, and must be distance or connectivity")
        if self.metric_params or (self.metric == "minkowski" and self.p != 2):
            raise ValueError("the metric must be Euclidean or cosine, without parameters")
        self._points = validate_data(self, X, accept_sparse="csr")
        self.n_samples_fit_ = self._n_features_out = self._points.shape[0]
        return self

    def transform(self, X: Any) -> Any:
        """A csr matrix with a row for each point of `X`, nearest first, and a column for each fitted point."""
        check_is_fitted(self)
        queries = validate_data(self, X, accept_sparse="csr", reset=False)
        return self._matrix(*self._search(self._listed(), queries))

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """The same as `fit(X).transform(X)`, up to ties, and faster."""
        if self.fit(X)._listed() == 1:
            return self.transform(X)
        indices, distances = self._search(self._listed() - 1, None)
        own = np.arange(len(indices))
        return self._matrix(np.column_stack([own, indices]), np.column_stack([0 * own, distances]))

    def _listed(self) -> int:
        return count("n_neighbors", self.n_neighbors) + (self.mode == "distance")

    def _search(self, listed: int, queries: Any) -> tuple[Integers, Floats]:
        return nearest_neighbors(
            self._points,
            listed,
            queries=queries,
            metric="euclidean" if self.metric in ("minkowski", "l2") else self.metric,
            exact=self.algorithm != "auto",
            random_state=self.random_state,
            n_jobs=self.n_jobs,
        )

    def _matrix(self, indices: Integers, distances: Floats) -> Any:
        entries = distances.ravel() if self.mode == "distance" else np.ones(indices.size)
        offsets = np.arange(0, indices.size + 1, indices.shape[1])
        return sp.csr_matrix((entries, indices.ravel(), offsets), shape=(len(indices), self.n_samples_fit_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
