"""Proofs about the real hidden points. One found for their rounding counts only if it survives the error."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from time import monotonic
from typing import NamedTuple

import numpy as np
lazy from mpmath.libmp import to_fixed  # slow to load, and seldom needed

from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset, as_fractions
from xor_tui.model.evaluate import CHUNK, EXACT_PRODUCTS
from xor_tui.model.exact.enclosures import ROUNDING, UNDERFLOW, atom_interval
from xor_tui.model.exact.estimates import in_floats
from xor_tui.model.exact.precise import precise_layers
from xor_tui.model.forward import forward, with_features
from xor_tui.model.network import Network
from xor_tui.model.proofs.separability import (
    Proof,
    SeparatingLine,
    Witness,
    equations,
    separate,
    whole_numbers,
)
from xor_tui.model.proofs.simplex import Basis, OutOfTime, check_time
from xor_tui.model.reals import Atom, Real, real

MOST_SECONDS = 10
SAFETY = 10**5  # 2 would do for the proof; this also keeps the four digits shown right
BITS = (192, 768, 3072, 12288)

type Terms = dict[tuple[int, int], Fraction]  # by atom and row


class HiddenProof(NamedTuple):
    proof: Proof
    points: Array
    is_rounded: bool  # the numbers that show it are near the real ones; the answer is that of the real ones


def prove_hidden(network: Network, data: Dataset) -> HiddenProof:
    deadline, labels = monotonic() + MOST_SECONDS, data.labels[: data.used]
    points, errors = _in_floats(network, data)
    with suppress(OutOfTime):
        samples = [list(range(data.used))]
        if network.is_smooth or data.used * network.size > EXACT_PRODUCTS:
            proof = separate(points, labels, deadline)
            if _holds_in_floats(proof, points, errors, labels, deadline):
                return HiddenProof(proof, points, True)
            if isinstance(proof, Witness):  # a few rows that no line parts settle it for all
                samples.insert(0, list(proof.shares))
        exactly = cache(lambda row: _real_point(network, data.exact([row]), deadline))
        for bits in BITS:
            for rows in samples:
                proof, fine, is_rounded = _prove_finely(
                    list(map(exactly, rows)), labels[rows], bits, deadline
                )
                if isinstance(proof, Witness):
                    proof = Witness({rows[at]: share for at, share in proof.shares.items()}, proof.point)
                if isinstance(proof, Witness) or (proof and len(rows) == data.used):
                    points = points.astype(object)
                    points[rows] = fine
                    return HiddenProof(proof, points, is_rounded)
    return HiddenProof(None, points, True)


def _in_floats(network: Network, data: Dataset) -> tuple[Array, Array]:
    """The hidden points, a row each, and how far each value may be from the real one."""
    points, errors = np.empty((2, data.used, len(network.hidden[-1].weights)))
    for rows in np.split(np.arange(data.used), range(CHUNK, data.used, CHUNK)):
        estimate = in_floats(network, data, rows)
        points[rows], errors[rows] = estimate.passes[-2][1].T, estimate.errors[-2][1].T
    return points, errors + abs(points) * ROUNDING


def _real_point(network: Network, inputs: Array, deadline: float) -> list[Real]:
    values = with_features(network.features, inputs)
    for layer in precise_layers(network)[:-1]:
        check_time(deadline)
        with np.errstate(all="ignore"):  # floats that fail only mean that a sign needs intervals
            [(_, values)] = forward([layer], values)
    return list(map(real, values[:, 0]))


def _holds_in_floats(proof: Proof, points: Array, errors: Array, labels: Array, deadline: float) -> bool:
    if proof is None or not np.isfinite(errors).all():
        return False
    if isinstance(proof, Witness):
        rows = list(proof.shares)
        return _is_sturdy(as_fractions(points[rows]), as_fractions(errors[rows]), labels[rows], deadline)
    weights, bias = proof.rough()
    of_sum = (len(weights) + 2) * ROUNDING * (abs(points) @ abs(weights) + abs(bias))
    slack = 2 * errors @ abs(weights) + of_sum + UNDERFLOW * (1 + abs(points).max())
    return bool((np.where(labels, 1, -1) * (points @ weights + bias) > slack).all())


def _pinned(bits: int, deadline: float, atom: Atom) -> tuple[Fraction, Fraction]:
    """A multiple of 2^-bits near an atom, and how far the atom may be from it."""
    check_time(deadline)
    low, high = (int(to_fixed(end, bits)) for end in atom_interval(atom, bits)._mpi_)
    return Fraction(low, 2**bits), Fraction(high + 1 - low, 2**bits)


def _near(pinned: Callable[[Atom], tuple[Fraction, Fraction]], value: Real) -> tuple[Fraction, Fraction]:
    """An atom is pinned once for all values, so whatever cancels among them still does."""
    near, radius = value.constant, Fraction(0)
    for atom, weight in value.terms.items():
        near += weight * pinned(atom)[0]
        radius += abs(weight) * pinned(atom)[1]
    return near, radius


def _prove_finely(values: list[list[Real]], labels: Array, bits: int, deadline: float) -> HiddenProof:
    near = partial(_near, cache(partial(_pinned, bits, deadline)))
    points, radii = np.array([list(map(near, row)) for row in values]).transpose(2, 0, 1)
    proof = separate(points, labels, deadline)
    if proof is None:
        raise OutOfTime
    if not radii.any():
        return HiddenProof(proof, points, False)
    if isinstance(proof, SeparatingLine):
        weights = np.array(proof.weights, dtype=object)
        holds = (abs(points.dot(weights) + proof.bias) > SAFETY * radii.dot(abs(weights))).all()
    else:
        rows = list(proof.shares)
        signed = [share if labels[row] else -share for row, share in proof.shares.items()]
        by_unit = [_terms(unit) for unit in zip(*(values[row] for row in rows))]
        holds = all(_cancels(signed, terms) for terms in by_unit)
        if not holds:
            kept = np.ix_(rows, list(_independent(by_unit, deadline)))
            holds = _is_sturdy(points[kept], radii[kept], labels[rows], deadline)
    return HiddenProof(proof if holds else None, points, True)


def _terms(unit: tuple[Real, ...]) -> Terms:
    """A unit's value on each row, less that on the first. Atom -1 is the number 1."""
    terms: Terms = {}
    for row, value in enumerate(unit):
        for factor, each in ((1, value), (-1, unit[0])):
            _add(terms, factor, {(atom.order, row): weight for atom, weight in each.terms.items()})
            _add(terms, factor, {(-1, row): each.constant})
    return terms


