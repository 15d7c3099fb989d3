"""Seeded inputs, each extreme in one way."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from harness.graphs import Matrix

# The planted nodes beside a hub or fragments.
CORE = 20_000


@dataclass(frozen=True)
class Input:
    """A graph or a matrix of points. Each node `i` of the first `planted` belongs to the group `i % groups`."""

    data: Any
    groups: int
    planted: int

    @property
    def is_graph(self) -> bool:
        return bool(sp.issparse(self.data))

    @property
    def size(self) -> int:
        return int(self.data.shape[0])

    @property
    def truth(self) -> NDArray[np.int64]:
        return np.arange(self.size) % self.groups

    @property
    def seeds(self) -> dict[int, int]:
        return {node: node % self.groups for node in range(2 * self.groups)}

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return [(node, node + self.groups) for node in range(10)]

    @property
    def queries(self) -> Any:
        """New points, near a tenth of the old."""
        return self.data[::10] + np.float32(0.1)

    @cached_property
    def networkx(self) -> Any:
        return nx.from_scipy_sparse_array(self.data)

    def save(self, folder: Path) -> None:
        """Writes the files that the binary and the library read."""
        (folder / "seeds.csv").write_text("node,label\n" + "".join(f"{u},c{c}\n" for u, c in self.seeds.items()))
        (folder / "pairs.csv").write_text("u,v\n" + "".join(f"{u},{v}\n" for u, v in self.pairs))
        (folder / "start.csv").write_text("node\n0\n")
        (folder / "truth.csv").write_text("node,group\n" + "".join(f"{u},{c}\n" for u, c in enumerate(self.truth)))
        if self.is_graph:
            sp.save_npz(folder / "graph.npz", self.data, compressed=False)
        else:
            np.save(folder / "points.npy", self.data)
            np.save(folder / "queries.npy", self.queries)


def planted(nodes: int, groups: int, *, spread: float = 0.0) -> Input:
    """Five edges from each node, a tenth of them to anywhere, with log-normal weights of this spread."""
    random = np.random.default_rng(nodes)
    sources = np.repeat(np.arange(nodes, dtype=np.int32), 5)
    inside = random.integers(nodes // groups, size=len(sources)) * groups + sources % groups
    targets = np.where(random.random(len(sources)) < 0.1, random.integers(nodes, size=len(sources)), inside)
    arcs = sp.csr_array((np.ones(len(sources)), (sources, targets.astype(np.int32))), shape=(nodes, nodes))
    upper = sp.triu(arcs + arcs.T, k=1, format="csr")
    upper.data = np.exp(spread * random.standard_normal(upper.nnz))
    return Input(sp.csr_array(upper + upper.T), groups, nodes)


def with_hub(leaves: int) -> Input:
    """A planted graph whose last node also has this many neighbours of its own."""
    core = planted(CORE, 8).data
    size = core.shape[0] + leaves
    ends = np.full(leaves, core.shape[0] - 1, dtype=np.int32), np.arange(core.shape[0], size, dtype=np.int32)
    spokes = sp.csr_array((np.ones(leaves), ends), shape=(size, size))
    return Input(sp.csr_array(_beside(core, sp.csr_array((leaves, leaves))) + spokes + spokes.T), 8, CORE)


def with_fragments(triangles: int) -> Input:
    return Input(_beside(planted(CORE, 8).data, sp.kron(sp.eye_array(triangles), 1 - np.eye(3), "csr")), 8, CORE)


def clouds(points: int, dimensions: int, groups: int) -> Input:
    """Touching Gaussian groups in eight dimensions, turned into more."""
    random = np.random.default_rng(points)
    hidden = 1.5 * random.standard_normal((groups, 8))[np.arange(points) % groups] + random.standard_normal((points, 8))
    return Input((hidden @ random.standard_normal((8, dimensions))).astype(np.float32), groups, points)


def _beside(first: Matrix, second: Matrix) -> Matrix:
    return sp.csr_array(sp.block_diag([first, second]))


INPUTS: dict[str, Callable[[], Input]] = {
    "tiny": partial(planted, 34, 2),
    "middling": partial(planted, 10_000, 8),
    "large-weighted": partial(planted, 300_000, 8, spread=1.0),
    "hub": partial(with_hub, 1_000_000),
    "components": partial(with_fragments, 100_000),
    "100-groups": partial(planted, 50_000, 100),
    "500-groups": partial(planted, 25_000, 500),
    "tiny-points": partial(clouds, 60, 4, 2),
    "middling-points": partial(clouds, 10_000, 16, 8),
    "large-points": partial(clouds, 300_000, 32, 8),
    "2000-dimensions": partial(clouds, 10_000, 2000, 8),
}
