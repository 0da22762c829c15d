"""Proofs about the real hidden points. One found for their rounding counts only if it survives the error."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from time import monotonic
from typing import NamedTuple

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset, as_fractions
from xor_tui.model.hidden_points import ROUNDING, UNDERFLOW, FineValues, Form, TooCoarse, add_to, in_floats
from xor_tui.model.network import Network
from xor_tui.model.separability import Line, Proof, Witness, equations, separate, whole_numbers
from xor_tui.model.simplex import Basis, OutOfTime, check_time

MOST_SECONDS = 10
SAFETY = 10**5  # 2 would do for the proof; this also keeps the four digits shown right
BITS = (192, 768, 3072, 12288)
# Below these, fractions are quick enough to start with, and give a proof that can be checked by hand.
EXACT_PRODUCTS = 20_000
EXACT_CHARACTERS = 2000


class HiddenProof(NamedTuple):
    proof: Proof
    points: Array
    is_rounded: bool  # the numbers that show it are near the real ones; the answer is that of the real ones


def prove_hidden(network: Network, data: Dataset) -> HiddenProof:
    deadline, labels = monotonic() + MOST_SECONDS, data.labels[: data.used]
    points, errors = in_floats(network, data.points[: data.used])
    with suppress(OutOfTime):
        samples = [list(range(data.used))]
        if not _is_quick_exactly(network, data.used):
            proof = separate(points, labels, deadline)
            if _holds_in_floats(proof, points, errors, labels, deadline):
                return HiddenProof(proof, points, True)
            if isinstance(proof, Witness):  # a few rows that no line parts settle it for all
                samples.insert(0, list(proof.shares))
        for bits in BITS if network.is_smooth else BITS[:1]:
            values = FineValues(network, bits, deadline)
            for rows in samples:
                with suppress(TooCoarse):
                    proof, fine = _prove_finely(values, data.exact(rows), labels[rows])
                    if isinstance(proof, Witness):
                        proof = Witness({rows[at]: share for at, share in proof.shares.items()}, proof.point)
                    if isinstance(proof, Witness) or (proof and len(rows) == data.used):
                        points = points.astype(object)
                        points[rows] = fine
                        return HiddenProof(proof, points, network.is_smooth)
    return HiddenProof(None, points, True)


def _is_quick_exactly(network: Network, rows: int) -> bool:
    if network.is_smooth or rows * network.size > EXACT_PRODUCTS:
        return False
    weights = (weight for layer in network.hidden for row in layer.weights for weight in row)
    return sum(len(weight) for weight in weights if "/" in weight) <= EXACT_CHARACTERS


def _holds_in_floats(proof: Proof, points: Array, errors: Array, labels: Array, deadline: float) -> bool:
    if isinstance(proof, Line):
        weights, bias = proof.rough()
        slack = 2 * errors @ abs(weights) + abs(bias) * ROUNDING + UNDERFLOW * (1 + abs(points).max())
        return bool((np.where(labels, 1, -1) * (points @ weights + bias) > slack).all())
    if proof is None:
        return False
    rows = list(proof.shares)
    return _is_sturdy(as_fractions(points[rows]), as_fractions(2 * errors[rows]), labels[rows], deadline)


def _prove_finely(values: FineValues, inputs: Array, labels: Array) -> tuple[Proof, Array]:
    forms = values.forms(inputs)
    points = np.array([list(map(values.middle, row)) for row in forms])
    proof = separate(points, labels, values.deadline)
    if proof is None:
        raise OutOfTime
    if not values.network.is_smooth:
        return proof, points
    radii = np.array([list(map(values.radius, row)) for row in forms])
    if isinstance(proof, Line):
        weights = np.array(proof.weights, dtype=object)
        holds = (abs(points.dot(weights) + proof.bias) > SAFETY * radii.dot(abs(weights))).all()
        return (proof if holds else None), points
    rows = list(proof.shares)
    by_unit = list(zip(*(forms[row] for row in rows)))
    signed = [share if labels[row] else -share for row, share in proof.shares.items()]
    if all(_cancels(signed, unit) for unit in by_unit):
        return proof, points
    kept = np.ix_(rows, list(_independent(by_unit, values.deadline)))
    return (proof if _is_sturdy(points[kept], radii[kept], labels[rows], values.deadline) else None), points


def _cancels(shares: list[Fraction], forms: tuple[Form, ...]) -> bool:
    total: Form = {}
    for share, form in zip(shares, forms):
        add_to(total, share, form)
    return not total


def _independent(by_unit: list[tuple[Form, ...]], deadline: float) -> Iterator[int]:
    """The units that are no weighted sum of earlier ones plus a constant. If their means meet, all do."""
    rows = len(by_unit[0])
    earlier = [dict.fromkeys(range(rows), Fraction(1))]
    for unit, forms in enumerate(by_unit):
        rest = {atom * rows + row: amount for row, form in enumerate(forms) for atom, amount in form.items()}
        for other in earlier:
            check_time(deadline)
            if (leading := max(other)) in rest:
                add_to(rest, -rest[leading] / other[leading], other)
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
