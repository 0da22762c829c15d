"""Reading and writing network files."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec

from xor_tui.data.networks.foreign import foreign_network
from xor_tui.errors import Refusal
from xor_tui.files import read_bytes, utf8_text
from xor_tui.model.network import Layer, Network, activation_name, checked
from xor_tui.model.numbers import from_float, parse
lazy from xor_tui.data.networks.npz_file import HOW_TO_SAVE, read_arrays  # it needs numpy

MOST_MEGABYTES = 4
ZIP = b"PK\x03\x04"
WHOLE_MODELS = (b"\x80", b"\x89HDF", b"\x93NUMPY")  # how a pickle, an .h5 and a lone array begin
_WANTED = {
    "weights": "a list with a row for each unit, and in it a number for each input, as in [[1, -2]]",
    "bias": "a list with a number for each unit, as in [0]",
}


def read_network(path: Path, inputs: int = 2, activation: str = "", orientation: str = "") -> Network:
    """The last three say how to read another library's weights; `inputs` is how many the data has."""
    for name in activation.split(",") if activation else ():
        activation_name(name)  # a misspelt name is not the file's fault
    raw = read_bytes(path, MOST_MEGABYTES)
    text = "" if raw.startswith((ZIP, *WHOLE_MODELS)) else utf8_text(raw, path)
    try:
        content = _binary(raw) if raw and not text else _decoded(text)
        if not (isinstance(content, dict) and "layers" in content):
            return foreign_network(content, inputs, activation, orientation)
        network = checked(_converted(content))
    except (ValueError, RecursionError, Refusal) as error:
        kind = type(error) if isinstance(error, Refusal) else Refusal
        raise kind(f"{path} is not a usable network file. {error}") from error
    if activation or orientation:
        flag = "--activation" if activation else "--rows"
        raise Refusal(f"{flag} cannot go with --network here: {path} describes its own layers.")
    return network


def _binary(raw: bytes) -> dict[str, Any]:
    if raw.startswith(ZIP):
        return read_arrays(raw)
    raise Refusal(f"It is neither JSON nor an .npz, and a pickle is never loaded. {HOW_TO_SAVE}")


def _decoded(text: str) -> Any:
    content = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    for wrapper in ("network", "state_dict", "model_state_dict"):  # `train --json`, and checkpoints
        if isinstance(content, dict) and wrapper in content:
            return content[wrapper]
    return content


def _converted(content: dict[str, Any]) -> Network:
    try:
        return msgspec.convert(content, Network, strict=False)
    except msgspec.ValidationError as error:
        if place := re.search(r"layers\[(\d+)\]\.(weights|bias)", str(error)):
            raise Refusal(f'Layer {int(place[1]) + 1}: "{place[2]}" must be {_WANTED[place[2]]}.') from error
        raise Refusal(str(error)) from error


def json_number(text: str) -> int | float | str:
    """A JSON number where that is exact, else the text, as in "1/3"."""
    value = parse(text)
    if value.denominator == 1:
        return int(value)
    return float(value) if from_float(float(value)) == value else text


def _layer_json(layer: Layer) -> dict[str, Any]:
    return {
        "weights": [[json_number(weight) for weight in row] for row in layer.weights],
        "bias": [json_number(bias) for bias in layer.bias],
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
