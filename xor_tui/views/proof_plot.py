"""A proof of separability, drawn."""

from collections.abc import Callable

import numpy as np

from xor_tui.experiments.proofs import Verdict
from xor_tui.model.dataset import as_fractions
from xor_tui.model.numbers import show_vector
from xor_tui.model.separability import Line, Witness
from xor_tui.model.view import View
from xor_tui.plots.chart import Chart
from xor_tui.views.blocks import Figure
from xor_tui.views.planes import NAMED_POINTS
from xor_tui.views.scatter import MOST_DRAWN, Scatter, draw_line, places_of, two_columns


def proof_figure(verdict: Verdict, name: Callable[[int], str]) -> Figure:
    proof, labels = verdict.proof, verdict.labels
    rows = sorted({*range(min(len(labels), MOST_DRAWN)), *getattr(proof, "shares", ())})
    points, axes = two_columns(verdict.points[rows], list(verdict.axes), View())
    names = tuple(map(name, rows)) if len(rows) <= NAMED_POINTS else ()
    places = places_of(as_fractions(verdict.points).tolist()) if names else ()
    scatter = Scatter(points, labels[rows], np.zeros(len(rows), dtype=bool), axes, names, places)

    def behind(chart: Chart) -> None:
        if isinstance(proof, Line):
            draw_line(chart, (float(proof.weights[0]), float(proof.weights[1])), float(proof.bias))
        elif proof:
            meeting = np.array(proof.point, dtype=float)
            for row in proof.shares:
                xs, ys = np.linspace(verdict.points[row].astype(float), meeting, 100).T
                chart.trace(xs, ys, ("·", f"class{labels[row]:d}"))
            chart.mark(chart.cells(meeting[:1], meeting[1:])[0], ("*", "bold"))

    meets = (
        f" Lines from both classes meet at {show_vector(proof.point)}." if isinstance(proof, Witness) else ""
    )
    legend = "O class 0, X class 1, " + ("* the shared mean" if meets else "··· the line")
    return Figure(
        "The proof, drawn",
        lambda *size: scatter.draw(size, scatter.limits(), behind),
        scatter.words() + meets,
        legend,
    )
