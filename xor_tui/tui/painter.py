"""From the views' styled lines to what Textual draws, within what this terminal can show."""

from rich.style import Style
from rich.text import Text
from textual.content import Content

from xor_tui.charset import Charset
from xor_tui.plots.look import Look
from xor_tui.plots.palette import style_of
from xor_tui.text import USER, Line, Span


class Painter:
    def __init__(self, charset: Charset, look: Look) -> None:
        self.charset, self.look = charset, look

    def painted(self, span: Span) -> tuple[str, Style]:
        text, names = span
        return self.charset.shown(text, USER in names), style_of(names, self.look)

    def text(self, line: Line) -> Text:
        return Text.assemble(*map(self.painted, line), no_wrap=True, end="")

    def content(self, line: Line) -> Content:
        return Content.from_rich_text(self.text(line))
