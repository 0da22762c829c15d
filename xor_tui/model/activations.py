"""Each activation, whole. numpy is handed in, so that the first screen can name them without loading it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

lazy from numpy.typing import NDArray

type Array = NDArray[Any]

LEAKY = "leaky-relu"  # any slope but the usual one follows a colon: leaky-relu:0.2
USUAL_SLOPE = "0.01"


class Primitives(Protocol):
    """What the exact forms are built from, besides arithmetic. Intervals for them follow from these two."""

    def step(self, z: Any) -> Any: ...

    def logistic(self, z: Any) -> Any: ...


class Activation(NamedTuple):
    """Error bounds assume that a smooth one has |f'| and |f''| at most 1, and that any other is straight
    on each side of 0, with a slope of at most 1."""

    title: str
    definition: str
    forward: Callable[[Any, Array], Any]  # from numpy and an array z
    slope: Callable[[Any, Array, Array], Any]  # from numpy, z and the result h
    exact: Callable[[Primitives, Any], Any]  # the same two for a single number, without rounding
    exact_slope: Callable[[Primitives, Any, Any], Any]
    script: str  # for the exported script, in which z is an array of fractions
    is_smooth: bool = False
    is_monotone: bool = True


def _sigmoid(np: Any, z: Array) -> Any:
    result = np.negative(z)
    np.exp(result, result)
    result += 1.0
    return np.reciprocal(result, result)


def _tanh_slope(np: Any, z: Array, h: Array) -> Any:
    square = h * h
    return np.subtract(1.0, square, square)


def _leaky(slope: str) -> Activation:
    top, bottom = Fraction(slope).as_integer_ratio()  # whole numbers go with floats, decimals and fractions
    title = "LeakyReLU" if slope == USUAL_SLOPE else f"LeakyReLU[{slope}]"
    return Activation(
        title,
        f"{title}(z) is z for z > 0, else {slope}·z",
        forward=lambda np, z: np.maximum(z, z * top / bottom),
        slope=lambda np, z, h: np.where(z > 0, 1, top / bottom),
        exact=lambda of, z: z * (top + (bottom - top) * of.step(z)) / bottom,
        exact_slope=lambda of, z, h: (top + (bottom - top) * of.step(z)) / bottom,
        script=f"np.maximum(z, z * {top} / {bottom})",
    )


class _Activations(dict[str, Activation]):
    """It lists one leaky ReLU, and knows those of every slope."""

    def __missing__(self, name: str) -> Activation:
        if not name.startswith(f"{LEAKY}:"):
            raise KeyError(name)
        return _leaky(name.partition(":")[2])


class PerActivation[Made](dict[str, Made]):
    """Something made from each activation, when it is first asked for."""

    def __init__(self, make: Callable[[Activation], Made]) -> None:
        self._make = make

    def __missing__(self, name: str) -> Made:
        return self.setdefault(name, self._make(ACTIVATIONS[name]))


ACTIVATIONS: Mapping[str, Activation] = _Activations(
    {
        "identity": Activation(
            "Identity",
            "Identity(z) = z: it changes nothing",
            forward=lambda np, z: z,
            slope=lambda np, z, h: 1,
            exact=lambda of, z: z,
            exact_slope=lambda of, z, h: 1,
            script="z",
        ),
        "relu": Activation(
            "ReLU",
            "ReLU(z) = max(0, z): negative numbers become 0",
            forward=lambda np, z: np.maximum(z, 0),
            slope=lambda np, z, h: z > 0,
            exact=lambda of, z: z * of.step(z),
            exact_slope=lambda of, z, h: of.step(z),
            script="np.maximum(z, 0)",
        ),
        "step": Activation(
            "Step",
            "Step(z) is 1 for z > 0, else 0",
            forward=lambda np, z: np.where(z > 0, 1, 0).astype(z.dtype),
            slope=lambda np, z, h: 0,
            exact=lambda of, z: of.step(z),
            exact_slope=lambda of, z, h: 0,
            script="np.where(z > 0, 1, 0).astype(object)",
        ),
        "sigmoid": Activation(
            "Sigmoid",
            "Sigmoid(z) = 1 / (1 + e^-z): a smooth step from 0 to 1",
            forward=_sigmoid,
            slope=lambda np, z, h: h - h * h,
            exact=lambda of, z: of.logistic(z),
            exact_slope=lambda of, z, h: h * (1 - h),
            script="sigmoid(z, digits)",
            is_smooth=True,
        ),
        "tanh": Activation(
            "Tanh",
            "Tanh(z): a smooth step from -1 to 1",
            forward=lambda np, z: np.tanh(z),
            slope=_tanh_slope,
            exact=lambda of, z: 2 * of.logistic(2 * z) - 1,
            exact_slope=lambda of, z, h: (1 - h) * (1 + h),
            script="2 * sigmoid(2 * z, digits) - 1  # tanh(z)",
            is_smooth=True,
        ),
        LEAKY: _leaky(USUAL_SLOPE),
        "abs": Activation(
            "Abs",
            "Abs(z) = |z|: it drops the sign",
            forward=lambda np, z: np.abs(z),
            slope=lambda np, z, h: np.sign(z),
            exact=lambda of, z: z * (2 * of.step(z) - 1),
            exact_slope=lambda of, z, h: of.step(z) - of.step(-z),
            script="np.abs(z)",
            is_monotone=False,
        ),
    }
)
