"""Each activation beside its slope. Both work on floats and on object arrays of fractions."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ONE = np.array(1.0)  # numpy would convert a Python number afresh at each of millions of small steps


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array | float]  # from the values before and after


def _smooth(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """Let fractions through a function that only floats can compute."""

    def apply(values: Array) -> Array:
        if values.dtype.hasobject:
            return np.asarray(np.frompyfunc(Fraction, 1, 1)(function(values.astype(float))))
        return function(values)

    return apply


def _sigmoid(values: Array) -> Array:
    result: Array = np.negative(values)
    np.exp(result, result)
    result += ONE
    return np.reciprocal(result, result)


def _leak(values: Array) -> Array:
    return np.where(values > 0, 1, np.array(Fraction(1, 100), dtype=values.dtype))


ACTIVATION = {
    "identity": Activation(lambda z: z, lambda z, h: 1),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda z, h: z > 0),
    "step": Activation(lambda z: np.where(z > 0, 1, 0).astype(z.dtype), lambda z, h: 0),
    "sigmoid": Activation(_smooth(_sigmoid), lambda z, h: h - h * h),
    "tanh": Activation(_smooth(np.tanh), lambda z, h: ONE - h * h),
    "leaky-relu": Activation(lambda z: z * _leak(z), lambda z, h: _leak(z)),
    "abs": Activation(np.abs, lambda z, h: np.sign(z)),
}
