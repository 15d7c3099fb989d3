"""The harness from the download to the plot, against a server on this machine."""

import gzip
import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp

import benchmark
from harness import graphs, manifest
from harness.measure import measure
from harness.solvers import Cost, Job, SolverError

NODES = 300
PATH_GRAPH = gzip.compress("".join(f"{node}\t{node + 1}\n" for node in range(NODES - 1)).encode())


class Publisher(BaseHTTPRequestHandler):
    """Serves the path graph whole as path.txt.gz and cut off as short.txt.gz."""

    def do_GET(self) -> None:
        body = {"/path.txt.gz": PATH_GRAPH, "/short.txt.gz": PATH_GRAPH[:99]}.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(PATH_GRAPH)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def options(tmp_path: Path, binary: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[list[str]]:
    """Options for a manifest of the local server's files."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        (tmp_path / "manifest.toml").write_text(
            "".join(
                f'[{name}]\nsuite = "all"\nurl = "http://127.0.0.1:{server.server_port}/{name}.txt.gz"\n'
                f'licence = "none"\ncredit = "none"\nnodes = {NODES}\nedges = {NODES - 1}\n'
                for name in ("path", "short", "absent")
            )
        )
        places = {"manifest": "manifest.toml", "downloads": "downloads", "out": "out"}
        yield [f"--binary={binary}", *(f"--{option}={tmp_path / name}" for option, name in places.items())]
        server.shutdown()


def test_a_download_is_solved_verified_and_reported(options: list[str], tmp_path: Path) -> None:
    own = tmp_path / "my $^$ |graph.csv"
    own.write_text("a,b,weight\n" + "".join(f"{node},{node + 1},{node + 1}\n" for node in range(99)))
    assert benchmark.main(["path", str(own), "-k", "4", "--peers", "arpack-superlu", *options]) == 0
    results = json.loads((tmp_path / "out/results.json").read_text())["results"]
    assert [result["outcome"] for result in results] == ["verified"] * 10
    for result in results[:5]:
        assert result["eigenvalues"] == pytest.approx(1 - np.cos(np.pi * np.arange(4) / (NODES - 1)), abs=1e-12)
        assert result["cost"]["seconds"] > 0
    assert "| path | arpack-superlu |" in (tmp_path / "out/results.md").read_text()
    assert (tmp_path / "out/results.png").read_bytes().startswith(b"\x89PNG")


def test_failed_downloads_leave_no_file(options: list[str], tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    assert benchmark.main(["all", "--fetch-only", *options]) == 1
    assert [path.name for path in (tmp_path / "downloads").iterdir()] == ["path.txt.gz"]
    messages = capsys.readouterr().err
    assert "ended after 99" in messages
    assert "absent.txt.gz cannot be fetched" in messages


def test_a_local_copy_must_match(options: list[str], tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    (tmp_path / "copies/nested").mkdir(parents=True)
    (tmp_path / "copies/nested/path.txt").write_text("0 1\n")
    assert benchmark.main(["path", "short", "--from", str(tmp_path / "copies"), "--peers", "none", *options]) == 1
    messages = capsys.readouterr().err
    assert "has 2 nodes and 1 edges" in messages
    assert "holds no short.txt.gz" in messages
    assert not (tmp_path / "downloads").exists()


@dataclass
class Canned:
    """A solver that returns chosen eigenpairs of a dense solve, with an error added to their values."""

    name: str
    chosen: list[int]
    error: float = 0

    def run(self, job: Job) -> Cost:
        if not self.chosen:
            raise SolverError("gave up")
        values, vectors = np.linalg.eigh(graphs.normalized_laplacian(sp.load_npz(job.graph)).toarray())
        np.savez(job.pairs, values=values[self.chosen] + self.error, vectors=vectors[:, self.chosen])
        return Cost(1, 1, 1)


def test_only_a_right_answer_gets_a_time() -> None:
    cycle = sp.csr_array(sp.diags_array([1.0] * 4, offsets=[-29, -1, 1, 29], shape=(30, 30)))
    solvers = [
        Canned("verified", [2, 1, 0]),
        Canned("skipped an eigenvalue", [0, 1, 3]),
        Canned("not orthonormal", [0, 1, 1]),
        Canned("residual too large", [0, 1, 2], 2e-8),
        Canned("residual too large", [0, 1, 2], np.nan),
        Canned("wrong shape", [0, 1]),
        Canned("gave up", []),
    ]
    results = measure("cycle", cycle, solvers, count=3, tolerance=1e-8, limit_s=9)
    assert [result.outcome for result in results] == [solver.name for solver in solvers]
    assert [result.solver for result in results if result.cost] == ["verified"]


@pytest.mark.parametrize(
    ("name", "text", "weight"),
    [
        ("g.txt", "# note\n5 7\n7 5\n7 9\n9 9\n", 1),
        ("g.csv", "a,b,w\n1,2,3\n1,2,2\n2,3,1\n", 3),
        ("g.gr", "c note\np sp 3 2\na 1 2 9\na 3 2 9\n", 1),
        ("g.graph", "% note\n3 2 11\n8 2 3\n8 1 3 3 1\n8 2 1\n", 3),
        ("g.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 3\n3 2 1\n", 3),
    ],
)
def test_the_independent_reader(tmp_path: Path, name: str, text: str, weight: float) -> None:
    (tmp_path / name).write_text(text)
    assert graphs.read(tmp_path / name).toarray().tolist() == [[0, weight, 0], [weight, 0, 1], [0, 1, 0]]


def test_the_manifest_names_each_file_once() -> None:
    datasets = manifest.load(benchmark.ROOT / "datasets/manifest.toml")
    assert len({dataset.file_name for dataset in datasets}) == len(datasets) > 9
