"""A screen that is one picture, with a title above it and its keys below."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar, override

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer

from xor_tui.data.source import table_rows
from xor_tui.experiments.kind import Subject
from xor_tui.plots.look import Look
from xor_tui.text import Line, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import Dialog
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Keys
lazy from xor_tui.views.pictures.scatter import NAMED_POINTS

FRAME_SECONDS = 0.04


class PictureScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "close"), Binding("w", "mark_wrong")]
    is_animated = True
    _marks_wrong = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._picture, self._keys = Lines(controller, id="picture"), KeyLine(controller)
        self._player: Timer | None = None

    @override
    def compose(self) -> ComposeResult:
        yield from (self._picture, self._keys)

    def on_resize(self) -> None:
        self.controller.redraw()

    @property
    def room(self) -> tuple[int, int]:
        return max(80, self.app.size.width) - 2, max(23, self.app.size.height) - 2

    @property
    def look(self) -> Look:
        return replace(self.controller.look, marks_wrong=self._marks_wrong)

    def can_mark(self, subject: Subject | None) -> bool:
        """Whether its rows are dots, among which the wrong ones are marked only on request."""
        return bool(subject and self.look.paints and not 0 < len(table_rows(subject.data)) <= NAMED_POINTS)

    def action_mark_wrong(self) -> None:
        self._marks_wrong = not self._marks_wrong
        self.controller.redraw()

    @override
    def follow(self) -> None:
        self.draw(*self.room)

    def draw(self, width: int, height: int) -> None:
        """Make the picture, and `put` it."""

    def put(self, title: Line, built: list[Line] | str | None, keys: Keys) -> None:
        """`built` is what `Jobs.value` gives. `keys` start with Enter, and only the next three are named."""
        lines = built if isinstance(built, list) else wrap(built or "Drawing...", 78, "dim")
        self._picture.show([title, *lines])
        self._keys.offer(keys[:4])

    @property
    def is_playing(self) -> bool:
        return self._player is not None

    def play_or_pause(self, move: Callable[[float], bool]) -> None:
        """`move` gets the seconds since the start, and says whether there is more.

        The clock sets the pace, so a slow link or machine drops frames and queues none.
        """
        started = time.monotonic()

        def frame() -> None:
            if not move(time.monotonic() - started):
                self.pause()
            if self.controller.has_room_for_a_frame or not self.is_playing:
                self.controller.redraw()

        if self.is_playing:
            self.pause()
        elif move(0):
            self._player = self.set_interval(FRAME_SECONDS, frame)
        self.controller.redraw()

    def pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None
