"""Models that extend clusters, labels or coordinates to new points."""

import os
import tempfile
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._run import Run, RunOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Model:
    """A fitted result with its points, in the format of the binary's `--save-model` and `predict`.

    Get one from `Model.load`, or as the `model_` of an estimator that was fitted on points.
    """

    def __init__(self, build: Callable[[Run], _core.Model]) -> None:
        self._build = build

    @cached_property
    def _core(self) -> _core.Model:
        """Built on first use, since it copies the points."""
        return self._build(Run())

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Model":
        """Reads a model file. One that is damaged or of a newer format raises `ValueError`."""
        core = _core.Model.from_bytes(Path(path).read_bytes(), Run())
        return Model(lambda _: core)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, which appears whole or not at all."""
        with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
            draft = Path(folder, "model")
            draft.write_bytes(self._core.to_bytes(Run()))
            draft.replace(path)

    def predict(self, points: Any, **options: "Unpack[RunOptions]") -> NDArray[Any]:
        """The cluster (a column for each count, if several), the label as text, or the coordinates of each point."""
        with Run(**options) as run:
            found = self._core.predict(_arrays.rows(points), run)
        if found.dtype.kind == "f":
            return found
        labels: NDArray[Any] = found[0] if len(found) == 1 else found.T
        classes = self._core.classes
        return labels if classes is None else np.array([*classes, None], object)[labels]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._core.to_bytes(Run()),)


def _unpickle(content: bytes) -> Model:
    return Model(partial(_core.Model.from_bytes, content))
