"""A network applied to a dataset. Floats give the speed; fractions settle whatever floats leave in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from xor_tui.errors import Refusal
from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset, as_fractions
from xor_tui.model.forward import apply, dense_layers, with_features
from xor_tui.model.network import SMOOTH, Network
from xor_tui.model.numbers import Number, counted

EXACT_PRODUCTS = 8000  # fractions multiply about a thousand times slower than floats
ROUNDING = 2.0**-45  # above the relative error of a sum of 65 float products
CHUNK = 4096


@dataclass(frozen=True)
class Trace:
    """One row's way through a network."""

    inputs: list[Number]  # features included
    layers: list[tuple[list[Number], list[Number]]]

    @property
    def score(self) -> Number:
        return self.layers[-1][0][0]

    @property
    def predicted(self) -> int:
        return int(self.score > 0)


def check_fit(network: Network, data: Dataset) -> None:
    if network.inputs != data.points.shape[1]:
        raise Refusal(
            f"The network takes {counted(network.inputs, 'input')}, "
            f"but the data has {data.points.shape[1]} ({', '.join(data.columns)})."
        )


def is_small(network: Network, rows: int) -> bool:
    return rows * network.size <= EXACT_PRODUCTS


def trace_points(network: Network, points: Array) -> list[Trace]:
    """Exact traces of points given as fractions; what a smooth activation touched comes back as floats."""
    passes = apply(network, points)
    if network.is_smooth:
        # The activation's own rounding is all that is left, and it must not pick the class.
        last = dense_layers(network, True)[-1]
        noise = (abs(last.weights).dot(abs(passes[-2][1])) + abs(last.bias)) * Fraction(1, 2**50)
        score = np.where(abs(passes[-1][0]) <= noise, passes[-1][0] * 0, passes[-1][0])
        with np.errstate(over="ignore"):
            passes[-1] = score, last.activation.apply(score)
    rounded, shown = False, []
    for layer, (before, after) in zip(network.layers, passes):
        before = before.astype(float) if rounded and layer is not network.layers[-1] else before
        rounded = rounded or layer.activation in SMOOTH
        shown.append((before, after.astype(float) if rounded else after))
    if network.is_smooth:
        shown[-1] = shown[-1][0].astype(float), shown[-1][1]
    return _traces(with_features(network.features, points), shown)


def _traces(inputs: Array, passes: list[tuple[Array, Array]]) -> list[Trace]:
    by_layer = [zip(before.T.tolist(), after.T.tolist()) for before, after in passes]
    return [Trace(row, list(layers)) for row, layers in zip(inputs.T.tolist(), zip(*by_layer))]


def trace(network: Network, data: Dataset, rows: Sequence[int]) -> list[Trace]:
    check_fit(network, data)
    points = data.points[list(rows)]
    if is_small(network, len(points)):
        return trace_points(network, as_fractions(points))
    passes, doubtful = _float_pass(network, points)
    traces = _traces(with_features(network.features, points), passes)
    for row, settled in zip(np.flatnonzero(doubtful), trace_points(network, as_fractions(points[doubtful]))):
        traces[row] = settled
    return traces


def _float_pass(network: Network, points: Array) -> tuple[list[tuple[Array, Array]], Array]:
    """The float results, and which rows rounding could have put in the wrong class."""
    passes = apply(network, points)
    size = with_features(network.features, abs(points))
    error = size * ROUNDING
    with np.errstate(over="ignore"):
        for layer, (before, after) in zip(dense_layers(network, False), passes):
            slack = abs(layer.weights).dot(error + size * ROUNDING) + abs(layer.bias) * ROUNDING
            moved = [abs(layer.activation.apply(before + sign * slack) - after) for sign in (1, -1)]
            size, error = abs(after), np.maximum(*moved)
            error[layer.off] = 0
    return passes, abs(before[0]) < slack[0]


@lru_cache(maxsize=8)
def classify(network: Network, data: Dataset) -> Array:
    """The class of every row."""
    check_fit(network, data)
    classes, doubtful = np.empty((2, len(data)), dtype=bool)
    for start in range(0, len(data), CHUNK):
        rows = slice(start, start + CHUNK)
        passes, doubtful[rows] = _float_pass(network, data.points[rows])
        classes[rows] = passes[-1][0][0] > 0
    if doubtful.any():
        distinct, place = np.unique(data.points[doubtful], axis=0, return_inverse=True)
        settled = [
            each.predicted
            for start in range(0, len(distinct), CHUNK)
            for each in trace_points(network, as_fractions(distinct[start : start + CHUNK]))
        ]
        classes[doubtful] = np.array(settled, dtype=bool)[place]
    return np.asarray(classes)


def held_out_score(network: Network, data: Dataset) -> str:
    return f"{(classify(network, data) == data.labels)[data.used :].sum()} of {data.held_out}"


def collapsed(network: Network) -> list[Number] | None:
    """The weights and bias of the one affine map that Identity layers amount to."""
    if network.features or any(layer.activation != "identity" for layer in network.hidden):
        return None
    probes = np.vstack([np.eye(network.inputs), np.zeros(network.inputs)])
    *along_axes, bias = (each.score for each in trace_points(network, as_fractions(probes)))
    return [*(score - bias for score in along_axes), bias]


def midpoint_scores(network: Network, data: Dataset) -> tuple[Number, Number]:
    """The score at the mean of the class-1 points, and the mean of their scores."""
    ones = as_fractions(data.points[data.labels])
    *each, middle = trace_points(network, np.vstack([ones, ones.sum(axis=0) / len(ones)]))
    return middle.score, sum((one.score for one in each), Fraction(0)) / len(each)
