"""Can one line separate labelled points? A solver proposes; whole numbers and fractions decide."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import lcm

import highspy
import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.dataset import as_fractions

FIRST_ROWS = 300
SMALL = 50


@dataclass(frozen=True)
class Line:
    """weights·x + bias is above 0 on every class-1 point and below 0 on every class-0 point."""

    weights: tuple[int, ...]
    bias: int


@dataclass(frozen=True)
class Witness:
    """Each class's shares sum to 1, and both weighted means are `point`."""

    shares: dict[int, Fraction]  # by row
    point: tuple[Fraction, ...]


Proof = Line | Witness | None  # None: neither answer could be verified


def separate(points: Array, labels: Array) -> Proof:
    """`points` are a row each: whole numbers, fractions, or floats that stand for their decimals."""
    if labels.all() or not labels.any():
        return Line((0,) * points.shape[1], 1 if labels.all() else -1)
    whole, unit = _whole_numbers(points)
    # The solver's tolerances are absolute, so it gets each column rescaled to [0, 1].
    lowest = whole.min(axis=0)
    spread = np.maximum(whole.max(axis=0) - lowest, 1)
    scaled = ((whole - lowest) / spread).astype(float)
    slopes, margin, shares = _widest_margin(scaled, labels)
    if margin > 0:
        direction = [Fraction(slope) * unit / int(size) for slope, size in zip(slopes, spread)]
        if line := _whole_line(whole, unit, labels, direction, scaled @ slopes):
            if _size(line) > SMALL and len(labels) <= FIRST_ROWS:
                lightest = list(map(Fraction, _lightest_slopes((whole / unit).astype(float), labels)))
                return min(
                    line, _whole_line(whole, unit, labels, lightest, scaled @ slopes) or line, key=_size
                )
            return line
    return _exact_witness(whole, unit, labels, shares)


def _size(line: Line) -> int:
    return sum(map(abs, line.weights)) + abs(line.bias)


def _whole_numbers(points: Array) -> tuple[Array, int]:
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


def _solver() -> highspy.Highs:
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("threads", 1), ("presolve", "off"), ("time_limit", 60.0)):
        solver.setOptionValue(option, value)
    return solver


def _demand(solver: highspy.Highs, demands: Array, least: float) -> None:
    """Add demands·unknowns >= least."""
    rows, columns = np.nonzero(demands)
    starts = np.searchsorted(rows, np.arange(len(demands)))
    lower, upper = np.full(len(demands), least), np.full(len(demands), highspy.kHighsInf)
    solver.addRows(len(demands), lower, upper, len(rows), starts, columns, demands[rows, columns])


def _lightest_slopes(points: Array, labels: Array) -> list[float]:
    """The least sum of |weights| with side·(w·x + b) >= 1. Each is a positive less a negative part."""
    demands = np.column_stack([points, np.ones(len(points))]) * np.where(labels, 1.0, -1.0)[:, None]
    parts = 2 * demands.shape[1]
    solver = _solver()
    solver.addVars(parts, np.zeros(parts), np.full(parts, highspy.kHighsInf))
    solver.changeColsCost(parts, np.arange(parts), np.ones(parts))
    _demand(solver, np.hstack([demands, -demands]), 1.0)
    solver.run()
    positive, negative = np.reshape(solver.getSolution().col_value, (2, -1))
    return list((positive - negative)[:-1].tolist())


