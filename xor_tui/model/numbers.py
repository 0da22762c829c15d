"""Numbers as a student types and reads them, kept exactly."""

import math
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_05UP, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from xor_tui.errors import Refusal, quoted

type Number = Fraction | float  # a fraction is exact; a float is always taken to be rounded

TOO_CLOSE = "too close to call"
LONGEST_STORED = 2000  # bits of a fraction that is stored in full

LARGEST = 10**15
LONGEST = 60
MOST_EXPONENT = 330  # reaches every float, so a trained weight can always be read back

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e([+-]?\d+))?"
_NUMBER = re.compile(rf"({_DECIMAL})(?: */ *({_DECIMAL}))?")
# Nearly every weight of a network, which has up to 50,000 of them.
_SURELY_CANONICAL = re.compile(r"-?([1-9]\d{0,14}(\.\d{0,39}[1-9])?|0\.(?!0{9})\d{0,39}[1-9])", re.ASCII)
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)")
_STORED = re.compile(
    r"(?P<mark>[~?])-?\d+(\.\d+)?(e[+-]?\d{1,18})?|-?\d+(/[1-9]\d*|(\.\d+)?(e-\d{1,4})?)", re.ASCII
)
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒－", "-")
    | dict.fromkeys("·×⋅∙•∗", "*")
    | dict.fromkeys("⁄∕÷", "/")
    | {"≤": "<=", "≥": ">=", "\xa0": " ", "\u202f": " "}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
)
_LABEL = re.compile(r"\b([^\W\d]\w*(?: of \w+)?) ?[=:] ?")


def plainly(typed: str) -> str:
    """In lower case, with single spaces, and with the signs of a keyboard."""
    # A fraction is unfolded only where it stands alone: ½ is 1/2, but 1½ is not 11/2.
    text = re.sub(
        r"(?<![\w.,/])[¼-¾⅐-⅞](?![\d.])", lambda found: unicodedata.normalize("NFKC", found[0]), typed
    )
    return " ".join(text.translate(_SIGNS).lower().split())


@lru_cache(maxsize=8192)
def parse(typed: str) -> Fraction:
    """The exact value of `2`, `0.5`, `0,5`, `.5`, `1/2`, `−1`, `(-1)` or `1e-3`."""
    if _SURELY_CANONICAL.fullmatch(typed):
        return Fraction(Decimal(typed))
    text = plainly(typed)
    if len(text) > LONGEST:
        raise Refusal(f"{quoted(typed)} is too long: a number has at most {LONGEST} characters.")
    if _THOUSANDS.search(text):
        raise Refusal(
            f"{quoted(typed)} could be {text.replace(',', '.')} or {text.replace(',', '')}: type one."
        )
    text = re.sub(r"^([+-]?) ?\( ?([^()]*?) ?\)$", r"\1\2", text)
    match = _NUMBER.fullmatch(re.sub(r"^([+-]) ", r"\1", text).replace(",", "."))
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


def _unlabelled(text: str, size: int, names: Sequence[str]) -> str:
    """`h = (0, 2)` without its name, and `b = 1, w = 2` in the order of `names`. Other labels stay."""
    names = [name.lower() for name in names]
    before, *rest = _LABEL.split(text.lstrip("("))
    labels, values = rest[::2], [value.strip(" ,;") for value in rest[1::2]]
    if before or not labels:
        return text
    if len(labels) == 1 and (size == 1 or labels[0] not in names):
        return values[0]
    by_label = dict(zip(labels, values))
    return "; ".join(by_label[name] for name in names) if sorted(labels) == sorted(names) else text


def parse_vector(typed: str, size: int, names: Sequence[str] = ()) -> tuple[Fraction, ...]:
    """`(0, 2)`, `0 and 2` or `0,5; 1`: the first way of splitting that gives `size` numbers."""
    text = _unlabelled(re.sub(r",? and ", ", ", plainly(typed)).rstrip(",;."), size, names)
    if not re.search(r"([\d.]|- ?)[(\[{].|\d[)\]}]\d", text):  # brackets matter in 2(3) and -(1, 2)
        text = re.sub(r"^<(?=.*>$)|>$|[()\[\]{}]", "", text).strip()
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


def decimals(digits: int, rounding: str = ROUND_HALF_EVEN) -> Context:
    """Decimal arithmetic with the widest range of exponents."""
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX, traps=[])


_IN_FULL = decimals(MAX_PREC)
_KEPT = decimals(17, ROUND_05UP)  # rounding this again, to fewer digits, gives the right ones
SHOWN = decimals(4)


