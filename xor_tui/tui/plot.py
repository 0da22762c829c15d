"""The plot. Until a step has a result, its place holds the step's text."""

from xor_tui.actions import running
from xor_tui.text import Line, side_by_side, wrap
from xor_tui.tui.keys import Key
from xor_tui.tui.panel import Panel
from xor_tui.views.blocks import paragraphs, to_lines


class Plot(Panel):
    topic = "Plot"

    @property
    def _has_result(self) -> bool:
        now = self.lab.now
        return bool(self.lab.shown or now.workspace.is_live or now.course.runs_in(now.step))

    def press(self, key: Key) -> bool:
        if key.name == "enter":
            self.session.command("plot" if self._has_result else "guide")
        return key.name == "enter"

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        self.keys = (("Enter", "larger"),) if self._has_result else (("Enter", "text and goals"),)
        return self._figure(width, height) if self._has_result else self._step_text(width, height)

    def _step_text(self, width: int, height: int) -> list[Line]:
        lines = to_lines(paragraphs(self.lab.now.step.text), width - 2)
        lines = lines if len(lines) <= height else [line for line in lines if line]
        self.title, self.note = "This step", "Ctrl+G: more" * (len(lines) > height)
        return [[(" ", ""), *line] for line in lines]

    def _figure(self, width: int, height: int) -> list[Line]:
        lab, now, in_view = self.lab, self.lab.now, running.in_view(self.lab)
        run = None if now.workspace.is_live and not lab.shown else in_view()
        experiment = run.experiment if run else now.workspace.experiment()
        baseline, view = lab.baseline_of(run), now.workspace.view
        wants_both = now.lesson.both_planes or width >= 110

        def build() -> tuple[str, str, list[Line]]:
            from xor_tui.views.figures import main_figure, other_plane

            figure = main_figure(in_view(), baseline, view)
            if wants_both and (other := other_plane(in_view(), view)):
                halves = [(each.draw(width // 2 - 1, height), width // 2 - 1) for each in (other, figure)]
                return f"{other.title} → {figure.title.lower()}", "", side_by_side(halves)
            return figure.title, figure.legend, figure.draw(width - 1, height)

        key = run and run.id, experiment, baseline and baseline.id, view, width, height, wants_both
        built = self.session.jobs.value("plot", key, build, quick=experiment.is_quick)
        if not isinstance(built, tuple):
            self.title = self.note = ""
            return wrap(built or "Drawing...", width, "dim", " ")
        title, legend, lines = built
        is_earlier = run and not lab.shown and run.experiment != now.experiment
        self.title = f"{title}, {running.title_of(lab, run)}" if run else title
        self.title = f"Earlier settings: {running.title_of(lab, run)}" if run and is_earlier else self.title
        self.note = ", ".join(legend.split(", ")[:2]).replace(" class 1", " 1")
        return lines
