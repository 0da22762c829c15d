"""Gradient descent from one start, or from many at once with the seed as the last axis."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.backprop import backward, mean_loss
from xor_tui.model.dataset import Dataset
from xor_tui.model.enclosures import number
from xor_tui.model.estimates import FLOOR, bounded, decimal_pass, magnitudes
from xor_tui.model.evaluate import check_fit, is_small, rows_right
from xor_tui.model.forward import FLOAT_RULES, Dense, Passes, dense_layers, forward, with_features
from xor_tui.model.network import Layer, Network
from xor_tui.model.numbers import LARGEST, exact, from_float, to_float
from xor_tui.model.precise import precise_pass
from xor_tui.model.recipe import Recipe

CLEAR_MARGIN = 1e-9  # a score nearer to 0 than this may be rounding alone
CLEAR_LOSS = 1e-14  # a smaller squared loss is the difference of nearly equal floats
CURVE_POINTS = 64


class Trainer:
    def __init__(self, recipe: Recipe, data: Dataset) -> None:
        if recipe.network:
            check_fit(recipe.network, data)
        self.recipe, self.data = recipe, data
        self.epoch = 0
        self.solved_at = np.full(recipe.seeds, -1)
        self._curve: list[tuple[int, float]] = []
        self._curve_stride = recipe.epochs // CURVE_POINTS + 1  # so memory does not grow with epochs
        self._widths = recipe.widths(data.points.shape[1])
        self._seed_axis = (recipe.seeds,) if recipe.seeds > 1 else ()

        inputs = with_features(recipe.input_features, data.points[: data.used])
        self._shift, self._scale = np.zeros((len(inputs), 1)), np.ones((len(inputs), 1))
        if recipe.standardise:
            self._shift, spread = inputs.mean(axis=1, keepdims=True), inputs.std(axis=1, keepdims=True)
            self._scale = np.where(spread > 1e-12 * abs(self._shift), spread, 1.0)
        self.inputs = np.ascontiguousarray((inputs - self._shift) / self._scale)
        # Standardising cancels digits, so rounding goes by the sizes before it.
        sizes = with_features(recipe.input_features, abs(data.points[: data.used]))
        self._input_sizes = (sizes + abs(self._shift)) / self._scale * len(inputs) + FLOOR
        labels = data.labels[: data.used].reshape(1, -1, *(1 for _ in self._seed_axis))
        self._sides = np.where(labels, 1.0, -1.0)[0]
        self.targets = np.where(labels, 1.0, 0.0 if recipe.output == "sigmoid" else -1.0)

        # All weights lie in one array, so an update is a few operations however many layers there are.
        count = sum((arriving + 1) * units for arriving, units in pairwise(self._widths))
        self._values, self._velocity, self._sums = np.zeros((3, count, *self._seed_axis))
        self.layers, self._gradients = self._views(self._values), self._views(self._sums)
        self._draw_start()
        self._batches = self._split(slice(None))
        with np.errstate(all="ignore"):
            self.passes = self._look()

    def _views(self, flat: Array) -> list[Dense]:
        layers, start, given = [], 0, self.recipe.network
        for depth, (arriving, units) in enumerate(pairwise(self._widths)):
            weights = flat[start : start + units * arriving].reshape(units, arriving, *self._seed_axis)
            start += units * (arriving + 1)
            bias = flat[start - units : start].reshape(units, 1, *self._seed_axis)
            off = [unit - 1 for unit in given.layers[depth].off] if given else []
            layers.append(Dense(weights, bias, FLOAT_RULES[self.recipe.layer_activations[depth]], off))
        return layers

    def _draw_start(self) -> None:
        recipe = self.recipe
        if recipe.network:
            for layer, given in zip(self.layers, dense_layers(recipe.network, False)):
                layer.weights[...], layer.bias[...] = given.weights, given.bias
            return
        for index in range(recipe.seeds):
            drawn = np.random.default_rng(recipe.seed + index).standard_normal(len(self._values))
            self._values.reshape(len(drawn), -1)[:, index] = drawn[0] if recipe.equal_start else drawn
        for layer in self.layers:
            layer.weights[...] *= 1 if recipe.equal_start else np.sqrt(2 / layer.weights.shape[1])
            layer.bias[...] = 0

    def _split(self, order: Array | slice) -> list[tuple[Array, Array]]:
        inputs, targets = self.inputs[:, order], self.targets[:, order]
        size = self.recipe.batch or self.data.used
        starts = range(0, self.data.used, size)
        return [(inputs[:, at : at + size].copy(), targets[:, at : at + size].copy()) for at in starts]

    def _look(self) -> Passes:
        """Pass every row through, and note who has just solved it and how the loss is going."""
        passes = forward(self.layers, self.inputs)
        if self._seed_axis or self.solved_at[0] < 0:
            clear = np.minimum.reduce(passes[-1][0][0] * self._sides) > CLEAR_MARGIN
            if self.recipe.network and clear.any():  # typed weights can tie in a hidden layer too
                clear &= self._has_class(passes).all(axis=0)
            if self._seed_axis or clear:
                self.solved_at[clear & (self.solved_at < 0)] = self.epoch
        if self.epoch % self._curve_stride == 0:
            losses = mean_loss(self.recipe.loss_name, passes, self.targets)
            if (finite := losses[np.isfinite(losses)]).size:
                self._curve.append((self.epoch, float(finite.mean())))
        return passes

    def _has_class(self, passes: Passes) -> Array:
        """For each row and start, whether rounding cannot have changed its class."""
        sizes = [magnitudes(layer, layer) for layer in self.layers]
        return bounded(sizes, list(self.recipe.layer_activations), self._input_sizes, passes).has_class()

    def advance(self, epochs: int, stop: Callable[[], bool] = bool) -> None:
        """Train for up to `epochs` more; `stop` is asked before each."""
        loss, rate, momentum = self.recipe.loss_name, self.recipe.rate, self.recipe.momentum
        layers, values, velocity, sums = self.layers, self._values, self._velocity, self._sums
        whole = len(self._batches) == 1
        pace = {rows: np.array(-rate / rows) for rows in {inputs.shape[1] for inputs, _ in self._batches}}
        with np.errstate(all="ignore"):  # a diverged start is reported in words
            for _ in range(min(epochs, self.recipe.epochs - self.epoch)):
                if stop():
                    return
                if self.recipe.shuffle and not whole:
                    # Seeded by the epoch alone, so a seed meets the same order alone or among others.
                    self._batches = self._split(np.random.default_rng(self.epoch).permutation(self.data.used))
                for inputs, targets in self._batches:
                    passes = self.passes if whole else forward(layers, inputs)
                    backward(loss, layers, inputs, passes, targets, self._gradients)
                    sums *= pace[inputs.shape[1]]
                    if momentum:
                        velocity *= momentum
                        velocity += sums
                    values += velocity if momentum else sums
                self.epoch += 1
                self.passes = self._look()

    @property
    def finished(self) -> bool:
        return self.epoch >= self.recipe.epochs

    def gradient(self) -> tuple[list[Dense], list[Array]]:
        """The gradient of the mean loss over all rows, and each layer's deltas."""
        sums = np.zeros_like(self._sums)
        layers = self._views(sums)
        deltas = backward(self.recipe.loss_name, self.layers, self.inputs, self.passes, self.targets, layers)
        sums /= self.data.used
        return layers, deltas[::-1]

    def losses(self) -> Array:
        """Each start's loss; infinite for one that diverged."""
        with np.errstate(all="ignore"):
            losses = np.atleast_1d(mean_loss(self.recipe.loss_name, self.passes, self.targets))
            sound = np.isfinite(losses) & (abs(self._values).max(axis=0) <= LARGEST)
        return np.where(sound, losses, np.inf)

    def loss(self, index: int) -> float:
        """One start's loss, to show: near 0, where floats cancel, it is worked out again more finely."""
        rough, rows = float(self.losses()[index]), self.data.used
        is_cancelled = self.recipe.loss_name == "squared" and rough < CLEAR_LOSS
        if not (is_cancelled and (network := self.network(index))):
            return rough
        points = self.data.exact(slice(rows))
        targets = self.targets.reshape(1, rows).astype(int).astype(object)
        if is_small(network, rows):
            return to_float(number(mean_loss("squared", precise_pass(network, points), targets).item()))
        return float(mean_loss("squared", decimal_pass(network, points), targets))

    def curve(self) -> list[tuple[int, float]]:
        """(epoch, mean loss), at even steps."""
        return list(self._curve)

    def correct(self, settle: bool = True) -> Array:
        """Rows right, per start. A score within rounding of 0 is settled exactly, or counts as wrong."""
        sound = np.isfinite(self.losses())
        with np.errstate(all="ignore"):
            margins = (self.passes[-1][0][0] * self._sides).reshape(self.data.used, -1)
            is_sure = self._has_class(self.passes).reshape(margins.shape)
            counts = np.where(sound, (is_sure & (margins > 0)).sum(axis=0), 0)
            doubtful = sound & ~(is_sure & (margins != 0)).all(axis=0)
        for index in np.flatnonzero(doubtful).tolist() if settle else ():
            if network := self.network(index):
                counts[index] = rows_right(network, self.data)[: self.data.used].sum()
        return counts

    def network(self, index: int) -> Network | None:
        """One start's weights, on the data's own scale; None if it diverged."""
        layers: list[Layer] = []
        for layer, activation in zip(self.layers, self.recipe.layer_activations):
            weights, bias = (part[..., index] if self._seed_axis else part for part in layer[:2])
            with np.errstate(all="ignore"):
                if not layers and self.recipe.standardise:
                    weights = weights / self._scale.T
                    bias = bias - weights @ self._shift
                if not (abs(np.hstack([weights, bias])) <= LARGEST).all():
                    return None
            off = tuple(unit + 1 for unit in layer.off)
            layers.append(Layer(tuple(map(_texts, weights)), _texts(bias[:, 0]), activation, off))
        return Network(tuple(layers), self.recipe.input_features)


def _texts(values: Array) -> tuple[str, ...]:
    return tuple(exact(from_float(value)) for value in values.tolist())
