"""The fold, scrubbed and played: through the layers, and between a run and its baseline."""

from dataclasses import dataclass
from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.actions import running
from xor_tui.text import Line, packed
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.run_picture import RunPicture
lazy from xor_tui.views.pictures import fold

NOTCH = 1 / 8
SECONDS_A_STAGE = 1.5


@dataclass
class Track:
    end: int
    at: float


class FoldScreen(RunPicture):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", f"scrub({-NOTCH})"),
        Binding("right", f"scrub({NOTCH})"),
        Binding("home", "scrub(-100)"),
        Binding("end", "scrub(100)"),
        Binding("up", "choose_track(0)"),
        Binding("down", "choose_track(-1)"),
        Binding("space", "play"),
    ]
    which = "fold"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        assert self.subject
        self._network, self._data = self.subject.network, self.subject.data
        self._baseline = running.fold_baseline(self.lab)
        last = len(fold.stage_names(self._network)) - 1
        self._stages, self._blend = Track(last, last), Track(1, 1)
        self._tracks = [self._stages]
        if self._baseline and fold.can_blend(self._network, self._baseline):
            self._tracks.append(self._blend)
        self._track = self._tracks[-1]

    def action_choose_track(self, index: int) -> None:
        self._track = self._tracks[index]
        self.action_scrub(0)

    def action_scrub(self, by: float) -> None:
        self.pause()
        self._track.at = min(max(0, round((self._track.at + by) / NOTCH) * NOTCH), self._track.end)
        self.controller.redraw()

    def action_play(self) -> None:
        track = self._track
        start = track.at % track.end

        def move(seconds: float) -> bool:
            track.at = min(track.end, start + seconds / SECONDS_A_STAGE)
            return track.at < track.end

        self.play_or_pause(move)

    @override
    def draw(self, width: int, height: int) -> None:
        position, blend, look = self._stages.at, self._blend.at, self.look

        def build() -> list[Line]:
            figure = fold.fold(self._network, self._data, position, self._baseline, blend)
            return [*figure.draw(width, height - 1, look), *packed(figure.key(look), width)[:1]]

        key = self, position, blend, width, height, look
        built = self.controller.jobs.value("fold", key, build, quick=self.is_quick, stale_for=self)
        keys = [
            ("Enter", "back"),
            ("Space", "pause" if self.is_playing else "play"),
            ("←→", "back and forth"),
        ]
        if len(self._tracks) > 1 and isinstance(built, list):
            row, built = int(self._track is self._blend), list(built)
            built[row] = [("› ", "key"), *built[row][1:]]
            keys.append(("↑↓", "layers, or runs"))
        self.put(self.tabs, built, [*keys, *self.marking])
