"""What every kind's presenter provides. Presenters are `@final`, so mypy names a method that one lacks."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from xor_tui.data.source import source_name
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Result, Subject, Tally, Template
from xor_tui.experiments.run import Run
from xor_tui.model.network import activation_title
from xor_tui.model.numbers import percent
from xor_tui.text import Line
from xor_tui.views.documents.blocks import Block, Figure, Para, Table, to_lines
lazy from xor_tui.data import loading
lazy from xor_tui.model.view import View
lazy from xor_tui.views.pictures import planes


@dataclass(frozen=True)
class Context:
    """What stands around a result or a worksheet."""

    baseline: Run | None = None
    baseline_title: str = ""
    knob_names: tuple[str, ...] = ()  # of a single neuron's weights and bias, if each is a knob
    width: int = 100


@dataclass(frozen=True)
class Worksheet:
    title: str
    intro: str = ""
    table: Table | None = None
    blanks: dict[tuple[int, int], Guessable] = field(default_factory=dict)  # by row and column of `table`
    questions: list[Guessable] = field(default_factory=list)  # those that have no row


class Presenter[Shown: Template, Own: Result](ABC):
    figure_is_table: ClassVar[bool] = False  # so the screen need not show that twice

    def __init__(self, experiment: Shown) -> None:
        self.experiment = experiment

    @abstractmethod
    def worksheet(self, context: Context) -> Worksheet:
        """Before a run, with its blanks left empty and without its questions."""

    @abstractmethod
    def headline(self, result: Own) -> str:
        """The result in a few characters."""

    @abstractmethod
    def blocks(self, run: Run, result: Own, context: Context) -> list[Block]:
        """The table comes first, where there is one."""

    def opening(self) -> Figure | None:
        """Before a run, in place of the bare data. It gives no result away."""
        return None

    def figure(self, run: Run, result: Own, baseline: Run | None, view: View) -> Figure:
        return plane_of(run.subject, view, baseline.subject if baseline else None)

    def figures(self, run: Run, result: Own, baseline: Run | None, view: View) -> list[Figure]:
        """All that a full account shows."""
        return [self.figure(run, result, baseline, view)]

    def companions(self, result: Own) -> list[Figure]:
        """What can stand beside the figure, besides other planes."""
        return []

    def sentences(self, result: Own, baseline: Run | None) -> str:
        """What happened, in one or two plain sentences."""
        return f"Result: {self.headline(result)}."

    def summary(self, result: Own, *, is_bench: bool) -> str:
        """For a title that has a line to itself."""
        return self.headline(result)

    def totals(self, result: Own, *, in_full: bool) -> list[Block]:
        """What follows the blocks where no title says it."""
        return []

    def method(self) -> list[Block]:
        """How it was done, where the settings and the formulas leave that open."""
        return []

    def set_up(self, subject: Subject | None) -> list[str]:
        """For a run that has no settings to name."""
        parts = [source_name(source)] if (source := self.experiment.source) else []
        if subject:
            activations = dict.fromkeys(layer.activation for layer in subject.network.hidden)
            parts += [subject.network.shape, *map(activation_title, activations)]
        return parts

    @property
    def is_stored(self) -> bool:
        """Whether `blocks` can do without numpy."""
        return False

    @property
    def has_worked_rows(self) -> bool:
        """Whether each row of the first table is a row of the data, with arithmetic to show."""
        return False


def accuracy(tally: Tally) -> str:
    return f"{percent(tally.correct, tally.total)} ({tally.correct:,} of {tally.total:,})"


def held_out_words(tally: Tally, is_imported: bool) -> str:
    if not tally.total:
        return "Held out: none, because these weights were trained on those rows"
    doubt = " (imported weights may have been trained on them)" if is_imported else ""
    return f"Held out: {tally.correct} of {tally.total} right{doubt}"


def panel(title: str, *blocks: Block) -> Figure:
    """Text in a figure's place."""

    def draw(width: int, height: int) -> list[Line]:
        return [[(" ", ""), *line] for line in to_lines(blocks, width - 1)[:height]]

    return Figure(title, draw)


def plane_of(subject: Subject | None, view: View, beside: Subject | None = None) -> Figure:
    if not subject:
        return panel("No network", Para("Training diverged, so there is nothing to draw."))
    other = (beside.network, beside.data) if beside and beside.data == subject.data else None
    try:
        return planes.plane(subject.network, subject.data, view, other)
    except loading.DataGone as gone:
        return panel("No plot", Para(str(gone)))
