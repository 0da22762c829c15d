"""One start's training again, to play and to scrub."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.experiments.replay import Replay
from xor_tui.experiments.run import Run
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.training_picture import TrainingPicture
from xor_tui.tui.widgets.panel import Keys
from xor_tui.views.documents.blocks import Block

PLACES_A_SECOND = 12


class ReplayScreen(TrainingPicture):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "scrub(-1)"),
        Binding("right", "scrub(1)"),
        Binding("home", "scrub(-1000)"),
        Binding("end", "scrub(1000)"),
        Binding("space", "play"),
    ]

    def __init__(self, controller: Controller, replay: Replay, account: Sequence[Block]) -> None:
        super().__init__(controller)
        self._title, self._account = f"Seed {replay.seed}", account
        self._run_at = lru_cache(maxsize=1)(replay.at)
        self._place = self._last = len(replay.epochs) - 1

    def action_scrub(self, by: int) -> None:
        self.pause()
        self._place = min(max(0, self._place + by), self._last)
        self.controller.redraw()

    def action_play(self) -> None:
        start = 0 if self._place == self._last else self._place

        def move(seconds: float) -> bool:
            self._place = min(self._last, start + int(seconds * PLACES_A_SECOND))
            return self._place < self._last

        self.play_or_pause(move)

    def action_read(self) -> None:
        self.pause()
        self.controller.attempt(lambda: self.controller.ui.page(self._title, self._account))

    @override
    def state(self) -> tuple[Run | None, str, Keys]:
        keys = [
            ("Enter", "back"),
            ("Space", "pause" if self.is_playing else "play"),
            ("←→", "back and forth"),
        ]
        return self._run_at(self._place), f"{self._title}, replayed", keys
