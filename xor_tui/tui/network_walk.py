"""Walking a network's diagram by keys: the weight that is chosen, and the row that flows through."""

from dataclasses import dataclass, field, replace

from xor_tui.experiments.kind import Subject
from xor_tui.plots.look import Look
from xor_tui.text import Line, packed
from xor_tui.views.pictures.cursor import Cursor
lazy from xor_tui.data import loading
lazy from xor_tui.views.pictures import closeups
lazy from xor_tui.views.pictures.diagram import diagram

ROW_KEYS = {"space": 1, "pagedown": 1, "pageup": -1}


@dataclass(frozen=True)
class Walk:
    cursor: Cursor = field(default_factory=Cursor)
    row: int = 0  # counted from 1, with 0 for none; it goes round
    is_close_up: bool = False

    def after(self, key: str, subject: Subject) -> Walk | None:
        """None if the key is not one of these."""
        network = subject.network
        cursor = self.cursor.within(network)
        if key in ("left", "right"):
            return replace(self, cursor=cursor.sideways(network, 1 if key == "right" else -1))
        if key in ("up", "down"):
            return replace(self, cursor=cursor.down(network, 1 if key == "down" else -1))
        if key in ROW_KEYS:
            return replace(self, row=self.row + ROW_KEYS[key], is_close_up=False)
        if key == "enter" or (key == "escape" and self.is_close_up):
            return replace(self, is_close_up=not self.is_close_up)
        return None

    @property
    def keys(self) -> list[tuple[str, str]]:
        look = "whole network" if self.is_close_up else "this unit"
        return [("Enter", look), ("↑↓←→", "walk"), ("Space", "next input")]

    def lines(self, subject: Subject, width: int, height: int, look: Look) -> list[Line]:
        network, data, cursor = subject.network, subject.data, self.cursor.within(subject.network)
        if self.is_close_up:
            figure = closeups.unit_detail(network, data, cursor.layer, cursor.unit)
        else:
            row = self.row % (len(loading.load(data)) + 1)
            figure = diagram(network, data, cursor, row - 1 if row else None)
        lines = figure.draw(width, height - 1, look)
        return [*lines, *[[]] * (height - 1 - len(lines)), *packed(figure.key(look), width)[:1]]
