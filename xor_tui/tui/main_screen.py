"""The panels' places, and which has the focus."""

from typing import TYPE_CHECKING

from xor_tui.errors import Refusal
from xor_tui.model.numbers import counted
from xor_tui.text import Line, Span, fit, one_line, wrap
from xor_tui.tui.boxes import EDGE, framed, key_rule, padded, rule
from xor_tui.tui.buttons import Buttons
from xor_tui.tui.history import History
from xor_tui.tui.keys import Key
from xor_tui.tui.panel import Panel
from xor_tui.tui.plot import Plot
from xor_tui.tui.settings import Settings
from xor_tui.tui.sheet import Sheet
from xor_tui.tui.writing import Answer, Prediction
from xor_tui.views.guide import advice

if TYPE_CHECKING:
    from xor_tui.tui.session import Session

HOW = {
    "next": "Now Ctrl+N.",
    "report": "Ctrl+O saves your report.",
    "explain": "Ctrl+F opens the form.",
    "reveal": "Esc, then Reveal.",
    "prove": "Esc, then Prove.",
    "train": "Ctrl+T",
    "seed": "Esc, then Open a seed.",
}
FIELDS_IN_VIEW = 5


class MainScreen:
    def __init__(self, session: "Session") -> None:
        self.session, self.lab = session, session.lab
        self.settings, self.prediction, self.buttons = (
            Settings(session),
            Prediction(session),
            Buttons(session),
        )
        self.sheet, self.plot, self.history = Sheet(session), Plot(session), History(session)
        self.form: list[Answer] = []
        self.begin_step()

    def begin_step(self) -> None:
        self.form = []
        self.settings.row = self.sheet.row = self.sheet.column = self.buttons.place = 0
        self.focus: Panel = self.settings if self.lab.now.workspace.is_live else self.prediction

    def toggle_form(self) -> None:
        self.form = [] if self.form else [Answer(self.session, field) for field in self.lab.now.fields]
        unwritten = (answer for answer in self.form if not self.lab.journal.text(answer.field.key).strip())
        self.focus = next(unwritten, self.form[0]) if self.form else self.prediction
        self._open_field = self.focus

    def press(self, key: Key) -> bool:
        if key.name in ("tab", "shift+tab"):
            left: list[Panel] = (
                [*self.form, self.sheet]
                if self.form
                else [self.settings, self.prediction, self.sheet, self.buttons]
            )
            order, leaving = [*left, self.plot, self.history], self.focus
            self.focus = order[(order.index(leaving) + (1 if key.name == "tab" else -1)) % len(order)]
            if isinstance(self.focus, Answer):
                self._open_field = self.focus
            try:
                leaving.settle()
            except Refusal as refusal:  # said, but the focus still moves: it is never trapped
                self.session.say(str(refusal), "wrong")
        elif self.focus.press(key):
            pass
        elif key.name == "escape" and self.form:
            self.toggle_form()
        else:
            return False
        return True

    def _status(self) -> Span:
        journal = self.lab.journal
        if journal.problem:
            return "NOT SAVED", "wrong"
        state = (
            "working"
            if self.session.is_working
            else "saving"
            if journal.saved_runs < len(journal.log.runs)
            else "saved"
        )
        return f"{counted(len(self.lab.now.course.runs), 'run')} · {state}", "dim"

    def _heading(self, width: int) -> list[Line]:
        now, journal, status = self.lab.now, self.lab.journal, self._status()
        place = (
            ""
            if now.workspace.is_live
            else f" · {now.lesson.id}, step {now.step_number} of {len(now.lesson.steps)}"
        )
        title = [
            (f" {one_line(now.step.title)}", "title"),
            (place, "dim"),
            (" · met" * now.course.is_met(now.step), "good"),
        ]
        task = self.focus.field.prompt if isinstance(self.focus, Answer) else now.step.task
        advised = advice(self.lab, HOW)
        text, style = self.session.message or (advised.told, advised.style)
        if journal.problem and not self.session.message:
            text, style = f"Not saved: {journal.problem}. Retrying. Ctrl+O still gives your report.", "wrong"
        elif self.form and not self.session.message and style == "goal":
            text = text.removesuffix(HOW["explain"])
        elif self.form and not self.session.message and advised.state == "met":
            text = "Step met. When you have finished writing, Esc closes the form."
        remark = wrap(one_line(text), width - 1, style, " ")
        lines = wrap(one_line(task), width - 1, "", " ")
        # A long remark takes the task's line, except that a question stays while it is answered.
        is_cramped = len(remark) > 1 and not isinstance(self.focus, Answer)
        return [
            [*fit(title, width - len(status[0]) - 1), status],
            *(remark if is_cramped else lines + remark)[:2],
        ]

    def _titled(self, panel: Panel, width: int, height: int) -> list[Line]:
        lines = padded(panel.lines(width, height, panel is self.focus), width, height)
        return [rule(panel.title, width, is_focused=panel is self.focus, note=panel.note), *lines]

    def _left(self, width: int, height: int) -> list[tuple[Line, bool]]:
        """Lines, and whether each is a border; the top border comes first."""
        if self.form:
            at = self.form.index(self._open_field) if isinstance(self._open_field, Answer) else 0
            start = max(0, min(at - 2, len(self.form) - FIELDS_IN_VIEW))
            fields = self.form[start : start + FIELDS_IN_VIEW]
            room = height + 1 - len(fields)
            each = room // len(fields) if room >= 3 * len(fields) else 0
            stack: list[tuple[Panel, int]] = [
                (field, room - each * (len(fields) - 1) if field is self._open_field else each)
                for field in fields
            ]
        else:
            rows = min(
                self.settings.wanted_height(width), height - (3 if self.lab.now.workspace.is_live else 4)
            )
            stack = [(self.settings, rows), (self.prediction, height - rows - 2)]
        lines = [
            (line, not place)
            for panel, rows in stack
            for place, line in enumerate(self._titled(panel, width, rows))
        ]
        if not self.form:
            lines.append((fit(self.buttons.lines(width, 1, self.focus is self.buttons)[0], width), False))
        return lines

    def lines(self, width: int, height: int) -> list[Line]:
        inner, is_bench = width - 2, bool(self.lab.now.workspace.is_live)
        left = min(56, max(37, inner * 2 // 5))
        room = height - 7  # less the heading and four borders
        wanted = self.sheet.prepare(inner, self.focus is self.sheet)
        sheet = max(5, min(wanted, 5 if is_bench and room < 24 else room - 10, 17))
        history = max(1, min(room - sheet - 9, 1 if is_bench and room < 24 else max(2, room // 6)))
        upper = room - sheet - history
        lines = self._heading(width)
        lines += [[]] * (3 - len(lines))
        for place, ((near, is_border), far) in enumerate(
            zip(self._left(left, upper), self._titled(self.plot, inner - left - 1, upper))
        ):
            corners = "┌┬┐" if not place else "├┤│" if is_border else "│││"
            lines.append(framed(corners[0], [*near, (corners[1], "border"), *far], corners[2]))
        for panel, rows in ((self.sheet, sheet), (self.history, history)):
            border, *body = self._titled(panel, inner, rows)
            lines += [framed("├", border, "┤"), *([EDGE, *line, EDGE] for line in body)]
        chords = (
            [("^T", "train"), ("^R", "record")]
            if is_bench
            else [("^R", "run"), ("^N", "next step"), ("^F", "explain")]
        )
        keys = [
            ("Esc", "close form" if self.form else "menu, hint, help"),
            ("Tab", "next"),
            *self.focus.keys,
            *chords,
        ]
        return [*lines, framed("└", key_rule(keys, inner), "┘")]
