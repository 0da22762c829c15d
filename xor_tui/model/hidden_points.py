"""A network's last hidden values with a bound on their error: quickly in floats, or as finely as asked."""

from fractions import Fraction
from functools import cache

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.forward import FLOAT_RULES, Dense, dense_layers, forward, with_features
from xor_tui.model.network import Network
from xor_tui.model.simplex import OutOfTime, check_time

ROUNDING = 2.0**-45  # above the relative error of a sum of 65 float products, and of tanh
UNDERFLOW = 1e-300
MOST_BITS = 50_000  # longer fractions could not be solved in time

# A real number held exactly: a fraction times each of some numbered atoms. Atom 0 is the number 1, and
# each of the others is the tanh of such a form. So tanh(a) + tanh(-a) is seen to be 0.
Form = dict[int, Fraction]


class TooCoarse(Exception):
    """The sign of a unit's input needs more bits."""


def in_floats(network: Network, points: Array) -> tuple[Array, Array]:
    """The hidden points, a row each, and how far each value may be from the real one."""
    layers = dense_layers(network, False)[:-1]
    size = with_features(network.features, abs(points))
    error = size * ROUNDING + UNDERFLOW
    with np.errstate(over="ignore"):
        for layer, (before, after) in zip(layers, forward(layers, with_features(network.features, points))):
            slack = abs(layer.weights).dot(error + size * ROUNDING) + abs(layer.bias) * ROUNDING
            slack += UNDERFLOW * (1 + size.max(axis=0))
            moved = [abs(layer.activation.apply(before + sign * slack) - after) for sign in (1, -1)]
            size = abs(after)
            error = np.maximum(*moved) + size * ROUNDING + UNDERFLOW
    return after.T, error.T


def add_to(total: Form, factor: Fraction, form: Form) -> None:
    for atom, amount in form.items():
        if value := total.pop(atom, 0) + factor * amount:
            total[atom] = value


def _times(factor: Fraction | int, form: Form) -> Form:
    return {atom: factor * amount for atom, amount in form.items() if factor}


class FineValues:
    """Hidden values as forms, with each atom known to `bits` binary places."""

    def __init__(self, network: Network, bits: int, deadline: float) -> None:
        self.network, self.bits, self.deadline = network, bits, deadline
        self._atoms: dict[frozenset[tuple[int, Fraction]], int] = {}
        self._middles, self._radii = [Fraction(1)], [Fraction(0)]

    def forms(self, points: Array) -> list[list[Form]]:
        """The hidden points of inputs that are given as fractions."""
        layers = list(zip(dense_layers(self.network, True), self.network.hidden))

        @cache
        def of_row(*inputs: Fraction) -> list[Form]:
            values = [_times(value, {0: Fraction(1)}) for value in inputs]
            for dense, layer in layers:
                values = [
                    {}
                    if unit in dense.off
                    else self._activate(layer.activation, self._sum(dense, unit, values))
                    for unit in range(len(dense.weights))
                ]
            return values

        return [of_row(*row) for row in with_features(self.network.features, points).T.tolist()]

    def middle(self, form: Form) -> Fraction:
        return sum((amount * self._middles[atom] for atom, amount in form.items()), Fraction(0))

    def radius(self, form: Form) -> Fraction:
        return sum((abs(amount) * self._radii[atom] for atom, amount in form.items() if atom), Fraction(0))

    def _sum(self, layer: Dense, unit: int, values: list[Form]) -> Form:
        total = _times(layer.bias[unit, 0], {0: Fraction(1)})
        for weight, value in zip(layer.weights[unit], values):
            check_time(self.deadline)
            add_to(total, weight, value)
        if any(amount.denominator.bit_length() > MOST_BITS for amount in total.values()):
            raise OutOfTime
        return total

    def _activate(self, activation: str, form: Form) -> Form:
        if activation == "identity":
            return form
        if activation == "tanh":
            return self._tanh(form)
        if activation == "sigmoid":  # (1 + tanh(z / 2)) / 2
            half = Fraction(1, 2)
            return {0: half} | _times(half, self._tanh(_times(half, form)))
        middle = self.middle(form)
        if abs(middle) < 2 * self.radius(form):
            raise TooCoarse
        # The rest are a constant or a slope on each side of 0.
        side = Fraction(1 if middle > 0 else -1)
        at_side = FLOAT_RULES[activation].apply(np.array([side]))[0]
        return _times(at_side, {0: Fraction(1)}) if activation == "step" else _times(at_side * side, form)

    def _tanh(self, form: Form) -> Form:
        if not form:
            return {}
        sign = 1 if form[max(form)] > 0 else -1
        form = _times(sign, form)
        atom = self._atoms.setdefault(frozenset(form.items()), len(self._middles))
        if atom == len(self._middles):
            self._middles.append(_tanh_to(self.middle(form), self.bits))
            # Its slope is at most 1, so it adds only its own rounding to the error that came in.
            self._radii.append(self.radius(form) + Fraction(4, 2**self.bits))
        return {atom: Fraction(sign)}


def _tanh_to(value: Fraction, bits: int) -> Fraction:
    from mpmath import libmp  # only the few proofs that floats cannot settle pay for it

    limit = Fraction(bits)  # beyond it, tanh is within 2^-bits of ±1
    near = max(-limit, min(value, limit))
    argument = libmp.from_rational(near.numerator, near.denominator, bits + 30)
    return Fraction(int(libmp.to_fixed(libmp.mpf_tanh(argument, bits + 30), bits)), 2**bits)
