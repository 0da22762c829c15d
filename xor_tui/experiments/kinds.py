"""The kinds, and filling a template's knobs. A new kind joins these unions and views/presenters.py."""

from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from xor_tui.experiments.apply import Applied, Apply
from xor_tui.experiments.backward import Backward, SentBack
from xor_tui.experiments.downhill import Descended, Downhill
from xor_tui.experiments.gradient import GradientStep, Stepped
from xor_tui.experiments.grid import Grid, Searched
from xor_tui.experiments.kind import Template
from xor_tui.experiments.learned import Learned
from xor_tui.experiments.order import FindOrder, OrderFound
from xor_tui.experiments.train import Train, Trained
from xor_tui.model.network import Layer, Network
from xor_tui.model.numbers import exact, parse

type Experiment = Apply | Grid | FindOrder | Downhill | Backward | GradientStep | Train
type Outcome = Applied | Searched | OrderFound | Descended | SentBack | Stepped | Trained
type AnyTemplate = Experiment | Learned


def entries(part: object) -> list[str]:
    """Every text entry of a template, in order."""
    if isinstance(part, str):
        return [part]
    if isinstance(part, Struct):
        return entries(astuple(part))
    return [entry for each in part for entry in entries(each)] if isinstance(part, tuple) else []


def fill[Part](part: Part, values: dict[str, str]) -> Part:
    """A template with `s` and `-s` replaced by that knob's value."""
    filled: Any = part
    if isinstance(part, str):
        negated = part.startswith("-") and part[1:] in values
        filled = exact(-parse(values[part[1:]])) if negated else values.get(part, part)
    elif isinstance(part, tuple):
        filled = tuple(fill(each, values) for each in part)
    elif isinstance(part, Template | Network | Layer):
        filled = type(part)(*fill(astuple(part), values))
    return filled  # type: ignore[no-any-return]
