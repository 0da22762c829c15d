"""The least order of a function, with its proof."""

from typing import final, override

from xor_tui.experiments.order import FindOrder, OrderFound
from xor_tui.experiments.run import Run
from xor_tui.model.numbers import counted
from xor_tui.model.view import View
from xor_tui.views.documents.blocks import Block, Figure, Para, Table, TableCell
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet, panel
lazy from xor_tui.model.proofs import boolean
lazy from xor_tui.views.proofs import order_blocks


@final
class OrderPresenter(Presenter[FindOrder, OrderFound]):
    figure_is_table = True

    @override
    def worksheet(self, context: Context) -> Worksheet:
        data = self.experiment.data
        return Worksheet("Worksheet", f"The run tries order 1, 2, ... on {data}, until it finds weights.")

    @override
    def headline(self, result: OrderFound) -> str:
        return f"order {result.order}"

    @override
    def sentences(self, result: OrderFound, baseline: Run | None) -> str:
        lower = " Every lower order is proved to fail." if result.order > 1 else ""
        return f"Order {result.order} is enough.{lower}"

    @override
    def blocks(self, run: Run, result: OrderFound, context: Context) -> list[Block]:
        if order := boolean.order_of(self.experiment.table):
            return order_blocks(order, self.experiment.table)
        return [Para("The order could not be verified.")]

    @override
    def figure(self, run: Run, result: OrderFound, baseline: Run | None, view: View) -> Figure:
        rows: list[list[TableCell]] = [
            [
                f"order {order}",
                counted(order, "input"),
                ("enough", "good") if order == result.order else ("impossible", "wrong"),
            ]
            for order in range(1, result.order + 1)
        ]
        data = str(self.experiment.data)
        title = "Least order" if data.isdigit() else f"Least order of {data}"  # bare bits name nothing
        return panel(title, Table(["", "a term sees", ""], rows))
