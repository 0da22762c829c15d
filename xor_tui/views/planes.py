"""A network as a plane: its regions, a layer's points with the decision line, or a unit's response."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.model.activations import Array
from xor_tui.model.evaluate import classify, trace
from xor_tui.model.forward import apply
from xor_tui.model.network import Network
from xor_tui.model.numbers import parse, percent, show, show_vector
from xor_tui.model.view import View
from xor_tui.plots.chart import Chart
from xor_tui.text import Line
from xor_tui.views.blocks import Figure
from xor_tui.views.formulas import score_formula, unit_names
from xor_tui.views.scatter import (
    MOST_DRAWN,
    Scatter,
    draw_line,
    name_sides,
    places_of,
    two_columns,
)

NAMED_POINTS = 16
RESPONSE = " .:=░"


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


def _title(network: Network, view: View) -> str:
    if view.kind == "unit":
        return f"Response of {unit_names(network, view.layer)[view.unit]}"
    if view.kind == "inputs":
        return "Input plane" + f", 2 of {network.inputs} inputs" * (network.inputs > 2)
    units = len(network.layers[view.layer].weights)
    name = "Hidden space" if view.layer == len(network.hidden) - 1 else f"Layer {view.layer + 1}"
    return name + f", 2 of {units} units" * (units > 2)


def _decision_line(network: Network, view: View) -> tuple[tuple[float, float], float] | None:
    """Its weights across and up, and its bias, if the plane shows all that the output unit sees."""
    last = network.layers[-1]
    weights, bias = [float(parse(weight)) for weight in last.weights[0]], float(parse(last.bias[0]))
    if view.kind == "layer":
        feeds_output = view.layer == len(network.hidden) - 1
    else:
        feeds_output = view.kind == "inputs" and not (network.hidden or network.features)
    if not feeds_output or len(weights) > 2 or (len(weights) == 2 and view.across == view.up):
        return None
    return (weights[min(view.across, 1)], weights[min(view.up, 1)]) if len(weights) == 2 else (
        weights[0],
        0.0,
    ), bias


@lru_cache(maxsize=64)
def plane(
    network: Network, source: Source, view: View, beside: tuple[Network, Source] | None = None
) -> Figure:
    """`beside` is another run, to share limits with."""
    others = [scatter_of(*beside, settled(view, beside[0]))] if beside else []
    view = settled(view, network)
    scatter, line = scatter_of(network, source, view), _decision_line(network, view)
    words, legend = scatter.words(), scatter.legend
    if line and any(line[0]):
        words += f" The decision line is {score_formula(network, source)} = 0."
        legend += ", ··· the line"
    elif line:
        words += f" There is no decision line: every score is {show(line[1])}."
    elif view.kind != "layer":
        words += " " + _shading_words(network, source, view, scatter)
        legend += f", low {RESPONSE[1:]} high" if view.kind == "unit" else ", ░ class 1"

    def behind(chart: Chart) -> None:
        if line:
            draw_line(chart, *line)
        elif view.kind != "layer":
            _shade(chart, network, source, view)

    @lru_cache(maxsize=2)
    def draw(width: int, height: int) -> list[Line]:
        after = (lambda chart: name_sides(chart, *line)) if line else None
        return scatter.draw((width, height), scatter.limits(*others), behind, after)

    return Figure(_title(network, view), draw, words, legend)
