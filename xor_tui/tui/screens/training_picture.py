"""What the screens of a training and of its replay share."""

from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.actions import trying
from xor_tui.experiments.run import Run
from xor_tui.experiments.train import as_trained
from xor_tui.text import Line, one_line
from xor_tui.tui.screens.picture import PictureScreen
from xor_tui.tui.widgets.panel import Keys
from xor_tui.views import training_page
from xor_tui.views.documents.blocks import Figure


class TrainingPicture(PictureScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "turn(1)"),
        Binding("shift+tab", "turn(-1)"),
        Binding("t", "try"),
        Binding("question_mark", "read"),
    ]
    turns = 0

    def state(self) -> tuple[Run | None, str, Keys]:
        """The moment to draw, the title, and the keys, Enter first."""
        raise NotImplementedError

    def starts(self) -> Figure | None:
        """The grid of a batch that has ended, while it is in view."""
        return None

    def view_of(self, run: Run, ahead: int = 0) -> training_page.TrainingView:
        views = training_page.choices_for(run)
        return views[(self.turns + ahead) % len(views)]

    def action_turn(self, by: int) -> None:
        self.turns += by
        self.controller.redraw()

    def action_try(self) -> None:
        if trying.failure_in_view(self.lab):
            self.controller.attempt(lambda: self.controller.command("try"))

    @override
    def draw(self, width: int, height: int) -> None:
        (run, title, keys), look, starts = self.state(), self.look, self.starts()
        if not run:
            self.put([(title, "title")], None, keys)
            return
        view = self.view_of(run)
        hints: Line = [("?", "key"), (" details", "dim")]
        if view != "starts" and self.can_mark(run.subject):
            hints += [("  w", "key"), (" wrong rows", "dim")]

        def build() -> list[Line]:
            figures = training_page.figures_for(run, view, starts, height)
            heading = [(title, "title"), (f"   {one_line(figures[0].title)}", "")]
            return [heading, *training_page.page(run, figures, hints, width, height, look)]

        key = self, title, run.outcome, width, height, view, look, starts and starts.title
        built = self.controller.jobs.value("training", key, build, stale_for=self)
        diagnosis = (result := as_trained(run.outcome)) and result.diagnosis
        if diagnosis and diagnosis.remedy and trying.failure_in_view(self.lab):
            keys = [*keys[: 3 if starts else 2], ("t", "try the change")]
        heading, built = (built[0], built[1:]) if isinstance(built, list) else ([(title, "title")], built)
        self.put(heading, built, [*keys, ("Tab", self.view_of(run, 1))])
