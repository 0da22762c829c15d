"""What a network is. Numbers are text, so they stay exact, and numpy is not needed to describe one."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from xor_tui.errors import Refusal, quoted
from xor_tui.model.activations import ACTIVATIONS as ACTIVATIONS
from xor_tui.model.activations import LEAKY, USUAL_SLOPE
from xor_tui.model.numbers import canonical, counted, parse

SMOOTH = tuple(name for name, activation in ACTIVATIONS.items() if activation.is_smooth)
MOST_LAYERS = 12
MOST_UNITS = 64
MOST_DEGREE = 6
LEAST_SLOPE = 1e-9  # so that floats never lose a leak
SKIP_CONNECTION = (
    "That looks like a skip connection, and here a layer reads only the one before it. To express it, give "
    "that layer a pass-through unit for each value that skips: weight 1 on the value, 0 on the rest. Step "
    "passes 0 and 1 unchanged, and ReLU whatever is not negative."
)

_OTHER_NAMES = {"linear": "identity", "logistic": "sigmoid"}  # as Keras and scikit-learn call them
_SUM = re.compile(r"x([1-9]\d?)\+x([1-9]\d?)")
_POWER = re.compile(r"x([1-9]\d?)(?:\^([1-9]))?")
_SINE = re.compile(r"sin\((?:([1-9]\d?)\*)?x([1-9]\d?)\)")


class Frozen(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base of everything that is read from a file: a misspelt field is an error."""


class Layer(Frozen, frozen=True):
    weights: tuple[tuple[str, ...], ...]
    bias: tuple[str, ...] = ()
    activation: str = "identity"
    off: tuple[int, ...] = ()
    has_bias: bool = True  # if not, training keeps the biases at 0


class Network(Frozen, frozen=True):
    layers: tuple[Layer, ...]
    features: tuple[str, ...] = ()
    targets: tuple[str, str] = ("-1", "1")  # what training aims a linear output at, in class 0 and class 1

    @property
    def aims(self) -> tuple[Fraction, Fraction]:
        """The targets of whatever output it has."""
        usual = {"sigmoid": ("0", "1"), "tanh": ("-1", "1")}
        low, high = map(parse, usual.get(self.layers[-1].activation, self.targets))
        return low, high

    @property
    def inputs(self) -> int:
        return len(self.layers[0].weights[0]) - len(self.features)

    @property
    def hidden(self) -> tuple[Layer, ...]:
        return self.layers[:-1]

    @property
    def size(self) -> int:
        return sum(len(layer.weights) * (len(layer.weights[0]) + 1) for layer in self.layers)

    @property
    def has_sines(self) -> bool:
        return any(feature_parts(feature).operator == "sin" for feature in self.features)

    @property
    def is_smooth(self) -> bool:
        """Whether the score passes through a function that fractions cannot hold."""
        return self.has_sines or any(layer.activation in SMOOTH for layer in self.hidden)

    @property
    def shape(self) -> str:
        widths = [len(self.layers[0].weights[0]), *(len(layer.weights) for layer in self.layers)]
        return "-".join(map(str, widths))


def activation_name(typed: str) -> str:
    name, colon, slope = re.sub(r"leaky[ _]?relu", LEAKY, typed.strip().lower()).partition(":")
    name = _OTHER_NAMES.get(name, name)
    if name not in ACTIVATIONS or (colon and name != LEAKY):
        raise Refusal(f"Unknown activation {quoted(typed)}. Use one of: {', '.join(ACTIVATIONS)}.")
    if not colon or (slope := canonical(slope)) == USUAL_SLOPE:
        return name
    if slope != "0" and not LEAST_SLOPE <= float(parse(slope)) <= 1:
        raise Refusal(f"A leaky slope is 0, or from 1e-9 to 1, not {quoted(slope)}.")
    return f"{name}:{slope}"


def activation_title(name: str) -> str:
    """Any other name stays as it is."""
    with suppress(Refusal):
        if name == activation_name(name):
            return ACTIVATIONS[name].title
    return name


class Feature(NamedTuple):
    """`x1^2*x2` is ("*", (0, 0, 1)), and `sin(4*x1)` is ("sin", (0,), 4)."""

    operator: str
    inputs: tuple[int, ...]
    frequency: int = 1

    def fits(self, inputs: int) -> bool:
        return max(self.inputs) < inputs


