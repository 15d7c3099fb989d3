import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.datasets import make_moons

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def binary(tmp_path):
    """Runs the program in the test's folder, and returns the columns that it prints."""
    program = os.environ.get("EIGENCUT", ROOT / "target/debug/eigencut")

    def run(*arguments):
        done = subprocess.run([program, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True, check=True)
        return np.array([line.split("\t") for line in done.stdout.splitlines()[1:]]).T

    return run


@pytest.fixture
def weights():
    """A connected random graph with weights."""
    random = np.random.default_rng(0)
    upper = np.triu(random.random((120, 120)) * (random.random((120, 120)) < 0.08), 1) + np.eye(120, k=1)
    return sp.csr_array(upper + upper.T)


@pytest.fixture
def moons():
    return make_moons(600, noise=0.05, random_state=0)
