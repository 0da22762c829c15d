"""A list of one-line options."""

from typing import override

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widgets import OptionList

from xor_tui.text import Line
from xor_tui.tui.painter import Painter


class Options(OptionList):
    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.painter = painter
        self._shown: object = None

    def show(self, lines: list[Line], highlighted: int | None) -> None:
        if (lines, self.painter.look) != self._shown:
            self._shown = lines, self.painter.look
            self.set_options([self.painter.content([(" ", ""), *line]) for line in lines])
        self.highlighted = highlighted
        self.scroll_to_highlight()

    @override
    def render_line(self, y: int) -> Strip:
        """Textual marks the cursor by colour alone, and leaves `reverse` out of an option's style."""
        strip = super().render_line(y)
        if not self.has_focus or y + self.scroll_offset.y != self.highlighted:
            return strip
        marker = Segment(*self.painter.painted(("›", "key")))
        return Strip([marker, *strip.crop(1).apply_style(Style(reverse=True))])
