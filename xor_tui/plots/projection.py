"""Two directions in which to look at a layer that has more."""

import numpy as np

from xor_tui.model.activations import Array


def best_reading(values: Array, scores: Array) -> Array:
    """The direction along which a layer's values, a row each, best foretell the score."""
    centred = _tamed(values - values.mean(axis=0))
    gram = centred.T @ centred
    # The ridge keeps it from leaning on directions in which the points hardly differ.
    ridge = np.eye(len(gram)) * (1e-3 * np.trace(gram) or 1)
    return np.linalg.solve(gram + ridge, centred.T @ _tamed(scores - scores.mean()))


def basis(values: Array, reading: Array, inputs: Array) -> Array:
    """Two perpendicular unit columns: along `reading`, and along the widest spread that it leaves.

    The second points the way that `inputs` grow, so that it does not flip from one epoch to the next.
    """
    centred, reading = _tamed(values - values.mean(axis=0)), _tamed(reading)
    if not reading.any():
        reading = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    first = reading / np.linalg.norm(reading)
    rest = centred - np.outer(centred @ first, first)
    second = np.linalg.eigh(rest.T @ rest - np.outer(first, first))[1][:, -1]
    trend = _tamed(inputs) @ 0.7 ** np.arange(inputs.shape[1])
    return np.column_stack([first, second if (rest @ second) @ trend >= 0 else -second])


def _tamed(values: Array) -> Array:
    """Scaled to at most 1, so that squares neither overflow nor vanish."""
    finite = np.nan_to_num(values)
    return np.asarray(finite / (abs(finite).max() or 1))