def _add(total: Terms, factor: Fraction | int, terms: Terms) -> None:
    for key, weight in terms.items():
        if value := total.pop(key, 0) + factor * weight:
            total[key] = value


def _cancels(shares: list[Fraction], terms: Terms) -> bool:
    """Whether the two means are equal whatever the atoms are worth."""
    total: Terms = {}
    for (atom, row), weight in terms.items():
        _add(total, shares[row], {(atom, 0): weight})
    return not total


def _independent(by_unit: list[Terms], deadline: float) -> Iterator[int]:
    """The units that are no weighted sum of earlier ones plus a constant. If their means meet, all do."""
    earlier: list[Terms] = []
    for unit, rest in enumerate(map(dict, by_unit)):
        for other in earlier:
            check_time(deadline)
            if (leading := max(other)) in rest:
                _add(rest, -rest[leading] / other[leading], other)
        if rest:
            earlier.append(rest)
            yield unit


def _is_sturdy(points: Array, radii: Array, labels: Array, deadline: float) -> bool:
    """Whether a witness's rows still have positive shares wherever, within their radii, they really are.

    With as many rows as equations, shares s move by at most K·|s + the move|, where K is |inverse|·radii.
    So where K·s is a small part of s, the move is too.
    """
    if len(points) != points.shape[1] + 2:
        return False
    whole, unit = whole_numbers(points)
    basis = Basis(len(points), deadline)
    if not all(basis.offer(row, column) for row, column in enumerate(equations(whole, labels))):
        return False
    moves = abs(basis.inverse[:, :-2]).dot(basis.values.dot(radii[basis.members]) * unit)
    return bool((SAFETY * moves < basis.values * basis.scale).all())
