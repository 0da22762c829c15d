"""Counts as bars, one a row."""

from collections.abc import Callable
from dataclasses import dataclass

from xor_tui.plots.look import Look
from xor_tui.text import Line


def bar(share: float, width: int, style: str, mark: str = "█") -> Line:
    """Even the smallest share shows."""
    cells = max(round(share * width), 1 if share else 0)
    return [(mark * cells, style), (" " * (width - cells), "")]


@dataclass(frozen=True)
class Bars:
    counts: Callable[[int], list[tuple[str, int]]]  # each bar's name and count, from the most bars wanted
    apart: str = ""  # the name of the bar of those that failed

    def style(self, name: str) -> str:
        return "wrong" if name == self.apart else "good" if self.apart else "dim"

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        found = self.counts(max(3, min(height, 12)))
        left, most = max(len(name) for name, _ in found), max(count for _, count in found)
        room = max(1, width - left - len(f" │ {most}"))
        axis, block = ("|", "#") if look.dots == "ascii" else ("│", "▆" if look.dots == "braille" else "█")
        return [
            [
                (f"{name:>{left}} {axis}", "dim"),
                (block * -(-count * room // most), self.style(name)),
                (f" {count}", ""),
            ]
            for name, count in found
        ]

    def key(self, look: Look) -> Line:
        return []
