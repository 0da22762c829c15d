"""One step of gradient descent on the squared loss, with every number kept, in fractions where possible."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.backprop import Passes, backward
from xor_tui.model.dataset import Dataset, as_fractions
from xor_tui.model.forward import dense_layers, forward, with_features
from xor_tui.model.network import SMOOTH, Network
from xor_tui.model.numbers import Number


@dataclass(frozen=True)
class WeightChange:
    layer: int
    unit: int
    source: int | None  # None for the bias
    old: Number
    gradient: Number
    new: Number


@dataclass(frozen=True)
class GradientStep:
    passes: Passes
    targets: Array
    deltas: list[Array]
    weights: list[WeightChange]
    loss: Number
    new_loss: Number


def gradient_step(network: Network, data: Dataset, rate: Fraction) -> GradientStep:
    exactly = not any(layer.activation in SMOOTH for layer in network.layers)
    layers = dense_layers(network, exactly)
    inputs = with_features(network.features, as_fractions(data.points) if exactly else data.points)
    targets = np.where(data.labels, 1, 0 if network.layers[-1].activation == "sigmoid" else -1).astype(
        inputs.dtype
    )
    sums = [layer._replace(weights=layer.weights * 0, bias=layer.bias * 0) for layer in layers]
    share = Fraction(1, len(data)) if exactly else 1 / len(data)
    pace = share * rate

    def loss_of(passes: Passes) -> Number:
        total: Number = ((passes[-1][1] - targets) ** 2).sum() * share / 2
        return total

    with np.errstate(all="ignore"):
        passes = forward(layers, inputs)
        deltas = backward("squared", layers, inputs, passes, targets, sums)[::-1]
        moved = [
            layer._replace(weights=layer.weights - pace * by.weights, bias=layer.bias - pace * by.bias)
            for layer, by in zip(layers, sums)
        ]
        new_loss = loss_of(forward(moved, inputs))
    changes = []
    for depth, versions in enumerate(zip(layers, sums, moved)):
        old, total, new = (np.hstack([each.weights, each.bias]) for each in versions)
        for unit, source in np.ndindex(old.shape):
            place = None if source == old.shape[1] - 1 else source
            changes.append(
                WeightChange(
                    depth,
                    unit,
                    place,
                    old.item(unit, source),
                    total.item(unit, source) * share,
                    new.item(unit, source),
                )
            )
    return GradientStep(passes, targets, deltas, changes, loss_of(passes), new_loss)