def feature_parts(feature: str) -> Feature:
    if pair := _SUM.fullmatch(feature):
        return Feature("+", (int(pair[1]) - 1, int(pair[2]) - 1))
    if sine := _SINE.fullmatch(feature):
        return Feature("sin", (int(sine[2]) - 1,), int(sine[1] or 1))
    powers = [_POWER.fullmatch(each) for each in feature.split("*")]
    factors = tuple(int(each[1]) - 1 for each in powers if each for _ in range(int(each[2] or 1)))
    if all(powers) and 2 <= len(factors) <= MOST_DEGREE:
        return Feature("*", factors)
    raise Refusal(
        f"Unknown feature {quoted(feature)}. Write it like x1*x2, x1^2*x2 (up to degree {MOST_DEGREE}), "
        "x1+x2, sin(x1) or sin(4*x1)."
    )


@lru_cache(maxsize=256)
def checked(network: Network) -> Network:
    """The network with every number spelled one way and every bias present, or a refusal."""
    if not 1 <= len(network.layers) <= MOST_LAYERS:
        raise Refusal(f"A network has 1 to {MOST_LAYERS} layers, not {len(network.layers)}.")
    layers: list[Layer] = []
    for number, layer in enumerate(network.layers, 1):
        try:
            layers.append(_checked_layer(layer, layers))
        except Refusal as refusal:
            raise Refusal(f"Layer {number}: {refusal}") from refusal
    if len(layers[-1].weights) != 1 or layers[-1].off:
        raise Refusal(f"The last layer must have one unit, switched on; it has {len(layers[-1].weights)}.")
    low, high = map(canonical, network.targets)
    if not parse(low) < 0 < parse(high):
        raise Refusal('"targets" must be a score below 0, for class 0, and then one above 0.')
    result = Network(tuple(layers), network.features, (low, high))
    for feature in network.features:
        if not feature_parts(feature).fits(result.inputs):
            raise Refusal(f"Layer 1 needs a weight for each input and then one for the feature {feature}.")
    return result


def _is_transposed(layer: Layer, arriving: int | None) -> bool:
    rows, columns = len(layer.weights), len(layer.weights[0])
    if rows == columns or not columns or any(len(row) != columns for row in layer.weights):
        return False
    return rows == arriving and len(layer.bias) in (0, columns) if arriving else len(layer.bias) == columns


def is_skip(width: int, earlier: list[int]) -> bool:
    """Whether a layer this wide reads the last of the earlier widths, and others of them as well."""
    return len(earlier) > 1 and width - earlier[-1] in (*earlier[:-1], sum(earlier[:-1]))


def _checked_layer(layer: Layer, before: list[Layer]) -> Layer:
    earlier = [len(each.weights[0]) for each in before[:1]] + [len(each.weights) for each in before]
    units, arriving = len(layer.weights), earlier[-1] if earlier else None
    if not 1 <= units <= MOST_UNITS:
        raise Refusal(f"it has {units} units; the limit is 1 to {MOST_UNITS}.")
    width = arriving or len(layer.weights[0])
    if not 1 <= width <= MOST_UNITS:
        raise Refusal(f"it has {width} inputs; the limit is 1 to {MOST_UNITS}.")
    if _is_transposed(layer, arriving):
        columns = len(layer.weights[0])
        raise Refusal(
            f"its weights are {counted(units, 'row')} of {columns}, but {counted(columns, 'row')} of {units} "
            "would fit. Transpose them: a row is one unit, with a weight for each input."
        )
    for number, row in enumerate(layer.weights, 1):
        if len(row) != width:
            advice = "A row is one unit; transpose any layer whose rows are its inputs."
            raise Refusal(
                f"unit {number} has {counted(len(row), 'weight')} but needs {width}, one per input. "
                + (SKIP_CONNECTION if is_skip(len(row), earlier) else advice)
            )
    if layer.bias and len(layer.bias) != units:
        raise Refusal(f"the bias has {counted(len(layer.bias), 'number')} but needs {units}, one per unit.")
    if any(not 1 <= unit <= units for unit in layer.off):
        raise Refusal(f'"off" must list units from 1 to {units}.')
    return Layer(
        tuple(tuple(map(canonical, row)) for row in layer.weights),
        tuple(map(canonical, layer.bias)) or ("0",) * units,
        activation_name(layer.activation),
        tuple(sorted(set(layer.off))),
        layer.has_bias or any(canonical(bias) != "0" for bias in layer.bias),
    )
