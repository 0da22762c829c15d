"""The one Textual widget. It is handed whole frames, and repaints only the rows that differ."""

from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from xor_tui.charset import Charset
from xor_tui.text import USER, Line, line_width

# A mid blue and a mid orange: apart for colour-blind readers, and legible on dark and light.
BLUE, ORANGE = "color(32)", "color(166)"
STYLES = {
    "title": "bold",
    "bold": "bold",
    "dim": "dim",
    "border": "dim",
    "focus": f"bold reverse {BLUE}",
    "cursor": "reverse",
    "entry": "underline",
    "button": f"underline {BLUE}",
    "key": f"bold {BLUE}",
    "goal": BLUE,
    "good": f"bold {BLUE}",
    "changed": f"bold {ORANGE}",
    "wrong": f"bold {ORANGE}",
    "class0": BLUE,
    "class1": ORANGE,
    "region": f"dim {ORANGE}",
}


@cache
def _style(names: str, has_colour: bool) -> Style:
    style = Style.parse(" ".join(STYLES.get(name, "") for name in names.split()).strip() or "none")
    return style if has_colour else style.without_color


def _shows_on_blanks(style: Style) -> bool:
    return bool(style.reverse or style.underline)


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { width: 1fr; height: 1fr; }"

    def __init__(self, charset: Charset) -> None:
        super().__init__()
        self._charset = charset
        self._rows: list[tuple[Line, Line]] = []
        self._strips: list[Strip] = []
        self._width = 0

    def _strip(self, line: Line) -> Strip:
        shown, has_colour = self._charset.shown, self._charset.has_colour
        segments: list[Segment] = []
        for text, names in line:
            style = _style(names, has_colour)
            if text.isspace() and not _shows_on_blanks(style):
                # Blanks look the same in any colour, and joining the run before saves escape codes.
                last = (segments and segments[-1].style) or Style.null()
                style = Style.null() if _shows_on_blanks(last) else last
            if text:
                segments.append(Segment(shown(text, USER in names), style))
        return Strip(segments)

    def show(self, lines: list[Line], over: list[Line], width: int, height: int) -> None:
        top = (height - len(over)) // 2
        blank: list[Line] = [[]] * height
        rows = list(zip((lines + blank)[:height], (blank[:top] + over + blank)[:height]))
        is_resized = (width, height) != (self._width, len(self._rows))
        if is_resized:
            self._width, self._strips = width, [Strip.blank(width)] * height
        regions = []
        for y, row in enumerate(rows):
            if not is_resized and row == self._rows[y]:
                continue
            strip = self._strip(row[0]).adjust_cell_length(width, Style.null())
            if row[1]:
                cover = self._strip(row[1])
                left = (width - cover.cell_length) // 2
                strip = Strip.join([strip.crop(0, left), cover, strip.crop(left + cover.cell_length, width)])
            old, self._strips[y] = self._strips[y], strip.simplify()
            regions.append(Region(0, y, max(1, width - _shared_ending(old, self._strips[y])), 1))
            self._place_cursor(row, y, width)
        self._rows = rows
        if is_resized or regions:
            self.refresh(*([] if is_resized else regions))

    def _place_cursor(self, row: tuple[Line, Line], y: int, width: int) -> None:
        """The terminal's own cursor is hidden, but an input method opens its window there."""
        line = row[1] or row[0]
        for place, (_, style) in enumerate(line):
            if "cursor" in style:
                left = (width - line_width(line)) // 2 if row[1] else 0
                self.app.cursor_position = Offset(left + line_width(line[:place]), y)

    def render_lines(self, crop: Region) -> list[Strip]:
        blank = Strip.blank(crop.width)
        rows = range(crop.y, crop.bottom)
        return [
            self._strips[y].crop_extend(crop.x, crop.right, None) if y < len(self._strips) else blank
            for y in rows
        ]

    @property
    def text(self) -> str:
        return "\n".join(strip.text for strip in self._strips)


def _shared_ending(old: Strip, new: Strip) -> int:
    """How many cells at the end of a row need not be sent again."""
    cells = 0
    for before, after in zip(reversed(old), reversed(new)):
        if before != after:
            break
        cells += after.cell_length
    return cells
