"""Numbers as a result holds them: in their stored spelling, which no change of display can touch."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from xor_tui.model.numbers import Number, restored, show, stored

type Value = str  # from `numbers.stored`: exact and in full, as a network's weights are, or marked as rounded
type Vector = tuple[Value, ...]

_restored = lru_cache(maxsize=8192)(restored)


def stored_vector(numbers: Iterable[Number | int]) -> Vector:
    return tuple(map(stored, numbers))


def is_rounded(value: Value) -> bool:
    return isinstance(_restored(value), float)


def are_numbers(values: Iterable[Value]) -> bool:
    try:
        for value in set(values):
            _restored(value)
    except ValueError, ArithmeticError:
        return False
    return True


def number(value: Value) -> Fraction:
    return Fraction(_restored(value))


@lru_cache(maxsize=8192)
def shown(value: Value, room: int = 12) -> str:
    return show(_restored(value), room)


def shown_vector(values: Vector, room: int = 12, gap: str = " ") -> str:
    parts = [shown(value, room) for value in values]
    return parts[0] if len(parts) == 1 else f"({f',{gap}'.join(parts)})"


def written_vector(text: str) -> Vector:
    """The numbers in a text such as `(0, ~0.7311)`, as an author or a version 1 log wrote them."""
    return tuple(re.findall(r"~?-?\d+(?:/\d+|(?:\.\d+)?(?:e[+-]?\d+)?)", text))


def agree(first: Vector, second: Vector, *, all_rounded: bool = False) -> bool:
    """Exact numbers must be equal. A rounded one may have been kept to four digits only."""

    def is_same(one: Value, other: Value) -> bool:
        gap = abs(number(one) - number(other))
        if all_rounded or is_rounded(one) or is_rounded(other):
            return gap <= abs(number(one)) / 1000 + Fraction(1, 10**12)
        return not gap

    return first == second or (len(first) == len(second) and all(map(is_same, first, second)))
