"""The loss and its gradient, on the one forward pass and in its layout."""

from functools import lru_cache
from typing import Any

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.forward import Dense, Passes


def mean_loss(name: str, passes: Passes, targets: Array) -> Array:
    score, output = passes[-1]
    if name == "squared":
        miss = output - targets
        each = miss * miss / 2
    else:
        each = np.logaddexp(0, (1 - 2 * targets) * score)
    return np.asarray(each[0].sum(axis=0) / each.shape[1])


@lru_cache(maxsize=4)
def _ones(rows: int, kind: np.dtype[Any]) -> Array:
    """What the bias weighs. A product with it is quicker than a sum."""
    return np.ones((rows, 1), kind)


def backward(
    loss: str, layers: list[Dense], inputs: Array, passes: Passes, targets: Array, into: list[Dense]
) -> list[Array]:
    """Write the gradient, summed over the rows, into `into`. Returns each layer's deltas, last first."""
    score, output = passes[-1]
    delta = output - targets  # under cross-entropy the sigmoid's slope cancels
    if loss == "squared":
        delta *= layers[-1].activation.slope(score, output)
    deltas = [delta]
    one_start, ones = delta.ndim == 2, _ones(delta.shape[1], delta.dtype)
    for depth in range(len(layers) - 1, -1, -1):
        gradient, weights = into[depth], layers[depth].weights
        arriving = passes[depth - 1][1] if depth else inputs
        if one_start:
            delta.dot(ones, gradient.bias)
            delta.dot(arriving.T, gradient.weights)
        else:
            np.matmul(ones.T, delta, out=gradient.bias)
            if depth:
                np.einsum("urs,irs->uis", delta, arriving, out=gradient.weights)
            else:
                np.matmul(arriving, delta, out=gradient.weights)
        if depth:
            delta = weights.T.dot(delta) if one_start else np.einsum("uis,urs->irs", weights, delta)
            below = layers[depth - 1]
            delta *= below.activation.slope(*passes[depth - 1])
            if below.off:
                delta[below.off] = 0
            deltas.append(delta)
    return deltas
