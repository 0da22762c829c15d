"""Strokes as straight pieces: arrays shaped (piece, end, coordinate)."""

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.plots.scene import Contour, Path, Straight, Stroke, lattice

_HALVINGS = 3


def pieces(stroke: Stroke, xs: Array, ys: Array) -> Array:
    """`xs` and `ys` span the view, and are where a contour is looked for."""
    match stroke:
        case Path():
            joined = np.stack([stroke.at[:-1], stroke.at[1:]], axis=1)
            return np.asarray(joined[np.isfinite(joined).all(axis=(1, 2))])
        case Straight():
            return _chord(stroke, xs, ys)
        case Contour():
            return _contour(stroke, xs, ys)


def _chord(line: Straight, xs: Array, ys: Array) -> Array:
    corners = np.array([[xs[0], ys[0]], [xs[-1], ys[0]], [xs[-1], ys[-1]], [xs[0], ys[-1]], [xs[0], ys[0]]])
    values = corners @ line.weights + line.bias
    crossed = np.flatnonzero((values[:-1] > 0) != (values[1:] > 0))
    share = values[crossed] / (values[crossed] - values[crossed + 1])
    ends = corners[crossed] + share[:, None] * (corners[crossed + 1] - corners[crossed])
    return np.asarray(ends.reshape(-1, 2, 2))


def _contour(contour: Contour, xs: Array, ys: Array) -> Array:
    """Marching squares. A crossing is found by halving, so that a step is placed as well as a slope."""
    places = lattice(xs, ys)
    values = contour.value(places)
    is_above = (values > 0).reshape(len(ys), len(xs))
    corner = is_above[:-1, :-1]
    rows, columns = np.nonzero(
        (corner != is_above[1:, :-1]) | (corner != is_above[:-1, 1:]) | (corner != is_above[1:, 1:])
    )
    around = (rows * len(xs) + columns)[:, None] + np.array([0, 1, len(xs) + 1, len(xs), 0])
    sides = is_above.ravel()[around]
    crossed = sides[:, :-1] != sides[:, 1:]
    samples = np.column_stack([places, values])
    start, end = samples[around[:, :-1][crossed]], samples[around[:, 1:][crossed]]
    for _ in range(_HALVINGS if len(start) else 0):
        middle = (start + end) / 2
        middle[:, 2] = contour.value(middle[:, :2])
        is_short = (middle[:, 2:] > 0) == (start[:, 2:] > 0)
        start, end = np.where(is_short, middle, start), np.where(is_short, end, middle)
    share = np.nan_to_num(start[:, 2:] / (start[:, 2:] - end[:, 2:]), nan=0.5)
    return np.asarray((start + share * (end - start))[:, :2].reshape(-1, 2, 2))
