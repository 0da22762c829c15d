"""One gradient step, with every number."""

from typing import final, override

from xor_tui.experiments.downhill import Downhill
from xor_tui.experiments.gradient import GradientStep, Stepped
from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown
from xor_tui.model.numbers import show, show_vector
from xor_tui.views.documents.blocks import Block, Figure, Para, Table
from xor_tui.views.formulas import arriving_names, givens, unit_names
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet
lazy from xor_tui.views.pictures.hills import hill

RULE = (
    "blame starts as the miss, output - target. It goes back along an edge times its weight, and "
    "through a unit times its activation's slope (for ReLU: 1 above 0, else 0). "
    "A weight's gradient is the mean, over the rows, of its unit's blame times the value that went in."
)


@final
class GradientPresenter(Presenter[GradientStep, Stepped]):
    @override
    def worksheet(self, context: Context) -> Worksheet:
        network, data = self.experiment.network, self.experiment.data
        inputs = ", ".join(f"{row.name} {show_vector(row.point)}" for row in worksheet_rows(data))
        parts = [*givens(network, data), f"the output's bias is now {network.layers[-1].bias[0]}"]
        return Worksheet("Worksheet", f"Inputs: {inputs}.\n{' · '.join(parts)}")

    @override
    def opening(self) -> Figure | None:
        """The loss for each bias of the output: that of a lone weight whose input is 1 in every row."""
        output, step = self.experiment.network.layers[-1], self.experiment.worked()
        if output.activation != "identity":
            return None
        bias = float(step.weights[-1].old)
        ideals = bias - (step.passes[-1][1][0] - step.targets).astype(float)
        reach = 2 * abs(ideals.mean() - bias) or 1
        span = str(ideals.mean() - reach), str(ideals.mean() + reach)
        return hill(Downhill(tuple(("1", str(each)) for each in ideals), output.bias[0], span), "bias")

    @override
    def headline(self, result: Stepped) -> str:
        return f"loss {shown(result.loss, 8)} → {shown(result.new_loss, 8)}"

    @override
    def sentences(self, result: Stepped, baseline: Run | None) -> str:
        losses = f"from {shown(result.loss, 8)} to {shown(result.new_loss, 8)}"
        return f"Every weight took a step, and the loss went {losses}."

    @override
    def blocks(self, run: Run, result: Stepped, context: Context) -> list[Block]:
        network, data, step = self.experiment.network, self.experiment.data, self.experiment.worked()
        header = ["", "input", "output", "target", "output's blame"]
        if network.hidden:
            header = [*header[:2], "h", *header[2:], "hidden blame"]
        rows = [
            [
                row.name,
                show_vector(row.point),
                *(show_vector(after[:, place].tolist()) for _, after in step.passes[-2:]),
                show(int(step.targets[place])),
                *(show_vector(deltas[:, place].tolist()) for deltas in step.deltas[:-3:-1]),
            ]
            for place, row in enumerate(worksheet_rows(data))
        ]
        weights = [
            [
                unit_names(network, each.layer)[each.unit],
                "bias"
                if each.source is None
                else f"on {arriving_names(network, data, each.layer)[each.source]}",
                *(show(value) for value in (each.old, each.gradient, each.new)),
            ]
            for each in step.weights
        ]
        losses = f"from {show(step.loss)} to {show(step.new_loss)}"
        bias = step.weights[-1]
        return [
            Para(
                f"The output's bias has the gradient {show(bias.gradient)}, and goes from "
                f"{show(bias.old)} to {show(bias.new)}. The loss goes {losses}.",
                "bold",
            ),
            Para(f"Every weight takes such a step: new = old - {self.experiment.rate}·gradient."),
            Table(["unit", "weight", "old", "gradient", "new"], weights),
            Para(f"Where the gradients come from: {RULE}"),
            Table(header, rows),
        ]
