"""Something to read. It has no side borders and leaves the mouse to the terminal, so it copies cleanly."""

from collections.abc import Sequence
from typing import ClassVar, override

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from xor_tui.text import Line
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import Dialog
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.views.documents.blocks import Block, Heading, block_lines

WIDEST = 116
PAGES_AHEAD = 5


class Reading(Lines, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "page_down")]


class Page(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "close")]
    passes_chords = True
    wants_mouse = False

    def __init__(self, controller: Controller, title: str, blocks: Sequence[Block]) -> None:
        super().__init__(controller)
        self._title, self._blocks = title, blocks
        self._text, self._keys = Reading(controller), KeyLine(controller)
        self._lines: list[Line] = []
        self._laid_out = self._width = 0

    @override
    def compose(self) -> ComposeResult:
        with Vertical(id="page") as box:
            entitle(box, self.controller, self._title, is_focused=True)
            yield from (self._text, self._keys)

    def on_mount(self) -> None:
        self.watch(self._text, "scroll_y", self.follow)

    def on_resize(self) -> None:
        self.follow()

    @override
    def follow(self) -> None:
        """Lay out only as far as is read: a report of a thousand runs opens at once."""
        width, height = self.app.size
        if (width := max(20, min(width - 3, WIDEST))) != self._width:
            self._width, self._lines, self._laid_out = width, [], 0
        wanted = self._text.scroll_y + PAGES_AHEAD * height
        while len(self._lines) < wanted and self._laid_out < len(self._blocks):
            if self._laid_out and not isinstance(self._blocks[self._laid_out - 1], Heading):
                self._lines.append([])
            self._lines += block_lines(self._blocks[self._laid_out], width, self.controller.look)
            self._laid_out += 1
        self._text.show(list(self._lines))
        scrolling = [("↑↓", "scroll"), ("Space", "next page")] if len(self._lines) > height - 3 else []
        self._keys.offer([("Enter", "back"), *scrolling])
