"""Every run of the lesson. Moving the cursor shows a run again."""

from functools import partial

from textual import events
from textual.widgets import OptionList

from xor_tui.actions import running
from xor_tui.experiments.run import Run
from xor_tui.model.numbers import counted
from xor_tui.text import width_of
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.options import Options
from xor_tui.tui.widgets.panel import Panel
from xor_tui.views.documents.blocks import Table, TableCell
from xor_tui.views.results import changes_text, headline, set_up

MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**6), "end": 10**6}
LISTED = 12  # around the cursor: OptionList would measure each of ten thousand runs


class History(Panel, Options):
    topic = "History"
    enter = "options"
    keys = (("↑↓", "show a run"),)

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

    def follow_at(self, width: int) -> None:
        now = self.lab.now
        if (made_for := (now, self.lab.shown, self.controller.look, width)) == self._made_for:
            return
        self._made_for, runs, row = made_for, now.course.runs, self._row
        self.caption = f"History · {counted(len(runs), 'run')}"
        start = max(0, min(row - LISTED // 2, len(runs) - LISTED))
        self._listed = runs[start : start + LISTED]
        room = width - max(len(f"{len(runs)}  {headline(run)}  ") for run in self._listed)
        self.show(Table([""] * 3, [self._cells(run, room) for run in self._listed]).lines()[1:], row - start)

    def _cells(self, run: Run, room: int) -> list[TableCell]:
        now = self.lab.now
        changes = now.course.changes_of(run)
        named = ", ".join(change.label for change in changes)
        ways = [changes_text(changes), f"changed {named}", named, counted(len(changes), "change")]
        if not changes:
            step = now.course.step_of(run)
            ways = [set_up(now.course, run), step.title if step else ""]
        told = next((each for each in ways if width_of(each) <= room), "")
        return [(str(now.course.number(run)), "bold"), headline(run), (told, "" if changes else "dim")]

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
