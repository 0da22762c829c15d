"""A network applied to data: its worksheet, its table and its counts."""

from typing import final

from xor_tui.data.source import CsvFile, table_rows
from xor_tui.experiments import numeric
from xor_tui.experiments.apply import Applied, Apply
from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown, shown_vector
from xor_tui.model.numbers import TOO_CLOSE, percent
from xor_tui.views.blocks import Block, Cell, Para, Table
from xor_tui.views.formulas import givens
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet, accuracy, held_out_words
from xor_tui.views.tables import blank_table, result_table, row_listing

LISTED_ROWS = 50  # clouds, and tables longer than this, get counts
ALWAYS_IN_SIGHT = 4
NAMED_WRONG_ROWS = 16
NO_ONE_MAP = "none: the layers are not all Identity"


@final
class ApplyPresenter(Presenter[Apply, Applied]):
    @property
    def is_stored(self) -> bool:
        return bool(worksheet_rows(self.experiment.data))

    @property
    def has_worked_rows(self) -> bool:
        data = self.experiment.data
        rows = data.rows if isinstance(data, CsvFile) else table_rows(data)
        return 0 < len(rows) <= LISTED_ROWS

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
        if self.has_worked_rows and (in_full or not result.rows):
            parts += [part.capitalize() for part in _counts(result, " right,")]
        if result.held_out:
            parts.append(held_out_words(result.held_out))
        return [Para(". ".join(parts) + ".")]

    def blocks(self, run: Run, result: Applied, context: Context) -> list[Block]:
        network, data = self.experiment.network, self.experiment.data
        if not self.has_worked_rows:
            return [_count_table(result), *self._wrong_rows(result)]
        if not result.rows:
            return [*row_listing(network, data, context.width), *self._wrong_rows(result)]
        table = result_table(
            self.experiment, run, context.baseline, self._weight_names(context), context.width
        )
        return [table, *self._wrong_rows(result), *_answers(result)]

    def _wrong_rows(self, result: Applied) -> list[Block]:
        """By name, wherever a table could scroll them out of sight."""
        network, source, tally = self.experiment.network, self.experiment.data, result.tally
        if tally.is_perfect or tally.total <= ALWAYS_IN_SIGHT:
            return []
        if result.rows:
            pairs = zip(result.rows, worksheet_rows(source))
            names = [row.name for row, given in pairs if row.predicted != given.label]
        else:
            try:
                data = numeric.loading.load(source)
            except numeric.loading.DataGone as gone:
                return [Para(f"{gone} The counts were recorded with the run.")]
            wrong = (~numeric.evaluate.rows_right(network, data)[: data.used]).nonzero()[0]
            names = [data.name(row) for row in wrong[: NAMED_WRONG_ROWS // 2].tolist()]
        more = tally.total - tally.correct - len(names)
        return [Para(f"Wrong rows: {', '.join(names)}{f' and {more:,} more' if more else ''}.", "wrong")]


def _count_table(result: Applied) -> Table:
    def row(name: Cell, right: int, wrong: int) -> list[Cell]:
        return [name, f"{right:,}", (f"{wrong:,}", "wrong" if wrong else "")]

    counts, held = result.confusion, result.held_out
    rows = [
        row(("class 0", "class0"), counts.zeros_right, counts.zeros_wrong),
        row(("class 1", "class1"), counts.ones_right, counts.ones_wrong),
    ]
    if counts.too_close:
        rows.append(row(TOO_CLOSE, 0, counts.too_close))
    if held and held.total:
        rows.append(row("held out", held.correct, held.total - held.correct))
    return Table(["points", "right", "wrong"], rows)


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
