"""The loss and its gradient, on the one forward pass and in its layout."""

from functools import lru_cache
from typing import Any

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.forward import Dense, Passes, forward, is_stacked, stacked_product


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
    for depth in range(len(layers) - 1, -1, -1):
        _sum_over_rows(delta, passes[depth - 1][1] if depth else inputs, into[depth])
        if depth:
            delta = _passed_back(layers[depth].weights, delta)
            below = layers[depth - 1]
            delta *= below.activation.slope(*passes[depth - 1])
            if below.off:
                delta[below.off] = 0
            deltas.append(delta)
    return deltas


def there_and_back(
    layers: list[Dense], inputs: Array, targets: Array
) -> tuple[Passes, list[Array], list[Dense]]:
    """Under the squared loss: the values, each layer's deltas, and the gradient summed over the rows."""
    passes = forward(layers, inputs)
    sums = [layer._replace(weights=layer.weights * 0, bias=layer.bias * 0) for layer in layers]
    return passes, backward("squared", layers, inputs, passes, targets, sums)[::-1], sums


def _sum_over_rows(delta: Array, arriving: Array, into: Dense) -> None:
    ones = _ones(delta.shape[1], delta.dtype)
    if delta.ndim == 2:
        delta.dot(ones, into.bias)
        delta.dot(arriving.T, into.weights)
    elif is_stacked(into.weights):
        stacked_product(delta, ones, into.bias)
        stacked_product(delta, arriving.swapaxes(0, 1), into.weights)
    else:
        np.matmul(ones.T, delta, out=into.bias)
        if arriving.ndim == 3:
            np.einsum("urs,irs->uis", delta, arriving, out=into.weights)
        else:
            np.matmul(arriving, delta, out=into.weights)


def _passed_back(weights: Array, delta: Array) -> Array:
    if delta.ndim == 2:
        return np.asarray(weights.T.dot(delta))
    if len(weights) == 1:
        return np.asarray(weights.swapaxes(0, 1) * delta)
    if is_stacked(weights):
        return stacked_product(weights.swapaxes(0, 1), delta)
    return np.asarray(np.einsum("uis,urs->irs", weights, delta))
