"""The step's questions, and the lesson's explanation."""

from functools import partial
from typing import override

from textual import events
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import RadioButton, RadioSet

from xor_tui.lessons.goals import WritingField
from xor_tui.text import one_line
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.writing import Writing


class AnswerField(Writing):
    def __init__(self, controller: Controller, field: WritingField) -> None:
        super().__init__(controller, field.key, classes="field")
        self.field, self.question = field, field.prompt

    @override
    def watch_has_focus(self, _: bool) -> None:
        self.update_node_styles()  # the field in use grows

    @override
    def follow(self) -> None:
        super().follow()
        self.caption = f"{self.field.label} · {'written' if self._seen.strip() else 'empty'}"


class Bullet(RadioButton):
    BUTTON_LEFT, BUTTON_INNER, BUTTON_RIGHT = "(", " ", ")"

    @override
    def watch_value(self) -> None:
        """Textual's own differ in colour alone."""
        super().watch_value()
        self.BUTTON_INNER = "*" if self.value else " "


class ChoiceField(Panel, RadioSet):
    topic = "Explanation"
    keys = (("↑↓", "choose"),)

    def __init__(self, controller: Controller, field: WritingField) -> None:
        labels = (Content(controller.charset.shown(one_line(each))) for each in field.choices)
        super().__init__(*map(Bullet, labels), classes="field")
        self.controller, self.field, self.question = controller, field, field.prompt

    @property
    def _chosen(self) -> int:
        text = self.controller.lab.text(self.field.key)
        return self.field.choices.index(text) if text in self.field.choices else -1

    @override
    def follow(self) -> None:
        self.caption = self.field.label
        if self._chosen >= 0 and self.is_mounted:
            self.query(Bullet)[self._chosen].value = True

    def on_key(self, event: events.Key) -> None:
        if by := {"up": -1, "left": -1, "down": 1, "right": 1, "enter": 1, "space": 1}.get(event.key):
            event.stop()
            self._choose((self._chosen + by) % len(self.field.choices) if self._chosen >= 0 else 0)

    def on_radio_set_changed(self, event: RadioSet.Changed) -> None:
        if event.index != self._chosen and event.pressed.value:
            self._choose(event.index)

    def _choose(self, index: int) -> None:
        self.controller.attempt(partial(self.controller.lab.write, self.field.key, self.field.choices[index]))


class ExplanationForm(VerticalScroll, can_focus=False):
    def __init__(self, controller: Controller) -> None:
        self.fields: list[AnswerField | ChoiceField] = [
            ChoiceField(controller, field) if field.choices else AnswerField(controller, field)
            for field in controller.lab.now.fields
        ]
        super().__init__(*self.fields)
