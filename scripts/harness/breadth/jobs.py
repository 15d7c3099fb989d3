"""The rows of the table, and each as a command line and as a call of the Python package."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import eigencut

from harness.breadth.inputs import Input

# For each command, the option that chooses its method, and its other arguments.
COMMANDS = {
    "info": (None, ""),
    "eigs": ("--solver", "-k {count}"),
    "cluster": ("--method", "-k {count}"),
    "embed": ("--method", "--dims 2"),
    "distance": ("--kind", "--pairs pairs.csv"),
    "label": ("--method", "--seeds seeds.csv"),
    "local": ("--method", "--seeds start.csv"),
    "score": (None, "--clusters truth.csv --truth truth.csv"),
    "knn": (None, "--neighbors 15"),
    "predict": (None, "points.model --points queries.npy"),
    "generate": (None, "planted-partition --nodes {nodes} --groups {count} --degree 10"),
}
ONLY_ON_POINTS = {"knn", "predict", "cluster costeira-kanade"}
ON_POINTS = {*ONLY_ON_POINTS, "cluster auto", "embed eigenmap", "label auto"}
# Their peers only bisect.
IN_TWO = {"cluster mincut", "cluster fiedler"}
MOST_DENSE_NODES = 1000
DIFFUSION_TIME = 8


@dataclass(frozen=True)
class Job:
    command: str
    # Empty where the command has no methods.
    method: str
    given: Input

    @property
    def name(self) -> str:
        return f"{self.command} {self.method}".strip()

    @property
    def count(self) -> int:
        return 2 if self.name in IN_TWO else self.given.groups

    def arguments(self) -> list[str]:
        option, others = COMMANDS[self.command]
        source = ["graph.npz"] if self.given.is_graph else ["--points", "points.npy"]
        return [
            self.command,
            *([] if self.command in ("predict", "generate") else source),
            *others.format(count=self.count, nodes=self.given.size).split(),
            *([option, self.method] if option else []),
            *(["--time", str(DIFFUSION_TIME)] if self.name == "distance diffusion" else []),
        ]

    @property
    def is_in_python(self) -> bool:
        return self.command not in ("info", "score", "generate")

    def call(self) -> Any:
        """Runs the Python package in the folder of the input's files."""
        given = self.given
        method: Any = self.method  # The package checks the name, which the binary listed.
        if self.command == "knn":
            return eigencut.nearest_neighbors(given.data, 15)
        if self.command == "predict":
            return eigencut.Model.load("points.model").predict(given.queries)
        graph = given.data if given.is_graph else eigencut.Graph.from_points(given.data)
        match self.command:
            case "eigs":
                return eigencut.eigenpairs(graph, self.count, solver=method)
            case "cluster":
                return eigencut.cluster(graph, self.count, method=method)
            case "embed":
                return eigencut.embed(graph, 2, method=method)
            case "distance":
                time = DIFFUSION_TIME if method == "diffusion" else None
                return eigencut.distances(graph, given.pairs, kind=method, time=time)
            case "label":
                return eigencut.label(graph, given.seeds, method=method).labels
            case _:
                return eigencut.local_cluster(graph, [0], method=method)


def jobs_of(command: str, given: Input, binary: Path) -> Iterator[Job]:
    """Every method of a command that applies to an input."""
    for job in (Job(command, method, given) for method in _methods(command, binary)):
        applies = job.name not in ONLY_ON_POINTS if given.is_graph else job.name in ON_POINTS
        if applies and (job.method != "dense" or given.size <= MOST_DENSE_NODES):
            yield job


def _methods(command: str, binary: Path) -> list[str]:
    """The binary lists them when it refuses an unknown one."""
    option = COMMANDS[command][0]
    if option is None:
        return [""]
    refusal = subprocess.run([binary, command, option, "?"], capture_output=True, text=True).stderr
    return str(re.findall(r"possible values: (.*)\]", refusal)[0]).split(", ")
