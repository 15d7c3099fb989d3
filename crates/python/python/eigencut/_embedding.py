"""Laplacian eigenmaps and diffusion maps with scikit-learn's interface."""

from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from . import _core
from ._arrays import Floats
from ._estimator import GraphEstimator, solver_name, tolerance
from ._functions import eigenpairs
from ._graph import Graph
from ._run import Run, RunOptions, count, optional_count


class _Embedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, GraphEstimator):
    affinity: Any
    n_components: int

    def _embed(self, X: Any, options: RunOptions) -> Floats:
        """Builds the graph and returns its coordinates."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Any:
        """Embeds the rows of `X`. `y` is ignored."""
        X = self._samples(X)
        self._n_features_out = count("n_components", self.n_components)
        coordinates = self._embed(X, self._options())
        self._set_model(_core.Model.of_embedding, [f"x{at + 1}" for at in range(self.n_components)], coordinates)
        self.embedding_ = coordinates.astype(_float_type(X))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fits, and returns `embedding_`."""
        return self.fit(X).embedding_

    def transform(self, X: Any) -> Any:
        """The coordinates of new points, by the Nyström extension. It needs "nearest_neighbors" or "rbf"."""
        return self._extend(X).astype(_float_type(X), copy=False)

    def _affinity(self) -> Any:
        return self.affinity

    def _graph_of(self, X: Any, options: RunOptions, **building: Any) -> Graph:
        usual_gamma = 1.0 if isinstance(X, Graph) else 1 / X.shape[1]
        return self._set_graph(X, options, usual_gamma, self._kernel, connect=True, **building)

    def _kernel(self, X: Any) -> Any:
        if not callable(self.affinity):
            choices = "nearest_neighbors, rbf, precomputed, precomputed_nearest_neighbors"
            raise ValueError(f"affinity is {self.affinity!r}, and must be a function or one of {choices}")
        return self.affinity(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class SpectralEmbedding(_Embedding):
    """Laplacian eigenmaps, scaled as scikit-learn scales them.

    Parameters
    ----------
    n_components : int
    affinity : str or callable
        "nearest_neighbors", "rbf", "precomputed" (a matrix or a `Graph`), "precomputed_nearest_neighbors", or a
        function from the samples to their affinities.
    gamma : float, optional
        The coefficient of "rbf", by default one over the number of features.
    n_neighbors : int, optional
        By default 10.
    eigen_solver : str, optional
        Accepted for scikit-learn's sake. The solver is chosen from the graph.
    eigen_tol : float or "auto"
        The largest residual of an eigenpair.
    random_state, n_jobs
        See `RunOptions`.

    Attributes
    ----------
    embedding_ : array of shape (n_samples, n_components)
    model_ : Model or None
        What `transform` uses.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        affinity: Any = "nearest_neighbors",
        gamma: float | None = None,
        random_state: Any = None,
        eigen_solver: str | None = None,
        eigen_tol: float | str = "auto",
        n_neighbors: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.affinity = affinity
        self.gamma = gamma
        self.random_state = random_state
        self.eigen_solver = eigen_solver
        self.eigen_tol = eigen_tol
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs

    def _embed(self, X: Any, options: RunOptions) -> Floats:
        graph = self._graph_of(X, options)._core
        with Run(**options) as run:
            coordinates = _core.embed(graph, self.n_components, "eigenmap", None, tolerance(self.eigen_tol), run)[0]
        coordinates /= np.sqrt(graph.volume)
        return coordinates


class DiffusionMap(_Embedding):
    """Coordinates in which Euclidean distance approaches the diffusion distance (Coifman and Lafon 2006).

    Parameters
    ----------
    n_components : int
    time : int, optional
        The steps of the walk. By default, those in which the first mode left out falls to 1/e.
    alpha : float
        The exponent of the density normalisation, from 0 to 1, for "nearest_neighbors" and "rbf".
    affinity, gamma, n_neighbors, eigen_tol, random_state, n_jobs
        As in `SpectralEmbedding`.

    Attributes
    ----------
    embedding_ : array of shape (n_samples, n_components)
    eigenvalues_ : array of shape (n_components,)
        The eigenvalue of the walk behind each coordinate.
    time_ : int
    model_ : Model or None
        What `transform` uses.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        time: int | None = None,
        alpha: float = 0.0,
        affinity: Any = "nearest_neighbors",
        gamma: float | None = None,
        n_neighbors: int | None = None,
        eigen_tol: float | str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.time = time
        self.alpha = alpha
        self.affinity = affinity
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.eigen_tol = eigen_tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _embed(self, X: Any, options: RunOptions) -> Floats:
        if self.alpha and not self._is_from_points():
            raise ValueError("alpha applies only to the affinities nearest_neighbors and rbf")
        graph = self._graph_of(X, options, density_normalization=self.alpha)._core
        time, tol = optional_count("time", self.time, least=0), tolerance(self.eigen_tol)
        with Run(**options) as run:
            found = _core.embed(graph, self.n_components, "diffusion", time, tol, run)
        coordinates, self.eigenvalues_, self.time_ = found
        return coordinates


def spectral_embedding(
    adjacency: Any,
    *,
    n_components: int = 8,
    eigen_solver: str | None = None,
    random_state: Any = None,
    eigen_tol: float | str = "auto",
    norm_laplacian: bool = True,
    drop_first: bool = True,
) -> Floats:
    """The lowest eigenvectors of Lx = λDx with unit D-norm, or of L without `norm_laplacian`, as in scikit-learn."""
    estimator, options = SpectralEmbedding(affinity="precomputed"), RunOptions(random_state=random_state)
    graph = estimator._graph_of(estimator._samples(adjacency), options)
    vectors = eigenpairs(
        graph,
        count("n_components", n_components) + drop_first,
        laplacian="rw" if norm_laplacian else "combinatorial",
        solver=solver_name(eigen_solver),
        tol=tolerance(eigen_tol) or 1e-8,
        **options,
    ).vectors
    if norm_laplacian:
        degrees = graph.to_scipy().sum(axis=1)
        vectors /= np.sqrt(np.where(degrees > 0, degrees, 1) @ vectors**2)
    return vectors[:, int(drop_first) :]


def _float_type(X: Any) -> Any:
    return np.float32 if getattr(X, "dtype", None) == np.float32 else np.float64
