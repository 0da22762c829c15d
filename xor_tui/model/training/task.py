"""The rows and the shape that a recipe trains, and what a flat array of weights means for them.

All of a start's weights lie along one axis, so an update is a few operations however many layers there
are. A second axis, if there is one, is the seed.
"""

from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset, as_fractions
from xor_tui.model.evaluate import check_fit, is_small, rows_right
from xor_tui.model.exact.enclosures import number
from xor_tui.model.exact.estimates import FLOOR, as_decimals, bounded, decimal_pass, magnitudes
from xor_tui.model.exact.precise import precise_pass
from xor_tui.model.forward import (
    FLOAT_RULES,
    Dense,
    Passes,
    dense_layers,
    feature_sizes,
    forward,
    with_features,
)
from xor_tui.model.network import Layer, Network
from xor_tui.model.numbers import LARGEST, exact, from_float, to_float
from xor_tui.model.training.backprop import mean_loss
from xor_tui.model.training.recipe import Recipe

CLEAR_LOSS = 1e-14  # a smaller squared loss is the difference of nearly equal floats


class Task:
    def __init__(self, recipe: Recipe, data: Dataset) -> None:
        if recipe.network:
            check_fit(recipe.network, data)
        self.recipe, self.data = recipe, data
        self.widths = recipe.widths(data.points.shape[1])
        self.size = sum((arriving + 1) * units for arriving, units in pairwise(self.widths))

        inputs = with_features(recipe.input_features, data.points[: data.used])
        self._shift, self._scale = np.zeros((len(inputs), 1)), np.ones((len(inputs), 1))
        if recipe.standardise:
            self._shift, spread = inputs.mean(axis=1, keepdims=True), inputs.std(axis=1, keepdims=True)
            self._scale = np.where(spread > 1e-12 * abs(self._shift), spread, 1.0)
            if recipe.unbiased:  # a shift would come back as a bias
                self._scale, self._shift = np.hypot(self._scale, self._shift), 0 * self._shift
        self.inputs = np.ascontiguousarray((inputs - self._shift) / self._scale)
        self.held_out_inputs = self.as_inputs(data.points[data.used :])
        # Standardising cancels digits, so rounding goes by the sizes before it.
        sizes = feature_sizes(recipe.input_features, abs(data.points[: data.used]))
        self._input_sizes = (sizes + abs(self._shift)) / self._scale * len(inputs) + FLOOR
        low, high = map(float, recipe.network.aims if recipe.network else (0, 1))
        targets = np.where(data.labels, high, low)[None]
        self.targets, self.held_out_targets = targets[:, : data.used], targets[:, data.used :]
        self.sides = np.where(data.labels[: data.used], 1.0, -1.0)

    def as_inputs(self, points: Array) -> Array:
        return np.asarray((with_features(self.recipe.input_features, points) - self._shift) / self._scale)

    def layers(self, flat: Array) -> list[Dense]:
        """Views of `flat`, which follow it as it changes."""
        layers, start, given, seed_axis = [], 0, self.recipe.network, flat.shape[1:]
        for depth, (arriving, units) in enumerate(pairwise(self.widths)):
            weights = flat[start : start + units * arriving].reshape(units, arriving, *seed_axis)
            start += units * (arriving + 1)
            bias = flat[start - units : start].reshape(units, 1, *seed_axis)
            off = [unit - 1 for unit in given.layers[depth].off] if given else []
            layers.append(Dense(weights, bias, FLOAT_RULES[self.recipe.layer_activations[depth]], off))
        return layers

    def draw_starts(self, into: Array) -> None:
        """A column for each seed."""
        recipe = self.recipe
        if recipe.network:
            for layer, given in zip(self.layers(into[:, 0]), dense_layers(recipe.network, False)):
                layer.weights[...], layer.bias[...] = given.weights, given.bias
            return
        for index in range(recipe.seeds):
            drawn = np.random.default_rng(recipe.seed + index).standard_normal(self.size)
            into[:, index] = drawn[0] if recipe.equal_start else drawn
        for layer in self.layers(into):
            usual = 1 if recipe.equal_start else np.sqrt(2 / layer.weights.shape[1])
            layer.weights[...] *= usual if recipe.init_scale is None else recipe.init_scale
            layer.bias[...] = 0

    def passes(self, flat: Array) -> Passes:
        return forward(self.layers(flat), self.inputs)

    def losses(self, flat: Array, passes: Passes) -> Array:
        """Each start's loss, without penalties; infinite for one that diverged."""
        losses = mean_loss(self.recipe.loss_name, passes, per_seed(self.targets, flat))
        return np.where(np.isfinite(losses) & (abs(flat).max(axis=0) <= LARGEST), losses, np.inf)

    def held_out_losses(self, flat: Array) -> Array:
        passes = forward(self.layers(flat), self.held_out_inputs)
        return mean_loss(self.recipe.loss_name, passes, per_seed(self.held_out_targets, flat))

    def loss(self, start: Array, rough: float | None = None) -> float:
        """One start's loss, to show: near 0, where floats cancel, it is worked out again more finely."""
        if rough is None:
            with np.errstate(all="ignore"):
                rough = float(self.losses(start, self.passes(start)))
        is_cancelled = self.recipe.loss_name == "squared" and rough < CLEAR_LOSS
        if not (is_cancelled and (network := self.network(start))):
            return rough
        points, targets = self.data.exact(slice(self.data.used)), as_fractions(self.targets)
        if is_small(network, self.data.used):
            return to_float(number(mean_loss("squared", precise_pass(network, points), targets).item()))
        return float(mean_loss("squared", decimal_pass(network, points), as_decimals(targets)))

    def has_class(self, flat: Array, passes: Passes) -> Array:
        """For each row and start, whether rounding cannot have changed its class."""
        sizes = [magnitudes(layer, layer) for layer in self.layers(flat)]
        return bounded(sizes, self.recipe.layer_activations, self._input_sizes, passes).has_class()

    def correct(self, flat: Array, settle: bool = True) -> Array:
        """Rows right, per start. A score within rounding of 0 is settled exactly, or counts as wrong."""
        with np.errstate(all="ignore"):
            passes = self.passes(flat)
            sound = np.isfinite(self.losses(flat, passes))
            margins = passes[-1][0][0].reshape(self.data.used, -1) * self.sides[:, None]
            is_sure = self.has_class(flat, passes).reshape(margins.shape)
            counts = np.where(sound, (is_sure & (margins > 0)).sum(axis=0), 0)
            doubtful = sound & ~(is_sure & (margins != 0)).all(axis=0)
        for index in np.flatnonzero(doubtful).tolist() if settle else ():
            if network := self.network(flat.reshape(self.size, -1)[:, index]):
                counts[index] = rows_right(network, self.data)[: self.data.used].sum()
        return np.asarray(counts)

    def network(self, start: Array) -> Network | None:
        """One start's weights, on the data's own scale; None if it diverged."""
        layers: list[Layer] = []
        for (weights, bias, _, off), activation in zip(self.layers(start), self.recipe.layer_activations):
            with np.errstate(all="ignore"):
                if not layers and self.recipe.standardise:
                    weights = weights / self._scale.T
                    bias = bias - weights @ self._shift
                if not (abs(np.hstack([weights, bias])) <= LARGEST).all():
                    return None
            units_off = tuple(unit + 1 for unit in off)
            layer = Layer(tuple(map(_texts, weights)), _texts(bias[:, 0]), activation, units_off)
            layers.append(replace(layer, has_bias=len(layers) not in self.recipe.unbiased))
        return replace(self.recipe.network or Network((), self.recipe.features), layers=tuple(layers))


def per_seed(values: Array, flat: Array) -> Array:
    """`values`, with a seed axis if the weights have one."""
    return values[..., None] if flat.ndim == 2 else values


def _texts(values: Array) -> tuple[str, ...]:
    return tuple(exact(from_float(value)) for value in values.tolist())
