"""Weighted sums of named quantities, written out and read back, and ranges of one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from xor_tui.errors import Refusal, quoted
from xor_tui.model.numbers import Number, parse, parse_vector, plainly, show

MOST_TOKENS = 200

type Weights = tuple[Fraction, ...]  # of each name, then the constant

_UNSIGNED = r"\d*[.,]?\d+"
_END = rf"[+-]? ?{_UNSIGNED}(?:/\d+)?"
_NAME = r"[^\W\d]\w?"
_UP_TO = r"(?:up )?to(?: just below|,? but not including,?| and including)?|until|through|and|-|\.{2,3}|…"
_RANGE = re.compile(rf"(?:{_NAME} (?:is |= )?)?(?:from |between |above )?({_END}),? ?(?:{_UP_TO}) ?({_END})")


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


class _SumReader:
    """Reads tokens by the usual precedence. A ValueError means that they are no weighted sum."""

    def __init__(self, tokens: list[str], names: list[str]) -> None:
        self._left, self._names = ["", *reversed(tokens)], names

    def _takes(self, *tokens: str) -> str:
        return self._left.pop() if self._left[-1] in tokens else ""

    def sum(self, closing: str = "") -> Weights:
        total = self._product()
        while self._left[-1] in ("+", "-"):  # the sign is read as part of the next product
            total = tuple(own + other for own, other in zip(total, self._product()))
        if self._left[-1] != closing:
            raise ValueError
        self._left.pop()
        return total

    def _product(self) -> Weights:
        product = self._factor()
        # A number needs a sign before it: w12 is not twice w1.
        while (sign := self._takes("*", "/")) or self._left[-1] in ("(", *self._names):
            other = self._factor()
            if any(other[:-1]) and sign != "/":
                product, other = other, product
            if any(other[:-1]) or (sign == "/" and not other[-1]):
                raise ValueError
            product = tuple(each / other[-1] if sign == "/" else each * other[-1] for each in product)
        return product

    def _factor(self) -> Weights:
        if sign := self._takes("+", "-"):
            return tuple(-each if sign == "-" else each for each in self._factor())
        if self._takes("("):
            return self.sum(")")
        name = self._takes(*self._names)
        return (
            *(Fraction(each == name) for each in self._names),
            Fraction(0) if name else parse(self._left.pop()),
        )


def parse_linear(typed: str, names: Sequence[str]) -> Weights:
    """`w1·(-1) + 2b - 1` or `(a + b)/2` as the weight of each name, then the constant."""
    return _parse_linear(typed, tuple(names))


@lru_cache(maxsize=256)  # a proof's lines are marked anew whenever the screen asks what comes next
def _parse_linear(typed: str, names: tuple[str, ...]) -> Weights:
    known = [plainly(name).replace("_", "").replace(" ", "") for name in names]
    named = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    text = re.sub(r"_|(?<=[^\W\d]) ", "", plainly(typed)).translate(str.maketrans("[]", "()"))
    tokens = re.findall(rf"{named}|{_UNSIGNED}|\S", text)
    with suppress(ValueError, Refusal):
        if len(tokens) <= MOST_TOKENS:
            return _SumReader(tokens, known).sum()
    raise Refusal(f"{quoted(typed)} is not a sum that I can read. Use {', '.join(names)} and numbers.")


def parse_range(typed: str) -> tuple[Fraction, ...]:
    """The lower and upper ends of `2, 5`, `2 to 5` or `2 <= t < 5`. Whether they belong to it is not read."""
    text = plainly(typed).removesuffix(".")
    with suppress(Refusal):  # first, so that -5 -2 is two numbers
        return parse_vector(re.sub(rf"^{_NAME} (in|∈) ", "", text), 2)
    if ends := _RANGE.fullmatch(text):
        return tuple(sorted(map(parse, ends.groups())))
    lower = re.findall(rf"({_END}) ?<=? ?{_NAME}\b", text) + re.findall(rf"\b{_NAME} ?>=? ?({_END})", text)
    upper = re.findall(rf"({_END}) ?>=? ?{_NAME}\b", text) + re.findall(rf"\b{_NAME} ?<=? ?({_END})", text)
    if len(lower) == len(upper) == 1 and " or " not in text:
        return parse(lower[0]), parse(upper[0])
    raise Refusal("Type the two ends of the range, like 2 to 5.")
