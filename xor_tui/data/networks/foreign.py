"""From the arrays that PyTorch, Keras and scikit-learn hold to a network."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, permutations
from typing import Any, NamedTuple

from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import MOST_LAYERS, Layer, Network, activation_name, checked
from xor_tui.model.numbers import canonical, counted, exact, parse

ORIENTATIONS = {"units": "a row for each unit, as in PyTorch", "inputs": "a row for each input, as in Keras"}
MOST_REORDERED = 6

type WeightRow = tuple[str, ...]
type WeightMatrix = tuple[WeightRow, ...]

_BIAS = re.compile(r"bias|intercept|^b_?\d*$", re.IGNORECASE)
_ROLE = re.compile(r"weights?|kernel|bias(es)?|^[wb](?=_?\d)", re.IGNORECASE)
_ORIENTED = {"units": re.compile(r"(^|\.)weight$"), "inputs": re.compile(r"kernel|coefs")}


class NeedsActivation(Refusal):
    """The file holds weights alone."""


class NeedsOrientation(Refusal):
    """The matrices make a network both ways round."""


class Stored(NamedTuple):
    name: str
    weights: WeightMatrix
    bias: WeightRow

    @property
    def shape(self) -> str:
        return f"{len(self.weights)}×{len(self.weights[0])}"

    def facing(self, orientation: str) -> Stored:
        return self if orientation == "units" else self._replace(weights=tuple(zip(*self.weights)))


def foreign_network(content: Any, inputs: int, activation: str, orientation: str) -> Network:
    """`content` is named or listed arrays, as lists of numbers in text. `inputs` is the data's count."""
    if isinstance(content, dict) and isinstance(content.get("activation"), str):
        content = dict(content)
        named = content.pop("activation")
        activation = activation or named
    *hidden, last = _oriented(_paired(list(_arrays(content, ""))), inputs, orientation)
    names = _activations(activation, len(hidden))
    stored = [*hidden, _one_score(last)]
    return checked(Network(tuple(Layer(each.weights, each.bias, name) for each, name in zip(stored, names))))


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, str) for each in value)


