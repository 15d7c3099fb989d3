"""The same jobs in scikit-learn, SciPy and NetworkX, on their default settings unless the job says otherwise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse as sp
from scipy.sparse import csgraph
from scipy.sparse.linalg import cg, eigsh
from sklearn import cluster, manifold, metrics, neighbors, semi_supervised

from harness.breadth.inputs import Input
from harness.breadth.jobs import DIFFUSION_TIME


@dataclass(frozen=True)
class Peer:
    name: str
    call: Callable[[Input], Any]


def _affinity(given: Input) -> str:
    return "precomputed" if given.is_graph else "nearest_neighbors"


def _arpack(given: Input, count: int, which: str) -> Any:
    walk = sp.eye_array(given.size) - csgraph.laplacian(given.data, normed=True)
    return eigsh(sp.csr_array(walk), count, which=which, tol=1e-8)


def _spread(estimator: Any, given: Input, **options: Any) -> Any:
    known = np.full(given.size, -1)
    known[list(given.seeds)] = list(given.seeds.values())
    if given.is_graph:
        return estimator(kernel=lambda *_: given.data.copy(), **options).fit(known[:, None], known).transduction_
    return estimator(kernel="knn", n_jobs=-1, **options).fit(given.data, known).transduction_


def _resistances(given: Input) -> Any:
    laplacian = sp.csr_array(csgraph.laplacian(given.data))
    jacobi, found = sp.diags_array(1 / laplacian.diagonal()), []
    for u, v in given.pairs:
        current = np.zeros(given.size)
        current[[u, v]] = 1, -1
        found.append(current @ cg(laplacian, current, rtol=1e-7, M=jacobi)[0])
    return found


def _diffusion_distances(given: Input) -> Any:
    degrees, walks = given.data.sum(axis=1)[:, None], np.zeros((given.size, len(given.pairs)))
    for column, (u, v) in enumerate(given.pairs):
        walks[[u, v], column] = 1, -1
    for _ in range(DIFFUSION_TIME):
        walks = given.data @ (walks / degrees)
    return np.sqrt(degrees.sum() * (walks**2 / degrees).sum(axis=0))


def _scores(given: Input) -> Any:
    groups = [set(range(group, given.size, given.groups)) for group in range(given.groups)]
    agreements = metrics.adjusted_rand_score, metrics.normalized_mutual_info_score
    return nx.community.modularity(given.networkx, groups), [each(given.truth, given.truth) for each in agreements]


def _planted(given: Input) -> Any:
    size = given.size // given.groups
    return nx.planted_partition_graph(given.groups, size, 9 / size, 1 / given.size, seed=0)


def _main_component(given: Input) -> Any:
    return given.networkx.subgraph(range(given.planted)) if given.planted < given.size else given.networkx


_SPECTRAL_CLUSTERING = Peer(
    "SpectralClustering",
    lambda given: cluster.SpectralClustering(given.groups, affinity=_affinity(given), n_jobs=-1).fit_predict(
        given.data
    ),
)
_EIGSH = Peer("eigsh", lambda given: _arpack(given, given.groups, "LA"))
_CG = Peer("cg", _resistances)

# By job. A peer whose name starts with "nx." gets its NetworkX graph ready-made.
PEERS = {
    "info": Peer("connected_components", lambda given: csgraph.connected_components(given.data, directed=False)),
    "eigs auto": _EIGSH,
    "eigs lanczos": _EIGSH,
    "eigs shift-invert": Peer(
        "eigsh(sigma)",
        lambda given: eigsh(sp.csc_array(csgraph.laplacian(given.data, normed=True)), given.groups, sigma=-1e-6),
    ),
    "eigs lobpcg": Peer(
        "spectral_embedding(lobpcg)",
        lambda given: manifold.spectral_embedding(
            given.data, n_components=given.groups - 1, eigen_solver="lobpcg", eigen_tol=1e-8
        ),
    ),
    "eigs dense": Peer("eigh", lambda given: np.linalg.eigh(csgraph.laplacian(given.data.toarray(), normed=True))),
    "cluster auto": _SPECTRAL_CLUSTERING,
    "cluster ncut": _SPECTRAL_CLUSTERING,
    "cluster meila-shi": _SPECTRAL_CLUSTERING,
    "cluster ng-jordan-weiss": _SPECTRAL_CLUSTERING,
    "cluster mincut": Peer("nx.stoer_wagner", lambda given: nx.stoer_wagner(_main_component(given))),
    "cluster fiedler": Peer("nx.spectral_bisection", lambda given: nx.spectral_bisection(_main_component(given))),
    "cluster dhillon": Peer(
        "SpectralCoclustering", lambda given: cluster.SpectralCoclustering(given.groups).fit(given.data).row_labels_
    ),
    # The constant vector, two coordinates, and the first one left out, which sets the time.
    "embed diffusion": Peer("eigsh", lambda given: _arpack(given, 4, "LM")),
    "embed eigenmap": Peer(
        "SpectralEmbedding",
        lambda given: manifold.SpectralEmbedding(affinity=_affinity(given), n_neighbors=10, n_jobs=-1).fit(given.data),
    ),
    "distance diffusion": Peer("sparse products", _diffusion_distances),
    "distance resistance": _CG,
    "distance commute": _CG,
    "label auto": Peer("LabelSpreading", lambda given: _spread(semi_supervised.LabelSpreading, given)),
    "label harmonic": Peer("LabelPropagation", lambda given: _spread(semi_supervised.LabelPropagation, given)),
    "label zhou": Peer(
        "LabelSpreading", lambda given: _spread(semi_supervised.LabelSpreading, given, alpha=0.99, max_iter=1000)
    ),
    "local pagerank": Peer("nx.pagerank", lambda given: nx.pagerank(given.networkx, personalization={0: 1})),
    "score": Peer("nx.modularity", _scores),
    "knn": Peer(
        "NearestNeighbors",
        lambda given: neighbors.NearestNeighbors(n_neighbors=15, n_jobs=-1).fit(given.data).kneighbors(),
    ),
    "predict": Peer(
        "KNeighborsClassifier",
        lambda given: neighbors.KNeighborsClassifier(10, n_jobs=-1).fit(given.data, given.truth).predict(given.queries),
    ),
    "generate": Peer("planted_partition_graph", _planted),
}
