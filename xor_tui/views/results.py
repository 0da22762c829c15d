"""A run's result in words and tables, whatever its kind."""

from collections.abc import Sequence
from dataclasses import dataclass

from xor_tui.data.source import CsvFile, Source, source_name
from xor_tui.experiments.guesses import MarkedGuess
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown_vector
from xor_tui.lessons.loader import BENCH
from xor_tui.views.documents.blocks import Block, Table, TableCell
from xor_tui.views.formulas import matrix
from xor_tui.views.kinds.presenter import Context
from xor_tui.views.presenters import presenter
lazy from xor_tui.lab.compare import Change, describe_data, labelled
lazy from xor_tui.lab.course import Course
lazy from xor_tui.lab.current_step import CurrentStep

GUESS_ROOM = 60  # a guess is repeated as it was made
_STAGES = {"Wx": "Wx", "activation": "the activation", "score": "the score"}


@dataclass(frozen=True)
class ResultSheet:
    title: str
    blocks: list[Block]
    worked_rows: int = 0  # this many rows of the first block have arithmetic to show


def headline(run: Run) -> str:
    """The result in a few characters."""
    return presenter(run.experiment).headline(run.outcome)


def sentences(run: Run, baseline: Run | None) -> str:
    return presenter(run.experiment).sentences(run.outcome, baseline)


def set_up(course: Course, run: Run) -> str:
    """The settings in a line."""
    if not run.settings:
        return ", ".join(presenter(run.experiment).set_up(run.subject))

    def told(name: str, value: str) -> str:
        label, shown = labelled(course.lesson, name, value)
        is_cryptic = "_" in name or (name in course.lesson.knobs and course.lesson.knobs[name].symbol)
        return shown if shown[:1].isalpha() else f"{label.lower() if is_cryptic else name}={shown}"

    return ", ".join(told(name, value) for name, value in run.settings.items())


def is_stored(run: Run) -> bool:
    """Whether its result can be shown without numpy."""
    return presenter(run.experiment).is_stored


def result_blocks(course: Course | None, run: Run, baseline: Run | None, width: int) -> list[Block]:
    step = course and course.step_of(run)
    names = course.lesson.neuron_symbols(step) if course and step else ()
    return presenter(run.experiment).blocks(run, run.outcome, Context(baseline, "", names, width))


def result_sheet(course: Course, run: Run, baseline: Run | None, width: int) -> ResultSheet:
    shows, is_bench = presenter(run.experiment), run.lesson == BENCH
    blocks = result_blocks(course, run, baseline, width)
    parts = [f"Run {course.number(run)}" if run.id else "Live", shows.summary(run.outcome, is_bench=is_bench)]
    if run.id and len(" · ".join([*parts, set_up(course, run)])) < width - 4:
        parts.append(set_up(course, run))
    worked = len(blocks[0].rows) if shows.has_worked_rows and isinstance(blocks[0], Table) else 0
    return ResultSheet(" · ".join(parts), blocks, worked)


def live_summary(run: Run) -> str:
    return presenter(run.experiment).summary(run.outcome, is_bench=True)


def knob_matrix(now: CurrentStep) -> list[str]:
    """The matrix that the knobs make, where it is small enough to stand beside them."""
    given = now.experiment.given if now.experiment and not now.workspace.is_bench else None
    template = now.lesson.experiments[now.step.experiment].given
    if not (
        given and template and len(given.network.hidden) == 1 and len(given.network.layers[0].weights) <= 3
    ):
        return []
    entries = {entry.removeprefix("-") for row in template.network.layers[0].weights for entry in row}
    is_set_here = any(each.name in entries for each in now.controls)
    return (
        matrix(given.network.layers[0])
        if is_set_here and not (now.step.lead and entries.isdisjoint(now.step.lead))
        else []
    )


def changes_text(changes: Sequence[Change], most: int = 6) -> str:
    told = [
        f"{change.label}{':' * change.label[-1:].isdigit()} {change.before} → {change.after}"
        for change in changes[:most]
    ]
    return ", ".join(told) + (f", and {len(changes) - most} more" if len(changes) > most else "")


def data_note(data: Source) -> str:
    if isinstance(data, CsvFile):
        return f"Data: {source_name(data)}. {data.summary} SHA-256: {data.sha256}"
    return f"Data: {describe_data(data)}."


def guess_remark(run: Run) -> str:
    """How the guesses went that have no row of the table to be marked in."""

    def verdict(mark: MarkedGuess) -> str:
        if mark.is_exact:
            return "right"
        return f"{'close' if mark.is_right else 'off'}: it is {shown_vector(mark.actual, gap='')}"

    marks = (mark for mark in run.marks if not mark.asked.row)
    return " ".join(
        f"Your guess of {shown_vector(each.guess, GUESS_ROOM)} was {verdict(each)}." for each in marks
    )


def guess_table(run: Run) -> Table:
    def verdict(mark: MarkedGuess) -> TableCell:
        if mark.is_right:
            return "right" if mark.is_exact else "close enough", "good"
        return f"first went wrong at {_STAGES[mark.stage]}" if mark.stage else "wrong", "wrong"

    rows = [
        [
            mark.asked.fact,
            shown_vector(mark.guess, GUESS_ROOM),
            shown_vector(mark.actual, gap=""),
            verdict(mark),
        ]
        for mark in run.marks
    ]
    return Table(["guess for", "you said", "result", "mark"], rows)
