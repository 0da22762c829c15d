"""The network of the run in view, to walk through."""

from typing import override

from textual import events

from xor_tui.tui.network_walk import Walk
from xor_tui.tui.screens.run_picture import RunPicture


class NetworkScreen(RunPicture):
    which = "diagram"
    _walk = Walk()

    def on_key(self, event: events.Key) -> None:
        if self.subject and (walk := self._walk.after(event.key, self.subject)):
            event.stop()
            self._walk = walk
            self.controller.redraw()

    @override
    def draw(self, width: int, height: int) -> None:
        walk, subject, look = self._walk, self.subject, self.look
        assert subject
        built = self.controller.jobs.value(
            "network",
            (subject, walk, width, height, look),
            lambda: walk.lines(subject, width, height, look),
            quick=self.is_quick,
            stale_for=self,
        )
        self.put(self.tabs, built, [*walk.keys, ("Esc", "back")])
