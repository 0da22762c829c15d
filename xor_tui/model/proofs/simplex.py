"""The simplex method in whole numbers: it finishes without rounding what the float solver began.

It looks for shares >= 0 of some columns that add up to (0, ..., 0, 1). When there are none, it ends
with a row y that has y·column <= 0 for every column and a last entry above 0 (Farkas's lemma).
"""

from fractions import Fraction
from random import Random
from time import monotonic

import numpy as np

from xor_tui.model.activations import Array

NEAR = 100  # columns that are tried before all the others
_EMPTY, _SHORTFALL = -1, -2

type Shares = dict[int, Fraction]


class OutOfTime(Exception):
    pass


def check_time(deadline: float) -> None:
    if monotonic() > deadline:
        raise OutOfTime


class Basis:
    """A column in each slot, and their inverse times `scale`, which keeps it whole (Bareiss)."""

    def __init__(self, size: int, deadline: float) -> None:
        self.inverse: Array = np.identity(size, dtype=int).astype(object)
        self.scale = 1
        self.members = np.full(size, _EMPTY)
        self.deadline = deadline

    @property
    def values(self) -> Array:
        return self.inverse[:, -1]

    def offer(self, member: int, column: Array) -> bool:
        """Put a column into an empty slot, unless it is a combination of those already in."""
        used = np.flatnonzero(column)
        entering = self.inverse[:, used].dot(column[used])
        slots = np.flatnonzero((entering != 0) & (self.members == _EMPTY))
        if len(slots):
            self.swap(int(slots[0]), member, entering)
        return bool(len(slots))

    def swap(self, slot: int, member: int, entering: Array) -> None:
        """`entering` is the inverse times the new column."""
        check_time(self.deadline)
        row = self.inverse[slot] if entering[slot] > 0 else -self.inverse[slot]
        scale = abs(entering[slot])
        used = np.flatnonzero(row)
        inverse = self.inverse * scale
        inverse[:, used] -= np.outer(entering, row[used])
        self.inverse = inverse // self.scale
        self.inverse[slot], self.scale, self.members[slot] = row, scale, member

    def shares(self) -> Shares | None:
        if (self.values < 0).any() or self.values[self.members < 0].any():
            return None
        pairs = sorted(zip(self.members.tolist(), self.values))
        return {member: Fraction(value, self.scale) for member, value in pairs if value}


def solve(columns: Array, start: list[int], promising: Array, deadline: float) -> Shares | Array:
    """`columns` are a row each. `start` is the float solver's basis; `promising` orders all of them."""
    basis = Basis(columns.shape[1], deadline)
    for member in start:
        basis.offer(member, columns[member])
    if shares := basis.shares():
        return shares
    pool = _Pool(columns, promising[:NEAR])
    for slot in np.flatnonzero(basis.members == _EMPTY).tolist():
        row = basis.inverse[slot] if basis.values[slot] >= 0 else -basis.inverse[slot]
        chosen = pool.best(row)
        if chosen is None and basis.values[slot]:
            return np.asarray(row)
        chosen = pool.best(-row) if chosen is None else chosen
        if chosen is not None:  # else this equation follows from the others: a dependent column of data
            basis.swap(slot, chosen, basis.inverse.dot(columns[chosen]))
    return basis.shares() or _remove_shortfall(basis, pool)


class _Pool:
    """Chooses a column to bring in, and looks at all of them only when the near ones will not do."""

    def __init__(self, columns: Array, near: Array) -> None:
        self.columns, self.near = columns, near

    def best(self, row: Array) -> int | None:
        gains = self.columns[self.near].dot(row)
        if gains.max() > 0:
            return int(self.near[gains.argmax()])
        if len(self.near) == len(self.columns):
            return None
        gains = self.columns.dot(row)
        useful = np.flatnonzero(gains > 0)
        self.near = np.concatenate([self.near, useful[np.argsort(-gains[useful])[:NEAR]]])
        return int(gains.argmax()) if len(useful) else None


def _remove_shortfall(basis: Basis, pool: _Pool) -> Shares | Array:
    """Lift every negative share with one made-up column, then drive that column's own share to 0."""
    # Uneven lifts leave no ties, on which the method could go round in circles.
    random = Random(0)
    lifts = np.array([random.randrange(2**20, 2**21) for _ in basis.members], dtype=object)
    lifts[basis.members == _EMPTY] = 0
    shortfall = _least_ratio(basis.values, lifts)
    basis.swap(shortfall, _SHORTFALL, -lifts * basis.scale)
    while not (shares := basis.shares()):
        member = pool.best(basis.inverse[shortfall])
        if member is None:
            return np.asarray(basis.inverse[shortfall])
        entering = basis.inverse.dot(pool.columns[member])
        basis.swap(_least_ratio(basis.values, entering), member, entering)
    return shares


def _least_ratio(tops: Array, bottoms: Array) -> int:
    least, *others = np.flatnonzero(bottoms > 0).tolist()
    for slot in others:
        if tops[slot] * bottoms[least] < tops[least] * bottoms[slot]:
            least = slot
    return int(least)
