"""A dataset's rows as points of a plane: at the inputs, or at one of a network's layers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset
from xor_tui.model.evaluate import CHUNK, rows_right, trace
from xor_tui.model.forward import apply, dense_layers, forward, with_features
from xor_tui.model.network import SMOOTH, Network
from xor_tui.model.numbers import Number, show_vector
from xor_tui.plots import projection
from xor_tui.plots.scene import Points
from xor_tui.views.formulas import unit_names

NAMED_POINTS = 16
MOST_DRAWN = 3000  # and every wrong one
INPUTS = -1  # as a depth
PROJECTED_AXES = ("readout", "rest")
PROJECTED = "The readout is the direction that the output reads, and the rest is the main remaining one."
PROJECTED_NOTES = ("readout: toward class 1", "rest: another direction")

_NOISE = 2.0**-44


@dataclass(frozen=True, eq=False)
class Space:
    """A plane through a space of any number of values."""

    axes: tuple[str, str]
    basis: Array  # a column for across and one for up
    centre: Array  # where the plane lies in the directions that it does not show

    @property
    def is_projected(self) -> bool:
        return self.axes == PROJECTED_AXES

    def flat(self, values: Array) -> Array:
        places = np.asarray(values @ self.basis)
        if not self.is_projected:
            return places
        # Where the points lie on one line, rounding noise would be stretched to fill the other axis.
        return np.where(abs(places) < _NOISE * (abs(values) @ abs(self.basis)), 0, places)

    def lifted(self, places: Array) -> Array:
        return np.asarray(places @ self.basis.T + self.centre)


def axis_space(names: Sequence[str], means: Array, across: int = 0, up: int = 1) -> Space:
    """Two of the values, with the others held at their means."""
    across, up = min(across, len(names) - 1), min(up, len(names) - 1)
    basis = np.eye(len(names))[:, [across, up]] * (1, across != up)
    return Space((names[across], names[up] if across != up else ""), basis, means * ~basis.any(axis=1))


def input_space(data: Dataset, across: int = 0, up: int = 1) -> Space:
    return axis_space(data.columns, data.points[sample(data)].mean(axis=0), across, up)


@lru_cache(maxsize=32)
def layer_space(network: Network, source: Source, depth: int, across: int = 0, up: int = 1) -> Space:
    """A layer of more than two units is projected, unless two other than the first are asked for."""
    data, names = load(source), unit_names(network, depth)
    inputs = data.points[sample(data)]
    passes = apply(network, inputs)
    values = passes[depth][1].T
    if len(names) <= 2 or (across, up) != (0, 1):
        return axis_space(names, values.mean(axis=0), across, up)
    if depth == len(network.hidden) - 1:
        reading = dense_layers(network, False)[-1].weights[0]
    else:
        reading = projection.best_reading(values, passes[-1][0][0])
    return Space(PROJECTED_AXES, projection.basis(values, reading, inputs), np.zeros(len(names)))


def scorer(network: Network, depth: int) -> Callable[[Array], Array]:
    """From the values at a depth, a row each, to scores.

    One that is only rounding noise becomes 0; past a sigmoid or tanh it may have either sign, and is NaN.
    """
    is_smooth = any(layer.activation in SMOOTH for layer in network.hidden[depth + 1 :])
    unclear = np.nan if is_smooth or (depth == INPUTS and network.has_sines) else 0
    layers = dense_layers(network, False)[depth + 1 :]

    def scores(values: Array) -> Array:
        with np.errstate(all="ignore"):
            arriving = with_features(network.features, values) if depth == INPUTS else values.T
            passes = forward(layers, arriving)
            last = passes[-2][1] if len(passes) > 1 else arriving
            noise = _NOISE * (abs(layers[-1].weights[0]) @ abs(last) + abs(layers[-1].bias[0]))
            scores = passes[-1][0][0]
            return np.asarray(np.where(abs(scores) > noise, scores, unclear))

    return scores


@lru_cache(maxsize=4)
def sample(data: Dataset) -> Array:
    if len(data) <= MOST_DRAWN:
        return np.arange(len(data))
    return np.sort(np.random.default_rng(0).choice(len(data), MOST_DRAWN, replace=False))


def _wrong_rows(network: Network | None, data: Dataset) -> Array:
    return ~rows_right(network, data) if network else np.zeros(len(data), dtype=bool)


def named_points(
    at: Array, labels: Array, is_wrong: Array, names: Sequence[str], exact: Sequence[Sequence[Number]]
) -> Points:
    places, identities = tuple(map(show_vector, exact)), tuple(map(tuple, exact))
    return Points(at, labels, is_wrong, np.zeros_like(is_wrong), tuple(names), places, identities)


def points_of(
    network: Network | None,
    source: Source,
    space: Space,
    depth: int = INPUTS,
    is_before: bool = False,
    also: Network | None = None,
) -> Points:
    """`is_before` asks for a layer before its activation. Rows that `also` gets wrong are drawn too."""
    data, side = load(source), 0 if is_before else 1
    if len(data) <= NAMED_POINTS:
        if network and depth != INPUTS:
            traces = trace(network, data, range(len(data)))
            exact = [each.layers[depth][side] for each in traces]
            is_wrong = np.array(
                [not each.is_right(label) for each, label in zip(traces, data.labels.tolist())]
            )
        else:
            exact, is_wrong = data.exact().tolist(), _wrong_rows(network, data)
        at = space.flat(np.array(exact, dtype=float))
        return named_points(at, data.labels, is_wrong, list(map(data.name, range(len(data)))), exact)
    is_wrong = _wrong_rows(network, data)
    is_drawn = is_wrong | _wrong_rows(also, data)
    is_drawn[sample(data)] = True
    rows, is_wrong = np.flatnonzero(is_drawn), is_wrong[is_drawn]
    chunks = (data.points[rows[start : start + CHUNK]] for start in range(0, len(rows), CHUNK))
    if network and depth != INPUTS:
        chunks = (apply(network, chunk)[depth][side].T for chunk in chunks)
    return Points(np.vstack(list(map(space.flat, chunks))), data.labels[rows], is_wrong, rows >= data.used)
