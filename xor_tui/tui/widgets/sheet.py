"""The table while it has the focus: rows to look into, or blanks to guess in."""

from functools import partial
from typing import override

from textual import events
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from xor_tui.actions import running
from xor_tui.experiments.guesses import Guessable
from xor_tui.tui.controller import Controller
from xor_tui.tui.table_content import WORKING, TableContent, before_a_run, of_the_result
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.writing import typed_text


class Sheet(Panel, DataTable[object]):
    topic = "Table"

    def __init__(self, controller: Controller) -> None:
        super().__init__(cell_padding=0)
        self.controller, self.lab = controller, controller.lab
        self.content = self._filled = TableContent()
        self._made_for: object = None
        self._blank: Guessable | None = None  # where typing goes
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
            if self._is_worksheet:
                self.content = before_a_run(lab.now, width, is_guessing=self._is_guessing)
            else:
                self.content = of_the_result(self.controller, width)
        self.caption, blanks = self.content.title, self._blanks
        self.display = self.screen.focused is self and bool(self.content.rows)
        if self.display and self._filled is not self.content:
            self._fill(self.content)
        if blanks:
            self._blank = self._blank if self._blank in blanks else blanks[0]
            self.cursor_coordinate = Coordinate(*self._place)
            self.enter, self.keys = "" if self._blank == blanks[-1] else "next blank", (("type", "a guess"),)
        else:
            self.enter, self.keys = "" if self._is_worksheet else "details", (("↑↓", "row"),)

    @property
    def _blanks(self) -> list[Guessable]:
        """Across each row in turn."""
        return list(self.content.blanks.values())

    @property
    def _place(self) -> tuple[int, int]:
        return next(place for place, blank in self.content.blanks.items() if blank == self._blank)

    def _fill(self, content: TableContent) -> None:
        old, self._filled = self._filled, content
        self.cursor_type = "cell" if content.blanks else "row"
        if (old.header, len(old.rows), old.widths) == (content.header, len(content.rows), content.widths):
            for y, (before, after) in enumerate(zip(old.rows, content.rows)):
                for x in (x for x in range(len(after)) if before[x] != after[x]):
                    self.update_cell_at(Coordinate(y, x), self.controller.text(after[x]))
            return
        row, widths = self.cursor_row, content.widths
        self.clear(columns=True)
        self.show_header = bool(content.header)
        for column, (name, width) in enumerate(zip(content.header or [""] * len(widths), widths)):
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
        text, key, blanks = typed_text(event), event.key, self._blanks
        if not (self._blank and self._blank in blanks):
            return
        following = blanks.index(self._blank) + {"tab": 1, "enter": 1, "shift+tab": -1}.get(key, len(blanks))
        if 0 <= following < len(blanks):
            self.controller.attempt(partial(self._turn_to, blanks[following]))
        elif text or key in ("backspace", "ctrl+backspace", "delete"):
            self.controller.attempt(partial(self._type, text, key))
        elif key in ("up", "down", "left", "right", "home", "end"):
            self.controller.attempt(partial(self._move, key))
        else:
            return
        event.stop().prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.controller.attempt(partial(self._type, " ".join(event.text.split()), ""))

    def _type(self, text: str, key: str) -> None:
        if not (self._blank and self._blank in self._blanks):
            return
        typed = self.lab.remembered(self.lab.now.guess_key(self._blank.fact))
        if key == "delete" or (text and self._is_fresh):
            typed = ""
        self.lab.guess(self._blank.fact, typed + text if text else typed[:-1])
        self._is_fresh = False

    def _turn_to(self, blank: Guessable) -> None:
        self.settle()
        self._blank = blank

    def _move(self, key: str) -> None:
        places, (row, column) = self.content.blanks, self._place
        row += {"up": -1, "down": 1, "home": -len(places), "end": len(places)}.get(key, 0)
        column += {"left": -100, "right": 100}.get(key, 0)
        self._turn_to(places[min(places, key=lambda place: (abs(place[0] - row), abs(place[1] - column)))])

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        clicked = self.content.blanks.get(event.coordinate, self._blank)
        self.controller.attempt(partial(self.go_to, clicked))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        ui, shown = self.controller.ui, self.lab.shown
        if shown and event.cursor_row >= self.content.worked_rows:
            self.controller.attempt(partial(running.show_details, ui, shown))
        elif not self._is_worksheet:
            self.controller.attempt(partial(running.show_arithmetic, ui, event.cursor_row))
