"""One line to type into."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input

from xor_tui.text import masked
from xor_tui.tui.widgets.writing import typed_text


class Entry(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("alt+left", "cursor_left_word"),
        Binding("alt+right", "cursor_right_word"),
        Binding("ctrl+backspace,alt+backspace", "delete_left_word"),
    ]

    def __init__(self, value: str = "") -> None:
        super().__init__(masked(value).replace("\n", " "))
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        self.on_paste(event)

    def on_paste(self, event: events.Key | events.Paste) -> None:
        """Input itself keeps only a paste's first line, and would show its control characters raw."""
        if text := typed_text(event):
            event.stop().prevent_default()
            self.replace(masked(text).strip("\n").replace("\n", " "), *self.selection)
