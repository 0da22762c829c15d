"""The panels' places, and which has the focus."""

from collections.abc import Awaitable
from typing import ClassVar, override

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from xor_tui.actions.ui import do_nothing
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import LabScreen
from xor_tui.tui.widgets.diagram import DiagramPanel
from xor_tui.tui.widgets.form import ExplanationForm
from xor_tui.tui.widgets.heading import HeadingBar
from xor_tui.tui.widgets.history import History
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.knobs import Knobs
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.plot import PlotPanel
from xor_tui.tui.widgets.prediction import Prediction
from xor_tui.tui.widgets.sheet import Sheet
from xor_tui.tui.widgets.step_text import formula_lines, step_lines

LEAST_SHEET_ROWS = 5
ROWS_FOR_EVERYTHING = 34


class MainScreen(LabScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back"),
        Binding("tab", "move_focus(1)"),
        Binding("shift+tab", "move_focus(-1)"),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._heading, self._keys = HeadingBar(controller), KeyLine(controller)
        self._knobs, self.prediction = Knobs(controller), Prediction(controller)
        self._plot, self._history = PlotPanel(controller), History(controller)
        self.sheet, self._note = Sheet(controller), Lines(controller, id="note")
        self._text = Lines(controller, id="text")
        self._left = Vertical(self._knobs, self.prediction, self._text, id="left")
        self._table = Vertical(self._note, self.sheet, id="table")
        self._upper = Horizontal(self._left, self._plot, id="upper")
        self._form: ExplanationForm | None = None
        self._diagram: DiagramPanel | None = None

    @override
    def compose(self) -> ComposeResult:
        yield Vertical(self._heading, self._upper, self._table, self._history, self._keys, id="lab")

    def on_mount(self) -> None:
        self.begin_step()

    def on_resize(self) -> None:
        self.controller.redraw()

    @property
    def panel(self) -> Panel:
        return self.focused if isinstance(self.focused, Panel) else Panel()

    def _panels(self) -> list[Widget]:
        """In the order of Tab."""
        left: list[Widget] = (
            [self._knobs, self.prediction] if self.lab.now.needs_prediction else [self._knobs]
        )
        if self._form:
            left = [*self._form.fields]
        if self._diagram and not self._form:
            left.insert(0, self._diagram)
        return [*left, self.sheet, self._plot, self._history]

    def action_move_focus(self, by: int) -> None:
        order = self._panels()
        place = order.index(self.focused) if self.focused in order else 0
        following = order[(place + by) % len(order)]
        following.display = True
        self.set_focus(following)

    def watch_focused(self, left: Widget | None, _: Widget | None) -> None:
        """A refusal is said, but the focus still moves: it is never trapped."""
        if self.is_mounted:
            self.controller.attempt(
                left.settle if isinstance(left, Panel) else do_nothing, may_move_focus=False
            )

    def begin_step(self) -> None:
        self.close_form()
        self._knobs.row = 0
        self.sheet.go_to(None)
        if diagram := self._diagram:
            self._diagram = None
            diagram.remove()
        self._arrange_left()
        first = self.lab.now.workspace.first_focus
        self.set_focus(self.prediction if first == "prediction" else self._knobs)
        if first == "diagram":
            self._diagram = DiagramPanel(self.controller)
            self._enter(self._diagram, self.query_one("#lab").mount(self._diagram, before=self._upper))
        self.follow()

    def _enter(self, widget: Widget, mounted: Awaitable[None]) -> None:
        async def enter() -> None:
            await mounted
            self.set_focus(widget)

        self.controller.hold_keys_for(enter())

    def action_back(self) -> None:
        self.controller.attempt(self.close_form if self._form else self.controller.open_menu)

    def toggle_form(self) -> None:
        if self._form:
            self.close_form()
            return
        self._form = form = ExplanationForm(self.controller)
        self._arrange_left()
        due = next(each for each in form.fields if each.field == self.lab.now.field_due)
        self._enter(due, self._left.mount(form))

    def close_form(self) -> None:
        if form := self._form:
            self._form = None
            self._arrange_left()
            self.set_focus(self.prediction if self.prediction.display else self._knobs)
            form.remove()

    def _arrange_left(self) -> None:
        """The step's text takes the place of an optional prediction, or a tall window's spare rows."""
        now, is_tall = self.lab.now, self.app.size.height >= ROWS_FOR_EVERYTHING
        has_room = is_tall or not now.needs_prediction
        self._knobs.display = not self._form
        self.prediction.display = now.needs_prediction and not self._form
        self._text.display = has_room and not (self._form or self._plot.is_all_text)
        self._plot.holds_text = not self._text.display

    def _in_sight(self) -> list[Widget]:
        """The diagram needs the whole window, so it shows while it has the focus, in place of the rest."""
        diagram = self._diagram
        is_editing = bool(diagram) and self.focused is diagram
        self._upper.display = self._table.display = self._history.display = not is_editing
        if diagram:
            diagram.display = is_editing
        return [each for each in self._panels() if (each is diagram) == is_editing]

    @override
    def follow(self) -> None:
        self._arrange_left()
        for widget in self._in_sight():
            if isinstance(widget, Panel) and widget.is_attached:
                widget.follow()
                framed = self._table if isinstance(widget, Sheet) else widget
                entitle(framed, self.controller, widget.caption, is_focused=widget is self.focused)
        self._note.show(list(self.sheet.content.note))
        self._share_height()
        self.follow_heading()
        chords = [("^R", "record" if self.lab.now.step.live else "run"), ("^N", "next step")]
        if self.lab.shown:
            chords.insert(1, ("^L", "fold"))
        if self.lab.now.workspace.is_bench:
            chords = [("^T", "train"), ("^L", "fold"), ("^R", "record")]
        back = "close form" if self._form else "menu, hint"
        self._keys.offer(
            [
                ("Esc", back),
                *chords[:-1],
                ("Tab", "settings" if self.focused is self._diagram else "next"),
                *self.panel.keys,
                chords[-1],
            ]
        )

    def follow_heading(self) -> None:
        self._heading.follow(self.panel.question, is_in_form=bool(self._form))

    def _share_height(self) -> None:
        """The table and the settings take what they need, within reason, and the plot takes the rest."""
        height, content = max(23, self.app.size.height), self.sheet.content
        needed = bool(content.header) + len(content.rows) + len(content.note)
        most = LEAST_SHEET_ROWS if self.lab.now.workspace.is_bench else max(7, height // 4)
        table, history = max(LEAST_SHEET_ROWS, min(needed, most)), max(1, (height - 18) // 6)
        upper = height - 6 - table - history
        heights = {
            self._table: table + 1,
            self._note: len(content.note),
            self._history: history + 1,
            self._knobs: min(len(self._knobs.lines) + 1, upper - 3),
        }
        if self._text.display:
            width = min(max(38, 2 * self.app.size.width // 5), 60) - 1
            caption, lines = step_lines(self.lab.now, width, upper - heights[self._knobs] - 1)
            if height >= ROWS_FOR_EVERYTHING:
                lines += formula_lines(self.lab.now, width)
            entitle(self._text, self.controller, caption)
            self._text.show(lines)
            spare = upper - heights[self._knobs]
            heights[self._text] = min(len(lines) + 1, spare - 4) if self.prediction.display else spare
        for widget, rows in heights.items():
            if widget.styles.height is None or widget.styles.height.cells != rows:
                widget.styles.height = rows
