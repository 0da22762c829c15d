"""Where the student is, and whether the work is saved."""

from xor_tui.lab.moments import Home, case_in, is_in_step
from xor_tui.model.numbers import counted
from xor_tui.text import Line, fit, line_width, one_line
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.lines import Lines
from xor_tui.views.faces.course import MOST_DOTS, WELCOME, dots

MOST_SPACED = 7


class HeadingBar(Lines):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller
        self.title: str = ""
        self._place: Line = []
        self.below: list[Line] = []

    def follow(self) -> None:
        lab = self.controller.lab
        now, moment = lab.now, lab.moment
        self.title, self._place = now.step.title, [(f"{counted(len(now.course.runs), 'run')} · ", "dim")]
        if isinstance(moment, Home):
            self.title, self._place = WELCOME, []
        elif (case := case_in(moment)) and case.review:
            self.title, self._place = "Review: an idea that you missed, until it has been right twice", []
        elif not is_in_step(moment):
            self.title, self._place = now.lesson.title, [*dots(now.course), (" · ", "dim")]
        elif now.workspace.has_steps:
            steps = len(now.lesson.steps)
            progress = dots(now.course, now.step_number) if steps <= MOST_DOTS else []
            progress = [(text + " " * (steps <= MOST_SPACED), style) for text, style in progress]
            self._place = [
                *progress,
                (f" {now.lesson.id.lower()}, step {now.step_number} of {steps} · ", "dim"),
            ]
        self.follow_saving()

    def follow_saving(self) -> None:
        state = "working" if self.controller.is_working else self.controller.lab.saving.status
        status = ("NOT SAVED ", "wrong") if state == "failed" else (state.ljust(7), "dim")
        right = [*self._place, status]
        title = fit([(f" {one_line(self.title)}", "title")], max(80, self.app.size.width) - line_width(right))
        self.show([[*title, *right], *self.below])
