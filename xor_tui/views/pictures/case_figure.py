"""A case's small figure, drawn."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np

from xor_tui.data.source import Source, table_rows
from xor_tui.lessons.cases.case import Dot, Sketch, Values, formula, value_at
from xor_tui.model.activations import Array
from xor_tui.model.evaluate import collapsed
from xor_tui.model.network import Network
from xor_tui.model.numbers import from_float, parse, show_vector
from xor_tui.plots.plot import Plot
from xor_tui.plots.scene import Landmark, Path, Points, Scene, ShadedField, Straight, Stroke, bounds_of
from xor_tui.plots.words import points_words
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.formulas import unit_names
from xor_tui.views.pictures.planes import roomy_bounds
from xor_tui.views.pictures.scatter import named_points


def _places(points: tuple[Values, ...] | list[Values]) -> Array:
    return np.array(points, dtype=float).reshape(-1, 2)


def _straight(line: Values, style: str = "line", name: str = "") -> Straight:
    return Straight((float(line[0]), float(line[1])), float(line[2]), style, name)


def _points(sketch: Sketch) -> Points | None:
    if not sketch.dots:
        return None
    names, places, labels = zip(*sketch.dots)
    is_wrong = [
        bool(sketch.score) and (value_at(sketch.score, dot.at) > 0) != dot.label for dot in sketch.dots
    ]
    return named_points(_places(places), np.array(labels, dtype=bool), np.array(is_wrong), names, places)


def _words(sketch: Sketch, points: Points | None) -> str:
    told = [points_words(points, sketch.axes)] if points else []
    told += [f"{name} is at {show_vector(at)}." for name, at in sketch.marks]
    told += [f"The line for {name} is {formula(line, sketch.axes)} = 0." for name, line in sketch.lines]
    if sketch.score:
        told.append(f"Class 1 is where {formula(sketch.score, sketch.axes)} is above 0.")
    return " ".join(told)


@lru_cache(maxsize=8)
def sketch_figure(sketch: Sketch) -> Figure:
    points = _points(sketch)
    strokes: list[Stroke] = [Path(_places(join), "grid") for join in sketch.joins]
    strokes += [_straight(line, "thin", name) for name, line in sketch.lines]
    if sketch.curve:
        strokes.append(Path(_places(sketch.curve)))
    places = _places([*(dot.at for dot in sketch.dots), *(at for _, at in sketch.marks), *sketch.curve])
    field = None
    if sketch.score:
        line = _straight(sketch.score)
        strokes.append(line)
        scores = np.vstack([places, [0, 0]]) @ line.weights + line.bias
        field = ShadedField(lambda at: at @ line.weights + line.bias, 2 * float(abs(scores).max()))
    if points:
        bounds = roomy_bounds(points, *strokes)
    else:
        bounds = bounds_of(places, *([] if sketch.curve else [np.zeros((1, 2))]), margin=0.25)
    marks = tuple(Landmark((float(x), float(y)), "*", name) for name, (x, y) in sketch.marks)
    scene = Scene(sketch.axes, bounds, points, field, strokes=tuple(strokes), marks=marks)
    return Figure(sketch.title, Plot(replace(scene, is_plane=not sketch.curve)), _words(sketch, points))


def diagonals(source: Source, network: Network | None) -> Figure | None:
    """Each class's two rows joined, and their midpoints; on the score's shades, if it is affine."""
    dots = tuple(Dot(*row) for row in table_rows(source))
    pairs = [[dot.at for dot in dots if dot.label == label] for label in (0, 1)]
    if any(len(pair) != 2 or len(pair[0]) != 2 for pair in pairs):
        return None
    middles = dict.fromkeys(tuple(map(from_float, _places(pair).mean(axis=0))) for pair in pairs)
    one_map = collapsed(network) if network and not network.features else None
    sketch = Sketch(
        "Input plane",
        dots,
        score=tuple(Fraction(each) for each in one_map or ()),
        joins=tuple((first, second) for first, second in pairs),
        marks=tuple(("M", middle) for middle in middles),
    )
    return sketch_figure(sketch)


def unit_lines(source: Source, network: Network) -> Figure | None:
    """The line of each unit of the first layer, with nothing about the output."""
    dots, layer = tuple(Dot(*row) for row in table_rows(source)), network.layers[0]
    if not dots or len(layer.weights[0]) != 2 or network.features:
        return None
    units = zip(unit_names(network, 0), layer.weights, layer.bias)
    lines = tuple((name, tuple(map(parse, (*row, bias)))) for name, row, bias in units if set(row) != {"0"})
    return sketch_figure(Sketch("Where each unit's sum is 0", dots, lines=lines))
