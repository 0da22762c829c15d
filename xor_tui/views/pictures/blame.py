"""A 2-2-1 network with one row's blame going back through it."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from xor_tui.experiments.backward import Backward
from xor_tui.model.algebra import factor
from xor_tui.model.numbers import parse, show
from xor_tui.model.training.by_hand import BlamedRow, EdgeBlame
from xor_tui.plots.canvas import Canvas
from xor_tui.plots.look import Look
from xor_tui.text import Line, cut, to_ascii
from xor_tui.views.documents.blocks import Figure

_ROOM = 6  # for a number
_NARROWEST, _WIDEST = 36, 90
# Each unit's place, as shares across and down.
_PLACES = {"x1": (0, 0), "x2": (0, 1), "h1": (0.62, 0), "h2": (0.62, 1), "out": (1, 0.5)}


def _times(*values: Fraction | int) -> str:
    return "·".join(factor(each, _ROOM) for each in values)


def _products(row: BlamedRow, edge: EdgeBlame) -> list[str]:
    """The edge's slope, and then the blame that it sends on."""
    source, blame = row.units[edge.source], row.units[edge.target].blame
    product = f"{_times(blame, source.value)} = {show(edge.slope, _ROOM)}"
    told = [f"{edge.source} to {edge.target}: slope = {product}"]
    if edge.target == "out":
        rule = "blame·weight" if source.value else "blame·weight·0"
        product = _times(blame, edge.weight, *([] if source.value else [0]))
        told.append(f"{edge.source} gets {rule} = {product} = {show(source.blame, _ROOM)}")
    return told


@dataclass(frozen=True, eq=False)
class _BlameDiagram:
    row: BlamedRow
    target: Fraction
    count: int  # of edges that the blame has crossed

    def sums(self, count: int) -> list[str]:
        if count:
            return _products(self.row, self.row.edges[count - 1])
        value, miss = (show(each, _ROOM) for each in self.row.units["out"])
        return [f"miss = out - target = {value} - {factor(self.target, _ROOM)} = {miss}"]

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        """Below the network stand the latest products, and as many earlier ones as fit."""
        margin = " " * 2 * (width > _NARROWEST + 2)
        width = min(width - len(margin), _WIDEST)
        spelled = to_ascii if look.dots == "ascii" else str
        drawn = self._network(width, min(height - 3, width // 4 + 2), look)
        sums = [
            [(spelled(cut(text, width)), "bold" if count == self.count else "dim")]
            for count in range(self.count + 1)
            for text in self.sums(count)
        ]
        return [[(margin, ""), *line] for line in (*drawn, [], *sums[len(drawn) + 1 - height :])]

    def _network(self, width: int, height: int, look: Look) -> list[Line]:
        (units, edges), canvas = self.row, Canvas(width, height, look)
        names = {name: f"{name}={show(unit.value, _ROOM)}" for name, unit in units.items()}
        room = np.array([width - len("blame 10"), height - 3])
        spots = {name: (room * place + np.array([0, 1])).astype(int) for name, place in _PLACES.items()}
        labels = []
        for place, edge in sorted(enumerate(edges, 1), key=lambda each: each[0] == self.count):
            start = spots[edge.source] + (len(names[edge.source]) + 1, 0)
            end = spots[edge.target] - (2, 0)
            style = "key" if place == self.count else "goal" if place < self.count else "dim"
            canvas.stroke(np.array([[start, end]], dtype=float), style)
            text = show(edge.weight, _ROOM)
            text = f"[{text}]" if place == self.count else f" {text} "
            # Crossing edges meet in the middle, so their weights stand nearer to their units.
            column, row = np.rint(start + (end - start) * (0.5 if edge.target == "out" else 0.72)).astype(int)
            labels.append((column - len(text) // 2, row, text, "key" if place == self.count else ""))
        for label in labels:
            canvas.write(*label)
        reached = {"out", *(edge.source for edge in edges[: min(self.count, 2)])}
        for name, (column, row) in spots.items():
            blame = f"blame {show(units[name].blame, _ROOM)}" * (name in reached)
            for below, text, style in ((0, names[name], "bold"), (-1 if name == "h1" else 1, blame, "key")):
                canvas.write(min(column, width - len(text)), row + below, text, style)
        return canvas.lines()

    def key(self, look: Look) -> Line:
        return []

    def words(self) -> str:
        units, edges = self.row
        told = [", ".join(f"{name} = {show(unit.value)}" for name, unit in units.items())]
        for edge in edges:
            told.append(f"The weight from {edge.source} to {edge.target} is {show(edge.weight)}")
        told += [text for count in range(self.count + 1) for text in self.sums(count)]
        return ". ".join(told) + "."


def blame_figure(given: Backward, count: int) -> Figure:
    picture = _BlameDiagram(given.worked(), parse(given.target), count)
    return Figure("The weights, and the blame", picture, picture.words())
