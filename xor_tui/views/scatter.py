"""Labelled points on a chart, with their names and a line between the classes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.numbers import Number, counted, show, show_vector
from xor_tui.model.view import View
from xor_tui.plots.chart import Chart, Limits
from xor_tui.text import Line, listed, one_line

MOST_DRAWN = 3000

Decoration = Callable[[Chart], None]


@dataclass(frozen=True, eq=False)
class Scatter:
    points: Array  # floats, two columns
    labels: Array
    is_wrong: Array
    axes: tuple[str, str]
    names: tuple[str, ...] = ()
    places: tuple[str, ...] = ()  # each named point in all its coordinates, to tell coinciding from close

    def limits(self, *others: "Scatter") -> tuple[Limits, Limits]:
        points = np.vstack([each.points for each in (self, *others)])
        (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return (left, right), (bottom, top)

    @property
    def legend(self) -> str:
        return "O class 0, X class 1, # both, ! wrong" if self.names else "o class 0, x class 1, ! wrong"

    def groups(self, rows: list[int] | range) -> list[list[int]]:
        by_place = defaultdict(list)
        for row in rows:
            by_place[self.places[row]].append(row)
        return list(by_place.values())

    def draw(
        self,
        size: tuple[int, int],
        limits: tuple[Limits, Limits],
        behind: Decoration,
        after: Decoration | None = None,
    ) -> list[Line]:
        chart = Chart(*size, *limits, self.axes, margin=bool(self.names))
        behind(chart)
        cells = chart.cells(*self.points.T)
        if self.names:
            self._mark_named(chart, cells)
        else:
            # Wrong points last, so that none hides behind a right one.
            for is_wrong, label, cell in sorted(
                zip(self.is_wrong.tolist(), self.labels.tolist(), cells), key=lambda each: each[0]
            ):
                chart.mark(cell, ("!" if is_wrong else "ox"[label], f"class{label:d}"))
        if after:
            after(chart)
        return chart.lines()

    def _mark_named(self, chart: Chart, cells: list[tuple[int, int]]) -> None:
        by_cell = defaultdict(list)
        for row, cell in enumerate(cells):
            by_cell[cell].append(row)
        for cell, rows in by_cell.items():
            ones = int(self.labels[rows].sum())
            chart.mark(
                cell,
                ("O", "class0 bold")
                if not ones
                else ("X", "class1 bold")
                if ones == len(rows)
                else ("#", "bold"),
            )
        for (column, line), rows in by_cell.items():
            name = ",".join(
                "=".join(self.names[row] + "!" * int(self.is_wrong[row]) for row in group)
                for group in self.groups(rows)
            )
            for text in (name, f"{len(rows)} points" + "!" * bool(self.is_wrong[rows].any())):
                style = "wrong" if "!" in text else ""
                centred = min(max(0, column - len(text) // 2), chart.across.cells - len(text))
                beside = [
                    ([(column + 1, line)], f" {text} "),
                    ([(column - len(text) - 2, line)], f" {text} "),
                ]
                over = [([(centred, line + 1), (centred, line - 1)], text)]
                # In a narrow plot a name beside its point would touch the next point's name.
                if any(
                    chart.write(*place, style)
                    for place in (over + beside if chart.across.cells < 20 else beside + over)
                ):
                    break

    def words(self) -> str:
        if not self.names:
            (left, right), (bottom, top) = self.limits()
            return (
                f"{counted(len(self.points), 'point')} drawn, {int(self.is_wrong.sum()):,} of them "
                f"wrong. {self.axes[0]} runs from "
                f"{show(left, 6)} to {show(right, 6)}, and {self.axes[1]} from {show(bottom, 6)} to "
                f"{show(top, 6)}."
            )
        sentences = []
        for group in self.groups(range(len(self.names))):
            names = [
                f"{self.names[row]} (class {self.labels[row]:d}{', wrong' * int(self.is_wrong[row])})"
                for row in group
            ]
            place = self.places[group[0]].partition("=")[0]
            sentences.append(f"{listed(names)} {'coincide' if len(group) > 1 else 'is'} at {place}.")
        return " ".join(sentences)


def two_columns(values: Array, names: list[str], view: View) -> tuple[Array, tuple[str, str]]:
    across, up = min(view.across, len(names) - 1), min(view.up, len(names) - 1)
    if len(names) == 1:
        return np.column_stack([values[:, 0], np.zeros(len(values))]).astype(float), (names[0], "")
    return values[:, [across, up]].astype(float), (one_line(names[across]), one_line(names[up]))


def places_of(rows: list[list[Number]]) -> tuple[str, ...]:
    # After the "=", the exact values: points that only round alike do not coincide.
    return tuple(f"{show_vector(row)}={row}" for row in rows)


def draw_line(chart: Chart, weights: tuple[float, float], bias: float) -> None:
    """One dot a column, or one a row where the line is steep."""
    across, up = weights
    with np.errstate(all="ignore"):
        if up and abs(across) / chart.across.scale <= abs(up) / chart.up.scale:
            chart.trace(chart.across.centres, -(bias + across * chart.across.centres) / up, ("·", "line"))
        elif across:
            chart.trace(-(bias + up * chart.up.centres) / across, chart.up.centres, ("·", "line"))


def name_sides(chart: Chart, weights: tuple[float, float], bias: float) -> None:
    xs, ys = chart.across.centres, chart.up.centres
    starts = [
        (column, row) for row in range(len(ys)) for column in (3, len(xs) - 8) if 0 <= column < len(xs) - 7
    ]
    scores = {
        start: [weights[0] * xs[start[0] + end] + weights[1] * ys[start[1]] + bias for end in (0, 6)]
        for start in starts
    }
    for label, sign in ((0, -1), (1, 1)):
        inside = [start for start in starts if all((score > 0) == label for score in scores[start])]
        chart.write(
            sorted(inside, key=lambda start: -sign * scores[start][0]),
            f"class {label}",
            f"class{label}",
            over=False,
        )
