"""A grid search, as a gallery of the 16 truth tables."""

from functools import lru_cache, partial
from typing import final, override

from xor_tui.data.source import GATES
from xor_tui.experiments.grid import TABLES, Grid, Searched
from xor_tui.experiments.run import Run
from xor_tui.model.numbers import parse, show_vector
from xor_tui.model.view import View
from xor_tui.text import Line, Span, line_width, side_by_side
from xor_tui.views.documents.blocks import Block, Figure, Table, TableCell
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet
lazy from xor_tui.model.proofs import boolean

GATE_NAMES = {table: name.upper() for name, table in GATES.items()}


@final
class GridPresenter(Presenter[Grid, Searched]):
    figure_is_table = True

    @override
    def worksheet(self, context: Context) -> Worksheet:
        points = self.experiment.points
        return Worksheet(
            "Worksheet", f"The search tries all {points:,} settings of (w1, w2, b) on this grid."
        )

    @override
    def headline(self, result: Searched) -> str:
        return f"{len(result.tables)} of {len(TABLES)}"

    @override
    def sentences(self, result: Searched, baseline: Run | None) -> str:
        return f"The search found weights for {self.headline(result)} truth tables."

    @override
    def blocks(self, run: Run, result: Searched, context: Context) -> list[Block]:
        return [_gallery(self.experiment)]

    @override
    def figure(self, run: Run, result: Searched, baseline: Run | None, view: View) -> Figure:
        return Figure("The 16 truth tables", partial(_gallery_lines, self.experiment))


@lru_cache(maxsize=8)
def _gallery(grid: Grid) -> Table:
    found = boolean.grid_search(grid.steps, parse(grid.spacing))

    def status(table: str) -> TableCell:
        if table in found:
            return "found", "good"
        order = boolean.order_of(table)
        return ("proved impossible", "wrong") if order and order.order > 1 else ("not found", "changed")

    rows = [
        [table, GATE_NAMES.get(table, ""), status(table), show_vector(found[table]) if table in found else ""]
        for table in TABLES
    ]
    return Table(["for 00 01 10 11", "name", "on this grid", "(w1, w2, b)"], rows)


def _gallery_lines(grid: Grid, width: int, _: int) -> list[Line]:
    cells = _gallery(grid).cells()[1:]

    def half(rows: list[list[Span]]) -> list[Line]:
        pad = max(len(name) for _, (name, _), _, _ in rows)
        return [
            [table, (f" {name:{pad}} ", "dim"), (status.removeprefix("proved "), style)]
            for table, (name, _), (status, style), _ in rows
        ]

    halves = [(lines, max(map(line_width, lines))) for lines in (half(cells[:8]), half(cells[8:]))]
    return side_by_side(halves, gap=max(1, min(4, width - sum(own for _, own in halves))))
