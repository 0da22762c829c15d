"""The sign and the digits of a formula: from floats with an error bound, then from ever finer intervals."""

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
lazy from mpmath import MPIntervalContext  # slow to load, and seldom needed

from xor_tui.model.activations import Array
from xor_tui.model.numbers import SHOWN, Number, Rounded, decimals
from xor_tui.model.reals import Atom, Exact, Real

FLOAT_BITS = 53
PRECISIONS = (128, 512, 4096)
ROUNDING = 2.0**-50  # several float roundings
UNDERFLOW = 1e-300
NARROW = Decimal("1e-12")  # an enclosure's width, as a share of the value, before its digits are taken
MOST_EXPONENT = 2**60  # of 2; a Decimal holds little more


class Ball(NamedTuple):
    """(middle ± radius) · e^scale, so nothing underflows. Each part is a float, or an array over rows."""

    middle: Any
    radius: Any
    scale: Any

    @property
    def has_sign(self) -> Any:
        return abs(self.middle) > self.radius


def column(values: Array) -> Real:
    """An input that stands for many rows at once."""
    enclosure = Ball(values, abs(values) * ROUNDING + UNDERFLOW, 0.0)
    return Real(Fraction(0), {Atom("input", enclosures={FLOAT_BITS: enclosure}): Fraction(1)})


def ball(value: Real) -> Ball:
    """A NaN or an infinity in the result only means that floats cannot tell."""
    with np.errstate(all="ignore"):
        terms = [_scaled(weight, _atom_ball(each)) for each, weight in value.terms.items()]
        if value.constant or not terms:
            terms.append(_scaled(value.constant, Ball(1.0, 0.0, 0.0)))
        scale = terms[0].scale
        for term in terms[1:]:
            scale = np.maximum(scale, term.scale)
        middle = radius = 0.0
        for term in terms:
            share = np.exp(term.scale - scale)
            slip = np.expm1(ROUNDING * (abs(term.scale) + abs(scale) + len(terms)))
            middle += share * term.middle
            size = abs(term.middle) + term.radius
            radius += share * (term.radius + size * slip) + (size + 1) * UNDERFLOW
    return Ball(middle, radius, scale)


def _scaled(weight: Fraction, by: Ball) -> Ball:
    if not weight:
        return Ball(0.0, 0.0, 0.0)
    top, bottom = math.log(abs(weight.numerator)), math.log(weight.denominator)
    slip = np.expm1(ROUNDING * (top + bottom + abs(by.scale)))
    radius = by.radius + (abs(by.middle) + by.radius) * slip
    return Ball(by.middle if weight > 0 else -by.middle, radius, by.scale + (top - bottom))


def _atom_ball(atom: Atom) -> Ball:
    if FLOAT_BITS not in atom.enclosures:
        result, *others = map(ball, atom.operands)
        for other in others:
            middle = result.middle * other.middle
            radius = abs(result.middle) * other.radius + result.radius * (abs(other.middle) + other.radius)
            result = Ball(middle, radius + abs(middle) * ROUNDING + UNDERFLOW, result.scale + other.scale)
        if atom.operation == "step":
            middle = np.where(result.has_sign, result.middle > 0, 0.5)
            result = Ball(middle, np.where(result.has_sign, 0.0, 0.5), 0.0)
        elif atom.operation in ("logistic", "sine"):
            size = np.exp(result.scale)
            z = result.middle * size
            slack = result.radius * size + (abs(z) + 1) * ROUNDING
            if atom.operation == "sine":  # its slope is at most 1, as is that of the logistic's logarithm
                result = Ball(np.sin(z), slack, 0.0)
            else:
                result = Ball(1.0, np.expm1(slack), -np.logaddexp(0, -z))
        atom.enclosures[FLOAT_BITS] = result
    found: Ball = atom.enclosures[FLOAT_BITS]
    return found


@cache
def _intervals(bits: int) -> Any:
    context = MPIntervalContext()
    context.prec = bits
    return context


def _interval(value: Real, bits: int) -> Any:
    mpf = _intervals(bits).mpf
    total = mpf(value.constant.numerator) / value.constant.denominator
    for each, weight in value.terms.items():
        total += atom_interval(each, bits) * weight.numerator / weight.denominator
    return total


def atom_interval(atom: Atom, bits: int) -> Any:
    if bits not in atom.enclosures:
        context = _intervals(bits)
        result: Any = math.prod([_interval(operand, bits) for operand in atom.operands])
        if atom.operation == "step":
            result = context.mpf([int(result.a > 0), int(result.b > 0)])
        elif atom.operation == "logistic":
            result = 1 / (1 + context.exp(-result))
        elif atom.operation == "sine":
            result = context.sin(result)
        atom.enclosures[bits] = result
    return atom.enclosures[bits]


def sign(value: Exact) -> int | None:
    """-1, 0 or 1; None if it is too close to call, or if the value stands for many rows."""
    if not isinstance(value, Real):
        return (value.numerator > 0) - (value.numerator < 0)
    if not value.terms:
        return sign(value.constant)
    rough = ball(value)
    if np.ndim(rough.middle) or np.ndim(rough.radius):
        return None
    if rough.has_sign:
        return 1 if rough.middle > 0 else -1
    for bits in PRECISIONS:
        interval = _interval(value, bits)
        if interval.a > 0 or interval.b < 0:
            return 1 if interval.a > 0 else -1
    return None


def _ends(value: Real) -> Iterator[tuple[Decimal, Decimal]]:
    """Decimals on both sides of the value, closer each time."""
    rough = ball(value)
    if rough.has_sign and abs(rough.scale) < 500 and 1e-50 < abs(rough.middle) < 1e50:
        size = math.exp(rough.scale)
        yield Decimal((rough.middle - rough.radius) * size), Decimal((rough.middle + rough.radius) * size)
    for bits in PRECISIONS:
        context, ends = decimals(bits // 3 + 10), []
        for is_negative, mantissa, exponent, _ in _interval(value, bits)._mpi_:
            if abs(exponent) > MOST_EXPONENT:
                return
            whole = int(-mantissa if is_negative else mantissa)
            ends.append(context.multiply(whole, context.power(2, int(exponent))))
        yield ends[0], ends[1]


def near_fraction(value: Exact) -> Fraction:
    """A value that involves no cancellation, such as one sine, to over a hundred digits."""
    if not isinstance(value, Real):
        return value
    is_negative, mantissa, exponent, _ = _interval(value, PRECISIONS[1])._mpi_[0]
    return Fraction(int(-mantissa if is_negative else mantissa)) * Fraction(2) ** int(exponent)


def number(value: Exact | int) -> Number:
    """A fraction if the value is known to be one; else rounded, with its first four digits certain."""
    if not isinstance(value, Real):
        return Fraction(value)
    if not value.terms:
        return value.constant
    context, middle, width = decimals(PRECISIONS[-1] // 3), Decimal(0), Decimal(1)
    is_narrow = False
    for low, high in _ends(value):
        middle, width = context.divide(context.add(low, high), 2), context.subtract(high, low)
        is_narrow = width <= context.multiply(middle.copy_abs(), NARROW)
        if is_narrow and SHOWN.plus(low) == SHOWN.plus(high):
            break
    if is_narrow:
        return Rounded(middle)
    if side := sign(value):
        return Rounded(middle if middle and (middle > 0) == (side > 0) else side * math.ulp(0), False)
    return Rounded(0, has_digits=width < NARROW)
