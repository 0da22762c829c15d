"""What the entries of another library's file are: weights, biases, extras, or a layer that is not dense."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import MOST_LAYERS, SKIP_CONNECTION

type WeightRow = tuple[str, ...]
type WeightMatrix = tuple[WeightRow, ...]

LONGEST_NAME = 80

_NUMBER = re.compile(r"[-+.\d][-+./\de]*|-?(nan|inf|infinity)", re.IGNORECASE)
_BIAS = re.compile(r"bias|intercept|(^|\.)b(_?\d*|_\w+|[ho])$", re.IGNORECASE)
_ROLE = re.compile(r"weights?|kernel|bias(es)?|^[wb](?=_|\d|[ho]$)", re.IGNORECASE)
_EXTRA = re.compile(
    r"(^|[\W_])(sizes?|shapes?|dims?|widths|layers$|architecture|topology|loss(es)?|costs?|errors?|history"
    r"|accuracy|epochs?|classes|labels|config)($|[\W_])",
    re.IGNORECASE,
)
# Skipping one of these would change the classes.
_NOT_DENSE = re.compile(
    r"(weight(_[a-z]+)?|gamma|beta|alpha|scale|mean|std|var|variance)_?(:0)?$", re.IGNORECASE
)
_ONLY_DENSE = "only dense layers can be read, and not a normalisation, a PReLU or a scaling of the inputs"


class Stored(NamedTuple):
    name: str
    weights: WeightMatrix
    bias_name: str = ""
    bias: WeightRow = ()

    @property
    def shape(self) -> str:
        return f"{len(self.weights)}×{len(self.weights[0])}"

    @property
    def label(self) -> str:
        return re.sub(r"[./](weight|kernel)$", "", self.name)

    @property
    def stem(self) -> str:
        return re.sub(r"[._]?\d+", "", self.name)

    @property
    def has_assumed_bias(self) -> bool:
        return bool(self.bias) and not _BIAS.search(self.bias_name)

    def facing(self, orientation: str) -> Stored:
        return self if orientation == "units" else self._replace(weights=tuple(zip(*self.weights)))


def is_extra(name: str) -> bool:
    """Whether a vector of this name is a record of the shape or of the training."""
    last = re.split(r"\.(?!\d)", name)[-1]
    return bool(_EXTRA.search(name)) and not (_ROLE.search(last) or _BIAS.search(last))


def stored_layers(content: Any, skipped: list[str]) -> tuple[list[Stored], bool]:
    """The layers, and whether their names are sorted, so that their order in the file says nothing."""
    arrays = list(_arrays(content, "", skipped))
    for name, value in arrays:
        if re.search(r"skip|shortcut|residual", name, re.IGNORECASE):
            raise Refusal(f"It holds {quoted(name)}. {SKIP_CONNECTION}")
        if "embed" in name or (_is_row(value) and _NOT_DENSE.search(name)):
            raise Refusal(f"{quoted(name, LONGEST_NAME)} is not part of a dense layer: {_ONLY_DENSE}.")
    layers, names = _paired(arrays), [name for name, _ in arrays]
    is_sorted = names == sorted(names)
    if layers == sorted(layers):  # perhaps by sort_keys, which puts layer 10 before layer 2
        layers.sort(key=lambda layer: re.sub(r"\d+", lambda digits: digits[0].zfill(9), layer.name))
    return layers, is_sorted


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(isinstance(each, str) for each in value)


def _has_numbers(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_numbers, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(_NUMBER.fullmatch(value))


def _arrays(value: Any, name: str, skipped: list[str]) -> Iterator[tuple[str, WeightRow | WeightMatrix]]:
    is_lone = isinstance(value, str)
    is_entry = bool(name) and not name.rpartition(".")[2].isdecimal()  # and so no part of a list
    is_record = "optimizer" in name or (_is_row(value) and is_extra(name))
    if is_lone and _BIAS.search(name) and _has_numbers(value):
        yield name, (value,)
    elif is_record or (is_entry and (is_lone or not _has_numbers(value))):
        skipped.append(name)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _arrays(each, f"{name}.{key}".lstrip("."), skipped)
    elif not (isinstance(value, list) and value) or (_is_row(value) and re.fullmatch(r"[wW]_?\d*", name)):
        raise Refusal(
            f"{quoted(name) if name else 'Its content'} is not an array of a dense layer. A file holds "
            '"layers", or for each layer a matrix such as [[1, -2]] and a bias such as [0].'
        )
    elif _is_row(value):
        yield name, tuple(value)
    elif not all(map(_is_row, value)):
        yield from _arrays(dict(enumerate(value)), name, skipped)
    elif _BIAS.search(name):
        if not name.endswith(("s", "s_")) or name.endswith("bias"):  # a column
            yield name, tuple(cell for row in value for cell in row)
        else:
            yield from ((f"{name}.{place}", tuple(row)) for place, row in enumerate(value))
    elif len(set(map(len, value))) > 1:
        raise Refusal(f"The rows of {quoted(name)} differ in length.")
    else:
        yield name, tuple(map(tuple, value))


def _paired(arrays: list[tuple[str, Any]]) -> list[Stored]:
    """Each matrix with its bias: by name, else in order, else the vector that follows it."""
    matrices = [each for each in arrays if not _is_row(each[1])]
    vectors = [each for each in arrays if _is_row(each[1])]
    if not 1 <= len(matrices) <= MOST_LAYERS:
        raise Refusal(f"It holds {len(matrices)} matrices of weights; a network has 1 to {MOST_LAYERS}.")
    by_name = {_ROLE.sub("", name): (name, value) for name, value in vectors}
    if len(by_name) == len(vectors) and by_name.keys() <= {_ROLE.sub("", name) for name, _ in matrices}:
        return [Stored(*each, *by_name.get(_ROLE.sub("", each[0]), ())) for each in matrices]
    layout = "".join("b" if _is_row(value) else "W" for _, value in arrays)
    is_named = all(_BIAS.search(name) for name, _ in vectors)
    if len(vectors) == len(matrices) and (is_named or re.fullmatch(r"W+b+|b+W+|(bW)+", layout)):
        return [Stored(*matrix, *vector) for matrix, vector in zip(matrices, vectors)]
    if stray := re.search(r"(?<!W)b", layout):
        raise Refusal(
            f"{quoted(arrays[stray.start()][0])} is a vector with no matrix of its own. Save each bias after "
            f"its matrix; {_ONLY_DENSE}."
        )
    return [
        Stored(*arrays[layer.start()], *(arrays[layer.start() + 1] if layer[1] else ()))
        for layer in re.finditer(r"W(b?)", layout)
    ]
