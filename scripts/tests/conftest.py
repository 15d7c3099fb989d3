import os
from pathlib import Path

import pytest

from benchmark import ROOT


@pytest.fixture
def binary() -> Path:
    """The program under test: $EIGENCUT, or the release build."""
    return Path(os.environ.get("EIGENCUT", ROOT / "target/release/eigencut")).absolute()
