"""A network applied to data: its worksheet, its table and its counts."""

from typing import final

from xor_tui.experiments.apply import Applied, Apply
from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown, shown_vector
from xor_tui.model.numbers import TOO_CLOSE, percent
from xor_tui.views.blocks import Block, Para
from xor_tui.views.formulas import givens
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet, accuracy, held_out_words
from xor_tui.views.tables import blank_table, result_table, row_listing

NO_ONE_MAP = "none: the layers are not all Identity"


@final
class ApplyPresenter(Presenter[Apply, Applied]):
    @property
    def is_stored(self) -> bool:
        return bool(worksheet_rows(self.experiment.data))

    @property
    def has_worked_rows(self) -> bool:
        return True

    def _weight_names(self, context: Context) -> list[str]:
        """What a single neuron's weights and bias are called: by the lesson's knobs, where it has them."""
        weights = self.experiment.network.layers[0].weights[0]
        usual = [*(f"w{place + 1}" for place in range(len(weights))), "b"]
        return list(context.knob_names) if len(context.knob_names) == len(usual) else usual

    def worksheet(self, context: Context) -> Worksheet:
        experiment = self.experiment
        formulas = " · ".join([*givens(experiment.network, experiment.data), "class 1 when score > 0"])
        if not self.is_stored:
            return Worksheet("Worksheet", formulas)
        table, blanks = blank_table(
            experiment, self._weight_names(context), context.baseline, context.baseline_title
        )
        return Worksheet(formulas, "", table, blanks)

    def headline(self, result: Applied) -> str:
        return percent(result.tally.correct, result.tally.total)

    def summary(self, result: Applied, *, is_live: bool) -> str:
        if not is_live:
            return f"accuracy {accuracy(result.tally)}"
        held = result.held_out
        parts = [self.headline(result), *_counts(result, " ok" if held else " right,")]
        if held:
            parts.append(f"held out {held.correct} of {held.total}" if held.total else "none held out")
        return " · ".join(parts)

    def totals(self, result: Applied, *, in_full: bool) -> list[Block]:
        parts = [f"Accuracy: {accuracy(result.tally)}"]
        if in_full or not result.rows:
            parts += [part.capitalize() for part in _counts(result, " right,")]
        if result.held_out:
            parts.append(held_out_words(result.held_out))
        return [Para(". ".join(parts) + ".")]

    def blocks(self, run: Run, result: Applied, context: Context) -> list[Block]:
        network, data = self.experiment.network, self.experiment.data
        if not result.rows:
            return row_listing(network, data, context.width)
        table = result_table(
            self.experiment, run, context.baseline, self._weight_names(context), context.width
        )
        return [table, *_answers(result)]


def _counts(result: Applied, right: str) -> list[str]:
    counts = result.confusion
    parts = [
        f"class 0: {counts.zeros_right}{right} {counts.zeros_wrong} wrong",
        f"class 1: {counts.ones_right}{right} {counts.ones_wrong} wrong",
    ]
    return [*parts, f"{counts.too_close} {TOO_CLOSE}"] if counts.too_close else parts


def _answers(result: Applied) -> list[Block]:
    told = []
    if result.collapsed is not None:
        weights = shown_vector(result.collapsed, gap="") if result.collapsed else NO_ONE_MAP
        told.append(f"The one map, as (weights..., bias): {weights}.")
    if result.midpoint:
        score, mean = map(shown, result.midpoint)
        told.append(f"Score at the class-1 midpoint: {score}. Mean of the class-1 scores: {mean}.")
    return [Para(" ".join(told))] if told else []
