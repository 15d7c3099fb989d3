"""Orders simulated cells along two branches by diffusion pseudotime: python examples/pseudotime.py

For real cells, replace `simulate()` by `anndata.read_h5ad(...)` of data with `obsm["X_pca"]`.
"""

from typing import Any

import anndata
import numpy as np
from scipy.stats import spearmanr

import eigencut


def simulate(cells: int = 3000, genes: int = 60) -> Any:
    """Each gene peaks at its own age. In the second half of life, each branch silences half of the genes."""
    random = np.random.default_rng(0)
    age, branch = random.random(cells), random.integers(2, size=cells)
    levels = np.exp(-(((age[:, None] - np.linspace(0, 1, genes)) / 0.15) ** 2))
    levels *= 1 - (np.arange(genes) % 2 == branch[:, None]) * np.clip(4 * age - 2, 0, 1)[:, None]
    return anndata.AnnData(np.log1p(random.poisson(30 * levels)), obs={"age": age})


cells = simulate()
cells.uns["iroot"] = cells.obs["age"].argmin()
eigencut.anndata.neighbors(cells)
eigencut.anndata.dpt(cells)
print(f"rank correlation with the true age: {spearmanr(cells.obs['age'], cells.obs['dpt_pseudotime'])[0]:.3f}")
