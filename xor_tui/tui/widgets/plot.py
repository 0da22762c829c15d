"""The picture: a card's own, or the run in view."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from xor_tui.actions import running
from xor_tui.lab.moments import Predicting, Recap, Trying
from xor_tui.lab.questions import Filling
from xor_tui.text import Line, line_width, packed, side_by_side, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Panel
from xor_tui.views.documents.blocks import Figure
lazy from xor_tui.views.run_figures import in_step, main_figure, other_plane

LEAST_WIDTH_FOR_TWO = 90
LEAST_ROWS_FOR_LEGEND = 16
WITH_PANELS = ("inputs", "curve", "sigmoid", "midpoint")  # these pictures need no other plane beside them


class PlotPanel(Panel, Lines, can_focus=True):
    topic = "Plot"
    enter = "fold, network"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "enlarge")]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller
        self._own: Callable[[], Figure | None] | None = None
        self._shows_run = False

    def aim(self, own: Callable[[], Figure | None] | None, *, is_at_desk: bool) -> None:
        lab = self.controller.lab
        has_result = bool(lab.shown or lab.now.follows or lab.now.runs) and lab.now.step.picture != "none"
        self._own, self._shows_run = own, is_at_desk and has_result
        self.display, self.can_focus = bool(own or self._shows_run), self._shows_run

    def action_enlarge(self) -> None:
        self.controller.attempt(lambda: self.controller.command("fold"))

    def follow_at(self, width: int, height: int) -> None:
        """It is told its size, so that it is drawn once and not again after the layout."""
        if self.display:
            self.show(self._figure(width, height) if self._shows_run else self._card_figure(width, height))

    def _card_figure(self, width: int, height: int) -> list[Line]:
        lab, look, own = self.controller.lab, self.controller.look, self._own
        now = lab.now

        def build() -> tuple[str, list[Line]]:
            if not (figure := own and own()):
                return "", []
            key = packed(figure.key(look), width - 1)
            lines = [*figure.draw(width - 1, height - len(key), look), *key]
            margin = (" " * ((width - max(map(line_width, lines), default=0)) // 2), "")
            return figure.title, [[margin, *line] for line in lines]

        # The givens, and a proof's picture, stay as they are from one moment to the next.
        moment: object = None if isinstance(lab.moment, Trying | Predicting) else lab.moment
        if isinstance(moment, Filling):
            moment = moment.line.show or moment.work.proof.show
        key = now.lesson.id, now.step.id, moment, now.experiment, width, height, look
        is_quick = not isinstance(moment, Recap) or all(run.experiment.is_quick for run in now.course.runs)
        built = self.controller.jobs.value("plot", key, build, quick=is_quick)
        self.caption, lines = built if isinstance(built, tuple) else ("", wrap(built or "", width, "dim"))
        return lines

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