class Rounded(float):
    """A rounded number that keeps its sign and digits where a float would underflow or overflow.

    Its digits are None if they could not be settled; it equals 0 if its sign could not be.
    """

    digits: Decimal | None

    def __new__(cls, value: Decimal | float, has_digits: bool = True) -> Rounded:
        size = min(max(abs(float(value)), math.ulp(0)), sys.float_info.max)
        self = super().__new__(cls, math.copysign(size, value) if value else 0.0)
        self.digits = _KEPT.plus(Decimal(str(value))) if has_digits else None
        return self


def is_unsettled(score: Number) -> bool:
    """Whether a score is too close to call. A true zero is a fraction."""
    return isinstance(score, float) and score == 0


def to_float(value: Number) -> float:
    """The nearest float that has the value's sign, however small the value is."""
    if isinstance(value, float) or not value:
        return float(value)
    return float(value) or (math.ulp(0) if value > 0 else -math.ulp(0))


def bit_length(value: Fraction | int) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _as_decimal(whole: int) -> Decimal:
    """By halves, because Decimal() takes quadratic time and str() refuses a long number."""
    half = whole.bit_length() // 2
    if half < 4096:
        return Decimal(whole)
    high, low = whole >> half, whole & ((1 << half) - 1)
    return _IN_FULL.fma(_as_decimal(high), _IN_FULL.power(2, half), _as_decimal(low))


def exact(value: Fraction | int) -> str:
    """The value in full: a decimal where one ends, else a fraction."""
    top, bottom = value.numerator, value.denominator
    twos = (bottom & -bottom).bit_length() - 1
    fives = round(math.log(bottom >> twos, 5))
    if 5**fives << twos != bottom:
        return f"{_as_decimal(top)}/{_as_decimal(bottom)}"
    places = max(twos, fives)
    decimal = _IN_FULL.scaleb(_as_decimal(top * 5 ** (places - fives) << (places - twos)), -places)
    return f"{decimal:e}" if decimal.adjusted() < -9 else f"{decimal:f}"


def _digits(value: Number | int) -> Decimal | None:
    """The leading digits, quickly even for a huge fraction."""
    if isinstance(value, Rounded):
        return value.digits
    if isinstance(value, float):
        return Decimal(repr(float(value))) if math.isfinite(value) else None
    top, bottom = abs(value.numerator), value.denominator
    places = 20 - int((top.bit_length() - bottom.bit_length()) * math.log10(2))
    leading, rest = divmod(top * 10 ** max(places, 0), bottom * 10 ** max(-places, 0))
    marked = 10 * leading + (rest > 0)  # a last 1 stands for the rest, so that no false tie appears
    return _KEPT.scaleb(-marked if value.numerator < 0 else marked, -places - 1)


def stored(value: Number | int) -> str:
    """A number as text that `restored` reads back, whatever `show` makes of it."""
    if not isinstance(value, float) and bit_length(value) <= LONGEST_STORED:
        return exact(value)
    digits = _digits(value)
    return f"?{float(value)!r}" if digits is None else f"~{_KEPT.normalize(digits):e}"


def restored(text: str) -> Number:
    """The number that `stored` wrote, or a ValueError."""
    match = _STORED.fullmatch(text)
    if not match or len(text) > 2 * LONGEST_STORED:
        raise ValueError(f"{quoted(text)} is not a stored number")
    return Rounded(Decimal(text[1:]), match["mark"] == "~") if match["mark"] else Fraction(text)


@lru_cache(maxsize=8192)
def canonical(typed: str) -> str:
    """One spelling for each value, so that settings can be compared as text."""
    if _SURELY_CANONICAL.fullmatch(typed):
        return typed
    text = exact(parse(typed))
    parse(text)  # 1/3e-300 is short to type but too long to store
    return text


def nearest_text(value: Fraction) -> str:
    """Exact, unless that is too long to keep, as 0.5 - 1e-90 is."""
    with suppress(Refusal):
        return canonical(exact(value))
    return repr(float(value))


def from_float(value: float) -> Fraction:
    """The decimal that a float stands for: 0.1 is one tenth."""
    return Fraction(Decimal(repr(float(value))))


def show(value: Number | int, room: int = 12) -> str:
    """An exact value in full if it fits in `room` characters; anything else as four digits after a `~`."""
    if not isinstance(value, float) and bit_length(value) <= 4 * room:
        text = exact(value)
        if len(text) <= room:
            return text
    digits = _digits(value)
    if digits is None:
        return "~?"
    rounded = SHOWN.normalize(SHOWN.plus(digits))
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
