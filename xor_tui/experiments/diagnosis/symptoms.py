"""What can be seen in a failed start. It decides what is tried first; only a trial names a cause."""

from typing import NamedTuple

import numpy as np

from xor_tui.experiments.causes import Cause
from xor_tui.model.activations import ACTIVATIONS, Array
from xor_tui.model.numbers import counted, percent, show
from xor_tui.model.training.task import Task

FLAT_SLOPE = 0.01  # of the activation's steepest
TINY = 0.1  # of the usual size of a starting weight
NEWTON_STEPS = 10
RIDGE = 1e-4


class Symptom(NamedTuple):
    cause: Cause
    evidence: str


def of_start(task: Task, first: Array, last: Array) -> Symptom | None:
    """What is wrong with at least half of a hidden layer, from the first and the last weights."""
    layers = task.layers(first)
    hidden = list(zip(task.recipe.layer_activations[:-1], layers, task.passes(first), task.passes(last)))
    for depth, (name, layer, (sums, values), (_, last_values)) in enumerate(hidden, 1):
        units = np.delete(np.hstack([layer.weights, layer.bias]), layer.off, axis=0)
        of = f"of the {counted(len(units), 'unit')} of layer {depth}"
        if 2 * (copies := len(units) - len(np.unique(units, axis=0))) >= len(units):
            told = "Units that start alike get the same gradient, so they stay alike."
            return Symptom("identical-units", f"{copies} {of} began as a copy of another. {told}")
        if name == "relu" and 2 * (dead := len(units) - last_values.any(axis=1).sum()) >= len(units):
            told = "ReLU has no slope there, so no gradient comes to revive a unit."
            return Symptom("dead-units", f"{dead} {of} gave 0 on every row. {told}")
        if (activation := ACTIVATIONS[name]).is_smooth:
            steepest = activation.slope(np, np.zeros(1), activation.forward(np, np.zeros(1)))
            if (is_flat := activation.slope(np, sums, values) < FLAT_SLOPE * steepest).mean() >= 0.5:
                share = percent(int(is_flat.sum()), is_flat.size)
                told = "began where the activation is flat, so little gradient passes."
                return Symptom("saturated", f"In layer {depth}, {share} of the values {told}")
    weights = np.concatenate([layer.weights.ravel() for layer in layers])
    if hidden and all(layer.weights.std() < TINY * np.sqrt(2 / layer.weights.shape[1]) for layer in layers):
        told = "The gradient passes back through them, so it is tiny too."
        return Symptom(
            "tiny-weights", f"No weight began larger than {show(float(abs(weights).max()))}. {told}"
        )
    return None


def better_output(task: Task, values: Array) -> list[float]:
    """Output weights and a bias that part the hidden points clearly, if Newton's method finds some."""
    hidden = task.passes(values)[-2][1]
    points = np.vstack([hidden, np.ones_like(hidden[:1])]).T * task.sides[:, None]
    line = np.zeros(points.shape[1])
    ridge = RIDGE * max(1, (points * points).mean())  # against lines that need enormous weights
    for _ in range(NEWTON_STEPS):
        miss = 1 / (1 + np.exp(points @ line))
        curvature = (points.T * miss * (1 - miss)) @ points + ridge * np.eye(len(line))
        line += np.linalg.solve(curvature, points.T @ miss - ridge * line)
    return line.tolist() if (points @ line).min() > 0.5 else []
