"""The places to write: the prediction, and the fields of the explanation form."""

from typing import TYPE_CHECKING

from xor_tui.lessons.goals import Field
from xor_tui.lessons.knobs import Knob
from xor_tui.text import USER, Line, one_line, wrap
from xor_tui.tui.keys import HORIZONTAL, Key
from xor_tui.tui.panel import Panel

if TYPE_CHECKING:
    from xor_tui.tui.session import Session


class Prediction(Panel):
    topic = "Prediction"
    keys = (("Shift+Tab", "settings"),)

    def press(self, key: Key) -> bool:
        return self.session.editor(self.lab.now.draft_key).press(key)

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        self.title = "Prediction and reason"
        editor, shown = self.session.editor(self.lab.now.draft_key), self.lab.shown
        if shown and not editor.read():  # the recorded one, to hold against its result
            said = (
                f"For run {self.lab.now.course.number(shown)} you wrote: {one_line(shown.prediction[:600])}"
            )
            return [
                *editor.lines(width, 1, is_focused, "Type the next one here."),
                *wrap(said, width - 1, f"{USER} dim", " "),
            ]
        return [
            [(" ", ""), *line]
            for line in editor.lines(width - 1, height, is_focused, "I expect ..., because ...")
        ]


class Answer(Panel):
    """One field of the form."""

    topic = "Explanation"

    def __init__(self, session: "Session", field: Field) -> None:
        super().__init__(session)
        self.field = field
        self.keys = (("←→", "choose"),) if field.choices else ()

    def press(self, key: Key) -> bool:
        field = self.field
        if not field.choices:
            return self.session.editor(field.key).press(key)
        if key.name not in (*HORIZONTAL, "enter", "space"):
            return False
        knob = Knob(field.label, "", "choice", field.choices)
        self.lab.write(field.key, knob.moved(self.lab.journal.text(field.key), HORIZONTAL.get(key.name, 1)))
        return True

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        text = self.lab.journal.text(self.field.key)
        self.title = self.field.label
        self.note = one_line(text)[:12] if self.field.choices else "written" if text.strip() else "empty"
        if self.field.choices:
            choices = [
                [(f" ({'•' if each == text else ' '}) {one_line(each)}", "bold" if each == text else "")]
                for each in self.field.choices
            ]
            claim = wrap(self.field.prompt, width - 1, "", " ")
            return claim + choices if len(claim + choices) <= height else choices
        editor = self.session.editor(self.field.key)
        return [[(" ", ""), *line] for line in editor.lines(width - 1, height, is_focused)] if height else []