def _widest_margin(points: Array, labels: Array) -> tuple[Array, float, dict[int, float]]:
    """Maximise t with side·(w·x + b) >= t and |w| <= 1. When t is 0, the duals are a witness.

    The solver sees a few rows, then only those that its answer gets wrong.
    """
    width = points.shape[1]
    side = np.where(labels, 1.0, -1.0)
    demands = np.column_stack([points * side[:, None], side, -np.ones(len(side))])
    solver = _solver()
    bounds = np.array([1.0] * width + [highspy.kHighsInf] * 2)
    solver.addVars(width + 2, -bounds, bounds)
    solver.changeColCost(width + 1, -1.0)
    seen: list[int] = []
    fresh = np.concatenate([np.flatnonzero(labels)[:FIRST_ROWS], np.flatnonzero(~labels)[:FIRST_ROWS]])
    while len(fresh):
        _demand(solver, demands[fresh], 0.0)
        seen += fresh.tolist()
        solver.run()
        solution = solver.getSolution()
        values = np.array(solution.col_value)
        slack = demands @ values
        slack[seen] = 0
        wrong = np.flatnonzero(slack < -1e-12) if values[-1] > 0 else fresh[:0]
        fresh = wrong[np.argsort(slack[wrong])[:FIRST_ROWS]]
    shares = {row: abs(dual) for row, dual in zip(seen, solution.row_dual) if abs(dual) > 1e-14}
    return values[:width], values[-1], shares


def _whole_line(
    whole: Array, unit: int, labels: Array, direction: list[Fraction], scores: Array
) -> Line | None:
    """Round ever larger multiples of a direction until a whole-number bias fits between the classes."""
    largest = max(map(abs, direction), default=0)
    if not largest:
        return None
    direction = [slope / largest for slope in direction]
    closest = np.argsort(np.where(labels, scores - scores[labels].min(), scores[~labels].max() - scores))[:40]
    ratios = [slope.as_integer_ratio() for slope in direction]

    def bias_for(weights: Array, rows: Array | slice) -> int | None:
        sums, ones = whole[rows].dot(weights), labels[rows]
        if ones.all() or not ones.any():
            return 0  # this sample cannot rule the weights out
        least, most = -sums[ones].min() // unit + 1, -(sums[~ones].max() // unit) - 1
        return min(max(0, least), most) if least <= most else None

    # Small multiples, the direction's own size, then ever larger ones until rounding no longer matters.
    digits = 21 + len(str(max(unit, int(abs(whole).max()))))
    larger = (64 * 4**power // 3**power for power in range(1, 8 * digits))
    for multiple in chain(range(1, 65), [round(largest)], larger):
        weights = np.array(
            [(2 * top * multiple + bottom) // (2 * bottom) for top, bottom in ratios], dtype=object
        )
        if bias_for(weights, closest) is not None and (bias := bias_for(weights, slice(None))) is not None:
            return Line(tuple(weights), bias)
    return None


def _exact_witness(whole: Array, unit: int, labels: Array, rough: dict[int, float]) -> Witness | None:
    """Solve the few rows that the solver picked again, without rounding."""
    rows = sorted(rough)
    ones = labels[rows].astype(int).astype(object)
    equations = np.vstack([ones, 1 - ones, whole[rows].T * (2 * ones - 1)])
    wanted = np.array([1, 1] + [0] * whole.shape[1], dtype=object)
    shares = _solve(np.column_stack([equations, wanted]))
    scale = lcm(*(share.denominator for share in shares))
    scaled = np.array([int(share * scale) for share in shares], dtype=object)
    if not rows or min(shares) < 0 or (equations.dot(scaled) != wanted * scale).any():
        return None
    point = tuple(Fraction(total, unit * scale) for total in (scaled * ones).dot(whole[rows]))
    return Witness({row: share for row, share in zip(rows, shares) if share}, point)


def _solve(augmented: Array) -> list[Fraction]:
    """Gauss-Jordan elimination in whole numbers (Bareiss). Free unknowns are 0."""
    pivots: dict[int, int] = {}
    divisor = 1
    for column in range(augmented.shape[1] - 1):
        row = next((row for row in np.flatnonzero(augmented[:, column]).tolist() if row not in pivots), None)
        if row is not None:
            pivot_row = augmented[row]
            augmented = (augmented * pivot_row[column] - np.outer(augmented[:, column], pivot_row)) // divisor
            augmented[row], divisor, pivots[row] = pivot_row, pivot_row[column], column
    solved = {column: Fraction(augmented[row, -1], divisor) for row, column in pivots.items()}
    return [solved.get(column, Fraction(0)) for column in range(augmented.shape[1] - 1)]
