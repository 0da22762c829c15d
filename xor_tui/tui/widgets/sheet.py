"""The table: a worksheet before a run, and the result after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import override

from textual import events
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from xor_tui.actions import running
from xor_tui.experiments.guesses import Guessable
from xor_tui.text import USER, Line, line_width, masked, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.writing import typed_text
from xor_tui.views.documents.blocks import Para, Table, to_lines
from xor_tui.views.presenters import presenter
from xor_tui.views.results import is_stored, result_sheet, set_up
from xor_tui.views.worksheet import worksheet

SHOWN_OF_GUESS = 16
MOST_NOTE_LINES = 2
MOST_ROWS_IN_SIGHT = 9


@dataclass(frozen=True)
class Content:
    title: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Line]] = ()
    note: Sequence[Line] = ()
    blanks: dict[tuple[int, int], Guessable] = field(default_factory=dict)
    worked_rows: int = 0  # how many of the rows have arithmetic


WORKING = Content(rows=[[[("Working...", "dim")]]])


class Sheet(Panel, DataTable[object]):
    topic = "Table"

    def __init__(self, controller: Controller) -> None:
        super().__init__(cell_padding=0)
        self.controller, self.lab = controller, controller.lab
        self.content = Content()
        self._widths: list[int] = []
        self._made_for: object = None
        self._blank: Guessable | None = None  # where typing goes, even while a result is shown
        self._is_guessing = False
        self._is_fresh = True  # the first letter in a cell replaces what is there

    @property
    def _is_worksheet(self) -> bool:
        return not self.lab.shown and not self.lab.now.follows

    def go_to(self, blank: Guessable | None, *, is_guessing: bool = True) -> None:
        self._blank, self._is_guessing, self._is_fresh, self._made_for = blank, is_guessing, True, None

    @override
    def follow(self) -> None:
        lab, width = self.lab, max(80, self.app.size.width) - 2
        made_for = lab.now, lab.shown, width, self.controller.look
        if made_for != self._made_for or self.content is WORKING:
            self._made_for = made_for
            self._fill(self._worksheet(width) if self._is_worksheet else self._result(width))
        self.caption = self.content.title
        self.show_cursor = self.screen.focused is self and bool(self.content.rows)
        places = sorted(self.content.blanks)
        place = next((place for place in places if self.content.blanks[place] == self._blank), None)
        if place:
            self.cursor_coordinate = Coordinate(*place)
            self.enter, self.keys = "" if place == places[-1] else "next blank", (("type", "a guess"),)
        else:
            self.enter, self.keys = "" if self._is_worksheet else "details", (("↑↓", "row"),)

    def _worksheet(self, width: int) -> Content:
        """Blanks are there when they are asked for, and the rows once the step has had a result."""
        now = self.lab.now
        sheet = worksheet(now, with_blanks=self._is_guessing or bool(now.guesses))
        if not (sheet.blanks or sheet.questions or now.runs):
            sheet = replace(sheet, table=None)
        if not (sheet.table or sheet.questions):
            return Content(
                sheet.title * (not sheet.intro), (), (), wrap(sheet.intro, width, "dim") * bool(sheet.intro)
            )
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
        if self._blank not in blanks.values():
            self._blank = blanks[min(blanks)] if blanks else None
        note = wrap(sheet.intro, width, "dim") if sheet.intro else []
        return Content(sheet.title, [text for text, _ in header], rows, note, blanks)

    def _result(self, width: int) -> Content:
        lab, now, in_view = self.lab, self.lab.now, running.in_view(self.lab)
        shown = lab.shown
        baseline = lab.baseline_of(shown)
        experiment = shown.experiment if shown else now.workspace.experiment()

        def build() -> Content:
            sheet = result_sheet(now.course, in_view(), baseline, width)
            if not (table := next((each for each in sheet.blocks if isinstance(each, Table)), None)):
                return Content(sheet.title)
            # Where a table comes first, a line or two may follow it. All else is under its details.
            rest = sheet.blocks[1:] if table is sheet.blocks[0] else []
            if not now.workspace.is_bench and sheet.worked_rows <= MOST_ROWS_IN_SIGHT:  # it marks them itself
                rest = [each for each in rest if not (isinstance(each, Para) and each.style == "wrong")]
            note = [line for line in to_lines(rest, width) if line]
            if table.width > width or len(note) > MOST_NOTE_LINES:
                return Content(sheet.title, (), [[line] for line in to_lines([table, *rest], width) if line])
            header, *rows = table.cells()
            cells = [[[span] for span in row] for row in rows]
            return Content(sheet.title, [text for text, _ in header], cells, note, {}, sheet.worked_rows)

        if shown and presenter(shown.experiment).figure_is_table:
            return Content(f"Run {now.course.number(shown)} · {set_up(now.course, shown)}".strip(" ·"))
        if shown and is_stored(shown):
            return build()
        key = shown and shown.id, experiment, baseline and baseline.id, width
        built = self.controller.jobs.value("sheet", key, build, quick=experiment.is_quick)
        if isinstance(built, Content):
            return built
        return Content(rows=[[line] for line in wrap(built, width, "dim")]) if built else WORKING

    def _fill(self, content: Content) -> None:
        old, self.content = self.content, content
        header = content.header or [""] * max(map(len, content.rows), default=0)
        widths = [
            max([len(name), *(line_width(row[column]) for row in content.rows)]) + 2
            for column, name in enumerate(header)
        ]
        self.cursor_type = "cell" if content.blanks else "row"
        if (old.header, len(old.rows), self._widths) == (content.header, len(content.rows), widths):
            for y, (before, after) in enumerate(zip(old.rows, content.rows)):
                for x in (x for x in range(len(after)) if before[x] != after[x]):
                    self.update_cell_at(Coordinate(y, x), self.controller.text(after[x]))
            return
        row, self._widths = self.cursor_row, widths
        self.clear(columns=True)
        self.show_header = bool(content.header)
        for column, (name, width) in enumerate(zip(header, widths)):
            is_last = column == len(widths) - 1
            self.add_column(self.controller.text([(name, "dim")]), width=width - 2 * is_last)
        self.add_rows([self.controller.text(cell) for cell in row] for row in content.rows)
        self.move_cursor(row=row if len(old.rows) == len(content.rows) else 0)

    @override
    def settle(self) -> None:
        was_typing, self._is_fresh, guesses = not self._is_fresh, True, self.lab.now.guesses
        if was_typing and self._blank and self._blank.fact in guesses:
            self._blank.accept(guesses[self._blank.fact])

    def on_key(self, event: events.Key) -> None:
        text, key = typed_text(event), event.key
        blanks = [self.content.blanks[place] for place in sorted(self.content.blanks)]
        by = {"tab": 1, "enter": 1, "shift+tab": -1}.get(key)
        if (
            by
            and self._blank in blanks
            and self._blank
            and 0 <= (place := blanks.index(self._blank) + by) < len(blanks)
        ):
            self.controller.attempt(partial(self._turn_to, blanks[place]))
        elif blanks and (text.strip() or key in ("space", "backspace", "ctrl+backspace", "delete")):
            self.controller.attempt(partial(self._type, text, key))
        elif self.content.blanks and key in ("up", "down", "left", "right", "home", "end"):
            self.controller.attempt(partial(self._move, key))
        else:
            return
        event.stop().prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.controller.attempt(partial(self._type, " ".join(event.text.split()), ""))

    def _type(self, text: str, key: str) -> None:
        blanks = self.lab.now.guessables
        if not self.content.blanks:
            return
        self._blank = blank = self._blank if self._blank in blanks and self._blank else blanks[0]
        typed = self.lab.remembered(self.lab.now.guess_key(blank.fact))
        if key == "delete" or (text and self._is_fresh):
            typed = ""
        self.lab.guess(blank.fact, typed + text if text else typed[:-1])
        self._is_fresh = False

    def _turn_to(self, blank: Guessable) -> None:
        self.settle()
        self._blank = blank

    def _move(self, key: str) -> None:
        self.settle()
        places = sorted(self.content.blanks)
        row, column = next(place for place in places if self.content.blanks[place] == self._blank)
        row += {"up": -1, "down": 1, "home": -len(places), "end": len(places)}.get(key, 0)
        column += {"left": -100, "right": 100}.get(key, 0)
        nearest = min(places, key=lambda place: (abs(place[0] - row), abs(place[1] - column)))
        self._blank = self.content.blanks[nearest]

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        clicked = self.content.blanks.get(event.coordinate, self._blank)
        self.controller.attempt(partial(self.go_to, clicked))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        ui, shown = self.controller.ui, self.lab.shown
        if shown and event.cursor_row >= self.content.worked_rows:
            self.controller.attempt(partial(running.show_details, ui, shown))
        elif not self._is_worksheet:
            self.controller.attempt(partial(running.show_arithmetic, ui, event.cursor_row))
