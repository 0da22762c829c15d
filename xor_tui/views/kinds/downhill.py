"""Steps down a loss, as a table and in words."""

from typing import final, override

from msgspec.structs import replace

from xor_tui.experiments.downhill import Descended, Downhill
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import number, shown
from xor_tui.model.algebra import signed_sum
from xor_tui.model.network import activation_name, activation_title
from xor_tui.model.numbers import parse, show
from xor_tui.model.view import View
from xor_tui.views.documents.blocks import Block, Figure, Table, TableCell
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet
lazy from xor_tui.views.pictures.hills import hill

ROOM = 7  # for a number
LAST_ROWS = 4


@final
class DownhillPresenter(Presenter[Downhill, Descended]):
    def _formula(self) -> str:
        given = self.experiment
        total = signed_sum(["w·x", *(["b"] if given.b_range else [given.b] if parse(given.b) else [])])
        name = activation_name(given.activation)
        return total if name == "identity" else f"{activation_title(name)}({total})"

    @override
    def worksheet(self, context: Context) -> Worksheet:
        rows = "; ".join(f"x = {x} should give {target}" for x, target in self.experiment.rows)
        return Worksheet("Worksheet", f"output = {self._formula()}, where {rows}.")

    @override
    def opening(self) -> Figure:
        return hill(replace(self.experiment, steps="0"))

    @override
    def headline(self, result: Descended) -> str:
        return f"loss {shown(result.loss, ROOM)}"

    @override
    def sentences(self, result: Descended, baseline: Run | None) -> str:
        slope, falls, rises, crossings = map(
            number, (result.slope, result.falls, result.rises, result.crossings)
        )
        if not number(result.loss):
            return "It is at the bottom: nothing is missed."
        if not self.experiment.count:
            way = "climbs as w grows" if slope > 0 else "falls as w grows" if slope else "is flat"
            return f"Here the loss {way}."
        if rises:
            return (
                "Each step ends higher up." if rises == self.experiment.count else "Some steps end higher up."
            )
        if not falls:
            return "It bounces, and gets no lower." if crossings else "It does not move."
        if self.experiment.b_range:
            return "It zigzags down the valley." if crossings > 1 else "It goes down."
        return "It jumps past the bottom, but lands lower." if crossings else "It creeps down one side."

    @override
    def blocks(self, run: Run, result: Descended, context: Context) -> list[Block]:
        """It has the same height at every step, so that the picture above it keeps still."""
        given, path = self.experiment, self.experiment.path
        if given.b_range:
            cells = [str(given.count), *(show(each, ROOM) for each in path[-1])]
            return [Table(["step", "w", "b", "loss", "slope for w", "slope for b"], [cells])]
        if not (given.count or parse(given.rate)):
            cells = [show(each, ROOM) for each in (path[0].w, path[0].loss, path[0].slope)]
            return [Table(["w", "loss", "slope"], [cells])]
        rows: list[list[TableCell]] = []
        for step, at in enumerate(path):
            values = at.w, at.loss, at.slope, -parse(given.rate) * at.slope
            cells = [str(step), *(show(each, ROOM) for each in values)]
            rows.append([(cell, "bold" * (step == given.count)) for cell in cells])
        rows += [[(str(step), "dim"), "", "", "", ""] for step in range(len(path), LAST_ROWS)]
        return [Table(["step", "w", "loss", "slope", "next move, -rate·slope"], rows[-LAST_ROWS:])]

    @override
    def figure(self, run: Run, result: Descended, baseline: Run | None, view: View) -> Figure:
        return hill(self.experiment)
