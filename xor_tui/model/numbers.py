"""Numbers as a student types and reads them, kept exactly."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from xor_tui.errors import Refusal, quoted

Number = Fraction | float

LARGEST = 10**15
LONGEST = 60
MOST_EXPONENT = 330  # reaches every float, so a trained weight can always be read back

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e([+-]?\d+))?"
_NUMBER = re.compile(rf"({_DECIMAL})(?: */ *({_DECIMAL}))?")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)")
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "‐": "-", "⁄": "/", ",": "."})


@lru_cache(maxsize=8192)
def parse(typed: str) -> Fraction:
    """The exact value of `2`, `0.5`, `0,5`, `.5`, `1/2`, `−1` or `1e-3`."""
    text = typed.strip().lower()
    if len(text) > LONGEST:
        raise Refusal(f"{quoted(typed)} is too long: a number has at most {LONGEST} characters.")
    if _THOUSANDS.search(text):
        raise Refusal(
            f"{quoted(typed)} could be {text.replace(',', '.')} or {text.replace(',', '')}: type one."
        )
    # Only a lone character is unfolded: ½ is 1/2, but 1½ is not 11/2.
    text = unicodedata.normalize("NFKC", text) if len(text) == 1 else text
    match = _NUMBER.fullmatch(text.translate(_SPELLINGS))
    if not match:
        raise Refusal(f"{quoted(typed)} is not a number. Type one like 2, -0.5 or 1/3.")
    top, top_exponent, bottom, bottom_exponent = match.groups()
    out_of_range = Refusal(f"{quoted(typed)} is out of range: the limits are 1e-{MOST_EXPONENT} and 1e15.")
    if any(abs(int(exponent or 0)) > MOST_EXPONENT for exponent in (top_exponent, bottom_exponent)):
        raise out_of_range
    if bottom and not Fraction(bottom):
        raise Refusal(f"{quoted(typed)} divides by zero.")
    value = Fraction(top) / Fraction(bottom) if bottom else Fraction(top)
    if abs(value) > LARGEST or 0 < abs(value) < Fraction(1, 10**MOST_EXPONENT):
        raise out_of_range
    return value


def parse_whole(typed: str, what: str, least: int, most: int) -> int:
    value = parse(typed)
    if value.denominator != 1 or not least <= value <= most:
        raise Refusal(f"{what} must be a whole number from {least:,} to {most:,}, not {quoted(typed)}.")
    return int(value)


def parse_vector(typed: str, size: int) -> tuple[Fraction, ...]:
    """`(0, 2)`, `0 2` or `0,5; 1`: the first way of splitting that gives `size` numbers."""
    text = typed.strip().strip("()[]").strip()
    if size == 1:
        return (parse(text),)
    for separator in (";", r"\s*,\s+|\s+,", r"\s+", ","):
        parts = re.split(separator, text)
        if len(parts) == size:
            try:
                return tuple(parse(part) for part in parts)
            except Refusal:
                continue
    example = ", ".join(str(place) for place in range(size))
    raise Refusal(f"{quoted(typed)} is not {size} numbers. Type them like ({example}).")


def exact(value: Fraction | int) -> str:
    """The value in full: a decimal where one ends, else a fraction."""
    top, bottom = value.numerator, value.denominator
    if bottom == 1:
        return str(top)
    if pow(10, bottom.bit_length(), bottom):
        return f"{top}/{bottom}"
    decimal = Context(prec=top.bit_length() + bottom.bit_length()).divide(top, bottom)
    return f"{decimal:e}" if decimal.adjusted() < -9 else f"{decimal:f}"


@lru_cache(maxsize=8192)
def canonical(typed: str) -> str:
    """One spelling for each value, so that settings can be compared as text."""
    text = exact(parse(typed))
    parse(text)  # 1/3e-300 is short to type but too long to store
    return text


def from_float(value: float) -> Fraction:
    """The decimal that a float stands for: 0.1 is one tenth."""
    return Fraction(Decimal(repr(float(value))))


def show(value: Number | int, room: int = 12) -> str:
    """The value in full if it fits in `room` characters, else four digits after a `~`."""
    whole = from_float(value) if isinstance(value, float) else value
    if max(whole.numerator.bit_length(), whole.denominator.bit_length()) <= 4 * room:
        text = exact(whole)
        if len(text) <= (min(room, 12) if isinstance(value, float) else room):
            return text
    rounded = Context(prec=4).divide(whole.numerator, whole.denominator).normalize()
    return f"~{rounded:f}" if -4 <= rounded.adjusted() < 6 else f"~{rounded:e}".replace("+", "")


def show_vector(values: Iterable[Number | int], room: int = 12) -> str:
    parts = [show(value, room) for value in values]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def percent(part: int, whole: int) -> str:
    """Never 100% or 0% by rounding."""
    tenths = (2000 * part + whole) // (2 * whole)
    if 0 < part < whole:
        tenths = min(max(tenths, 1), 999)
    return f"{tenths / 10:g}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
