"""A grid of cells with axes. plotext draws the frame and the marks; names and shading go in between."""

import math
import threading
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from itertools import groupby

import numpy as np
import plotext

from xor_tui.model.activations import Array
from xor_tui.text import Line, Span, to_ascii

Limits = tuple[float, float]

_the_figure = threading.Lock()  # plotext has one, for all threads
plotext.terminal.limit(False, False)


@dataclass(frozen=True)
class Axis:
    cells: int
    origin: int  # the cell of the value 0, which may lie outside
    scale: float  # cells per unit
    ticks: dict[int, str]

    def cell(self, values: Array | float) -> Array:
        nearest = np.floor(np.multiply(values, self.scale) + (self.origin + 0.5))
        return np.asarray(np.clip(nearest, -1, self.cells), dtype=int)

    @property
    def centres(self) -> Array:
        return (np.arange(self.cells) - float(self.origin)) / self.scale


def _axis(limits: Limits, cells: int, least_gap: int, margin: int) -> Axis:
    """The largest scale at which the limits fit and round ticks fall exactly on cells."""
    low, high = limits
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-90):
        low, high = low - max(1, abs(low)), high + max(1, abs(high))
    room = max(1, cells - 1 - 2 * margin)
    exponent = math.floor(math.log10(high - low))
    options = []
    for unit in (
        Decimal(digit).scaleb(power) for power in range(exponent - 1, exponent + 2) for digit in (1, 2, 5)
    ):
        gap = int(room * float(unit) / (high - low) + 1e-9)
        if gap >= min(least_gap, room):
            scale = gap / float(unit)
            origin = math.floor((cells - 1) / 2 - (low + high) / 2 * scale + 0.5)
            counts = range(-(origin // gap), (cells - 1 - origin) // gap + 1)
            ticks = {origin + count * gap: _tick(count * unit) for count in counts}
            options.append(
                (
                    (2 <= len(ticks) <= 8, round(scale * (high - low) / room, 1), unit),
                    Axis(cells, origin, scale, ticks),
                )
            )
    return max(options, key=lambda option: option[0])[1]


def _from_zero(limits: Limits, cells: int, *_: int) -> Axis:
    """0 at one end, and the top, rounded up to two digits, at the other."""
    top = Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(limits[1] or 1))
    return Axis(cells, 0, (cells - 1) / float(top), {0: "0", cells - 1: _tick(top)})


def _tick(value: Decimal) -> str:
    value = value.normalize()
    return f"{value:f}" if -5 < value.adjusted() < 7 else f"{value:e}".replace("+", "")


class Chart:
    def __init__(
        self,
        width: int,
        height: int,
        across: Limits,
        up: Limits,
        names: tuple[str, str],
        *,
        margin: bool = False,
        from_zero: bool = False,
    ) -> None:
        self.width, self.height, self.names = max(width, 16), max(height, 5), names
        rows = self.height - 2
        axis = _from_zero if from_zero else _axis
        self.up = axis(up, rows, 2 if rows > 8 else 1, margin * rows // 10)
        self._left = max([2, *map(len, self.up.ticks.values())])
        columns = max(4, self.width - self._left - 1)
        self.across = axis(across, columns, 7, margin * columns // 7)
        self._marks: dict[tuple[int, int], Span] = {}
        self._between: dict[tuple[int, int], Span] = {}
        self._written: set[tuple[int, int]] = set()

    def _holds(self, column: int, row: int) -> bool:
        return 0 <= column < self.across.cells and 0 <= row < self.up.cells

    def cells(self, xs: Array, ys: Array) -> list[tuple[int, int]]:
        return list(zip(self.across.cell(xs).tolist(), self.up.cell(ys).tolist()))

    def mark(self, cell: tuple[int, int], marker: Span) -> None:
        if self._holds(*cell):
            self._marks[cell] = marker

    def shade(self, cell: tuple[int, int], marker: Span) -> None:
        """Behind the marks and the names."""
        self._between[cell] = marker

    def trace(self, xs: Array, ys: Array, marker: Span) -> None:
        for cell in set(self.cells(xs, ys)):
            self.shade(cell, marker)

    def write(self, starts: list[tuple[int, int]], text: str, style: str, *, over: bool = True) -> bool:
        """Write at the first start where the text fits, and covers no mark or other text."""
        for column, row in starts:
            cells = [(column + place, row) for place in range(len(text))]
            if all(
                self._holds(*cell)
                and cell not in self._marks
                and cell not in self._written
                and (over or cell not in self._between)
                for cell in cells
            ):
                self._between |= {cell: (letter, style) for cell, letter in zip(cells, text)}
                self._written.update(cells)
                return True
        return False

    def _built(self) -> list[str]:
        with _the_figure:
            figure = plotext.figure
            figure.clear()
            figure.plot_size(self._left + 1 + self.across.cells, self.height)
            figure.axes(False, axis="x", side="upper")
            figure.axes(False, axis="y", side="right")
            for name, axis, pad in (("x", self.across, 0), ("y", self.up, self._left)):
                ticks = axis.ticks or {0: ""}
                figure.ruler(name).lim(0, axis.cells - 1)
                figure.ruler(name).ticks(list(ticks), [text.rjust(pad) for text in ticks.values()])
            for letter in {letter for letter, _ in self._marks.values()}:
                columns, rows = zip(*(cell for cell, marker in self._marks.items() if marker[0] == letter))
                figure.draw(figure.signal(list(columns), list(rows), marker=letter))
            return list(figure.build().string(colorless=True).splitlines())

    def lines(self) -> list[Line]:
        across_name, up_name = (to_ascii(name)[: self.across.cells // 2] for name in self.names)
        *canvas, axis, ticks = self._built()
        free = [row for row, text in enumerate(canvas) if text[: self._left].isspace()]
        if free and len(up_name) <= self._left:
            canvas[free[0]] = up_name.rjust(self._left) + canvas[free[0]][self._left :]
        else:
            self.write([(0, row) for row in reversed(range(self.up.cells))], up_name, "dim")
        start, blank = self._left + 1, (" ", "")
        lines: list[Line] = []
        for row, text in zip(range(self.up.cells - 1, -1, -1), canvas):
            spans = (
                self._between.get((column, row), blank)
                if letter == " "
                else (letter, self._marks[column, row][1])
                for column, letter in enumerate(text[start:])
            )
            runs = groupby(spans, key=lambda span: span[1])
            lines.append(
                [
                    (text[:start], "dim"),
                    *(("".join(letter for letter, _ in run), style) for style, run in runs),
                ]
            )
        return [*lines, [(axis[: -len(across_name) - 1] + " " + across_name, "dim")], [(ticks, "dim")]]
