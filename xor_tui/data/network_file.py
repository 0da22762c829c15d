"""Networks as JSON files, and as stand-alone numpy scripts."""

import json
from pathlib import Path
from typing import Any

import msgspec

from xor_tui.errors import Refusal
from xor_tui.files import read_text
from xor_tui.model.network import Layer, Network, checked, feature_parts
from xor_tui.model.numbers import from_float, parse

MOST_MEGABYTES = 4

_NUMPY_ACTIVATIONS = {
    "identity": "{}",
    "relu": "np.maximum({}, 0)",
    "step": "({} > 0).astype(float)",
    "sigmoid": "1 / (1 + np.exp(-{}))",
    "tanh": "np.tanh({})",
    "leaky-relu": "np.maximum({0}, {0} / 100)",
    "abs": "np.abs({})",
}


def read_network(path: Path) -> Network:
    text = read_text(path, MOST_MEGABYTES)
    try:
        content = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
        if isinstance(content, dict) and "network" in content:  # the output of `train --json`
            content = content["network"]
        return checked(msgspec.convert(content, Network, strict=False))
    except (ValueError, msgspec.ValidationError, RecursionError, Refusal) as error:
        raise Refusal(f"{path} is not a usable network file. {error}") from error


def _json_number(text: str) -> int | float | str:
    """A JSON number where that is exact, else the text, as in "1/3"."""
    value = parse(text)
    if value.denominator == 1:
        return int(value)
    return float(value) if from_float(float(value)) == value else text


def _layer_json(layer: Layer) -> dict[str, Any]:
    return {
        "weights": [[_json_number(weight) for weight in row] for row in layer.weights],
        "bias": [_json_number(bias) for bias in layer.bias],
        "activation": layer.activation,
    } | ({"off": layer.off} if layer.off else {})


def network_json(network: Network) -> dict[str, Any]:
    features = {"features": network.features} if network.features else {}
    return {"layers": [_layer_json(layer) for layer in network.layers], **features}


def network_text(network: Network) -> str:
    """The network file, a layer to a line."""
    return (
        json.dumps(network_json(network)).replace('{"weights"', '\n  {"weights"').replace(" \n", "\n") + "\n"
    )


def numpy_script(network: Network) -> str:
    lines = [
        f'"""A {network.shape} network. A point is class 1 when its score is above 0."""',
        "",
        "import numpy as np",
        "",
        "",
        "def score(points):",
        f"    h = np.array(points, dtype=float).reshape(-1, {network.inputs})",
    ]
    for first, operator, second in map(feature_parts, network.features):
        lines.append(f"    h = np.column_stack([h, h[:, {first}] {operator} h[:, {second}]])")
    for layer in network.layers:
        rows = ",\n                  ".join(f"[{', '.join(row)}]" for row in layer.weights)
        lines += [f"    W = np.array([{rows}])", f"    z = h @ W.T + np.array([{', '.join(layer.bias)}])"]
        lines.append("    h = " + _NUMPY_ACTIVATIONS[layer.activation].format("z"))
        lines += [f"    h[:, {unit - 1}] = 0  # switched off" for unit in layer.off]
    lines[-1] = "    return z[:, 0]"  # the score comes before the last activation
    example = [[0] * network.inputs, [1] * network.inputs]
    lines += ["", "", 'if __name__ == "__main__":', f"    print(score({example}))", ""]
    return "\n".join(lines)
