"""Weighted sums of named quantities, written out and read back."""

import re
from collections.abc import Sequence
from fractions import Fraction

from xor_tui.errors import Refusal, quoted
from xor_tui.model.numbers import Number, parse, show


def signed_sum(terms: Sequence[str]) -> str:
    """`a`, `-b` as `a - b`."""
    return " + ".join(terms).replace("+ -", "- ").replace("+ ~-", "- ~") or "0"


def linear(
    weights: Sequence[Number | int], names: Sequence[str], bias: Number | int = 0, room: int = 12
) -> str:
    def term(weight: Number | int, name: str) -> str:
        return name if weight == 1 else f"-{name}" if weight == -1 else f"{show(weight, room)}·{name}"

    terms = [term(weight, name) for weight, name in zip(weights, names) if weight]
    return signed_sum(terms + [show(bias, room)] * bool(bias))


def factor(value: Number | int, room: int = 12) -> str:
    """A number as it stands in a product."""
    text = show(value, room)
    return f"({text})" if value < 0 or "/" in text else text


def parse_linear(typed: str, names: Sequence[str]) -> tuple[Fraction, ...]:
    """`w1 + 2b - 1` or `(a + b)/2` as the weight of each name, then the constant."""
    text = typed.casefold().replace("−", "-").replace("·", "*").replace(" ", "")
    places = {name.casefold(): place for place, name in enumerate(names)}
    unreadable = Refusal(f"{quoted(typed)} is not a sum that I can read. Use {', '.join(names)} and numbers.")
    named = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    number = r"\d*\.?\d+(?:/\d+)?"
    term = re.compile(rf"([+-])(?:({number})\*?)?(?:({named})|\(([^()]+)\))?(?:\*({number}))?(?:/(\d+))?")
    text = text if text.startswith(("+", "-")) else f"+{text}"
    total, start = [Fraction(0)] * (len(names) + 1), 0
    while start < len(text):
        match = term.match(text, start)
        if not match or not any(match.group(2, 3, 4)):
            raise unreadable
        sign, before, name, inner, after, divisor = match.groups()
        scale = parse(sign + (before or "1")) * parse(after or "1") * parse(f"1/{divisor or 1}")
        if inner:
            total = [own + scale * each for own, each in zip(total, parse_linear(inner, names))]
        else:
            total[places[name] if name else -1] += scale
        start = match.end()
    return tuple(total)
