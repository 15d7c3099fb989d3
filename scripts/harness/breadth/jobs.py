"""Each job as a command, as a call of the Python package, and as a call of its peer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh

from harness.breadth.inputs import Input


@dataclass(frozen=True)
class Job:
    """`arguments` follow the input, with the number of groups for `{k}`. The calls get the module named beside them."""

    arguments: str
    ours: Callable[[Any, Input], object]
    peer_module: str
    peer: Callable[[Any, Input], object]
    on_graphs: bool = True
    on_points: bool = True


def _graph(eigencut: Any, given: Input) -> Any:
    return given.data if given.is_graph else eigencut.Graph.from_points(given.data)


def _affinity(given: Input) -> str:
    return "precomputed" if given.is_graph else "nearest_neighbors"


def _arpack(csgraph: Any, given: Input) -> object:
    walk = sp.eye_array(given.data.shape[0]) - csgraph.laplacian(given.data, normed=True)
    return eigsh(sp.csr_array(walk), given.groups, which="LA", tol=1e-8)


def _spreading(semi_supervised: Any, given: Input) -> object:
    known = np.full(given.data.shape[0], -1)
    known[list(given.seeds)] = list(given.seeds.values())
    if given.is_graph:
        return semi_supervised.LabelSpreading(kernel=lambda *_: given.data).fit(known[:, None], known)
    return semi_supervised.LabelSpreading(kernel="knn").fit(given.data, known)


def _resistances(networkx: Any, given: Input) -> object:
    whole = networkx.from_scipy_sparse_array(given.data)
    graph = whole.subgraph(networkx.node_connected_component(whole, 0))
    return [networkx.resistance_distance(graph, u, v, "weight", invert_weight=False) for u, v in given.pairs]


JOBS = {
    "eigs": Job(
        "-k {k}",
        lambda eigencut, given: eigencut.eigenpairs(given.data, given.groups),
        "scipy.sparse.csgraph",
        _arpack,
        on_points=False,
    ),
    "cluster": Job(
        "-k {k}",
        lambda eigencut, given: eigencut.cluster(_graph(eigencut, given), given.groups),
        "sklearn.cluster",
        lambda cluster, given: cluster.SpectralClustering(given.groups, affinity=_affinity(given)).fit(given.data),
    ),
    "embed": Job(
        "--dims 2 --method eigenmap",
        lambda eigencut, given: eigencut.embed(_graph(eigencut, given), 2, method="eigenmap"),
        "sklearn.manifold",
        lambda manifold, given: manifold.SpectralEmbedding(affinity=_affinity(given), n_neighbors=10).fit(given.data),
    ),
    "label": Job(
        "--seeds seeds.csv",
        lambda eigencut, given: eigencut.label(_graph(eigencut, given), given.seeds),
        "sklearn.semi_supervised",
        _spreading,
    ),
    "distance": Job(
        "--pairs pairs.csv --kind resistance",
        lambda eigencut, given: eigencut.distances(given.data, given.pairs, kind="resistance"),
        "networkx",
        _resistances,
        on_points=False,
    ),
    "local": Job(
        "--seeds start.csv",
        lambda eigencut, given: eigencut.local_cluster(given.data, [0]),
        "networkx",
        lambda networkx, given: networkx.pagerank(networkx.from_scipy_sparse_array(given.data), personalization={0: 1}),
        on_points=False,
    ),
    "knn": Job(
        "--neighbors 15",
        lambda eigencut, given: eigencut.nearest_neighbors(given.data, 15),
        "sklearn.neighbors",
        lambda neighbors, given: neighbors.NearestNeighbors(n_neighbors=15, n_jobs=-1).fit(given.data).kneighbors(),
        on_graphs=False,
    ),
}
