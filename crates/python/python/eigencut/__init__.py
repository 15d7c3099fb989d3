"""Smallest eigenpairs, clusters, diffusion distances and labels of large sparse graphs.

>>> import eigencut
>>> from sklearn.datasets import make_moons
>>> points, truth = make_moons(1000, noise=0.05, random_state=0)
>>> labels = eigencut.SpectralClustering(2).fit_predict(points)

The estimators take scikit-learn's parameters. The functions take a `Graph` or anything that makes one, and the options
of `RunOptions`. `eigencut.anndata` reads and writes scanpy's slots.
"""

from . import anndata
from ._clustering import SpectralClustering, spectral_clustering
from ._core import VERSION, NotConvergedError
from ._embedding import DiffusionMap, SpectralEmbedding, spectral_embedding
from ._functions import (
    Eigenpairs,
    Labels,
    LocalCluster,
    cluster,
    distances,
    eigenpairs,
    embed,
    label,
    local_cluster,
    matrix_eigenpairs,
    nearest_neighbors,
    pseudotime,
    solve,
)
from ._graph import Graph
from ._labels import LabelPropagation, LabelSpreading
from ._model import Model
from ._neighbors import KNeighborsTransformer
from ._run import RunOptions

__version__ = VERSION
__all__ = [
    "DiffusionMap",
    "Eigenpairs",
    "Graph",
    "KNeighborsTransformer",
    "LabelPropagation",
    "LabelSpreading",
    "Labels",
    "LocalCluster",
    "Model",
    "NotConvergedError",
    "RunOptions",
    "SpectralClustering",
    "SpectralEmbedding",
    "anndata",
    "cluster",
    "distances",
    "eigenpairs",
    "embed",
    "label",
    "local_cluster",
    "matrix_eigenpairs",
    "nearest_neighbors",
    "pseudotime",
    "solve",
    "spectral_clustering",
    "spectral_embedding",
]
