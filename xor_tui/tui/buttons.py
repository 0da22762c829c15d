"""The commonest commands, for those who use no chords."""

from xor_tui.text import Line
from xor_tui.tui.keys import HORIZONTAL, Key
from xor_tui.tui.panel import Panel


class Buttons(Panel):
    keys = (("←→", "choose"), ("Enter", "press"))
    place = 0

    @property
    def _names(self) -> tuple[str, ...]:
        return self.lab.now.workspace.buttons

    def press(self, key: Key) -> bool:
        if key.name in HORIZONTAL:
            self.place = (self.place + HORIZONTAL[key.name]) % len(self._names)
        elif key.name in ("enter", "space"):
            self.session.command(self._names[self.place])
        else:
            return False
        return True

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        line: Line = []
        for place, name in enumerate(self._names):
            is_current = is_focused and place == self.place
            line += [
                ("›" if is_current else " ", "key"),
                (name.title(), "cursor" if is_current else "button"),
            ]
        return [line]
