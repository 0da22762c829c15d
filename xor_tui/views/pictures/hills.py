"""The loss as ground to walk on: a curve over one weight, or a map over a weight and a bias."""

from functools import lru_cache
from typing import override

import numpy as np

from xor_tui.experiments.downhill import Downhill
from xor_tui.model.activations import Array
from xor_tui.model.numbers import parse, show
from xor_tui.plots.axes import opened
from xor_tui.plots.look import Look
from xor_tui.plots.panels import Panels, TitledPlot, in_a_row
from xor_tui.plots.plot import Plot
from xor_tui.plots.scene import Bounds, Contour, Landmark, Path, Scene, Stroke, bounds_of, lattice
from xor_tui.plots.words import place_words
from xor_tui.text import Line, side_by_side
from xor_tui.views.documents.blocks import Figure

_SAMPLES = 281
_TOLD_EVERY = 40
_ALWAYS_NUMBERED = 3
_RINGS = np.array([0.13, 0.38, 0.63]) ** 2  # as shares of the way from the lowest loss to the highest


def _numbered(places: Array) -> tuple[Landmark, ...]:
    """Of a long path, the first steps and the last: more digits would hide it."""
    numbered = {(x, y): step for step, (x, y) in reversed(list(enumerate(places.tolist())))}
    return tuple(
        Landmark(at, str(step), style="focus")
        for at, step in numbered.items()
        if step <= _ALWAYS_NUMBERED or step == len(places) - 1
    )


def _span(given: tuple[str, str], visited: Array) -> tuple[float, float]:
    low, high = (float(parse(end)) for end in given)
    return min(low, visited.min()), max(high, visited.max())


def _within(places: Array, bounds: Bounds) -> Array:
    low, high = np.array(bounds).T
    return np.where(((low <= places) & (places <= high)).all(axis=1, keepdims=True), places, np.nan)


def _told(given: Downhill, name: str = "w") -> str:
    told = []
    for step, at in enumerate(given.path):
        w, b, loss, slope, _ = (show(each, 7) for each in at)
        place = f"b = {b}, loss {loss}" if given.b_range else f"loss {loss}, slope {slope}"
        told.append(f"{f'Step {step}' if step else 'Start'}: {name} = {w}, {place}.")
    return " ".join(told)


def _curve(given: Downhill, path: Array, name: str) -> Figure:
    """With the steps on it; or, where nothing has moved, with the slope."""
    (w, b, loss, slope, _), places = path[-1], path[:, [0, 2]]
    left, right = _span(given.w_range, path[:, 0])
    ws = np.linspace(left, right, _SAMPLES)
    losses = given.unit.losses(lattice(ws, np.array([b])))
    bounds = (left, right), (0, max(losses.max(), 1.1 * path[:, 2].max(), 1e-9))
    if np.ptp(path[:, 0]):
        line, marks, note = places, _numbered(places), "0 is the start; digits count steps"
    else:
        near = w + (right - left) * np.linspace(-0.3, 0.3, _SAMPLES)
        line = _within(np.column_stack([near, loss + slope * (near - w)]), bounds)
        marks = (Landmark((w, loss), name[0], style="focus"),)
        note = f"the straight line has slope {show(given.path[-1].slope, 7)}"
    strokes = Path(np.column_stack([ws, losses]), "thin"), Path(line, "trail")
    scene = Scene((name, "loss"), bounds, strokes=strokes, marks=marks, is_plane=False)
    samples = ", ".join(place_words(at) for at in zip(ws[::_TOLD_EVERY], losses[::_TOLD_EVERY]))
    words = f"As ({name}, loss), the curve passes through {samples}. {_told(given, name)}"
    return Figure(f"The loss for each {name}", Plot(scene, (note,)), words)


class _Both(Panels):
    """Neither is left out, however narrow the room, and the map gets the larger part."""

    @override
    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        height, wide = min(height, width // 2), width * 5 // 8
        return side_by_side(
            (in_a_row([panel], own, height, look), own)
            for panel, own in zip(self.panels, (wide, width - wide - 1))
        )


def _map(given: Downhill, places: Array) -> Scene:
    losses, (across, up) = given.unit.losses, map(_span, given.ranges, places.T)
    ground = losses(lattice(np.linspace(*across, 41), np.linspace(*up, 41)))

    def ring(level: float) -> Stroke:
        return Contour(lambda at: losses(at) - level, "grid")

    strokes = *map(ring, ground.min() + _RINGS * np.ptp(ground)), Path(places, "trail")
    return Scene(("w", "b"), (across, up), strokes=strokes, marks=_numbered(places), is_plane=False)


def _fit(given: Downhill, places: Array) -> Scene:
    """The frame holds the targets and the first outputs, so that only the line moves."""
    rows = np.array(given.unit.rows, dtype=float)

    def outputs(step: int, xs: Array) -> Array:
        return np.column_stack([xs, given.unit.outputs(places[step], xs)])

    bounds = opened(bounds_of(rows, outputs(0, rows[:, 0]), margin=0.1))
    line = _within(outputs(-1, np.linspace(*bounds[0], _SAMPLES)), bounds)
    targets = tuple(Landmark((x, target), "*") for x, target in rows.tolist())
    return Scene(("x", ""), bounds, strokes=(Path(line, "trail"),), marks=targets, is_plane=False)


@lru_cache(maxsize=16)
def hill(given: Downhill, name: str = "w") -> Figure:
    """`name` is what a lone weight is called."""
    path = np.array(given.path, dtype=float)
    if not given.b_range:
        return _curve(given, path, name)
    panels = (
        TitledPlot("Loss map", Plot(_map(given, path[:, :2]), ("rings of equal loss",))),
        TitledPlot("Output", Plot(_fit(given, path[:, :2]), ("* target",))),
    )
    rows = ", ".join(map(place_words, np.array(given.unit.rows, dtype=float)))
    return Figure(
        "The path and the line", _Both(panels), f"As (x, target), the rows are {rows}. {_told(given)}"
    )
