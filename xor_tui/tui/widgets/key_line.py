"""The bottom line: the keys that matter now. Textual's Footer would rebuild itself at every Tab."""

from collections.abc import Sequence

from textual import events

from xor_tui.text import Line, line_width
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Keys

NAMED_KEYS = ("esc", "tab", "enter", "space")


class KeyLine(Lines):
    _keys: Keys = ()
    _ends: Sequence[int] = ()

    def offer(self, keys: Keys) -> None:
        """As many as fit."""
        line: Line = []
        self._keys, self._ends = keys, []
        for key, meaning in keys:
            entry = [(f" {key}", "key"), (f" {meaning} ", "")]
            if key == "Enter" and not line:
                entry = [(" ", ""), (" Enter ", "enter"), (f" {meaning}  ", "bold")]
            if line_width(line + entry) - 1 <= (self.size.width or self.app.size.width):
                line += entry
            self._ends.append(line_width(line))
        self.show([line])

    def on_resize(self) -> None:
        self.offer(self._keys)

    def on_click(self, event: events.Click) -> None:
        clicked = next((key for (key, _), end in zip(self._keys, self._ends) if event.x < end), "").lower()
        if clicked in NAMED_KEYS or clicked.startswith(("^", "ctrl+")):
            name = clicked.replace("^", "ctrl+").replace("esc", "escape")
            self.app.post_message(events.Key(name, None))
