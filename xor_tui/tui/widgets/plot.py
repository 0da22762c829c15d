"""The plot. Until a step has a result, it shows the givens, and the step's text if nothing else does."""

from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.actions import running
from xor_tui.text import Line, packed, side_by_side, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.step_text import step_lines
from xor_tui.views.run_figures import before_run, in_step, main_figure, other_plane

LEAST_WIDTH_FOR_TWO = 90
LEAST_PICTURE_ROWS = 6
LEAST_ROWS_FOR_LEGEND = 16
WITH_PANELS = ("inputs", "curve", "sigmoid", "midpoint")  # these pictures need no other plane beside them


class PlotPanel(Panel, Lines, can_focus=True):
    topic = "Plot"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "enlarge")]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller
        self.holds_text = True

    @property
    def _has_result(self) -> bool:
        lab = self.controller.lab
        return bool(lab.shown or lab.now.follows or lab.now.course.runs_in(lab.now.step))

    def action_enlarge(self) -> None:
        self.controller.attempt(lambda: self.controller.command("fold" if self._has_result else "guide"))

    def on_resize(self) -> None:
        self.controller.redraw()

    @override
    def follow(self) -> None:
        if self.size.area:
            self.keys = (("Enter", "fold, network" if self._has_result else "text and goals"),)
            self.show(self._figure(*self.size) if self._has_result else self._givens(*self.size))

    @property
    def is_all_text(self) -> bool:
        return not (self._has_result or self.controller.lab.now.step.picture)

    def _givens(self, width: int, height: int) -> list[Line]:
        now, look = self.controller.lab.now, self.controller.look
        self.caption, text = step_lines(now, width, height) if self.holds_text else ("", [])
        room = height - len(text)
        if not now.step.picture or room < LEAST_PICTURE_ROWS:
            return text

        def build() -> tuple[str, list[Line]]:
            drawn = ((figure.title, figure.draw(width, room, look)) for figure in before_run(now))
            return next(drawn, ("", []))

        key = now.step.picture, now.experiment, width, room, look
        built = self.controller.jobs.value("plot", key, build, quick=True)
        title, picture = built if isinstance(built, tuple) else ("", [])
        self.caption = self.caption or title
        return text + picture

    def _figure(self, width: int, height: int) -> list[Line]:
        lab, look = self.controller.lab, self.controller.look
        now, in_view = lab.now, running.in_view(lab)
        run = None if now.follows and not lab.shown else in_view()
        experiment = run.experiment if run else now.workspace.experiment()
        baseline, view = lab.baseline_of(run), now.workspace.view
        step = now.course.step_of(run) if run else now.step
        wants_both = now.lesson.both_planes or width >= LEAST_WIDTH_FOR_TWO

        def build() -> tuple[str, list[Line]]:
            seen = in_view()
            figures = in_step(step, seen, baseline, view) or [main_figure(seen, baseline, view)]
            if wants_both and len(figures) == 1 and not (step and step.picture in WITH_PANELS):
                figures = [*filter(None, [other_plane(seen, view)]), *figures]
            figures = figures[: 2 if wants_both else 1]
            below = packed(figures[-1].key(look), width)[:1] if height >= LEAST_ROWS_FOR_LEGEND else []
            each = (width + 1) // len(figures) - 1
            drawn = side_by_side([(one.draw(each, height - len(below), look), each) for one in figures])
            first, *rest = (figure.title for figure in figures)
            return " → ".join([first, *map(str.lower, rest)]), drawn + below

        key = (
            run and run.id,
            step and step.picture,
            experiment,
            baseline and baseline.id,
            view,
            width,
            height,
            wants_both,
            look,
        )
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
