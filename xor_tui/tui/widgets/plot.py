"""The plot. Until a step has a result, its place holds the step's text."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from xor_tui.actions import running
from xor_tui.text import Line, side_by_side, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Panel
from xor_tui.views.blocks import paragraphs, to_lines
from xor_tui.views.figures import main_figure, other_plane

LEAST_WIDTH_FOR_TWO = 90


class Plot(Panel, Lines, can_focus=True):
    topic = "Plot"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "enlarge")]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller

    @property
    def _has_result(self) -> bool:
        lab = self.controller.lab
        return bool(lab.shown or lab.now.workspace.is_live or lab.now.course.runs_in(lab.now.step))

    def action_enlarge(self) -> None:
        self.controller.attempt(lambda: self.controller.command("fold" if self._has_result else "guide"))

    def on_resize(self) -> None:
        self.controller.attempt(bool)

    def follow(self) -> None:
        if self.size.area:
            self.keys = (("Enter", "fold, network" if self._has_result else "text and goals"),)
            self.show(self._figure(*self.size) if self._has_result else self._step_text(*self.size))

    def _step_text(self, width: int, height: int) -> list[Line]:
        lines = to_lines(paragraphs(self.controller.lab.now.step.text), width)
        lines = lines if len(lines) <= height else [line for line in lines if line]
        self.caption = "This step" if len(lines) <= height else "This step · more: Esc, Enter"
        return lines

    def _figure(self, width: int, height: int) -> list[Line]:
        lab, look = self.controller.lab, self.controller.look
        now, in_view = lab.now, running.in_view(lab)
        run = None if now.workspace.is_live and not lab.shown else in_view()
        experiment = run.experiment if run else now.workspace.experiment()
        baseline, view = lab.baseline_of(run), now.workspace.view
        wants_both = now.lesson.both_planes or width >= LEAST_WIDTH_FOR_TWO

        def build() -> tuple[str, list[Line]]:
            figure = main_figure(in_view(), baseline, view)
            if wants_both and (other := other_plane(in_view(), view)):
                half = (width - 1) // 2
                both = side_by_side([(each.draw(half, height, look), half) for each in (other, figure)])
                return f"{other.title} → {figure.title.lower()}", both
            return figure.title, figure.draw(width, height, look)

        key = run and run.id, experiment, baseline and baseline.id, view, width, height, wants_both, look
        built = self.controller.jobs.value("plot", key, build, quick=experiment.is_quick)
        if not isinstance(built, tuple):
            self.caption = ""
            return wrap(built or "Drawing...", width, "dim")
        self.caption, lines = built
        if run and not lab.shown and run.experiment != now.experiment:
            self.caption = f"Earlier settings: {running.title_of(lab, run)}"
        elif run:
            self.caption += f", {running.title_of(lab, run)}"
        return lines
