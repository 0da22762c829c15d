"""Training as it goes."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from xor_tui.experiments.training_session import TrainingSession
from xor_tui.text import Line, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.picture import PictureScreen, legend_of, row_of
from xor_tui.views.figures import training_figures
from xor_tui.views.results import training_text


class TrainingScreen(PictureScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "close"),
        Binding("left", "do('rewind')"),
        Binding("right", "do('epoch')"),
        Binding("space,ctrl+t", "do('train')"),
    ]

    def __init__(self, controller: Controller, live: TrainingSession) -> None:
        super().__init__(controller)
        self.live = live

    def action_do(self, command: str) -> None:
        if command == "rewind" or not self.live.finished:
            self.controller.attempt(lambda: self.controller.command(command))

    def draw(self, width: int, height: int) -> None:
        live, view, look = self.live, self.lab.now.workspace.view, self.controller.look
        run = live.as_run()

        def build() -> list[Line]:
            assert run
            *planes, loss = training_figures(run, view)
            told = [*wrap(training_text(run), width), []][:4]
            room = height - 1 - len(told)
            lower = max(7, room // 3)
            upper = row_of(planes, width, room - lower, look)
            return [*told, *upper, legend_of(planes, width, look), *row_of([loss], width, lower, look)]

        key = self, live.outcome, width, height
        built = self.controller.jobs.value("training", key, build, stale_for=self) if run else None
        keys = [("Space", "pause" if live.is_running else "go on"), ("→", "one epoch"), ("←", "rewind")]
        if live.finished:
            self.put([("[ Training · finished ]", "focus")], built, keys[-1:])
        else:
            self.put([(f"[ Training · {'running' if live.is_running else 'paused'} ]", "focus")], built, keys)
