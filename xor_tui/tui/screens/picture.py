"""A screen that is one picture, with a title above it and its keys below."""

from collections.abc import Sequence

from textual.app import ComposeResult

from xor_tui.plots.look import Look
from xor_tui.text import Line, one_line, side_by_side, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import Dialog
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Keys
from xor_tui.views.blocks import Figure


class PictureScreen(Dialog):
    is_animated = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._picture, self._keys = Lines(controller, id="picture"), KeyLine(controller)

    def compose(self) -> ComposeResult:
        yield from (self._picture, self._keys)

    def on_resize(self) -> None:
        self.controller.attempt(bool)

    def follow(self) -> None:
        self.draw(max(80, self.app.size.width) - 2, max(23, self.app.size.height) - 2)

    def draw(self, width: int, height: int) -> None:
        """Make the picture, and `put` it."""

    def put(self, title: str, built: list[Line] | str | None, keys: Keys) -> None:
        """`built` is what `Jobs.value` gives."""
        lines = built if isinstance(built, list) else wrap(built or "Drawing...", 78, "dim")
        self._picture.show([[(f" {one_line(title)} ", "focus")], *lines])
        self._keys.offer([("Esc", "back"), *keys])


def row_of(figures: Sequence[Figure], width: int, height: int, look: Look) -> list[Line]:
    each = (width + 2) // len(figures) - 2
    titled = (
        [[(one_line(figure.title), "bold")], *figure.draw(each, height - 1, look)] for figure in figures
    )
    return side_by_side([(lines, each) for lines in titled], gap=2)


def legend_of(figures: Sequence[Figure], look: Look) -> Line:
    return max((figure.key(look) for figure in figures), key=len)
