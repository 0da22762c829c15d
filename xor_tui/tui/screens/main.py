"""The panels' places, and which has the focus."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import LabScreen
from xor_tui.tui.widgets.form import Form
from xor_tui.tui.widgets.heading import Heading
from xor_tui.tui.widgets.history import History
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.knobs import Knobs
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.plot import Plot
from xor_tui.tui.widgets.prediction import Prediction
from xor_tui.tui.widgets.sheet import Sheet

LEAST_SHEET_ROWS = 5


class MainScreen(LabScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back"),
        Binding("tab", "move_focus(1)"),
        Binding("shift+tab", "move_focus(-1)"),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._heading, self._keys = Heading(controller), KeyLine(controller)
        self._knobs, self.prediction = Knobs(controller), Prediction(controller)
        self._plot, self._history = Plot(controller), History(controller)
        self.sheet, self._note = Sheet(controller), Lines(controller, id="note")
        self._left = Vertical(self._knobs, self.prediction, id="left")
        self._table = Vertical(self._note, self.sheet, id="table")
        self._form: Form | None = None

    def compose(self) -> ComposeResult:
        upper = Horizontal(self._left, self._plot, id="upper")
        yield Vertical(self._heading, upper, self._table, self._history, self._keys, id="lab")

    def on_mount(self) -> None:
        self.begin_step()

    def on_resize(self) -> None:
        self.controller.attempt(bool)

    @property
    def panel(self) -> Panel:
        return self.focused if isinstance(self.focused, Panel) else Panel()

    def _panels(self) -> list[Widget]:
        """In the order of Tab."""
        left: list[Widget] = [*self._form.fields] if self._form else [self._knobs, self.prediction]
        return [*left, self.sheet, self._plot, self._history]

    def action_move_focus(self, by: int) -> None:
        order = self._panels()
        place = order.index(self.focused) if self.focused in order else 0
        self.set_focus(order[(place + by) % len(order)])

    def watch_focused(self, left: Widget | None, _: Widget | None) -> None:
        """A refusal is said, but the focus still moves: it is never trapped."""
        if self.is_mounted:
            self.controller.attempt(left.settle if isinstance(left, Panel) else bool, may_move_focus=False)

    def begin_step(self) -> None:
        self.close_form()
        self._knobs.row = 0
        self.sheet.go_to(None)
        self.set_focus(self._knobs if self.lab.now.workspace.first_focus == "settings" else self.prediction)
        self.follow()

    def action_back(self) -> None:
        self.controller.attempt(self.close_form if self._form else self.controller.open_menu)

    def toggle_form(self) -> None:
        if self._form:
            self.close_form()
            return
        self._form = form = Form(self.controller)
        self._knobs.display = self.prediction.display = False
        unanswered = (each for each in form.fields if not self.lab.journal.text(each.field.key).strip())
        mounted, first = self._left.mount(form), next(unanswered, form.fields[0])

        async def enter() -> None:
            await mounted
            self.set_focus(first)

        self.controller.hold_keys_for(enter())

    def close_form(self) -> None:
        if form := self._form:
            self._form = None
            self._knobs.display = self.prediction.display = True
            self.set_focus(self.prediction)
            form.remove()

    def follow(self) -> None:
        for widget in self._panels():
            if isinstance(widget, Panel) and widget.is_attached:
                widget.follow()
                framed = self._table if isinstance(widget, Sheet) else widget
                entitle(framed, self.controller, widget.caption, is_focused=widget is self.focused)
        self._note.show(list(self.sheet.content.note))
        self._share_height()
        self._heading.follow(self.panel.question, is_in_form=bool(self._form))
        chords = [("^R", "run"), ("^N", "next step")]
        if self.lab.now.workspace.is_live:
            chords = [("^T", "train"), ("^R", "record")]
        back = "close form" if self._form else "menu, hint, help"
        self._keys.offer([("Esc", back), chords[0], ("Tab", "next"), *self.panel.keys, *chords[1:]])

    def _share_height(self) -> None:
        """The table and the settings take what they need, within reason, and the plot takes the rest."""
        height, content = max(23, self.app.size.height), self.sheet.content
        needed = bool(content.header) + len(content.rows) + len(content.note)
        most = LEAST_SHEET_ROWS if self.lab.now.workspace.is_live else max(7, height // 4)
        table, history = max(LEAST_SHEET_ROWS, min(needed, most)), max(1, (height - 18) // 6)
        upper = height - 6 - table - history
        heights = {
            self._table: table + 1,
            self._note: len(content.note),
            self._history: history + 1,
            self._knobs: min(len(self._knobs.lines) + 1, upper - 3),
        }
        for widget, rows in heights.items():
            if widget.styles.height is None or widget.styles.height.cells != rows:
                widget.styles.height = rows
