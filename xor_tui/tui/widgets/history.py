"""Every run of the lesson. Moving the cursor shows a run again."""

from functools import partial
from typing import override

from textual import events
from textual.widgets import OptionList

from xor_tui.actions import running
from xor_tui.experiments.run import Run
from xor_tui.model.numbers import counted
from xor_tui.text import Line
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.options import Options
from xor_tui.tui.widgets.panel import Panel
from xor_tui.views.documents.blocks import Table, TableCell
from xor_tui.views.results import headline, set_up

MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**6), "end": 10**6}
LISTED = 12  # around the cursor: OptionList would measure each of ten thousand runs


class History(Panel, Options):
    topic = "History"
    keys = (("↑↓", "show a run"), ("Enter", "options"))

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller, self.lab = controller, controller.lab
        self._listed: list[Run] = []
        self._made_for: object = None

    @property
    def _row(self) -> int:
        runs, shown = self.lab.now.course.runs, self.lab.shown
        rows = (row for row in reversed(range(len(runs))) if not shown or runs[row] is shown)
        return next(rows, len(runs) - 1)

    @override
    def follow(self) -> None:
        now = self.lab.now
        if (made_for := (now, self.lab.shown, self.controller.look)) == self._made_for:
            return
        self._made_for, runs, row = made_for, now.course.runs, self._row
        self.caption = f"History · {counted(len(runs), 'run')}"
        start = max(0, min(row - LISTED // 2, len(runs) - LISTED))
        self._listed = runs[start : start + LISTED]
        lines: list[Line] = [[("Your runs will be listed here.", "dim")]]
        if runs:
            lines = Table([""] * 4, [self._cells(run) for run in self._listed]).lines()[1:]
        self.show(lines, row - start if runs else None)

    def _cells(self, run: Run) -> list[TableCell]:
        now = self.lab.now
        notes = ["to compare with"] if run is now.baseline else []
        if changes := now.course.changes_of(run):
            notes.append(f"changed {', '.join(change.label for change in changes[:4])}")
        name = f"run {now.course.number(run)}"
        return [(name, "bold"), headline(run), set_up(now.course, run), (", ".join(notes), "dim")]

    def on_resize(self) -> None:
        self.scroll_to_highlight()

    def on_key(self, event: events.Key) -> None:
        if event.key in MOVES and (runs := self.lab.now.course.runs):
            event.stop()
            row = self._row
            if self.lab.shown or event.key not in ("up", "down"):  # else the first key shows the latest
                row = max(0, min(len(runs) - 1, row + MOVES[event.key]))
            self.controller.attempt(partial(self.lab.show, runs[row]))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self._listed:
            run = self._listed[event.option_index]
            self.controller.attempt(partial(running.offer_run, self.controller.ui, run))
