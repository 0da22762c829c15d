"""Every run of the lesson. Moving the cursor shows a run again."""

from xor_tui.actions import running
from xor_tui.experiments.run import Run
from xor_tui.model.numbers import counted
from xor_tui.text import Line, styled
from xor_tui.tui.boxes import position
from xor_tui.tui.keys import Key, moved, scrolled
from xor_tui.tui.panel import Panel
from xor_tui.views.blocks import Cell, Table
from xor_tui.views.results import headline, set_up


class History(Panel):
    topic = "History"
    keys = (("↑↓", "show a run"), ("Enter", "options"))
    top = 0

    @property
    def _row(self) -> int:
        runs, shown = self.lab.now.course.runs, self.lab.shown
        return next(
            (row for row in range(len(runs) - 1, -1, -1) if not shown or runs[row] is shown), len(runs) - 1
        )

    def press(self, key: Key) -> bool:
        runs = self.lab.now.course.runs
        row = moved(key, self._row, len(runs), 10)
        if runs and key.name == "enter":
            running.offer_run(self.session, runs[self._row])
        elif runs and row is not None:
            self.lab.show(runs[row] if self.lab.shown or key.name not in ("up", "down") else runs[-1])
        else:
            return False
        return True

    def _cells(self, run: Run) -> list[Cell]:
        now = self.lab.now
        changed = ", ".join(change.label for change in now.course.changes_of(run)[:4])
        notes = ["baseline"] * (run is now.baseline) + [f"changed {changed}"] * bool(changed)
        return [
            (f"run {now.course.number(run)}", "bold"),
            headline(run),
            set_up(now.course, run),
            (", ".join(notes), "dim"),
        ]

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        runs, row = self.lab.now.course.runs, self._row
        self.top = scrolled(self.top, row, len(runs), height)
        self.title, self.note = (
            f"History · {counted(len(runs), 'run')}",
            position(self.top, height, len(runs)),
        )
        if not runs:
            return [[(" Your runs will be listed here.", "dim")]]
        lines = Table([""] * 4, [self._cells(run) for run in runs[self.top : self.top + height]]).lines()[1:]
        return [
            [("›", "key"), *styled(line[:1], "cursor"), *line[1:]]
            if is_focused and place == row
            else [(" ", ""), *line]
            for place, line in enumerate(lines, self.top)
        ]
