"""A question with a typed answer. A refused answer stays, to be mended."""

from collections.abc import Callable
from typing import override

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input

from xor_tui.errors import LabError, Refusal
from xor_tui.text import abridged, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import Dialog
from xor_tui.tui.widgets.entry import Entry
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines, entitle

LONGEST_ANSWER = 1000
WIDTH = 64


class Prompt(Dialog):
    def __init__(
        self,
        controller: Controller,
        question: str,
        then: Callable[[str], object],
        answer: str = "",
        problem: str = "",
    ) -> None:
        super().__init__(controller)
        self._question, self._then, self._answer, self._problem = question, then, answer, problem

    @override
    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            entitle(box, self.controller, "Question", is_focused=True)
            box.styles.width = WIDTH + 4
            above, below = Lines(self.controller), Lines(self.controller)
            above.lines = [*abridged(wrap(self._question, WIDTH), 8), []]
            below.lines = wrap(self._problem, WIDTH, "wrong")[:6]
            above.styles.height, below.styles.height = len(above.lines), len(below.lines)
            yield from (above, Entry(self._answer), below, KeyLine(self.controller))

    def on_mount(self) -> None:
        self.query_one(KeyLine).offer([("Enter", "accept"), ("Esc", "cancel")])

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close()
        self.controller.attempt(lambda: self._deliver(event.value))

    def _deliver(self, answer: str) -> None:
        try:
            if len(answer) > LONGEST_ANSWER:
                raise Refusal(f"The limit here is {LONGEST_ANSWER:,} characters.")
            self._then(answer)
        except (LabError, OSError) as error:
            self.controller.open(Prompt(self.controller, self._question, self._then, answer, str(error)))
