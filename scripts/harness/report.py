"""Results as a Markdown table, JSON and a plot."""

import json
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from harness.measure import Result

OURS = "eigencut"
DEFAULT = f"{OURS} auto"

# The title, the value and the number format of each measure.
MEASURES: list[tuple[str, Callable[[Result], float | None], str]] = [
    ("Time, s", lambda result: result.cost.seconds if result.cost else None, ".3g"),
    ("Peak memory, MB", lambda result: (result.cost.peak_memory_bytes or 0) / 1e6 if result.cost else None, ",.0f"),
    ("Products", lambda result: result.cost.products if result.cost else None, ","),
    ("Residual", lambda result: result.residual, ".1e"),
]


def write(folder: Path, results: Sequence[Result], settings: Mapping[str, object]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    document = {"settings": settings, "results": [asdict(result) for result in results]}
    (folder / "results.json").write_text(json.dumps(document, indent=1) + "\n")
    (folder / "results.md").write_text(f"{speedup_table(results)}\n{table(results)}", encoding="utf-8")
    plot(results).savefig(folder / "results.png", dpi=130)


def table(results: Sequence[Result]) -> str:
    rows = [
        [result.graph, result.solver, result.outcome]
        + [format(number, style) if (number := value(result)) else "" for _, value, style in MEASURES]
        for result in results
    ]
    return _markdown(["Graph", "Solver", "Outcome", *(title for title, _, _ in MEASURES)], rows, text_columns=3)


def speedup_table(results: Sequence[Result]) -> str:
    """The default solver against the fastest peer with a verified answer."""
    rows, speedups = [], []
    for graph in dict.fromkeys(result.graph for result in results):
        times = {result.solver: result.cost.seconds for result in results if result.graph == graph and result.cost}
        peers = [(seconds, solver) for solver, seconds in times.items() if not solver.startswith(OURS)]
        if DEFAULT in times and peers:
            seconds, peer = min(peers)
            speedups.append(seconds / times[DEFAULT])
            rows.append([graph, peer, f"{seconds:.3g}", f"{times[DEFAULT]:.3g}", f"{speedups[-1]:.2f}"])
    if len(speedups) > 1:
        rows.append(["Geometric mean", "", "", "", f"{statistics.geometric_mean(speedups):.2f}"])
    return _markdown(["Graph", "Fastest peer", "Peer, s", f"{OURS}, s", "Speed-up"], rows, text_columns=2)


def _markdown(titles: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> str:
    rule = ["---" if column < text_columns else "--:" for column in range(len(titles))]
    escaped = [[re.sub(r"([\\|*_`<\[])", r"\\\1", " ".join(cell.split())) for cell in row] for row in rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in [titles, rule, *escaped])


def plot(results: Sequence[Result]) -> Figure:
    """A panel for each measure, a row for each graph, and a mark for each verified answer."""
    graphs = list(dict.fromkeys(result.graph for result in results))
    solvers = list(dict.fromkeys(result.solver for result in results))
    figure = Figure(figsize=(14, 2 + 0.6 * len(graphs)), layout="constrained")
    panels = figure.subplots(1, len(MEASURES), sharey=True)
    colours = matplotlib.colormaps["tab10"]
    for panel, (title, value, _) in zip(panels, MEASURES, strict=True):
        for place, solver in enumerate(solvers):
            shown = [result for result in results if result.solver == solver and result.cost and value(result)]
            heights = [graphs.index(result.graph) + 0.7 * ((place + 0.5) / len(solvers) - 0.5) for result in shown]
            marker = "o" if solver.startswith(OURS) else "x"
            panel.plot([value(result) for result in shown], heights, marker, color=colours(place % 10), label=solver)
        if any(result.cost and value(result) for result in results):
            panel.set_xscale("log")
        panel.set_title(title)
        panel.tick_params(axis="x", which="minor", labelbottom=False)
        panel.grid(axis="x", alpha=0.3)
        for boundary in range(1, len(graphs)):
            panel.axhline(boundary - 0.5, color="0.85", linewidth=0.8)
    panels[0].set_yticks(range(len(graphs)), graphs, parse_math=False)
    panels[0].set_ylim(len(graphs) - 0.5, -0.5)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    return figure
