"""The prediction. While it is empty, it shows the one that was made for the run in view."""

from typing import override

from textual.content import Content

from xor_tui.text import one_line
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.writing import Writing


class Prediction(Writing):
    topic = "Prediction"
    caption = "Prediction and reason"
    keys = (("Shift+Tab", "settings"),)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.lab.now.draft_key, id="prediction")

    @override
    def follow(self) -> None:
        lab = self.controller.lab
        self.key = lab.now.draft_key
        super().follow()
        hint = "I expect ..., because ..."
        if lab.shown and lab.shown.prediction:
            said = self.controller.charset.shown(one_line(lab.shown.prediction[:600]), is_users=True)
            hint = f"Type the next one here.\nFor run {lab.now.course.number(lab.shown)} you wrote: {said}"
        self.placeholder = Content(hint)
