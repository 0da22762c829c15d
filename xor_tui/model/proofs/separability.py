"""Can one line separate labelled points? A solver proposes; whole numbers and fractions decide."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import gcd, lcm
from time import monotonic

import highspy
import numpy as np

from xor_tui.errors import LabError
from xor_tui.model.activations import Array
from xor_tui.model.dataset import as_fractions
from xor_tui.model.proofs.simplex import OutOfTime, Shares, check_time, solve

FIRST_ROWS = 300
SMALL = 50
MOST_SECONDS = 60
TOLERANCE = 1e-9
SOLVER_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    "primal_feasibility_tolerance": TOLERANCE,
    "dual_feasibility_tolerance": TOLERANCE,
    "small_matrix_value": 1e-12,
}
_FAILED_CHECK = "A proof failed its own check. Please report this, with the data."


@dataclass(frozen=True)
class SeparatingLine:
    """weights·x + bias is above 0 on every class-1 point and below 0 on every class-0 point."""

    weights: tuple[int, ...]
    bias: int

    def rough(self) -> tuple[Array, float]:
        """The same line in floats, scaled down so that even very long weights fit."""
        largest = max(map(abs, (*self.weights, self.bias, 1)))
        return np.array([weight / largest for weight in self.weights]), self.bias / largest


@dataclass(frozen=True)
class Witness:
    """Each class's shares sum to 1, and both weighted means are `point`."""

    shares: dict[int, Fraction]  # by row
    point: tuple[Fraction, ...]


type Proof = (
    SeparatingLine | Witness | None
)  # None: the time ran out, or rounded points were too close to call


def separate(points: Array, labels: Array, deadline: float | None = None) -> Proof:
    """`points` are a row each: whole numbers, fractions, or floats that stand for their decimals."""
    if labels.all() or not labels.any():
        return SeparatingLine((0,) * points.shape[1], 1 if labels.all() else -1)
    try:
        return _separate(*whole_numbers(points), labels, deadline or monotonic() + MOST_SECONDS)
    except OutOfTime:
        return None


