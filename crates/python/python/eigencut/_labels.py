"""Semi-supervised classifiers with scikit-learn's interface."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _arrays, _core
from ._arrays import Floats
from ._estimator import GraphEstimator
from ._run import Run

USUAL_GAMMA = 20.0


class _LabelEstimator(ClassifierMixin, GraphEstimator):
    kernel: Any
    method: str

    def _alpha(self) -> float | None:
        return None

    def fit(self, X: Any, y: Any) -> Any:
        """Spreads the labels in `y` to the samples whose label is -1."""
        X, y = validate_data(self, X, y, ensure_min_samples=2, **self._checks())
        labelled = np.asarray(y != -1)
        if not labelled.any():
            raise ValueError("every label is -1, and at least one sample needs a class")
        check_classification_targets(y[labelled])
        seeds = np.full(len(y), -1, np.int64)
        self.classes_, seeds[labelled] = np.unique(y[labelled], return_inverse=True)
        options = self._options()
        graph = self._set_graph(X, options, USUAL_GAMMA, self._kernel, connect=True)
        with Run(**options) as run:
            found, scores, iterations = _core.label(graph._core, seeds, self.method, self._alpha(), run)
        reached = found >= 0
        scores = scores.clip(min=0)
        # Far from every seed, the scores underflow.
        faded = reached & ~scores.any(axis=1)
        scores[faded, found[faded]] = 1
        self.X_, self.n_iter_, self.label_distributions_ = X, max(iterations, 1), _shares(scores)
        self.transduction_ = np.where(reached, self.classes_[found], y)
        names = [str(name) for name in self.classes_]
        self._set_model(_core.Model.of_labels, names, found, self.label_distributions_.max(axis=1))
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The mean of `label_distributions_` over the edges that each new point would get."""
        X = self._new_samples(X)
        if self.model_ is None:
            weights = X if self.kernel == "precomputed" else self.kernel(self.X_, X).T
            return _shares(weights @ self.label_distributions_)
        with Run(n_jobs=self.n_jobs) as run:
            return self.model_._core.average(_arrays.rows(X), _arrays.floats(self.label_distributions_), run)

    def predict(self, X: Any) -> Any:
        """The most probable class of each new point."""
        places = self.predict_proba(X).argmax(axis=1)
        return self.classes_[places]

    def _affinity(self) -> Any:
        return self.kernel

    def _kernel(self, X: Any) -> Any:
        if not callable(self.kernel):
            raise ValueError(f"kernel is {self.kernel!r}, and must be a function or one of auto, knn, rbf, precomputed")
        return self.kernel(X, X)


class LabelPropagation(_LabelEstimator):
    """Spreads labels with the seeds held fixed (Zhu, Ghahramani and Lafferty 2003).

    Parameters
    ----------
    kernel : str or callable
        "knn", "rbf", "precomputed", or a function from two sets of samples to their affinities. "auto" is "rbf" if
        `gamma` is given, and else "knn".
    method : str
        Any method of the binary's `label`. With only a few seeds a class, "auto" is far more accurate.
    gamma : float, optional
        The coefficient of "rbf", by default 20.
    n_neighbors : int
    max_iter, tol
        Accepted for scikit-learn's sake. The limit of its iteration is solved for directly.
    random_state, n_jobs
        See `RunOptions`.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    label_distributions_ : array of shape (n_samples, n_classes)
    transduction_ : array of shape (n_samples,)
        The label of each sample. It stays -1 where a given kernel leaves no path to a seed.
    n_iter_ : int
        The steps of conjugate gradient.
    model_ : Model or None
        With "knn" and "rbf".
    """

    def __init__(
        self,
        kernel: Any = "auto",
        *,
        method: str = "harmonic",
        gamma: float | None = None,
        n_neighbors: int = 10,
        max_iter: int = 1000,
        tol: float = 1e-3,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.method = method
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs


class LabelSpreading(_LabelEstimator):
    """Spreads labels by the normalised Laplacian, and may overrule a seed (Zhou et al. 2004).

    Parameters
    ----------
    alpha : float
        The share of a sample's label that comes from its neighbours, between 0 and 1.
    kernel, gamma, n_neighbors, max_iter, tol, random_state, n_jobs
        As in `LabelPropagation`, whose attributes it has.
    """

    method = "zhou"

    def __init__(
        self,
        kernel: Any = "auto",
        *,
        gamma: float | None = None,
        n_neighbors: int = 10,
        alpha: float = 0.2,
        max_iter: int = 30,
        tol: float = 1e-3,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _alpha(self) -> float:
        return self.alpha


def _shares(scores: Floats) -> Floats:
    """Rows that add up to 1. A row of zeros gives each class the same share."""
    sums = scores.sum(axis=1, keepdims=True)
    shares: Floats = np.divide(scores, sums, out=np.full(scores.shape, 1 / scores.shape[1]), where=sums > 0)
    return shares
