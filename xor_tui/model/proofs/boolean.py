"""Boolean functions: their order, a census of them all, and what one neuron reaches on a grid."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations, product
from math import comb

import numpy as np

from xor_tui.errors import LabError, Refusal
from xor_tui.model.activations import Array
from xor_tui.model.proofs.separability import Proof, SeparatingLine, Witness, separate

MOST_CENSUS_INPUTS = 4


@dataclass(frozen=True)
class Order:
    """The least order of a function: weights at that order, and a witness against the one below."""

    order: int
    terms: list[tuple[int, ...]]  # the inputs in each product
    line: SeparatingLine
    witness: Witness | None


def _bits(inputs: int) -> Array:
    return np.array(list(product((0, 1), repeat=inputs)))


def _terms(inputs: int, order: int) -> list[tuple[int, ...]]:
    return [term for size in range(1, order + 1) for term in combinations(range(inputs), size)]


@lru_cache(maxsize=16)
def _products(inputs: int, order: int) -> Array:
    bits = _bits(inputs)
    return np.column_stack([bits[:, term].prod(axis=1) for term in _terms(inputs, order)])


def _at_order(labels: Array, inputs: int, order: int) -> Proof:
    ones = np.bitwise_count(np.arange(len(labels)))
    by_count = labels[2 ** np.arange(inputs + 1) - 1]
    if (by_count[ones] != labels).any():
        return separate(_products(inputs, order), labels)
    # Only the number of ones matters, so all products of one size can share a weight,
    # and all rows with that many ones can share their part of a witness.
    sums = np.array([[comb(count, size) for size in range(1, order + 1)] for count in range(inputs + 1)])
    proof, terms = separate(sums, by_count), _terms(inputs, order)
    if isinstance(proof, SeparatingLine):
        return SeparatingLine(tuple(proof.weights[len(term) - 1] for term in terms), proof.bias)
    if proof is None:
        return None
    counts = enumerate(ones.tolist())
    shares = {
        row: proof.shares[count] / comb(inputs, count) for row, count in counts if count in proof.shares
    }
    return Witness(shares, tuple(proof.point[len(term) - 1] / comb(inputs, len(term)) for term in terms))


@lru_cache(maxsize=32)
def order_of(table: str) -> Order | None:
    """None when the solver's answer at some order could not be verified."""
    labels = np.array([bit == "1" for bit in table])
    inputs = len(table).bit_length() - 1
    if len(set(table)) == 1:
        return Order(0, [], SeparatingLine((), 1 if labels[0] else -1), None)
    witness = None
    for order in range(1, inputs + 1):
        proof = _at_order(labels, inputs, order)
        if isinstance(proof, SeparatingLine):
            return Order(order, _terms(inputs, order), proof, witness) if witness or order == 1 else None
        witness = proof
    return None


def census(inputs: int) -> list[int]:
    """How many functions have order 0, 1, ..., inputs.

    Swapping inputs, negating inputs and negating the output keep the order, so one function of each
    family is solved: 222 for the 65,536 functions of four inputs.
    """
    if not 1 <= inputs <= MOST_CENSUS_INPUTS:
        raise Refusal(
            f"A census takes 1 to {MOST_CENSUS_INPUTS} inputs, not {inputs}: five have 2^32 functions."
        )
    rows, bits = 2**inputs, _bits(inputs)
    places = 2 ** np.arange(inputs)[::-1]
    shuffles = np.array(
        [(bits[:, swap] ^ flip) @ places for swap in permutations(range(inputs)) for flip in bits]
    )
    unseen = np.ones(2**rows, dtype=bool)
    counts = [0] * (inputs + 1)
    while unseen[function := int(unseen.argmax())]:
        table = f"{function:0{rows}b}"
        family = np.array(list(map(int, table)))[shuffles] @ 2 ** np.arange(rows)[::-1]
        members = list({*family.tolist(), *(2**rows - 1 - family).tolist()})
        unseen[members] = False
        found = order_of(table)
        if found is None:
            raise LabError(f"The order of {table} could not be verified.")
        counts[found.order] += len(members)
    return counts


@lru_cache(maxsize=8)  # a run searches, and its gallery asks again
def grid_search(steps: int, spacing: Fraction) -> dict[str, tuple[Fraction, ...]]:
    """The smallest (w1, w2, b) that gives each truth table, among multiples of `spacing` up to ±steps."""
    ticks = np.arange(-steps, steps + 1, dtype=np.int16)  # a common factor changes no sign
    w1, w2, b = np.meshgrid(ticks, ticks, ticks, indexing="ij", sparse=True)
    fires = [w1 * x1 + w2 * x2 + b > 0 for x1, x2 in product((0, 1), repeat=2)]
    tables = sum(fired.astype(np.uint8) << place for place, fired in enumerate(reversed(fires)))
    size = abs(w1) + abs(w2) + abs(b)
    found = {}
    for table in range(16):
        if np.any(gives := tables == table):
            smallest = np.unravel_index(np.where(gives, size, 4 * steps + 1).argmin(), size.shape)
            found[f"{table:04b}"] = tuple(int(ticks[index]) * spacing for index in smallest)
    return found
