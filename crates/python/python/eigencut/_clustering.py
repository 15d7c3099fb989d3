"""Spectral clustering with scikit-learn's interface."""

from typing import Any

from sklearn.base import ClusterMixin
from sklearn.metrics import pairwise_kernels
from sklearn.utils.metaestimators import available_if

from . import _core
from ._arrays import Integers
from ._estimator import GraphEstimator, solver_name, tolerance
from ._functions import cluster, eigenpairs
from ._graph import Graph
from ._run import Run, RunOptions, count

# The default method has a k-means of its own.
ROUNDINGS: dict[str, Any] = {"kmeans": None, "discretize": "discretize", "cluster_qr": "qr"}


class SpectralClustering(ClusterMixin, GraphEstimator):
    """Clusters points, or the nodes of a graph.

    Parameters
    ----------
    n_clusters : int or "auto"
    method : str
        Any method of the binary, such as "ncut". "meila-shi" is what scikit-learn computes.
    affinity : str or callable
        "nearest_neighbors", "rbf", "precomputed" (a matrix or a `Graph`), "precomputed_nearest_neighbors", or any
        kernel of `sklearn.metrics.pairwise_kernels`. "auto" is "rbf" if `gamma` is given, and else the first.
    gamma, degree, coef0, kernel_params
        The kernel's parameters. `gamma` is 1 by default.
    n_neighbors : int, optional
        By default 10, or 30 with local scaling for "zelnik-manor-perona".
    assign_labels : {"kmeans", "discretize", "cluster_qr"}
    n_components : int, optional
        If it differs from `n_clusters`, the result is plain k-means on so many eigenvectors, in place of `method`.
    n_init, eigen_tol
        The most starts of that k-means, and the residual of those eigenvectors. The methods choose their own.
    eigen_solver : str, optional
        Any solver of the binary. "arpack" and "amg" leave the choice to eigencut.
    random_state, n_jobs
        See `RunOptions`.
    verbose : bool
        Show progress even outside a terminal.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        Numbered by falling size. With a precomputed affinity and the default method, loose fragments get -1.
    model_ : Model or None
        What `predict` uses, with "nearest_neighbors" and "rbf".
    """

    def __init__(
        self,
        n_clusters: int | str = 8,
        *,
        method: str = "auto",
        eigen_solver: str | None = None,
        n_components: int | None = None,
        random_state: Any = None,
        n_init: int = 10,
        gamma: float | None = None,
        affinity: Any = "auto",
        n_neighbors: int | None = None,
        eigen_tol: float | str = "auto",
        assign_labels: str = "kmeans",
        degree: float = 3,
        coef0: float = 1,
        kernel_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.eigen_solver = eigen_solver
        self.n_components = n_components
        self.random_state = random_state
        self.n_init = n_init
        self.gamma = gamma
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.eigen_tol = eigen_tol
        self.assign_labels = assign_labels
        self.degree = degree
        self.coef0 = coef0
        self.kernel_params = kernel_params
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> "SpectralClustering":
        """Clusters the rows of `X`. `y` is ignored."""
        if self.assign_labels not in ROUNDINGS:
            raise ValueError(f"assign_labels is {self.assign_labels!r}, and must be one of {', '.join(ROUNDINGS)}")
        wanted: Any = "auto" if self.n_clusters == "auto" else count("n_clusters", self.n_clusters)
        options, rounding, solver = self._options(), ROUNDINGS[self.assign_labels], solver_name(self.eigen_solver)
        neighbors, weights = _core.graph_for_method(self.method)
        is_rbf = self._resolved_affinity() == "rbf"
        building: dict[str, Any] = {} if is_rbf else {"weights": weights, "usual_neighbors": neighbors}
        graph = self._set_graph(self._samples(X), options, 1.0, self._kernel, **building)
        if self.n_components in (None, wanted):
            self.labels_ = cluster(graph, wanted, method=self.method, rounding=rounding, solver=solver, **options)
        else:
            self.labels_ = self._plain_kmeans(graph, options)
        self._set_model(_core.Model.of_clusters, self.labels_.copy())
        return self

    @available_if(GraphEstimator._is_from_points)  # type: ignore[untyped-decorator]
    def predict(self, X: Any) -> Any:
        """The cluster of each new point, by the Nyström extension."""
        return self._extend(X)

    def _affinity(self) -> Any:
        return self.affinity

    def _kernel(self, X: Any) -> Any:
        named = {"gamma": 1.0 if self.gamma is None else self.gamma, "degree": self.degree, "coef0": self.coef0}
        parameters = (self.kernel_params or {}) | ({} if callable(self.affinity) else named)
        return pairwise_kernels(X, metric=self.affinity, filter_params=True, **parameters)

    def _plain_kmeans(self, graph: Graph, options: RunOptions) -> Integers:
        if self.method != "auto" or self.assign_labels != "kmeans":
            raise ValueError("n_components other than n_clusters goes with no method and no other assign_labels")
        dimensions, solver = count("n_components", self.n_components), solver_name(self.eigen_solver)
        tol = tolerance(self.eigen_tol) or 1e-8
        vectors = eigenpairs(graph, dimensions, laplacian="rw", solver=solver, tol=tol, **options).vectors
        with Run(**options) as run:
            return _core.kmeans(vectors, count("n_clusters", self.n_clusters), count("n_init", self.n_init), run)


def spectral_clustering(affinity: Any, **parameters: Any) -> Integers:
    """The labels that `SpectralClustering` with these parameters gives to a matrix of affinities."""
    return SpectralClustering(affinity="precomputed", **parameters).fit(affinity).labels_
