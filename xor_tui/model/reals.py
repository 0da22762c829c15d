"""Real numbers that fractions cannot hold, kept as formulas so that equal parts cancel exactly.

A number is a fraction plus a sum of fractions times atoms. An atom is what cannot be simplified, such as
logistic(-36). Equal atoms are one object, so tanh(a) - tanh(a) has no terms left and is exactly 0.
"""

import threading
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import Any, Literal
from weakref import WeakValueDictionary

from xor_tui.model.numbers import bit_length

LONGEST_BITS = 4096  # a longer fraction is sealed in an atom, or it would grow with every layer
MOST_TERMS = 16  # and so is a longer sum that goes on to another layer

type Operation = Literal["input", "logistic", "sine", "step", "product"]


@dataclass(eq=False)
class Atom:
    operation: Operation
    operands: tuple[Real, ...] = ()
    order: int = field(default_factory=count().__next__)
    enclosures: dict[int, Any] = field(default_factory=dict)  # by precision


_atoms: WeakValueDictionary[object, Atom] = WeakValueDictionary()
_interning = threading.Lock()


def atom(operation: Operation, *operands: Real) -> Real:
    key = operation, frozenset((each.constant, frozenset(each.terms.items())) for each in operands)
    with _interning:
        found = _atoms.setdefault((key, len(operands)), Atom(operation, operands))
    return Real(Fraction(0), {found: Fraction(1)})


@dataclass(frozen=True, eq=False, slots=True)
class Real:
    constant: Fraction
    terms: dict[Atom, Fraction]

    @property
    def lead(self) -> Fraction:
        """A factor that negating the number negates, to tell z from -z without knowing its sign."""
        return self.terms[min(self.terms, key=lambda each: each.order)] if self.terms else self.constant

    @property
    def is_long(self) -> bool:
        return max(map(bit_length, (self.constant, *self.terms.values()))) > LONGEST_BITS

    def sealed(self) -> Real:
        """The same number as one atom, the same one for z and -z."""
        side = 1 if self.lead > 0 else -1
        return atom("product", self._times(side))._times(side)

    def _times(self, factor: Fraction | int) -> Real:
        terms = {each: weight * factor for each, weight in self.terms.items()} if factor else {}
        return Real(self.constant * factor, terms)

    def _plus(self, other: Real) -> Real:
        terms = self.terms.copy()
        for each, weight in other.terms.items():
            if total := terms.pop(each, 0) + weight:
                terms[each] = total
        return Real(self.constant + other.constant, terms)

    def __add__(self, other: Exact | int) -> Real:
        other = real(other)
        total = self._plus(other)
        changed = total.constant, *(total.terms.get(each, 0) for each in other.terms)
        return self._plus(other.sealed()) if max(map(bit_length, changed)) > LONGEST_BITS else total

    def __mul__(self, other: Exact | int) -> Real:
        other = real(other)
        if self.terms and other.terms:
            scaled = (each._times(1 / each.lead) for each in (self, other))
            product = atom("product", *scaled)._times(self.lead * other.lead)
        else:
            product = self._times(other.constant) if self.terms else other._times(self.constant)
        return product.sealed() if product.is_long else product

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Real:
        return self._times(-1)

    def __sub__(self, other: Exact | int) -> Real:
        return self + -other

    def __rsub__(self, other: Fraction | int) -> Real:
        return -self + other

    def __truediv__(self, whole: int) -> Real:
        return self * Fraction(1, whole)


type Exact = Fraction | Real


def real(value: Exact | int) -> Real:
    return value if isinstance(value, Real) else Real(Fraction(value), {})


def sine(value: Exact) -> Exact:
    """z and -z share an atom, so their sines cancel."""
    angle = real(value)
    if not angle.lead:
        return Fraction(0)
    return atom("sine", angle) if angle.lead > 0 else -atom("sine", -angle)


def shortened(value: Exact) -> Exact:
    """The same number in a form whose cost does not grow from layer to layer."""
    if isinstance(value, Real):
        return value.sealed() if len(value.terms) > MOST_TERMS else value
    return real(value).sealed() if bit_length(value) > LONGEST_BITS else value
