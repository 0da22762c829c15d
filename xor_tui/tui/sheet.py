"""The table: a worksheet before a run, and the result after it."""

from dataclasses import dataclass

from xor_tui.actions import running
from xor_tui.experiments.guesses import Guessable
from xor_tui.text import USER, Line, masked, wrap
from xor_tui.tui.boxes import position
from xor_tui.tui.keys import HORIZONTAL, Key, moved, scrolled
from xor_tui.tui.panel import Panel
from xor_tui.views.blocks import Cell, Table, to_lines
from xor_tui.views.results import is_stored, result_sheet
from xor_tui.views.worksheet import worksheet


@dataclass(frozen=True)
class Content:
    title: str
    header: list[Line]
    rows: list[Line]
    worked_rows: int = 0  # how many of the rows have arithmetic


class Sheet(Panel):
    topic = "Table"
    row = column = top = 0
    _is_fresh = True  # the first letter in a cell replaces what is there
    _content = Content("", [], [])

    @property
    def _is_worksheet(self) -> bool:
        return not self.lab.shown and not self.lab.now.workspace.is_live

    def _blanks(self) -> list[list[Guessable]]:
        rows: dict[str, list[Guessable]] = {}
        for each in self.lab.now.guessables:
            rows.setdefault(each.row or each.fact, []).append(each)
        return list(rows.values())

    def _blank(self) -> Guessable | None:
        if not (blanks := self._blanks()):
            return None
        row = blanks[min(self.row, len(blanks) - 1)]
        return row[min(self.column, len(row) - 1)]

    def go_to(self, fact: str) -> None:
        for row, blanks in enumerate(self._blanks()):
            for column, blank in enumerate(blanks):
                if blank.fact == fact:
                    self.row, self.column = row, column

    def settle(self) -> None:
        was_typing, self._is_fresh, blank = not self._is_fresh, True, self._blank()
        if was_typing and blank and blank.fact in self.lab.now.guesses:
            blank.accept(self.lab.now.guesses[blank.fact])

    def press(self, key: Key) -> bool:
        blank = self._blank()
        if blank and (
            key.text.strip() or (self._is_worksheet and key.name in ("space", "backspace", "delete"))
        ):
            typed = (
                ""
                if self._is_fresh and key.text
                else self.lab.journal.get(self.lab.now.guess_key(blank.fact))
            )
            typed = typed + key.text if key.text else typed[:-1] if key.name == "backspace" else ""
            self.lab.guess(blank.fact, typed.replace("\n", " "))
            self._is_fresh = False
            return True
        count = len(self._blanks() if self._is_worksheet else self._content.rows) or 1
        if key.name == "enter" and not self._is_worksheet:
            self._open_row()
        elif key.name == "enter":
            self.settle()
            self.row, self.column = (self.row + 1) % count, (self.column + (self.row + 1 >= count)) % 2
        elif key.name in HORIZONTAL:
            self.settle()
            self.column = int(key.name == "right")
        elif (row := moved(key, self.row, count, 4)) is not None:
            self.settle()
            self.row = row
        else:
            return False
        return True

    def _open_row(self) -> None:
        shown = self.lab.shown
        if not shown or self.row < self._content.worked_rows:
            running.show_arithmetic(self.session, self.row)
        else:
            running.show_details(self.session, shown)

    def _worksheet(self, width: int, is_focused: bool) -> Content:
        now, current = self.lab.now, self._blank()
        sheet = worksheet(now)

        def cell(blank: Guessable) -> Cell:
            typed = masked(now.guesses.get(blank.fact, ""))[-16:]
            if is_focused and blank == current:
                return f"{typed}_", f"{USER} cursor"
            return (typed, USER) if typed else ("_", "dim")

        cells = {blank.fact: cell(blank) for blank in now.guessables}
        questions = Table(
            ["", ""], [[blank.prompt, cells[blank.fact]] for blank in now.guessables if not blank.row]
        ).lines()[1:]
        if sheet.table:
            body = [list(row) for row in sheet.table.rows]
            for (row, column), blank in sheet.blanks.items():
                body[row][column] = cells[blank.fact]
            header, *rows = Table(sheet.table.header, body).lines()
            return Content(sheet.title, [header], rows + questions)
        return Content(sheet.title, wrap(sheet.intro, width, "dim"), questions)

    def _result(self, width: int) -> Content:
        lab, now, in_view = self.lab, self.lab.now, running.in_view(self.lab)
        shown = lab.shown
        experiment = shown.experiment if shown else now.workspace.experiment()
        baseline = lab.baseline_of(shown)

        def build() -> Content:
            sheet = result_sheet(now.course, in_view(), baseline, width)
            blocks = sheet.blocks
            lines = [line for line in to_lines(blocks, width) if line]
            first = blocks[0]
            is_table = isinstance(first, Table) and first.width <= width
            return Content(
                sheet.title,
                lines[:is_table],
                lines[is_table:],
                sheet.worked_rows,
            )

        key = shown and shown.id, experiment, baseline and baseline.id, width
        content = (
            build()
            if shown and is_stored(shown)
            else self.session.jobs.value("sheet", key, build, quick=experiment.is_quick)
        )
        return (
            content
            if isinstance(content, Content)
            else Content("", [], wrap(content or "Working...", width, "dim"))
        )

    def prepare(self, width: int, is_focused: bool) -> int:
        """Work out the content, and say how tall it would like to be."""
        self._content = (
            self._worksheet(width - 1, is_focused) if self._is_worksheet else self._result(width - 1)
        )
        self.keys = (
            (("↑↓←→", "move"), ("type", "a guess"))
            if self._is_worksheet
            else (("↑↓", "row"), ("Enter", "details"))
        )
        return len(self._content.header) + len(self._content.rows)

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        content = self._content
        room, self.row = height - len(content.header), max(0, min(self.row, len(content.rows) - 1))
        self.top = scrolled(self.top, self.row, len(content.rows), room)
        self.title, self.note = content.title, position(self.top, room, len(content.rows))
        shown = enumerate(content.rows[self.top : self.top + room], self.top)
        rows = [[("›" if is_focused and place == self.row else " ", "key"), *line] for place, line in shown]
        return [[(" ", ""), *line] for line in content.header] + rows
