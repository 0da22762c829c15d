"""The update rules, for a group of starts that moves as one array."""

from math import sqrt

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.forward import Passes, forward
from xor_tui.model.training.backprop import backward
from xor_tui.model.training.task import Task, per_seed

# Kingma and Ba's constants.
MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8

type Batch = tuple[Array, Array]  # inputs and targets


class Descent:
    def __init__(self, task: Task, values: Array) -> None:
        """`values` is changed in place."""
        self.recipe, self.values = task.recipe, values
        self._velocity, self._squares = np.zeros_like(values), np.zeros_like(values)
        self._rounded = values.astype(f"float{task.recipe.bits}", copy=False)
        self._sums = np.zeros_like(self._rounded)
        self._layers, self._gradients = task.layers(self._rounded), task.layers(self._sums)
        self._loss, self._rows, self._updates = task.recipe.loss_name, 0, 0
        self._absent = [self._gradients[depth].bias for depth in task.recipe.unbiased]
        is_weight = np.zeros(task.size)
        for layer in task.layers(is_weight):
            layer.weights[...] = 1
        self._is_weight = per_seed(is_weight, values)

    def forward(self, inputs: Array) -> Passes:
        return forward(self._layers, inputs)

    def find_gradient(self, batch: Batch, passes: Passes) -> None:
        inputs, targets = batch
        backward(self._loss, self._layers, inputs, passes, targets, self._gradients)
        self._rows = inputs.shape[1]

    def update(self) -> None:
        """Step against the gradient that was found last."""
        recipe, step = self.recipe, self._sums
        for bias in self._absent:
            bias[...] = 0
        if recipe.l1 or recipe.l2:
            pull = recipe.l1 * np.sign(self.values) + recipe.l2 * self.values
            step += self._rows * self._is_weight * pull
        if recipe.optimizer == "adam":
            step = self._adam(step / self._rows)
        else:
            step *= -recipe.rate / self._rows
            if recipe.momentum:
                self._velocity *= recipe.momentum
                self._velocity += step
                step = self._velocity
        self.values += step
        if self._rounded is not self.values:
            self._rounded[...] = self.values

    def _adam(self, gradient: Array) -> Array:
        self._updates += 1
        self._velocity += (1 - MEAN_DECAY) * (gradient - self._velocity)
        self._squares += (1 - SQUARE_DECAY) * (gradient * gradient - self._squares)
        rate = self.recipe.rate * sqrt(1 - SQUARE_DECAY**self._updates) / (1 - MEAN_DECAY**self._updates)
        return np.asarray(-rate * self._velocity / (np.sqrt(self._squares) + EPSILON))
