"""From the arrays that PyTorch, Keras and scikit-learn hold to a network."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

from xor_tui.data.networks.arrays import LONGEST_NAME, Stored, stored_layers
from xor_tui.errors import Refusal, quoted
from xor_tui.model.activations import LEAKY
from xor_tui.model.network import (
    SKIP_CONNECTION,
    Layer,
    Network,
    activation_name,
    activation_title,
    checked,
    is_skip,
)
from xor_tui.model.numbers import counted, nearest_text, parse

ORIENTATIONS = {"units": "a row for each unit, as in PyTorch", "inputs": "a row for each input, as in Keras"}
MOST_REORDERED = 6
SOFTMAX = "softmax"
TWO_OUTPUTS = "The two outputs became one score: the second less the first."

_ORIENTED = {"units": re.compile(r"(^|\.)weight$"), "inputs": re.compile(r"kernel|coefs")}


class Unstated(Refusal):
    """The file can be read in more than one way, and `Stated` does not say which."""


class NeedsActivation(Unstated):
    """The file holds weights alone."""


class NeedsOrientation(Unstated):
    """The matrices make a network both ways round."""


class NeedsOrder(Unstated):
    """The layers make a network in more than one order."""


class Stated(NamedTuple):
    """What a user says of a file, as typed."""

    activation: str = ""
    orientation: str = ""
    order: str = ""
    output: str = ""  # its activation, where `activation` does not give it


class Loaded(NamedTuple):
    network: Network
    notes: list[str]  # what was skipped or assumed
    is_output_assumed: bool = False


def foreign_network(content: Any, inputs: int, stated: Stated, skipped: list[str]) -> Loaded:
    """`content` is named or listed arrays, as lists of numbers in text. The rest is added to `skipped`."""
    activation = stated.activation
    if not activation and isinstance(content, dict) and isinstance(content.get("activation"), str):
        content = dict(content)
        activation = content.pop("activation")
    stored, is_sorted = stored_layers(content, skipped)
    *hidden, last = stored = _arranged(stored, is_sorted, inputs, stated)
    names = _activations(activation, len(hidden), len(last.weights))
    names += filter(None, [stated.output])
    layers = zip([*hidden, one_score(last)], [*names, "sigmoid"])
    made = (Layer(each.weights, each.bias, name, has_bias=bool(each.bias)) for each, name in layers)
    network = checked(Network(tuple(made)))
    is_assumed = len(names) == len(hidden)
    return Loaded(network, _account(stored, network, is_assumed), is_assumed)


def _account(stored: list[Stored], network: Network, is_output_assumed: bool) -> list[str]:
    notes = [
        f"Layer {number}: {counted(len(each.weights), 'unit')}, {activation_title(layer.activation)}. "
        f"Weights {quoted(each.name, LONGEST_NAME)}, "
        + (f"bias {quoted(each.bias_name, LONGEST_NAME)}." if each.bias else "no bias.")
        for number, (each, layer) in enumerate(zip(stored, network.layers), 1)
    ]
    if len(stored[-1].weights) == 2:
        notes.append(TWO_OUTPUTS)
    if is_output_assumed:
        notes.append("The output's Sigmoid is assumed.")
    if any(each.has_assumed_bias for each in stored[:-1]):
        notes.append(
            "No name says that these vectors are biases. If one belongs to a normalisation or a PReLU, "
            "this is not your network."
        )
    return notes


def _misfit(layers: Sequence[Stored], inputs: int, orientation: str) -> str:
    """Why these layers, in this order, are no network for the data; nothing if they are one."""
    widths, source = [inputs], "the data has"
    for stored in layers:
        weights, named = stored.facing(orientation).weights, f"{quoted(stored.name)} is {stored.shape}"
        units, arriving = len(stored.bias or weights), widths[-1]
        if (len(weights), len(weights[0])) != (units, arriving):
            wanted = f"{units}×{arriving}" if orientation == "units" else f"{arriving}×{units}"
            return (
                f"{named}, but {wanted} is wanted, with {ORIENTATIONS[orientation]}: {source} "
                f"{counted(arriving, 'value')}, and this layer has {counted(units, 'unit')}."
            ) + f" {SKIP_CONNECTION}" * is_skip(len(weights[0]), widths)
        widths, source = [*widths, units], "the layer before gives"
    return "" if units <= 2 else f"{named}, so it has {units} outputs. Two classes need one or two."


def _orders(layers: list[Stored], is_sorted: bool) -> list[Sequence[Stored]]:
    """Those that the names allow: fc1 stays before fc2."""
    stems = {layer.stem for layer in layers}
    if len(stems) == 1 or len(layers) > MOST_REORDERED:
        if is_sorted and len(stems) > 1:
            raise _needs_order(layers)
        return [layers]
    by_stem = sorted(layers, key=lambda layer: layer.stem)
    return [order for order in permutations(layers) if sorted(order, key=lambda each: each.stem) == by_stem]


def _needs_order(layers: list[Stored]) -> NeedsOrder:
    names = ", ".join(quoted(layer.label, LONGEST_NAME) for layer in layers)
    return NeedsOrder(f"It does not say in which order its layers go: {names}.")


def _in_order(layers: list[Stored], typed: str) -> list[Stored]:
    labels = [label.strip(" '\"") for label in typed.split(",")]
    if sorted(labels) != sorted(layer.label for layer in layers):
        raise NeedsOrder(f"{_needs_order(layers)} Name each of them once.")
    return sorted(layers, key=lambda layer: labels.index(layer.label))


def _arranged(layers: list[Stored], is_sorted: bool, inputs: int, stated: Stated) -> list[Stored]:
    """First to last, with a row for each unit. Shapes decide; where they cannot, names do, or the user."""
    ways = [stated.orientation] if stated.orientation else list(ORIENTATIONS)
    named = [way for way in ways if all(_ORIENTED[way].search(layer.name) for layer in layers)]

    def fitting(orders: list[Sequence[Stored]]) -> list[tuple[Sequence[Stored], str]]:
        found = [(order, way) for order in orders for way in ways if not _misfit(order, inputs, way)]
        return [(order, way) for order, way in found if way in named] or found

    if stated.order:
        readings = fitting([layers := _in_order(layers, stated.order)])
    else:
        readings = ([] if is_sorted else fitting([layers])) or fitting(_orders(layers, is_sorted))
    if not readings:
        likeliest = min(named or ways, key=lambda way: len(layers[-1].facing(way).weights))
        raise Refusal(_misfit(layers, inputs, likeliest))
    order, way = readings[0]
    if any(other != order for other, _ in readings):
        raise _needs_order(layers)
    if len(readings) > 1:
        raise NeedsOrientation("Its matrices are square, so their rows could be units or inputs.")
    return [layer.facing(way) for layer in order]


def activation_names(typed: str) -> list[str]:
    """A last `softmax` stays as it is."""
    parts = typed.split(",") if typed else []
    last = [SOFTMAX] * (bool(parts) and parts[-1].strip().lower() == SOFTMAX)
    return [*map(activation_name, parts[: len(parts) - len(last)]), *last]


def _activations(typed: str, hidden: int, outputs: int) -> list[str]:
    """One for each hidden layer, and then the output's if it was named."""
    names, last = activation_names(typed), []
    if any(name == LEAKY and ":" not in part for name, part in zip(names, typed.split(","))):
        raise NeedsActivation(
            "A leaky ReLU needs its slope: leaky-relu:0.01 is PyTorch's, leaky-relu:0.2 is Keras's "
            '"leaky_relu", and leaky-relu:0.3 is its LeakyReLU layer.'
        )
    if SOFTMAX in names:
        if outputs != 2:
            raise Refusal("It has one output, and a softmax of one is always 1. Do you mean sigmoid?")
        names, last = names[:-1], ["sigmoid"]
    if hidden and not names:
        raise NeedsActivation("It holds weights, but does not say which activation its hidden layers use.")
    names = (names * hidden if len(names) == 1 and hidden else names) + last
    if len(names) not in (hidden + len(last), hidden + 1):
        raise Refusal(f"It has {counted(hidden, 'hidden layer')}. Give one activation, or one for each.")
    return names


def one_score(last: Stored) -> Stored:
    """A softmax of two logits is the sigmoid of their difference."""
    if len(last.weights) == 1:
        return last
    bias = (_difference(*last.bias),) if last.bias else ()
    return last._replace(weights=(tuple(map(_difference, *last.weights)),), bias=bias)


def _difference(class_0: str, class_1: str) -> str:
    return nearest_text(parse(class_1) - parse(class_0))
