"""One row's backward pass, as a table and in words."""

from typing import final, override

from xor_tui.experiments.backward import Backward, SentBack
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown, shown_vector
from xor_tui.model.numbers import show
from xor_tui.model.view import View
from xor_tui.views.documents.blocks import Block, Figure, Table, TableCell
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet
lazy from xor_tui.views.pictures.blame import blame_figure


@final
class BackwardPresenter(Presenter[Backward, SentBack]):
    @override
    def worksheet(self, context: Context) -> Worksheet:
        given = self.experiment
        return Worksheet("Worksheet", f"The inputs ({', '.join(given.inputs)}) should give {given.target}.")

    @override
    def opening(self) -> Figure:
        return blame_figure(self.experiment, 0)

    @override
    def headline(self, result: SentBack) -> str:
        return (
            f"slopes {shown_vector(result.slopes, 6, '')}" if result.slopes else f"miss {shown(result.miss)}"
        )

    @override
    def sentences(self, result: SentBack, baseline: Run | None) -> str:
        if not self.experiment.count:
            return f"The output misses by {shown(result.miss)}. That is its blame."
        units, edges = self.experiment.worked()
        source, target, _, slope = edges[self.experiment.count - 1]
        off = [name for name in (source, target) if name.startswith("h") and not units[name].value]
        fate = "lower" if slope > 0 else "raise" if slope else "not move"
        why = f"{off[0]} is off" if off else f"Its slope is {show(slope)}"
        return f"A step will {fate} the weight from {source} to {target}. {why}."

    @override
    def blocks(self, run: Run, result: SentBack, context: Context) -> list[Block]:
        (units, edges), count = self.experiment.worked(), self.experiment.count
        rows: list[list[TableCell]] = [["blame back"], ["× value in"], ["= slope"]]
        for place, edge in enumerate(edges, 1):
            for row, value in zip(rows, (units[edge.target].blame, units[edge.source].value, edge.slope)):
                row.append((show(value, 6) if place <= count else "", "key" * (place == count)))
        return [Table(["edge", *(f"{edge.source} to {edge.target}" for edge in edges)], rows)]

    @override
    def figure(self, run: Run, result: SentBack, baseline: Run | None, view: View) -> Figure:
        return blame_figure(self.experiment, self.experiment.count)
