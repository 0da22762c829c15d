"""A network written out: its formulas, its matrices, and the arithmetic of one row."""

from collections.abc import Sequence

from xor_tui.data.source import Source, input_names
from xor_tui.model.algebra import factor, linear
from xor_tui.model.network import ACTIVATIONS, Layer, Network, activation_title
from xor_tui.model.numbers import TOO_CLOSE, Number, parse, show
from xor_tui.text import one_line
from xor_tui.views.documents.blocks import Block, Heading, Para, Pre
lazy from xor_tui.model.evaluate import Trace

IN_FULL = 40


def arriving_names(network: Network, data: Source, depth: int) -> list[str]:
    if not depth:
        features = (f"({each})" if "+" in each else each.replace("*", "·") for each in network.features)
        return [*map(one_line, input_names(data)), *features]
    return unit_names(network, depth - 1)


def unit_names(network: Network, depth: int) -> list[str]:
    """h1, h2, ... in the last hidden layer; a1, a2, ... in the first of several, and so on."""
    if depth == len(network.hidden):
        return ["output"]
    letter = "h" if depth == len(network.hidden) - 1 else "abcdefgijkm"[depth]
    return [f"{letter}{unit + 1}" for unit in range(len(network.layers[depth].weights))]


def unit_formula(network: Network, data: Source, depth: int, unit: int = 0, room: int = 12) -> str:
    layer = network.layers[depth]
    names = arriving_names(network, data, depth)
    return linear([parse(weight) for weight in layer.weights[unit]], names, parse(layer.bias[unit]), room)


def score_formula(network: Network, data: Source) -> str:
    return unit_formula(network, data, len(network.hidden))


def has_bias(layer: Layer) -> bool:
    """A step unit's bias is its threshold, so it is shown even while it is 0."""
    return layer.activation == "step" or any(bias != "0" for bias in layer.bias)


def pre_name(network: Network) -> str:
    return "before" if len(network.hidden) > 1 else "sums" if has_bias(network.layers[0]) else "Wx"


def givens(network: Network, data: Source) -> list[str]:
    """The formulas, short enough to share a line."""
    parts = [f"score = {score_formula(network, data)}"]
    if len(network.hidden) == 1:
        parts.insert(0, f"h = {activation_title(network.layers[0].activation)}({pre_name(network)})")
    return parts


def matrix(layer: Layer) -> list[str]:
    """W, and beside it the bias if there is one."""

    def rows_of(name: str, numbers: Sequence[Sequence[str]]) -> list[str]:
        cells = [[show(parse(number), 8) for number in row] for row in numbers]
        widths = [max(map(len, column)) for column in zip(*cells)]
        rows = (" ".join(cell.rjust(width) for cell, width in zip(row, widths)) for row in cells)
        return [f"{' ' * (len(name) + 1) if place else name + '='}[{row}]" for place, row in enumerate(rows)]

    weights = rows_of("W", layer.weights)
    biases = rows_of("bias", [[bias] for bias in layer.bias])
    return [f"{left} {right}" for left, right in zip(weights, biases)] if has_bias(layer) else weights


def network_blocks(network: Network, data: Source, room: int = IN_FULL) -> list[Block]:
    lines = []
    for depth, layer in enumerate(network.hidden):
        for unit, name in enumerate(unit_names(network, depth)):
            formula = (
                f"{activation_title(layer.activation)}({unit_formula(network, data, depth, unit, room)})"
            )
            lines.append(
                f"{name} = 0, switched off from {formula}" if unit + 1 in layer.off else f"{name} = {formula}"
            )
    return [Pre([*lines, f"score = {unit_formula(network, data, len(network.hidden), 0, room)}"])]


def definitions(network: Network) -> list[Block]:
    return [
        Para(ACTIVATIONS[name].definition + ".")
        for name in dict.fromkeys(layer.activation for layer in network.layers)
    ]


def _factor(value: Number) -> str:
    return factor(value, IN_FULL)


def arithmetic(network: Network, data: Source, trace: Trace, label: int) -> list[Block]:
    """Every product and sum on one row's way through the network."""
    names = arriving_names(network, data, 0)
    blocks: list[Block] = [
        Para(", ".join(f"{name} = {show(value, IN_FULL)}" for name, value in zip(names, trace.inputs)))
    ]
    arriving = trace.inputs
    for depth, (layer, (before, after)) in enumerate(zip(network.layers, trace.layers)):
        sums = [
            " + ".join(
                [
                    *(f"{_factor(parse(weight))}·{_factor(value)}" for weight, value in zip(row, arriving)),
                    _factor(parse(bias)),
                ]
            )
            + f" = {show(total, IN_FULL)}"
            for row, bias, total in zip(layer.weights, layer.bias, before)
        ]
        title = activation_title(layer.activation)
        if depth == len(network.hidden):
            output = [f"output = {title}({show(before[0], IN_FULL)}) = {show(after[0], IN_FULL)}"] * (
                layer.activation != "step"
            )
            blocks += [
                Heading("The score: weights times values, plus the bias"),
                Pre([f"score = {sums[0]}", *output]),
            ]
            break
        units = unit_names(network, depth)
        applied = [
            f"{name} = 0 (switched off)"
            if unit + 1 in layer.off
            else f"{name} = {title}({show(z, IN_FULL)}) = {show(h, IN_FULL)}"
            for unit, (name, z, h) in enumerate(zip(units, before, after))
        ]
        which = f"Layer {depth + 1}" if len(network.hidden) > 1 else pre_name(network)
        blocks += [
            Heading(f"{which}: weights times inputs, plus the bias"),
            Pre([f"for {name}: {total}" for name, total in zip(units, sums)]),
        ]
        blocks += [Heading(f"The activation. {ACTIVATIONS[layer.activation].definition}"), Pre(applied)]
        arriving = after
    verdict = "right" if trace.predicted == label else "wrong"
    relation = "is above" if trace.predicted else "is not above"
    ending = (
        f"{show(trace.score, IN_FULL)} {relation} 0, so the class is {trace.predicted}. The true class is "
        f"{label}: {verdict}."
    )
    if trace.too_close:
        ending = f"The score is so near 0 that its class is {TOO_CLOSE}. The true class is {label}."
    return [*blocks, Para(ending, "bold")]
