"""A network applied to data: its worksheet, its table and its counts."""

from collections.abc import Sequence
from typing import final, override

from xor_tui.data.source import CsvFile, table_rows
from xor_tui.experiments.apply import Applied, Apply
from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import is_rounded, number, shown, shown_vector
from xor_tui.model.algebra import linear, signed_sum
from xor_tui.model.network import Layer, activation_title
from xor_tui.model.numbers import TOO_CLOSE, percent, show
from xor_tui.text import listed
from xor_tui.views.documents.blocks import Block, Para, Table, TableCell
from xor_tui.views.formulas import arriving_names, givens
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet, accuracy, held_out_words
from xor_tui.views.tables import blank_table, result_table, row_listing
lazy from xor_tui.data import loading
lazy from xor_tui.model import evaluate

LISTED_ROWS = 50  # clouds, and tables longer than this, get counts
ALWAYS_IN_SIGHT = 4
NAMED_WRONG_ROWS = 16
NO_ONE_MAP = "It is not one layer: the activations are not all Identity."


@final
class ApplyPresenter(Presenter[Apply, Applied]):
    @property
    @override
    def is_stored(self) -> bool:
        return bool(worksheet_rows(self.experiment.data))

    @property
    @override
    def has_worked_rows(self) -> bool:
        data = self.experiment.data
        rows = data.rows if isinstance(data, CsvFile) else table_rows(data)
        return 0 < len(rows) <= LISTED_ROWS

    def _weight_names(self, context: Context) -> list[str]:
        """What a single neuron's weights and bias are called: by the lesson's knobs, where it has them."""
        weights = self.experiment.network.layers[0].weights[0]
        usual = [*(f"w{place + 1}" for place in range(len(weights))), "b"]
        return list(context.knob_names) if len(context.knob_names) == len(usual) else usual

    @override
    def worksheet(self, context: Context) -> Worksheet:
        experiment = self.experiment
        formulas = " · ".join([*givens(experiment.network, experiment.data), "class 1 when score > 0"])
        if not self.is_stored:
            return Worksheet("Worksheet", formulas)
        table, blanks = blank_table(
            experiment, self._weight_names(context), context.baseline, context.baseline_title
        )
        return Worksheet(formulas, "", table, blanks)

    @override
    def headline(self, result: Applied) -> str:
        return percent(result.tally.correct, result.tally.total)

    @override
    def sentences(self, result: Applied, baseline: Run | None) -> str:
        tally, output = result.tally, self.experiment.network.layers[-1]
        if not any(map(number, (*output.weights[0], *output.bias))):
            return "Every score is still 0."
        count = f"All {tally.total:,}" if tally.is_perfect else f"{tally.correct:,} of {tally.total:,}"
        before = (
            baseline.outcome.tally
            if baseline and baseline.experiment.source == self.experiment.data
            else None
        )
        if not before:
            trend = ""
        elif before.correct == tally.correct:
            trend = ", as before"
        else:
            trend = f", {'up' if tally.correct > before.correct else 'down'} from {before.correct:,}"
        pairs = zip(result.rows, worksheet_rows(self.experiment.data))
        wrong = [row.name for row, given in pairs if row.predicted != given.label]
        named = f" {listed(wrong)} {'are' if len(wrong) > 1 else 'is'} wrong."
        return f"{count} right{trend}.{named if wrong and tally.total <= ALWAYS_IN_SIGHT else ''}"

    @override
    def summary(self, result: Applied, *, is_bench: bool) -> str:
        if not is_bench:
            return f"accuracy {accuracy(result.tally)}"
        if not (held := result.held_out):
            return " · ".join([self.headline(result), *_counts(result)])
        doubt = ", perhaps once trained on" if self.experiment.is_imported else ""
        apart = f"held out {held.correct} of {held.total}{doubt}" if held.total else "none held out"
        return f"{accuracy(result.tally)} · {apart}"

    @override
    def totals(self, result: Applied, *, in_full: bool) -> list[Block]:
        parts = [f"Accuracy: {accuracy(result.tally)}"]
        if self.has_worked_rows and (in_full or not result.rows):
            parts += [part.capitalize() for part in _counts(result)]
        if result.held_out:
            parts.append(held_out_words(result.held_out, self.experiment.is_imported))
        return [Para(". ".join(parts) + ".")]

    @override
    def blocks(self, run: Run, result: Applied, context: Context) -> list[Block]:
        network, data = self.experiment.network, self.experiment.data
        if not self.has_worked_rows:
            return [_count_table(result), *self._wrong_rows(result)]
        if not result.rows:
            return [*row_listing(network, data, context.width), *self._wrong_rows(result)]
        table = result_table(
            self.experiment, run, context.baseline, self._weight_names(context), context.width
        )
        return [table, *self._wrong_rows(result), *self._answers(result), *self._worked_guess(run, result)]

    def _answers(self, result: Applied) -> list[Block]:
        told = []
        if result.collapsed is not None:
            *weights, bias = map(number, result.collapsed or ("0",))
            formula = linear(weights, arriving_names(self.experiment.network, self.experiment.data, 0), bias)
            told.append(f"As one layer: score = {formula}." if result.collapsed else NO_ONE_MAP)
        if result.midpoint:
            score, mean = map(shown, result.midpoint)
            told.append(f"Score at the class-1 midpoint: {score}. Mean of the class-1 scores: {mean}.")
        if "why" in self.experiment.ask:
            told += self._why_it_fails(result)
        return [Para(" ".join(told))] if told else []

    def _why_it_fails(self, result: Applied) -> list[str]:
        """Where the two classes' scores add up to the same, as under every affine score on XOR."""
        labelled = list(zip(result.rows, worksheet_rows(self.experiment.data)))
        classes = [[row for row, given in labelled if given.label == label] for label in (0, 1)]
        zeros, ones = (sum(number(row.score) for row in rows) for rows in classes)
        if zeros != ones or not all(classes) or any(is_rounded(row.score) for row in result.rows):
            return []
        label = int(ones <= 0)
        failing = next(row.name for row in classes[label] if row.predicted != label)
        sums = " = ".join(" + ".join(row.name for row in rows) for rows in classes)
        names = listed([row.name for row in classes[label]])
        side = "not above" if label else "above"
        return [f"{failing} fails: the scores have {sums} = {show(ones)}, so one of {names} is {side} 0."]

    def _worked_guess(self, run: Run, result: Applied) -> list[Block]:
        """The first wrong guess for a row, with its numbers put in."""
        wrong = next((mark.asked for mark in run.marks if mark.asked.row and not mark.is_right), None)
        network = self.experiment.network
        if not wrong or len(network.hidden) > 1 or network.features:
            return []
        row, given = next(
            pair
            for pair in zip(result.rows, worksheet_rows(self.experiment.data))
            if pair[0].name == wrong.row
        )

        def sums(layer: Layer, values: Sequence[str]) -> str:
            def terms(weights: Sequence[str], bias: str) -> list[str]:
                products = [
                    f"{shown(w)}·({v})" if "-" in v else f"{shown(w)}·{v}" for w, v in zip(weights, values)
                ]
                return products if bias == "0" else [*products, shown(bias)]

            return ", ".join(signed_sum(terms(*unit)) for unit in zip(layer.weights, layer.bias))

        inputs, first = list(map(str, given.point)), network.layers[0]
        if wrong.is_class:
            arriving = list(map(shown, row.hidden)) or inputs
            return [Para(f"{row.name}: score = {sums(network.layers[-1], arriving)} = {shown(row.score)}.")]
        worked = f"{activation_title(first.activation)}({sums(first, inputs)})"
        return [Para(f"{row.name}: h = {worked} = {shown_vector(row.hidden)}.")]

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
                data = loading.load(source)
            except loading.DataGone as gone:
                return [Para(f"{gone} The counts were recorded with the run.")]
            wrong = (~evaluate.rows_right(network, data)[: data.used]).nonzero()[0]
            names = [data.name(row) for row in wrong[: NAMED_WRONG_ROWS // 2].tolist()]
        more = tally.total - tally.correct - len(names)
        return [Para(f"Wrong rows: {', '.join(names)}{f' and {more:,} more' if more else ''}.", "wrong")]


def _count_table(result: Applied) -> Table:
    def row(name: TableCell, right: int, wrong: int) -> list[TableCell]:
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


def _counts(result: Applied) -> list[str]:
    counts = result.confusion
    parts = [
        f"class 0: {counts.zeros_right} right, {counts.zeros_wrong} wrong",
        f"class 1: {counts.ones_right} right, {counts.ones_wrong} wrong",
    ]
    return [*parts, f"{counts.too_close} {TOO_CLOSE}"] if counts.too_close else parts
