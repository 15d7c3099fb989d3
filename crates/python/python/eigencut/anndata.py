"""Functions that read and write the slots of an `AnnData` as scanpy does, and mix freely with scanpy's."""

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp

from . import _functions
from ._graph import Graph
from ._run import RunOptions, count

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["cluster", "diffmap", "dpt", "neighbors"]


def neighbors(
    adata: Any,
    n_neighbors: int = 15,
    n_pcs: int | None = None,
    *,
    use_rep: str | None = None,
    metric: str = "euclidean",
    key_added: str | None = None,
    **options: "Unpack[RunOptions]",
) -> None:
    """Writes `obsp["distances"]`, `obsp["connectivities"]` and `uns["neighbors"]`, as `scanpy.pp.neighbors` does.

    The points are the first `n_pcs` columns of `obsm[use_rep]`: by default of `X_pca`, or else `X`. A cell counts as
    one of its `n_neighbors`. With `key_added`, the slots are `KEY_distances`, `KEY_connectivities` and `KEY`.
    """
    use_rep = use_rep or ("X_pca" if "X_pca" in adata.obsm and n_pcs != 0 else "X")
    if use_rep == "X" and n_pcs:
        raise ValueError("n_pcs needs obsm['X_pca']; run scanpy.pp.pca first")
    points = adata.X if use_rep == "X" else np.asarray(adata.obsm[use_rep])[:, : n_pcs or None]
    others = count("n_neighbors", n_neighbors, least=2) - 1
    indices, distances = _functions.nearest_neighbors(points, others, metric=metric, **options)
    graph = Graph.from_neighbors(indices, distances, **options)
    keys = {f"{slot}_key": f"{key_added}_{slot}" if key_added else slot for slot in ("distances", "connectivities")}
    lists = (distances.ravel(), indices.ravel(), np.arange(0, indices.size + 1, others))
    adata.obsp[keys["distances_key"]] = sp.csr_matrix(lists, shape=(adata.n_obs, adata.n_obs))
    adata.obsp[keys["connectivities_key"]] = sp.csr_matrix(graph.to_scipy())
    parameters = {"n_neighbors": n_neighbors, "method": "eigencut", "metric": metric, "use_rep": use_rep}
    adata.uns[key_added or "neighbors"] = {**keys, "params": parameters | ({"n_pcs": n_pcs} if n_pcs else {})}


def cluster(
    adata: Any,
    n_clusters: Any = "auto",
    *,
    method: str = "auto",
    key_added: str = "eigencut",
    neighbors_key: str = "neighbors",
    **options: "Unpack[RunOptions]",
) -> None:
    """Writes the categories "0", "1" and so on to `obs[key_added]`, as `scanpy.tl.leiden` does."""
    import pandas

    labels = _functions.cluster(_connectivities(adata, neighbors_key), n_clusters, method=method, **options)
    adata.obs[key_added] = pandas.Categorical.from_codes(labels, [str(name) for name in range(labels.max() + 1)])
    adata.uns[key_added] = {"params": {"n_clusters": n_clusters, "method": method}}


def diffmap(
    adata: Any, n_comps: int = 15, *, neighbors_key: str = "neighbors", **options: "Unpack[RunOptions]"
) -> None:
    """Writes `obsm["X_diffmap"]` and `uns["diffmap_evals"]`, as `scanpy.tl.diffmap` does. Column 0 is stationary."""
    pairs = _functions.eigenpairs(_density_free(adata, neighbors_key), n_comps, **options)
    adata.obsm["X_diffmap"], adata.uns["diffmap_evals"] = pairs.vectors, 1 - pairs.values


def dpt(adata: Any, n_dcs: int = 10, *, neighbors_key: str = "neighbors", **options: "Unpack[RunOptions]") -> None:
    """Writes `obs["dpt_pseudotime"]` from the cell in row `uns["iroot"]`, as `scanpy.tl.dpt` does."""
    if "iroot" not in adata.uns:
        raise ValueError("set adata.uns['iroot'] to the row of the root cell")
    graph, modes = _density_free(adata, neighbors_key), count("n_dcs", n_dcs, least=2) - 1
    adata.obs["dpt_pseudotime"] = _functions.pseudotime(graph, int(adata.uns["iroot"]), modes, **options)


def _connectivities(adata: Any, neighbors_key: str) -> Any:
    key = adata.uns.get(neighbors_key, {}).get("connectivities_key", "connectivities")
    if key not in adata.obsp or (neighbors_key != "neighbors" and neighbors_key not in adata.uns):
        raise ValueError(f"the AnnData has no graph {neighbors_key!r}; run eigencut.anndata.neighbors first")
    return adata.obsp[key]


def _density_free(adata: Any, neighbors_key: str) -> Any:
    """Each weight over the degrees of its ends, which is the matrix that scanpy's walk is on."""
    weights = sp.coo_array(_connectivities(adata, neighbors_key), dtype=np.float64)
    degrees = weights.sum(axis=1)
    scaled = weights.data / (degrees[weights.row] * degrees[weights.col])
    return sp.coo_array((scaled, (weights.row, weights.col)), shape=weights.shape)
