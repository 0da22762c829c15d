"""Training as it goes, and the starts of a batch to choose from once it has ended."""

from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.actions import training
from xor_tui.experiments.run import Run
from xor_tui.experiments.training_session import TrainingSession
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.training_picture import TrainingPicture
from xor_tui.tui.widgets.panel import Keys
from xor_tui.views.diagnosis import evidence_blocks
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.results import result_blocks
from xor_tui.views.training_page import plane_width
lazy from xor_tui.views.pictures.starts import Starts, tiles_for


class TrainingScreen(TrainingPicture):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1, 0)"),
        Binding("right", "move(1, 0)"),
        Binding("up", "move(0, -1)"),
        Binding("down", "move(0, 1)"),
        Binding("space,ctrl+t", "play"),
    ]

    def __init__(self, controller: Controller, session: TrainingSession) -> None:
        super().__init__(controller)
        self.training = session
        self.turns = int(self.lab.now.step.picture == "hidden" and session.experiment.recipe.seeds == 1)
        self._chosen: int | None = None  # a place in the batch

    def _do(self, command: str) -> None:
        self.controller.attempt(lambda: self.controller.command(command))

    def action_move(self, right: int, down: int) -> None:
        if self.starts() and self._chosen is not None:
            width, height = self.room
            place = self._chosen + right + down * tiles_for(plane_width(width, height), height)[1]
            self._chosen = min(max(0, place), self.training.experiment.recipe.seeds - 1)
            self.controller.redraw()
        elif right < 0:
            self._do("rewind")
        elif right and not self.training.finished:
            self._do("epoch")

    def action_play(self) -> None:
        if self.starts() and self._chosen is not None:
            seed = self.training.experiment.recipe.seed + self._chosen
            self.controller.attempt(lambda: training.open_seed(self.controller.ui, seed))
        else:
            self._do("seed" if self.training.finished else "train")

    def action_read(self) -> None:
        if (run := self.training.as_run()) and (result := self.training.outcome):
            blocks = [*result_blocks(None, run, None, 78), *evidence_blocks(result)]
            self.controller.attempt(lambda: self.controller.ui.page("The training in full", blocks))

    @override
    def starts(self) -> Figure | None:
        session, result = self.training, self.training.outcome
        if not (result and session.finished):
            self._chosen = None
            return None
        if not (run := session.as_run()) or self.view_of(run) != "starts":
            return None
        if self._chosen is None or self._chosen >= len(result.correct):
            self._chosen = result.correct.index(min(result.correct))
        grid = Starts(result, session.experiment.data, session.trainer.network, self._chosen)
        return Figure(
            f"Each tile is one start; seed {session.experiment.recipe.seed + self._chosen} is chosen",
            grid,
        )

    @override
    def state(self) -> tuple[Run | None, str, Keys]:
        # A change that was tried takes the place of what failed.
        session = self.training = self.lab.training or self.training
        if self.starts():
            state, keys = "finished", [("Enter", "go on"), ("↑↓←→", "choose"), ("Space", "replay it")]
        elif session.finished:
            is_batch = session.experiment.recipe.seeds > 1
            state, keys = "finished", [("Enter", "go on"), ("Space", "open a seed" if is_batch else "replay")]
        else:
            state, play = ("running", "pause") if session.is_running else ("paused", "train on")
            keys = [("Enter", "back"), ("Space", play), ("←→", "rewind, one epoch")]
        return session.as_run(), f"Training · {state}", keys
