"""A network as a plane: its regions, a layer's points with the decision line, or a unit's response."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from xor_tui.lab.desk import View
from xor_tui.model.activations import Array
from xor_tui.model.datasets import load
from xor_tui.model.evaluate import classify, trace
from xor_tui.model.forward import apply
from xor_tui.model.network import Network
from xor_tui.model.numbers import Number, counted, parse, percent, show, show_vector
from xor_tui.model.source import Source
from xor_tui.views.blocks import Figure
from xor_tui.views.chart import Chart, Limits
from xor_tui.views.formulas import score_formula, unit_names
from xor_tui.views.text import Line, listed, one_line

NAMED_POINTS = 16
MOST_DRAWN = 3000
RESPONSE = " .:=░"

Decoration = Callable[[Chart], None]


@dataclass(frozen=True, eq=False)
class Scatter:
    points: Array  # floats, two columns
    labels: Array
    is_wrong: Array
    axes: tuple[str, str]
    names: tuple[str, ...] = ()
    places: tuple[str, ...] = ()  # each named point in all its coordinates, to tell coinciding from close

    def limits(self, *others: "Scatter") -> tuple[Limits, Limits]:
        points = np.vstack([each.points for each in (self, *others)])
        (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return (left, right), (bottom, top)

    @property
    def legend(self) -> str:
        return "O class 0, X class 1, # both, ! wrong" if self.names else "o class 0, x class 1, ! wrong"

    def groups(self, rows: list[int] | range) -> list[list[int]]:
        by_place = defaultdict(list)
        for row in rows:
            by_place[self.places[row]].append(row)
        return list(by_place.values())

    def draw(
        self,
        size: tuple[int, int],
        limits: tuple[Limits, Limits],
        behind: Decoration,
        after: Decoration | None = None,
    ) -> list[Line]:
        chart = Chart(*size, *limits, self.axes, margin=bool(self.names))
        behind(chart)
        cells = chart.cells(*self.points.T)
        if self.names:
            self._mark_named(chart, cells)
        else:
            # Wrong points last, so that none hides behind a right one.
            for is_wrong, label, cell in sorted(
                zip(self.is_wrong.tolist(), self.labels.tolist(), cells), key=lambda each: each[0]
            ):
                chart.mark(cell, ("!" if is_wrong else "ox"[label], f"class{label:d}"))
        if after:
            after(chart)
        return chart.lines()

    def _mark_named(self, chart: Chart, cells: list[tuple[int, int]]) -> None:
        by_cell = defaultdict(list)
        for row, cell in enumerate(cells):
            by_cell[cell].append(row)
        for cell, rows in by_cell.items():
            ones = int(self.labels[rows].sum())
            chart.mark(
                cell,
                ("O", "class0 bold")
                if not ones
                else ("X", "class1 bold")
                if ones == len(rows)
                else ("#", "bold"),
            )
        for (column, line), rows in by_cell.items():
            name = ",".join(
                "=".join(self.names[row] + "!" * int(self.is_wrong[row]) for row in group)
                for group in self.groups(rows)
            )
            for text in (name, f"{len(rows)} points" + "!" * bool(self.is_wrong[rows].any())):
                style = "wrong" if "!" in text else ""
                centred = min(max(0, column - len(text) // 2), chart.across.cells - len(text))
                beside = [
                    ([(column + 1, line)], f" {text} "),
                    ([(column - len(text) - 2, line)], f" {text} "),
                ]
                over = [([(centred, line + 1), (centred, line - 1)], text)]
                # In a narrow plot a name beside its point would touch the next point's name.
                if any(
                    chart.write(*place, style)
                    for place in (over + beside if chart.across.cells < 20 else beside + over)
                ):
                    break

    def words(self) -> str:
        if not self.names:
            (left, right), (bottom, top) = self.limits()
            return (
                f"{counted(len(self.points), 'point')} drawn, {int(self.is_wrong.sum()):,} of them "
                f"wrong. {self.axes[0]} runs from "
                f"{show(left, 6)} to {show(right, 6)}, and {self.axes[1]} from {show(bottom, 6)} to "
                f"{show(top, 6)}."
            )
        sentences = []
        for group in self.groups(range(len(self.names))):
            names = [
                f"{self.names[row]} (class {self.labels[row]:d}{', wrong' * int(self.is_wrong[row])})"
                for row in group
            ]
            place = self.places[group[0]].partition("=")[0]
            sentences.append(f"{listed(names)} {'coincide' if len(group) > 1 else 'is'} at {place}.")
        return " ".join(sentences)


def two_columns(values: Array, names: list[str], view: View) -> tuple[Array, tuple[str, str]]:
    across, up = min(view.across, len(names) - 1), min(view.up, len(names) - 1)
    if len(names) == 1:
        return np.column_stack([values[:, 0], np.zeros(len(values))]).astype(float), (names[0], "")
    return values[:, [across, up]].astype(float), (one_line(names[across]), one_line(names[up]))


def places_of(rows: list[list[Number]]) -> tuple[str, ...]:
    # After the "=", the exact values: points that only round alike do not coincide.
    return tuple(f"{show_vector(row)}={row}" for row in rows)


@lru_cache(maxsize=16)
def scatter_of(network: Network, source: Source, view: View) -> Scatter:
    data = load(source)
    rows = (
        np.arange(len(data))
        if len(data) <= MOST_DRAWN
        else np.random.default_rng(0).choice(len(data), MOST_DRAWN, replace=False)
    )
    if len(data) <= NAMED_POINTS:
        traces = trace(network, data, range(len(data)))
        predicted = np.array([each.predicted for each in traces], dtype=bool)
        exact = [
            each.layers[view.layer][1] if view.kind == "layer" else each.inputs[: network.inputs]
            for each in traces
        ]
        values, names, places = (
            np.array(exact, dtype=float),
            tuple(map(data.name, range(len(data)))),
            places_of(exact),
        )
    else:
        predicted, names, places = classify(network, data)[rows], (), ()
        values = (
            apply(network, data.points[rows])[view.layer][1].T if view.kind == "layer" else data.points[rows]
        )
    points, axes = two_columns(
        values, unit_names(network, view.layer) if view.kind == "layer" else list(data.columns), view
    )
    return Scatter(points, data.labels[rows], predicted != data.labels[rows], axes, names, places)


def draw_line(chart: Chart, weights: tuple[float, float], bias: float) -> None:
    """One dot a column, or one a row where the line is steep."""
    across, up = weights
    with np.errstate(all="ignore"):
        if up and abs(across) / chart.across.scale <= abs(up) / chart.up.scale:
            chart.trace(chart.across.centres, -(bias + across * chart.across.centres) / up, ("·", "line"))
        elif across:
            chart.trace(-(bias + up * chart.up.centres) / across, chart.up.centres, ("·", "line"))


def _name_sides(chart: Chart, weights: tuple[float, float], bias: float) -> None:
    xs, ys = chart.across.centres, chart.up.centres
    starts = [
        (column, row) for row in range(len(ys)) for column in (3, len(xs) - 8) if 0 <= column < len(xs) - 7
    ]
    scores = {
        start: [weights[0] * xs[start[0] + end] + weights[1] * ys[start[1]] + bias for end in (0, 6)]
        for start in starts
    }
    for label, sign in ((0, -1), (1, 1)):
        inside = [start for start in starts if all((score > 0) == label for score in scores[start])]
        chart.write(
            sorted(inside, key=lambda start: -sign * scores[start][0]),
            f"class {label}",
            f"class{label}",
            over=False,
        )


def _on_grid(network: Network, source: Source, view: View, xs: Array, ys: Array) -> list[tuple[Array, Array]]:
    """The network on a grid of the input plane, with any other inputs at their means."""
    points = np.tile(load(source).points.mean(axis=0), (len(xs) * len(ys), 1))
    points[:, min(view.up, network.inputs - 1)] = np.repeat(ys, len(xs))
    points[:, min(view.across, network.inputs - 1)] = np.tile(xs, len(ys))
    return apply(network, points)


def _shade(chart: Chart, network: Network, source: Source, view: View) -> None:
    passes = _on_grid(network, source, view, chart.across.centres, chart.up.centres)
    if view.kind == "unit":
        values = passes[view.layer][1][view.unit]
        levels = np.ceil((values - values.min()) / (np.ptp(values) or 1) * (len(RESPONSE) - 1) - 0.5).astype(
            int
        )
    else:
        levels = (passes[-1][0][0] > 0) * (len(RESPONSE) - 1)
    for place in np.flatnonzero(levels).tolist():
        row, column = divmod(place, chart.across.cells)
        chart.shade((column, row), (RESPONSE[levels[place]], "dim" if view.kind == "unit" else "region"))


def _shading_words(network: Network, source: Source, view: View, scatter: Scatter) -> str:
    xs, ys = (np.linspace(*limits, 21) for limits in scatter.limits())
    passes = _on_grid(network, source, view, xs, ys)
    held = " The other inputs are held at their means." * (network.inputs > 2)
    if view.kind == "unit":
        values = passes[view.layer][1][view.unit]
        row, column = divmod(int(values.argmax()), len(xs))
        peak = show_vector([float(xs[column]), float(ys[row])], 5)
        return (
            f"The unit gives from {show(float(values.min()), 5)} to {show(float(values.max()), 5)}, and "
            f"most at {peak}.{held}"
        )
    ones = (passes[-1][0][0] > 0).reshape(len(ys), len(xs))
    thirds = {"top": 20, "middle": 10, "bottom": 0}
    rows = "; ".join(
        f"{name} {' '.join(f'{one:d}' for one in ones[row, ::5])}" for name, row in thirds.items()
    )
    return (
        f"Class 1 takes about {percent(int(ones.sum()), ones.size)} of the plane. Classes from left to "
        f"right: {rows}.{held}"
    )


def settled(view: View, network: Network) -> View:
    """A view that this network has."""
    if view.kind == "layer" and view.layer < 0 and not network.hidden:
        return replace(view, kind="inputs")
    layer = min(view.layer, len(network.hidden)) if view.layer >= 0 else max(0, len(network.hidden) - 1)
    return replace(view, layer=layer, unit=min(view.unit, len(network.layers[layer].weights) - 1))


@lru_cache(maxsize=64)
def plane(
    network: Network, source: Source, view: View, beside: tuple[Network, Source] | None = None
) -> Figure:
    """`beside` is another run, to share limits with."""
    others = [scatter_of(*beside, settled(view, beside[0]))] if beside else []
    view = settled(view, network)
    scatter = scatter_of(network, source, view)
    limits = scatter.limits(*others)
    last = network.layers[-1]
    feeds_output = (
        view.layer == len(network.hidden) - 1
        if view.kind == "layer"
        else view.kind == "inputs" and not (network.hidden or network.features)
    )
    is_whole = len(last.weights[0]) == 1 or (len(last.weights[0]) == 2 and view.across != view.up)
    words, legend = scatter.words(), scatter.legend
    if view.kind == "layer":
        title = "Hidden space" if view.layer == len(network.hidden) - 1 else f"Layer {view.layer + 1}"
        units = len(network.layers[view.layer].weights)
        title += f", 2 of {units} units" * (units > 2)
    else:
        title = (
            f"Response of {unit_names(network, view.layer)[view.unit]}"
            if view.kind == "unit"
            else "Input plane"
        )
    behind: Decoration = lambda chart: None  # noqa: E731
    after: Decoration | None = None
    if feeds_output and is_whole:
        both = [float(parse(weight)) for weight in last.weights[0]]
        weights = (both[min(view.across, 1)], both[min(view.up, 1)]) if len(both) == 2 else (both[0], 0.0)
        bias = float(parse(last.bias[0]))
        behind, after = (
            (lambda chart: draw_line(chart, weights, bias)),
            (lambda chart: _name_sides(chart, weights, bias)),
        )
        if any(weights):
            words += f" The decision line is {score_formula(network, source)} = 0."
            legend += ", ··· the line"
        else:
            words += f" There is no decision line: every score is {show(parse(last.bias[0]))}."
    elif view.kind != "layer":
        behind = lambda chart: _shade(chart, network, source, view)  # noqa: E731
        words += " " + _shading_words(network, source, view, scatter)
        legend += f", low {RESPONSE[1:]} high" if view.kind == "unit" else ", ░ class 1"
    draw = lru_cache(maxsize=2)(lambda width, height: scatter.draw((width, height), limits, behind, after))
    return Figure(title, draw, words, legend)
