"""Scales at which round ticks fall exactly on cells."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.plots.scene import Bounds, Limits

CELL_HEIGHT = 2  # in cell widths
THIRD_TICK_WORTH = 1.12
_ON_A_CURVE = 1.3  # the same, where the ticks are all that tells the scale
_WIDEST = 2.4  # a plane is at most this much wider than high, unless what it shows is


@dataclass(frozen=True)
class Axis:
    cells: int
    origin: int  # the cell of the value 0, which may lie outside
    scale: float  # cells per unit
    ticks: tuple[tuple[int, str], ...]

    def holds(self, limits: Limits) -> bool:
        low, high = (limit * self.scale + self.origin for limit in limits)
        return bool(low > -0.499 and high < self.cells - 0.501)

    def samples(self, per_cell: int) -> Array:
        """The values at the middles of equal parts of each cell."""
        return ((np.arange(self.cells * per_cell) + 0.5) / per_cell - 0.5 - float(self.origin)) / self.scale


@dataclass(frozen=True)
class Frame:
    across: Axis
    up: Axis

    @property
    def gutter(self) -> int:
        """The columns to the left of the plot: tick labels and the axis."""
        return 1 + max([2, *(len(text) for _, text in self.up.ticks)])

    def positions(self, places: Array) -> Array:
        """Places as (column, row), with rows counted from the top. A whole number is a cell's middle."""
        scales = self.across.scale, -self.up.scale
        origins = float(self.across.origin), float(self.up.cells - 1 - self.up.origin)
        with np.errstate(all="ignore"):
            cells: Array = places * scales + origins
        return np.clip(np.nan_to_num(cells, nan=-9), -9, 9999)


def _units(least: float) -> list[float]:
    """1, 2 or 5 times a power of ten, from just under `least` to a few thousand times it."""
    return _units_from(math.floor(math.log10(least)))


@lru_cache(maxsize=16)
def _units_from(first: int) -> list[float]:
    return [float(f"{digit}e{power}") for power in range(first, first + 4) for digit in (1, 2, 5)]


@lru_cache(maxsize=256)
def _label(count: int, unit: float) -> str:
    value = (count * Decimal(repr(unit))).normalize()
    return f"{value:f}" if -5 < value.adjusted() < 7 else f"{value:e}".replace("+", "")


def _axis(limits: Limits, cells: int, scale: float, is_across: bool, from_zero: bool = False) -> Axis:
    origin = 0 if from_zero else math.floor((cells - 1) / 2 - sum(limits) / 2 * scale + 0.5)
    chosen = range(0), 0, 0.0
    for unit in _units(1 / scale):
        gap = round(unit * scale)
        if not gap or abs(gap - unit * scale) > 1e-6:
            continue
        counts = range(-(origin // gap), (cells - 1 - origin) // gap + 1)
        if chosen[0] and len(counts) < 2:
            break
        chosen = counts, gap, unit
        if len(counts) <= 7:
            longest = max((len(_label(count, unit)) for count in counts), default=0)
            if gap >= (max(5, longest + 2) if is_across else 2):
                break
    counts, gap, unit = chosen
    return Axis(cells, origin, scale, tuple((origin + count * gap, _label(count, unit)) for count in counts))


def _scales(largest: float) -> list[float]:
    """The scales up to `largest` at which some round step is a whole number of cells, largest first."""
    steps = _units(1 / largest)
    found = {(int(largest * step + 1e-9) - spare) / step for step in steps for spare in (0, 1)}
    found |= {1 / step for step in steps}
    return sorted((scale for scale in found if 0 < scale <= largest * (1 + 1e-9)), reverse=True)


def _is_flat(limits: Limits) -> bool:
    return limits[1] - limits[0] <= 1e-9 * max(abs(limits[0]), abs(limits[1]), 1e-90)


def opened(bounds: Bounds) -> Bounds:
    """Bounds in which neither side has no length."""
    lengths = [high - low for low, high in bounds if not _is_flat((low, high))]

    def side(low: float, high: float) -> Limits:
        half = max(lengths[0] / 8, abs(low) * 1e-6) if lengths else max(1, abs(low))
        return (low - half, high + half) if _is_flat((low, high)) else (low, high)

    return side(*bounds[0]), side(*bounds[1])


def free_axis(limits: Limits, cells: int, is_across: bool) -> Axis:
    """An axis with a scale of its own. One that starts at 0 has it in its first cell."""
    options = [
        _axis(limits, cells, scale, is_across, limits[0] == 0)
        for scale in _scales((cells - 1) / (limits[1] - limits[0]))
    ]
    return max(
        options, key=lambda axis: (axis.holds(limits), min(len(axis.ticks), 2), _merit(axis, _ON_A_CURVE))
    )


def _merit(axis: Axis, worth: float = THIRD_TICK_WORTH) -> float:
    """A third tick is worth a little room."""
    return axis.scale * (worth if len(axis.ticks) > 2 else 1)


def _to_scale(bounds: Bounds, columns: int, rows: int) -> Frame:
    wide, high = (top - bottom for bottom, top in bounds)
    options: list[Frame] = []
    for scale in _scales(min(columns / CELL_HEIGHT / wide, rows / high)):
        if any(_rank(each) >= (2, scale * THIRD_TICK_WORTH) for each in options):
            break  # no smaller scale can do better
        used_rows = min(rows, math.ceil(max(high * scale + 1, 1.5 * columns / CELL_HEIGHT)))
        used_columns = min(columns, math.ceil(CELL_HEIGHT * max(wide * scale + 4, _WIDEST * rows)))
        across = _axis(bounds[0], used_columns, scale * CELL_HEIGHT, True)
        up = _axis(bounds[1], used_rows, scale, False)
        if across.holds(bounds[0]) and up.holds(bounds[1]):
            options.append(Frame(across, up))
    return max(options, key=_rank)


def _rank(frame: Frame) -> tuple[int, float]:
    return min(len(frame.across.ticks), len(frame.up.ticks), 2), _merit(frame.up)


@lru_cache(maxsize=64)
def frame_for(bounds: Bounds, width: int, rows: int, is_to_scale: bool) -> Frame:
    """The frame with up to `rows` rows inside its axes that fits in `width` cells, its gutter included."""
    bounds, rows, gutter = opened(bounds), max(3, rows), 3
    while True:
        columns = max(6, width - gutter)
        if is_to_scale:
            frame = _to_scale(bounds, columns, rows)
        else:
            frame = Frame(free_axis(bounds[0], columns, True), free_axis(bounds[1], rows, False))
        if frame.gutter <= gutter:
            return frame
        gutter = frame.gutter
