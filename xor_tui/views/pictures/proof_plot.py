"""A proof of separability, drawn."""

from collections.abc import Callable

import numpy as np

from xor_tui.experiments.proofs import Verdict
from xor_tui.model.dataset import as_fractions
from xor_tui.model.numbers import show_vector
from xor_tui.model.proofs.separability import SeparatingLine, Witness
from xor_tui.plots.plot import Plot
from xor_tui.plots.scene import Landmark, Path, Points, Scene, ShadedField, Straight
from xor_tui.plots.words import points_words
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.pictures.planes import roomy_bounds
from xor_tui.views.pictures.scatter import MOST_DRAWN, NAMED_POINTS, named_points

TITLE = "The proof, drawn"


def _points(verdict: Verdict, name: Callable[[int], str]) -> Points:
    needed = verdict.proof.shares if isinstance(verdict.proof, Witness) else ()
    rows = sorted({*range(min(len(verdict.labels), MOST_DRAWN)), *needed})
    at, labels, none = verdict.points[rows].astype(float), verdict.labels[rows], np.zeros(len(rows), bool)
    if len(rows) > NAMED_POINTS:
        return Points(at, labels, none, none)
    exact = at if verdict.is_rounded else as_fractions(verdict.points)
    return named_points(at, labels, none, list(map(name, rows)), exact.tolist())


def proof_figure(verdict: Verdict, name: Callable[[int], str]) -> Figure:
    """For points with two coordinates."""
    proof, points, axes = verdict.proof, _points(verdict, name), (verdict.axes[0], verdict.axes[1])
    words = points_words(points, axes)
    if isinstance(proof, SeparatingLine):
        weights, bias = proof.rough()
        line = Straight((weights[0], weights[1]), bias)
        field = ShadedField(lambda places: places @ weights + bias, 2 * abs(points.at @ weights + bias).max())
        return Figure(
            TITLE, Plot(Scene(axes, roomy_bounds(points, line), points, field, strokes=(line,))), words
        )
    if not proof:
        return Figure(TITLE, Plot(Scene(axes, roomy_bounds(points), points)), words)
    meeting = float(proof.point[0]), float(proof.point[1])
    spokes = tuple(
        Path(np.array([verdict.points[row], meeting], dtype=float), f"class{verdict.labels[row]:d}")
        for row in proof.shares
    )
    scene = Scene(axes, roomy_bounds(points), points, strokes=spokes, marks=(Landmark(meeting, "*"),))
    place = show_vector(meeting if verdict.is_rounded else proof.point)
    return Figure(
        TITLE, Plot(scene, ("* the shared mean",)), f"{words} Lines from both classes meet at {place}."
    )
