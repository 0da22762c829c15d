"""One step of gradient descent on the squared loss, with every number kept, and none rounded early."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset
from xor_tui.model.exact.enclosures import number
from xor_tui.model.exact.precise import as_numbers, precise_layers
from xor_tui.model.forward import Passes, forward, with_features
from xor_tui.model.network import Network
from xor_tui.model.numbers import Number
from xor_tui.model.reals import real
from xor_tui.model.training.backprop import mean_loss, there_and_back

# Unlike fractions, these stay short through any number of products.
_as_reals: Callable[[Array], Array] = np.frompyfunc(real, 1, 1)


@dataclass(frozen=True)
class WeightChange:
    layer: int
    unit: int
    source: int | None  # None for the bias
    old: Number
    gradient: Number
    new: Number


@dataclass(frozen=True)
class WorkedStep:
    passes: Passes
    targets: Array
    deltas: list[Array]
    weights: list[WeightChange]
    loss: Number
    new_loss: Number


@np.errstate(all="ignore")
def gradient_step(network: Network, data: Dataset, rate: Fraction) -> WorkedStep:
    layers = [layer._replace(weights=_as_reals(layer.weights)) for layer in precise_layers(network)]
    inputs = with_features(network.features, data.exact())
    targets = np.array(network.aims)[data.labels.astype(int)]
    passes, deltas, sums = there_and_back(layers, inputs, targets)
    changes, moved = [], []
    for depth, (layer, total) in enumerate(zip(layers, sums)):
        old = np.hstack([layer.weights, layer.bias])
        gradient = np.hstack([total.weights, total.bias]) * Fraction(1, len(data))
        new = old - gradient * rate
        moved.append(layer._replace(weights=new[:, :-1], bias=new[:, -1:]))
        for unit, source in np.ndindex(old.shape):
            place = None if source == old.shape[1] - 1 else source
            values = (number(each.item(unit, source)) for each in (old, gradient, new))
            changes.append(WeightChange(depth, unit, place, *values))
    losses = (number(mean_loss("squared", each, targets).item()) for each in (passes, forward(moved, inputs)))
    shown = [(as_numbers(before), as_numbers(after)) for before, after in passes]
    return WorkedStep(shown, targets, list(map(as_numbers, deltas)), changes, *losses)
