"""A Textual app for slow links: keys arrive in order, and only changed cells leave.

This package alone uses Textual's private parts. tests/tui/test_borrowed.py lists each one.
"""

import os
import textwrap
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, override

from rich.color import ColorSystem
from rich.console import RenderableType
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen
from textual.scrollbar import ScrollBar, ScrollBarRender

from xor_tui.errors import unexpected
from xor_tui.tui.terminal.cells import Cells
from xor_tui.tui.terminal.gate import Gate
from xor_tui.tui.terminal.link import STATUS_QUERY, Link
from xor_tui.tui.terminal.sequences import Delivered

SMALLEST = (80, 23)
CATCH_UP_SECONDS = 0.02
COLOUR_SYSTEMS = {256: ColorSystem.EIGHT_BIT, 16: ColorSystem.STANDARD}
# Clicks and the wheel. Reports of every movement would load the link for nothing.
MOUSE_ON, MOUSE_OFF = "\x1b[?1000h\x1b[?1006h", "\x1b[?1000l\x1b[?1006l"


class WholeCellBar(ScrollBarRender):
    """Eighths of a block are missing from some fonts, and from ASCII."""

    VERTICAL_BARS = HORIZONTAL_BARS = [" "] * 8


ScrollBar.renderer = WholeCellBar


class TerminalApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, colours: int, driver_class: type[Driver] | None) -> None:
        """With no `driver_class`, Textual's own reads the keys, as on Windows."""
        super().__init__(driver_class=driver_class, ansi_color=True)
        self.animation_level = "none"
        self.gate, self.link = Gate(self), Link()
        self.cells = Cells(
            COLOUR_SYSTEMS.get(colours), can_erase=not os.environ.get("TERM", "").startswith("vt")
        )
        self.is_animating = False  # frames then wait for the link, and newer ones replace them
        self._can_query = driver_class is not None  # Textual's would type the answer out
        self._has_mouse = self._is_catching_up = False

    def on_ready(self) -> None:
        self.run_worker(self.gate.keep(), "gate")

    def on_delivered(self, _: Delivered) -> None:
        self.link.note_answer()
        if self.cells.is_behind:
            self._send()

    @override
    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.gate.queue(partial(self.let_through, event))
        elif not isinstance(event, events.AppFocus | events.AppBlur):  # Textual would drop the focus
            if isinstance(event, events.Resize):
                self.cells.start_over(*event.size)
                self.refresh()
            await super().on_event(event)

    async def let_through(self, event: events.Event) -> bool:
        """Whether it is dealt with already, so that the gate need not wait."""
        await super().on_event(event)
        return False

    def take_mouse(self, is_wanted: bool) -> None:
        """While the app has the mouse, the terminal selects text only with Shift held."""
        is_wanted &= self._running and not self._exit
        if self._driver and is_wanted != self._has_mouse:
            self._has_mouse = is_wanted
            self._driver.write(MOUSE_ON if is_wanted else MOUSE_OFF)
            self._driver.flush()

    @override
    async def _shutdown(self) -> None:
        self.take_mouse(False)
        await super()._shutdown()

    @override
    def _fatal_error(self) -> None:
        """Textual's own prints the source and its variables, which a seat has no business seeing."""
        if self._exception and not os.environ.get("XOR_TUI_DEBUG"):
            self.panic(Text(unexpected(self._exception)))
        else:
            super()._fatal_error()

    @override
    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if isinstance(renderable, LayoutUpdate | ChopsUpdate):
            for x, y, segments in _pieces(renderable):
                self.cells.put(x, y, segments)
            self._send()
        self.post_display_hook()

    def _send(self) -> None:
        if not (self._driver and self._running and not self._closed):
            return
        room = self.link.room
        if self.is_too_small:
            self._ask_for_room()
        text = self.cells.changes(room) if self.is_animating else self.cells.changes()
        asks = self.is_animating and self._can_query
        # A still screen asks nothing, so an animation that waits behind one has to ask.
        if text or (asks and self.cells.is_behind and self.link.has_unasked):
            # The cursor is hidden, but an input method opens its window there.
            x, y = self.cursor_position
            text += f"\x1b[{max(y, 0) + 1};{max(x, 0) + 1}H" + (STATUS_QUERY if asks else "")
            self.link.note_sent(len(text.encode("utf-8", "replace")), with_query=asks)
            self._begin_update()
            self._driver.write(text)
            self._end_update()
            self._driver.flush()
        if self.cells.is_behind and not self._is_catching_up:
            self._is_catching_up = True
            self.set_timer(CATCH_UP_SECONDS, self._catch_up)

    @property
    def is_too_small(self) -> bool:
        return self.size.width < SMALLEST[0] or self.size.height < SMALLEST[1]

    def _ask_for_room(self) -> None:
        """Over whatever screen there is, which goes on taking keys."""
        width, height = self.size
        text = (
            f"The lab needs {SMALLEST[0]}x{SMALLEST[1]}; this window is {width}x{height}. Enlarge it, "
            "or press Ctrl+C twice to leave, and use --plain."
        )
        lines = textwrap.wrap(text, max(1, width))
        for y in range(height):
            self.cells.put(0, y, [Segment("".join(lines[y : y + 1]).ljust(width))])

    def _catch_up(self) -> None:
        self._is_catching_up = False
        self._send()


def _pieces(update: LayoutUpdate | ChopsUpdate) -> Iterator[tuple[int, int, Iterable[Segment]]]:
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips, update.region.y):
            yield update.region.x, y, [segment for strip in strips for segment in strip]
        return
    for y, left, right in update.spans:
        for end, (x, strip) in zip(update.chop_ends[y], update.chops[y].items()):
            if strip is not None and x < right and end > left:
                first = max(left, x)
                yield first, y, strip.crop(first - x, min(right, end) - x)
