"""Measurements of failed training. Each has an entry for every start, and is made when first asked for."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xor_tui.model.activations import ACTIVATIONS, Array
from xor_tui.model.forward import Dense, forward
from xor_tui.model.training.task import Task
from xor_tui.model.training.trainer import Trainer

CHUNK_VALUES = 500_000
FLAT_SLOPE = 0.01  # of the activation's steepest
NEWTON_STEPS = 10
RIDGE = 1e-4
NEIGHBOURS = (1, 3, 5, 9, 15, 25)
MOST_ASKED, MOST_VOTERS = 600, 2000

type LayerMeasure = Callable[
    [str, Dense, Array, Array], Array
]  # from its activation, weights, sums and values


class Worst(NamedTuple):
    """The hidden layer with the largest share of something."""

    share: Array
    depth: Array


class Symptoms:
    def __init__(self, trainer: Trainer, starts: Array) -> None:
        self.task, self.starts = trainer.task, starts
        self.values, self.first_values = trainer.values[:, starts], trainer.first_values[:, starts]
        history = trainer.history | {trainer.epoch: trainer.losses()}
        self.epochs = np.array(list(history))
        self.losses = np.array([losses[starts] for losses in history.values()])  # by epoch and start

    def _in_chunks(self, measure: Callable[[Array], Array], values: Array) -> Array:
        task = self.task
        size = max(1, CHUNK_VALUES // (len(task.data) * sum(task.widths) + max(task.widths) ** 3))
        chunks = (values[:, first : first + size] for first in range(0, values.shape[1], size))
        return np.concatenate([measure(chunk) for chunk in chunks], axis=-1)

    def _worst(self, measure: LayerMeasure, values: Array) -> Worst:
        def of_layers(chunk: Array) -> Array:
            layers = self.task.layers(chunk)[:-1]
            each = zip(self.task.recipe.layer_activations, layers, forward(layers, self.task.inputs))
            shares = [measure(name, layer, *passes) for name, layer, passes in each]
            return np.array(shares or [np.zeros(chunk.shape[1])])

        shares = self._in_chunks(of_layers, values)
        return Worst(shares.max(axis=0), shares.argmax(axis=0))

    @cached_property
    def dead(self) -> Worst:
        return self._worst(_dead, self.values)

    @cached_property
    def copies(self) -> Worst:
        """Units that began like an earlier one, and have stayed so."""
        now, first = self._worst(_copies, self.values), self._worst(_copies, self.first_values)
        return Worst(np.where(first.share > 0, now.share, 0), now.depth)

    @cached_property
    def saturated(self) -> Worst:
        return self._worst(_saturated, self.values)

    @cached_property
    def first_saturated(self) -> Worst:
        return self._worst(_saturated, self.first_values)

    @cached_property
    def wrong_and_flat(self) -> Array:
        """The share of the wrong rows on which the output's own slope has vanished."""

        def share(chunk: Array) -> Array:
            score, output = self.task.passes(chunk)[-1]
            is_wrong = score[0] * self.task.sides[:, None] <= 0
            is_flat = _is_flat(self.task.recipe.output, score, output)[0]
            return np.asarray((is_wrong & is_flat).sum(axis=0) / np.maximum(is_wrong.sum(axis=0), 1))

        return self._in_chunks(share, self.values)

    @cached_property
    def held_out(self) -> Array:
        """The loss on the held-out rows, and how many of them are wrong."""

        def measure(chunk: Array) -> Array:
            scores = forward(self.task.layers(chunk), self.task.held_out_inputs)[-1][0][0]
            wrong = ((scores > 0) != (self.task.held_out_targets.T > 0)).sum(axis=0)
            return np.array([self.task.held_out_losses(chunk), wrong])

        return self._in_chunks(measure, self.values)

    def better_outputs(self, places: Array) -> Array:
        """For these starts, output weights and a bias that part the hidden points clearly, or NaN."""
        return self._in_chunks(lambda chunk: _refitted(self.task, chunk), self.values[:, places])

    @cached_property
    def late(self) -> int:
        """Where the last quarter of the record begins."""
        return int(np.searchsorted(self.epochs, self.epochs[-1] * 3 // 4, side="right")) - 1

    @cached_property
    def fall(self) -> Array:
        """By what share the lowest loss so far fell in the last quarter."""
        return np.asarray(1 - self.losses.min(axis=0) / self.losses[: self.late + 1].min(axis=0))

    @cached_property
    def rises(self) -> Array:
        """The factor from each noted loss to the next."""
        return np.vstack([self.losses[1:] / self.losses[:-1], np.ones(len(self.starts))])


def _is_on(layer: Dense) -> Array:
    return np.isin(np.arange(len(layer.weights)), layer.off, invert=True)


def _dead(name: str, layer: Dense, before: Array, after: Array) -> Array:
    if name != "relu":
        return np.zeros(after.shape[-1])
    return np.asarray((~after.any(axis=1) & _is_on(layer)[:, None]).mean(axis=0))


def _copies(name: str, layer: Dense, before: Array, after: Array) -> Array:
    numbers = np.concatenate([layer.weights, layer.bias], axis=1)
    are_alike = np.isclose(numbers[:, None], numbers, rtol=1e-6, atol=1e-12).all(axis=2)
    is_earlier = np.tri(len(numbers), k=-1, dtype=bool) & _is_on(layer) & _is_on(layer)[:, None]
    return np.asarray((are_alike & is_earlier[..., None]).any(axis=1).mean(axis=0))


def _is_flat(name: str, before: Array, after: Array) -> Array:
    activation, zero = ACTIVATIONS[name], np.zeros(1)
    if not activation.is_smooth:
        return np.zeros(after.shape, dtype=bool)
    steepest = activation.slope(np, zero, activation.forward(np, zero))
    return np.asarray(activation.slope(np, before, after) < FLAT_SLOPE * steepest)


def _saturated(name: str, layer: Dense, before: Array, after: Array) -> Array:
    return np.asarray(_is_flat(name, before, after).mean(axis=(0, 1)))


def _refitted(task: Task, values: Array) -> Array:
    """Newton's method on the output alone. The ridge keeps it from lines that need enormous weights."""
    hidden = task.passes(values)[-2][1]
    points = np.concatenate([hidden, np.ones_like(hidden[:1])]).transpose(2, 1, 0) * task.sides[:, None]
    across, line = points.transpose(0, 2, 1), np.zeros((len(points), points.shape[2], 1))
    ridge = RIDGE * np.maximum(1, (points * points).mean(axis=(1, 2), keepdims=True))
    for _ in range(NEWTON_STEPS):
        miss = 1 / (1 + np.exp(points @ line))
        curvature = across @ (points * miss * (1 - miss)) + ridge * np.eye(points.shape[2])
        line += np.linalg.solve(curvature, across @ miss - ridge * line)
    return np.where((points @ line).min(axis=1).T > 0.5, line[..., 0].T, np.nan)


def outvoted_share(task: Task) -> tuple[float, int]:
    """The share of rows that their nearest neighbours would misclassify, and the best count of those.

    It estimates the errors that no boundary avoids. It knows nothing of the network.
    """
    points, sides = task.inputs[: task.data.points.shape[1]].T, task.sides
    order = np.random.default_rng(0).permutation(len(sides))[:MOST_VOTERS]
    voters, sides = points[order] - points.mean(axis=0), sides[order]
    distances = (voters * voters).sum(axis=1) - 2 * voters[:MOST_ASKED] @ voters.T
    np.fill_diagonal(distances, np.inf)
    counts = [count for count in NEIGHBOURS if count <= len(sides) // 4]
    nearest = np.argpartition(distances, counts[-1], axis=1)[:, : counts[-1]]
    nearest = np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(axis=1), 1)
    agreement = sides[nearest].cumsum(axis=1) * sides[:MOST_ASKED, None]
    return min((float((agreement[:, count - 1] < 0).mean()), count) for count in counts)