def _arrays(value: Any, name: str) -> Iterator[tuple[str, WeightRow | WeightMatrix]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _arrays(each, f"{name}.{key}".lstrip("."))
    elif _is_row(value):
        yield name, tuple(value)
    elif not (isinstance(value, list) and value):
        raise Refusal(
            f"{quoted(name) if name else 'Its content'} is not an array of a dense layer. A file holds "
            '"layers", or for each layer a matrix such as [[1, -2]] and a bias such as [0].'
        )
    elif not all(map(_is_row, value)):
        yield from _arrays(dict(enumerate(value)), name)
    elif _BIAS.search(name):
        is_column = not name.endswith(("s", "s_")) or name.endswith("bias")
        rows = [[cell for row in value for cell in row]] if is_column else value
        yield from ((name, tuple(row)) for row in rows)
    elif len(set(map(len, value))) > 1:
        raise Refusal(f"The rows of {quoted(name)} differ in length.")
    else:
        yield name, tuple(map(tuple, value))


def _paired(arrays: Sequence[tuple[str, Any]]) -> list[Stored]:
    """Each matrix with its bias: by name, else in order, else the vector that follows it."""
    matrices = [(name, value) for name, value in arrays if isinstance(value[0], tuple)]
    vectors = [(name, value) for name, value in arrays if isinstance(value[0], str)]
    for name, _ in vectors:
        if re.search(r"weight$|running_|gamma|moving_", name):
            raise Refusal(f"{quoted(name)} is not part of a dense layer, and only those can be read.")
    if not 1 <= len(matrices) <= MOST_LAYERS:
        raise Refusal(f"It holds {len(matrices)} matrices of weights; a network has 1 to {MOST_LAYERS}.")
    by_name = {_ROLE.sub("", name): value for name, value in vectors}
    if len(by_name) == len(vectors) and by_name.keys() <= {_ROLE.sub("", name) for name, _ in matrices}:
        biases = [by_name.get(_ROLE.sub("", name), ()) for name, _ in matrices]
    elif len(vectors) == len(matrices):
        biases = [value for _, value in vectors]
    else:
        after = {name: each for (name, _), (_, each) in pairwise(arrays) if isinstance(each[0], str)}
        biases = [after.get(name, ()) for name, _ in matrices]
        if sum(map(bool, biases)) != len(vectors):
            raise Refusal("It is not clear which bias goes with which matrix. Save each after its matrix.")
    layers = [Stored(name, weights, bias) for (name, weights), bias in zip(matrices, biases)]
    if layers == sorted(layers):  # perhaps by sort_keys, which puts layer 10 before layer 2
        layers.sort(key=lambda layer: re.sub(r"\d+", lambda digits: digits[0].zfill(9), layer.name))
    return layers


def _misfit(layers: Sequence[Stored], inputs: int, orientation: str) -> str:
    """Why these layers, in this order, are no network for the data; nothing if they are one."""
    arriving, source = inputs, "the data has"
    for stored in layers:
        weights, named = stored.facing(orientation).weights, f"{quoted(stored.name)} is {stored.shape}"
        units = len(stored.bias or weights)
        if (len(weights), len(weights[0])) != (units, arriving):
            wanted = f"{units}×{arriving}" if orientation == "units" else f"{arriving}×{units}"
            return (
                f"{named}, but {wanted} is wanted, with {ORIENTATIONS[orientation]}: {source} "
                f"{counted(arriving, 'value')}, and this layer has {counted(units, 'unit')}."
            )
        arriving, source = units, "the layer before gives"
    return "" if arriving <= 2 else f"{named}, so it has {arriving} outputs. Two classes need one or two."


def _oriented(layers: list[Stored], inputs: int, orientation: str) -> list[Stored]:
    """The layers with a row for each unit. Shapes decide; where they cannot, the names do, or the user."""
    ways = [orientation] if orientation else list(ORIENTATIONS)
    named = [way for way in ways if all(_ORIENTED[way].search(layer.name) for layer in layers)]
    fitting = [way for way in ways if not _misfit(layers, inputs, way)]
    if len(fitting) == 2 and not named:
        raise NeedsOrientation("Its matrices are square, so their rows could be units or inputs.")
    if fitting:
        way = named[0] if len(fitting) == 2 else fitting[0]
        return [layer.facing(way) for layer in layers]
    is_numbered = all(re.search(r"\d", layer.name) for layer in layers)
    if named and not is_numbered and len(layers) <= MOST_REORDERED:  # they may be defined in any order
        orders = [order for order in permutations(layers) if not _misfit(order, inputs, named[0])]
        if len(orders) == 1:
            return [layer.facing(named[0]) for layer in orders[0]]
    likeliest = min(named or ways, key=lambda way: len(layers[-1].facing(way).weights))
    raise Refusal(_misfit(layers, inputs, likeliest))


def _activations(typed: str, hidden: int) -> list[str]:
    names = [activation_name(name) for name in typed.split(",")] if typed else []
    if hidden and not names:
        raise NeedsActivation("It holds weights, but does not say which activation its hidden layers use.")
    if len(names) == 1:
        names *= hidden
    if len(names) not in (hidden, hidden + 1):
        raise Refusal(f"It has {counted(hidden, 'hidden layer')}. Give one activation, or one for each.")
    return [*names, "sigmoid"][: hidden + 1]


def _one_score(last: Stored) -> Stored:
    """A softmax of two logits is the sigmoid of their difference."""
    if len(last.weights) == 1:
        return last
    bias = (_difference(*last.bias),) if last.bias else ()
    return Stored(last.name, (tuple(map(_difference, *last.weights)),), bias)


def _difference(class_0: str, class_1: str) -> str:
    difference = parse(class_1) - parse(class_0)
    with suppress(Refusal):  # too long to keep, as 0.5 - 1e-90 is
        return canonical(exact(difference))
    return repr(float(difference))
