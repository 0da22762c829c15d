"""Ways of finding a mistake in a lesson. Each gives its place, then the fix."""

import re
from collections.abc import Callable, Iterable, Iterator

from xor_tui.errors import Refusal, quoted
from xor_tui.lessons.knobs import Knob


def tried(place: str, check: Callable[..., object], *arguments: object) -> Iterator[str]:
    try:
        check(*arguments)
    except Refusal as refusal:
        yield f"{place}: {refusal}"


def unknown(place: str, names: Iterable[str], known: list[str]) -> Iterator[str]:
    for name in names:
        if name not in known:
            yield f"{place}: there is no {quoted(name)} in this step. Use one of: {', '.join(known)}."


def bad_ids(place: str, ids: list[str]) -> Iterator[str]:
    for name in dict.fromkeys(ids):
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
            yield f"{place}: the id {quoted(name)} must be up to 40 small letters, digits and hyphens."
        if ids.count(name) > 1 or (place != "id" and name == "explanation"):
            yield f"{place}: the id {quoted(name)} is taken. Choose another."


def bad_settings(place: str, settings: dict[str, str], knobs: dict[str, Knob]) -> Iterator[str]:
    yield from unknown(place, settings, list(knobs))
    for name, value in settings.items():
        if name in knobs:
            yield from tried(f"{place}.{name}", knobs[name].accept, value)