def _separate(whole: Array, unit: int, labels: Array, deadline: float) -> SeparatingLine | Witness:
    centred, spreads, demands = _scaled(whole, labels)
    values, basis = _widest_margin(demands, labels, deadline)
    closest = np.argsort(demands @ values)
    rounding = _Rounding(whole, unit, labels, closest[:40], deadline)
    if values[-1] > TOLERANCE:
        direction = [Fraction(slope) * unit / spread for slope, spread in zip(values, spreads)]
        if line := rounding.line(direction):
            return rounding.lighter(line)
    factors = np.array([gcd(*column) or 1 for column in centred.T.tolist()], dtype=object)
    found = solve(equations(centred // factors, labels), basis, closest, deadline)
    if isinstance(found, dict):
        return _witness(whole, unit, labels, found)
    direction = [Fraction(-slope * unit, factor) for slope, factor in zip(found, factors)]
    return rounding.line(direction) or rounding.unrounded(direction)


def equations(whole: Array, labels: Array) -> Array:
    """A column for each point. Shares that add these up to (0, ..., 0, 1) are half a witness's."""
    sides: Array = np.where(labels, 1, -1).astype(object)
    columns: list[Array] = [whole * sides[:, None], sides, abs(sides)]
    return np.column_stack(columns)


def _witness(whole: Array, unit: int, labels: Array, halves: Shares) -> Witness:
    """The simplex method's shares, checked without it."""
    rows, scale = list(halves), lcm(*(half.denominator for half in halves.values()))
    counts = np.array(
        [half.numerator * (scale // half.denominator) for half in halves.values()], dtype=object
    )
    *balance, total = counts.dot(equations(whole[rows], labels[rows]))
    if any(balance) or total != scale or counts.min() <= 0:
        raise LabError(_FAILED_CHECK)
    sums = counts[labels[rows]].dot(whole[rows][labels[rows]])
    point = tuple(Fraction(2 * each, unit * scale) for each in sums)
    return Witness({row: 2 * half for row, half in halves.items()}, point)


def _scaled(whole: Array, labels: Array) -> tuple[Array, list[Fraction], Array]:
    """The points less their medians, each column's spread, and side·(x, 1), then -1, in those units.

    The solver's tolerances are absolute. So a column is scaled by its bulk, which an outlier cannot
    squeeze, and the outlier's row is shrunk, which changes no sign.
    """
    sample = whole[:: len(whole) // 200 + 1]
    centred = whole - np.sort(sample, axis=0)[len(sample) // 2]
    farthest = np.maximum(np.maximum(centred.max(axis=0), -centred.min(axis=0)), 1)
    points = (centred / farthest).astype(float)
    sizes = np.sort(abs(points), axis=0)
    typical = sizes[(len(sizes) - 1 + (sizes == 0).sum(axis=0)) // 2, np.arange(sizes.shape[1])]
    bulk = np.where(typical > 0, np.clip(16 * typical, 1e-100, 1), 1)
    rows = np.column_stack([points / bulk, np.ones(len(points))])
    rows *= (np.where(labels, 1, -1) / abs(rows).max(axis=1))[:, None]
    spreads = [Fraction(share) * size for share, size in zip(bulk, farthest)]
    return centred, spreads, np.column_stack([rows, -np.ones(len(rows))])


def _size(line: SeparatingLine) -> int:
    return sum(map(abs, line.weights)) + abs(line.bias)


def whole_numbers(points: Array) -> tuple[Array, int]:
    """The points times `unit`, as Python's unbounded integers."""
    if points.dtype.kind == "i":
        return points.astype(object), 1
    if not points.dtype.hasobject:
        for unit in (10**places for places in range(10)):
            whole = np.rint(points * unit)
            if abs(whole).max() < 1e15 and (whole / unit == points).all():
                return whole.astype(np.int64).astype(object), unit
    values = as_fractions(points).ravel().tolist()
    unit = lcm(*{value.denominator for value in values})
    scaled = [value.numerator * (unit // value.denominator) for value in values]
    return np.array(scaled, dtype=object).reshape(points.shape), unit


def _solver(deadline: float) -> highspy.Highs:
    solver = highspy.Highs()
    for option, value in SOLVER_OPTIONS.items():
        solver.setOptionValue(option, value)
    solver.setOptionValue("time_limit", max(deadline - monotonic(), 0.0))
    return solver


def _run(solver: highspy.Highs) -> Array:
    """The unknowns. They only propose, so after a failure zeros will do."""
    solver.run()
    values = np.array(solver.getSolution().col_value)
    is_usable = len(values) == solver.getNumCol() and (abs(values) < 1e100).all()
    return values if is_usable else np.zeros(solver.getNumCol())


def _demand(solver: highspy.Highs, demands: Array, least: float) -> None:
    """Add demands·unknowns >= least."""
    rows, columns = np.nonzero(demands)
    starts = np.searchsorted(rows, np.arange(len(demands)))
    lower, upper = np.full(len(demands), least), np.full(len(demands), highspy.kHighsInf)
    solver.addRows(len(demands), lower, upper, len(rows), starts, columns, demands[rows, columns])


def _lightest_slopes(points: Array, labels: Array, deadline: float) -> list[float]:
    """The least sum of |weights| with side·(w·x + b) >= 1. Each is a positive less a negative part."""
    demands = np.column_stack([points, np.ones(len(points))]) * np.where(labels, 1.0, -1.0)[:, None]
    parts = 2 * demands.shape[1]
    solver = _solver(deadline)
    solver.addVars(parts, np.zeros(parts), np.full(parts, highspy.kHighsInf))
    solver.changeColsCost(parts, np.arange(parts), np.ones(parts))
    _demand(solver, np.hstack([demands, -demands]), 1.0)
    positive, negative = _run(solver).reshape(2, -1)
    return list((positive - negative)[:-1].tolist())


def _widest_margin(demands: Array, labels: Array, deadline: float) -> tuple[Array, list[int]]:
    """The (w, b, t) with the largest t, side·(w·x + b) >= t and |w| <= 1, and the rows that hold t down.

    The solver sees a few rows, then only those that its answer gets wrong.
    """
    unknowns = demands.shape[1]
    solver = _solver(deadline)
    bounds = np.array([1.0] * (unknowns - 2) + [highspy.kHighsInf] * 2)
    solver.addVars(unknowns, -bounds, bounds)
    solver.changeColCost(unknowns - 1, -1.0)
    seen: list[int] = []
    fresh = np.concatenate([np.flatnonzero(labels)[:FIRST_ROWS], np.flatnonzero(~labels)[:FIRST_ROWS]])
    while len(fresh):
        check_time(deadline)
        _demand(solver, demands[fresh], 0.0)
        seen += fresh.tolist()
        values = _run(solver)
        slack = demands @ values
        slack[seen] = 0
        wrong = np.flatnonzero(slack < -1e-12) if values[-1] > TOLERANCE else fresh[:0]
        fresh = wrong[np.argsort(slack[wrong])[:FIRST_ROWS]]
    duals = abs(np.nan_to_num(solver.getSolution().row_dual))
    return values, [seen[place] for place in np.argsort(-duals)[: np.count_nonzero(duals)]]


@dataclass(frozen=True)
class _Rounding:
    """From a direction that parts the classes to small whole weights, checked on every row."""

    whole: Array
    unit: int
    labels: Array
    closest: Array
    deadline: float

    def line(self, direction: list[Fraction]) -> SeparatingLine | None:
        """Round ever larger multiples of a direction until a whole-number bias fits between the classes."""
        largest = max(map(abs, direction))
        if not largest:
            return None
        ratios = [(slope / largest).as_integer_ratio() for slope in direction]
        # Past this, rounding no longer matters.
        enough = 2**70 * max(self.unit, abs(self.whole).max(), *(bottom for _, bottom in ratios))
        near = self.whole[self.closest], self.labels[self.closest]
        for multiple in chain(range(1, 65), [round(largest)] if largest < 1e9 else [], _growing(enough)):
            check_time(self.deadline)
            weights = [(2 * top * multiple + bottom) // (2 * bottom) for top, bottom in ratios]
            if self._fit(weights, *near) and (line := self._fit(weights, self.whole, self.labels)):
                return line
        return None

    def unrounded(self, direction: list[Fraction]) -> SeparatingLine:
        """With this factor the classes' sums are whole and at least 2 apart, so a bias fits."""
        factor = 2 * self.unit * lcm(*(slope.denominator for slope in direction))
        if line := self._fit([int(slope * factor) for slope in direction], self.whole, self.labels):
            return line
        raise LabError(_FAILED_CHECK)

    def lighter(self, line: SeparatingLine) -> SeparatingLine:
        is_too_large = len(self.labels) > FIRST_ROWS or abs(self.whole).max() > 10**9 * self.unit
        if _size(line) <= SMALL or is_too_large:
            return line
        slopes = _lightest_slopes((self.whole / self.unit).astype(float), self.labels, self.deadline)
        return min(line, self.line(list(map(Fraction, slopes))) or line, key=_size)

    def _fit(self, weights: list[int], whole: Array, labels: Array) -> SeparatingLine | None:
        if labels.all() or not labels.any():
            return SeparatingLine(tuple(weights), 0)  # only a sample, which cannot rule the weights out
        sums = whole.dot(np.array(weights, dtype=object))
        least, most = -sums[labels].min() // self.unit + 1, -(sums[~labels].max() // self.unit) - 1
        return SeparatingLine(tuple(weights), min(max(0, least), most)) if least <= most else None


def _growing(enough: int) -> Iterator[int]:
    """By a third at a time, and faster once the weights are too long to read anyway."""
    multiple = 64
    while multiple < enough:
        multiple = multiple * 4 // 3 << multiple.bit_length() // 32
        yield multiple
