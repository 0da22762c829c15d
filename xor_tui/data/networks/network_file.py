"""Reading and writing network files."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from xor_tui.data.networks.arrays import Stored
from xor_tui.data.networks.foreign import (
    SOFTMAX,
    TWO_OUTPUTS,
    Loaded,
    Stated,
    Unstated,
    activation_names,
    foreign_network,
    one_score,
)
from xor_tui.errors import Refusal, quoted
from xor_tui.files import read_bytes, utf8_text
from xor_tui.model.network import Layer, Network, checked
from xor_tui.model.numbers import from_float, parse
lazy from xor_tui.data.networks.npz_file import HOW_TO_SAVE, read_arrays  # it needs numpy

MOST_MEGABYTES = 4
ZIP = b"PK\x03\x04"
WHOLE_MODELS = (b"\x80", b"\x89HDF", b"\x93NUMPY")  # how a pickle, an .h5 and a lone array begin
MOST_NAMED = 8
FLAGS = Stated("--activation", "--rows", "--order")
_WANTED = {
    "weights": "a list with a row for each unit, and in it a number for each input, as in [[1, -2]]",
    "bias": "a list with a number for each unit, as in [0]",
}


def read_network(path: Path, inputs: int = 2, stated: Stated = Stated()) -> Loaded:  # noqa: B008
    """The last two say how to read another library's weights; `inputs` is how many the data has."""
    activation_names(stated.activation)  # a misspelt name is not the file's fault
    raw = read_bytes(path, MOST_MEGABYTES)
    text = None if raw.startswith((ZIP, *WHOLE_MODELS)) else utf8_text(raw, path)
    skipped: list[str] = []
    try:
        content = _binary(raw) if text is None else _unwrapped(_json(text), skipped)
        if is_ours := _has_layers(content):
            loaded = _without_softmax(_converted(content, skipped))
        else:
            loaded = foreign_network(content, inputs, stated, skipped)
    except Unstated as need:
        raise type(need)(f"{path.name}: {need}") from need
    except (ValueError, RecursionError, Refusal) as error:
        raise Refusal(f"{path} is not a usable network file. {error}") from error
    if is_ours and (flag := next((flag for flag, typed in zip(FLAGS, stated) if typed), "")):
        raise Refusal(f"{flag} cannot go with --network here: {path} describes its own layers.")
    if skipped:
        more = f" and {len(skipped) - MOST_NAMED} more" * (len(skipped) > MOST_NAMED)
        loaded.notes.append(f"Skipped: {', '.join(map(quoted, skipped[:MOST_NAMED]))}{more}.")
    return loaded


def _binary(raw: bytes) -> dict[str, Any]:
    if raw.startswith(ZIP):
        return read_arrays(raw)
    raise Refusal(f"It is neither JSON nor an .npz, and a pickle is never loaded. {HOW_TO_SAVE}")


def _json(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except json.JSONDecodeError as error:
        rest = text[error.pos :]
        if not text.strip():
            raise Refusal("It is empty.") from error
        if re.search(r"^\s*(```|~~~)", text, re.MULTILINE):
            raise Refusal("It has a Markdown code fence. Keep only what is between the ``` lines.") from error
        if rest.startswith(("//", "/*", "#")):
            raise Refusal(f"Line {error.lineno} has a comment, and JSON allows none. Remove it.") from error
        found = f"has {quoted(rest.splitlines()[0])}" if rest else "ends too soon"
        raise Refusal(f"It is not JSON: line {error.lineno}, column {error.colno} {found}.") from error


def _unwrapped(content: Any, skipped: list[str]) -> Any:
    for wrapper in ("network", "state_dict", "model_state_dict"):  # `train --json`, and checkpoints
        if isinstance(content, dict) and isinstance(content.get(wrapper), dict | list):
            skipped += [key for key in content if key != wrapper and "runs" not in content]
            return content[wrapper]
    return content


def _has_layers(content: Any) -> bool:
    """As our own files do. In others' files, "layers" may be a count or the widths."""
    layers = content.get("layers") if isinstance(content, dict) else None
    return isinstance(layers, list) and (len(content) == 1 or any(isinstance(each, dict) for each in layers))


def _converted(content: dict[str, Any], skipped: list[str]) -> Network:
    fields = *Network.__struct_fields__, *Layer.__struct_fields__  # a layer's field is an error up here
    ours = {key: value for key, value in content.items() if key in fields}
    skipped += [key for key in content if key not in ours]
    try:
        network = msgspec.convert(ours, Network, strict=False)
    except msgspec.ValidationError as error:
        if place := re.search(r"layers\[(\d+)\]\.(weights|bias)", str(error)):
            raise Refusal(f'Layer {int(place[1]) + 1}: "{place[2]}" must be {_WANTED[place[2]]}.') from error
        raise Refusal(str(error)) from error
    return replace(network, layers=tuple(replace(each, has_bias=bool(each.bias)) for each in network.layers))


def _without_softmax(network: Network) -> Loaded:
    if not network.layers or (last := network.layers[-1]).activation.lower() != SOFTMAX:
        return Loaded(checked(network), [])
    if len(last.weights) != 2 or len(set(map(len, last.weights))) > 1 or len(last.bias) not in (0, 2):
        raise Refusal("A softmax needs two units, one for each class, with the same inputs.")
    one = one_score(Stored("", last.weights, bias=last.bias))
    score = replace(last, weights=one.weights, bias=one.bias, activation="sigmoid")
    return Loaded(checked(replace(network, layers=(*network.hidden, score))), [TWO_OUTPUTS])


def json_number(text: str) -> int | float | str:
    """A JSON number where that is exact, else the text, as in "1/3"."""
    value = parse(text)
    if value.denominator == 1:
        return int(value)
    return float(value) if from_float(float(value)) == value else text


def _layer_json(layer: Layer) -> dict[str, Any]:
    return {
        "weights": [[json_number(weight) for weight in row] for row in layer.weights],
        **({"bias": [json_number(bias) for bias in layer.bias]} if layer.has_bias else {}),
        "activation": layer.activation,
    } | ({"off": layer.off} if layer.off else {})


def network_json(network: Network) -> dict[str, Any]:
    features = {"features": network.features} if network.features else {}
    is_usual = network.targets == Network(()).targets
    targets = {} if is_usual else {"targets": list(map(json_number, network.targets))}
    return {"layers": [_layer_json(layer) for layer in network.layers], **features, **targets}


def network_text(network: Network) -> str:
    """The network file, a layer to a line."""
    return (
        json.dumps(network_json(network)).replace('{"weights"', '\n  {"weights"').replace(" \n", "\n") + "\n"
    )
