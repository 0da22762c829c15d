"""Styled lines from the views, shown as they are: nothing in them is parsed as markup."""

from typing import override
from weakref import WeakKeyDictionary

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from xor_tui.text import Line, one_line
from xor_tui.tui.painter import Painter

_titles: WeakKeyDictionary[Widget, object] = WeakKeyDictionary()  # setting one repaints the whole widget


def entitle(widget: Widget, painter: Painter, title: str, *, is_focused: bool = False) -> None:
    """Focus has brackets as well as a style."""
    title = one_line(title)
    span = (f"[ {title} ]", "focus") if is_focused else (title and f" {title} ", "")
    if _titles.get(widget) != (span, painter.look):
        _titles[widget] = span, painter.look
        widget.border_title = painter.content([span])


class Lines(ScrollView, can_focus=False):
    def __init__(self, painter: Painter, *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.painter = painter
        self.lines: list[Line] = []
        self._look = painter.look

    def show(self, lines: list[Line], room: int | None = None) -> None:
        """Only the rows that differ are painted again."""
        before, self.lines = self.lines, lines
        if self.styles.overflow_y != "hidden":
            # Setting it lays the screen out again, so it stays 0 for as long as nothing can scroll.
            self.virtual_size = Size(0, len(lines) if room is None or len(lines) > room else 0)
        # While it is hidden it has no rows to compare, and would come back showing the old ones.
        if self._look != self.painter.look or (not self.size.area and lines != before):
            self._look = self.painter.look
            self.refresh()
            return
        top, (width, height) = self.scroll_offset.y, self.size
        rows = (y for y in range(height) if before[top + y : top + y + 1] != lines[top + y : top + y + 1])
        if regions := [Region(0, y, width, 1) for y in rows]:
            self.refresh(*regions)

    @override
    def render_line(self, y: int) -> Strip:
        place = y + self.scroll_offset.y
        line = self.lines[place] if place < len(self.lines) else []
        segments = [Segment(*self.painter.painted(span)) for span in line]
        return Strip(segments).adjust_cell_length(self.size.width, Style.null())
