"""What the table holds: a worksheet before a run, and the result after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xor_tui.actions import running
from xor_tui.experiments.guesses import Guessable
from xor_tui.lab.current_step import CurrentStep
from xor_tui.text import USER, Line, fit, line_width, masked, wrap
from xor_tui.tui.controller import Controller
from xor_tui.views.documents.blocks import Para, Table, to_lines
from xor_tui.views.presenters import presenter
from xor_tui.views.results import is_stored, result_sheet, set_up
from xor_tui.views.worksheet import worksheet

SHOWN_OF_GUESS = 16
MOST_NOTE_LINES = 2
MOST_ROWS_IN_SIGHT = 9


@dataclass(frozen=True)
class TableContent:
    title: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Line]] = ()
    note: Sequence[Line] = ()
    blanks: dict[tuple[int, int], Guessable] = field(default_factory=dict)
    worked_rows: int = 0  # how many of the rows have arithmetic

    @cached_property
    def widths(self) -> list[int]:
        """With the gap after each column."""
        return [max(map(line_width, column)) + 2 for column in zip(*self._cells)]

    @property
    def _cells(self) -> list[Sequence[Line]]:
        return [*[[[(name, "dim")] for name in self.header]] * bool(self.header), *self.rows]

    @cached_property
    def lines(self) -> list[Line]:
        return [
            [span for cell, width in zip(row, self.widths) for span in fit(cell, width)]
            for row in self._cells
        ]


WORKING = TableContent(rows=[[[("Working...", "dim")]]])


def before_a_run(now: CurrentStep, width: int, *, is_guessing: bool) -> TableContent:
    """Blanks are there when they are asked for, and the rows once the step has had a result."""
    sheet = worksheet(now, with_blanks=is_guessing or bool(now.guesses))
    note = wrap(sheet.intro, width, "dim") if sheet.intro else []
    if not (sheet.blanks or sheet.questions or (sheet.table and now.runs)):
        return TableContent("" if note else sheet.title, note=note)
    header, *spans = sheet.table.cells() if sheet.table else [[]]
    rows, blanks = [[[span] for span in row] for row in spans], dict(sheet.blanks)
    columns = max(2, len(header))
    for blank in sheet.questions:
        blanks[len(rows), columns - 1] = blank
        label = blank.fact if header else blank.prompt
        rows.append([*([] for _ in range(columns - 2)), [(label, "")], []])
    for (row, column), blank in blanks.items():
        typed = masked(now.guesses.get(blank.fact, "")[-SHOWN_OF_GUESS:])
        rows[row][column] = [(typed, USER) if typed else ("_", "dim")]
    return TableContent(sheet.title, [text for text, _ in header], rows, note, dict(sorted(blanks.items())))


def of_the_result(controller: Controller, width: int) -> TableContent:
    lab = controller.lab
    now, shown, in_view = lab.now, lab.shown, running.in_view(lab)
    baseline = lab.baseline_of(shown)
    experiment = shown.experiment if shown else now.workspace.experiment()

    def build() -> TableContent:
        sheet = result_sheet(now.course, in_view(), baseline, width)
        if not (table := next((each for each in sheet.blocks if isinstance(each, Table)), None)):
            return TableContent(sheet.title)
        # Where a table comes first, a line or two may follow it. All else is under its details.
        rest = sheet.blocks[1:] if table is sheet.blocks[0] else []
        if not now.workspace.is_bench and sheet.worked_rows <= MOST_ROWS_IN_SIGHT:  # it marks them itself
            rest = [each for each in rest if not (isinstance(each, Para) and each.style == "wrong")]
        note = [line for line in to_lines(rest, width) if line]
        if table.width > width or len(note) > MOST_NOTE_LINES:
            return TableContent(sheet.title, (), [[line] for line in to_lines([table, *rest], width) if line])
        header, *rows = table.cells()
        cells = [[[span] for span in row] for row in rows]
        return TableContent(sheet.title, [text for text, _ in header], cells, note, {}, sheet.worked_rows)

    if shown and presenter(shown.experiment).figure_is_table:
        return TableContent(f"Run {now.course.number(shown)} · {set_up(now.course, shown)}".strip(" ·"))
    if shown and is_stored(shown):
        return build()
    key = shown and shown.id, experiment, baseline and baseline.id, width
    built = controller.jobs.value("sheet", key, build, quick=experiment.is_quick)
    if isinstance(built, TableContent):
        return built
    return TableContent(rows=[[line] for line in wrap(built, width, "dim")]) if built else WORKING
