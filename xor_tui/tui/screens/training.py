"""Training as it goes."""

from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.experiments.run import Run
from xor_tui.experiments.training_session import TrainingSession
from xor_tui.text import Line
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.training_picture import TrainingPicture
from xor_tui.tui.widgets.panel import Keys


class TrainingScreen(TrainingPicture):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "close"),
        Binding("left", "do('rewind', 'rewind')"),
        Binding("right", "do('epoch', '')"),
        Binding("space,ctrl+t", "do('train', 'seed')"),
    ]

    def __init__(self, controller: Controller, session: TrainingSession) -> None:
        super().__init__(controller)
        self.training = session

    def action_do(self, before_the_end: str, after: str) -> None:
        if command := after if self.training.finished else before_the_end:
            self.controller.attempt(lambda: self.controller.command(command))

    @override
    def state(self) -> tuple[Run | None, Line, Keys]:
        session = self.training = (
            self.lab.training or self.training
        )  # a change that was tried takes its place
        if session.finished:
            is_batch = session.experiment.recipe.seeds > 1
            state, keys = "finished", [("Space", "open a seed" if is_batch else "replay")]
        elif session.is_running:
            state, keys = "running", [("Space", "pause"), ("→", "one epoch")]
        else:
            state, keys = "paused", [("Space", "go on"), ("→", "one epoch")]
        return session.as_run(), [(f"[ Training · {state} ]", "focus")], [*keys, ("←", "rewind")]
