"""Counts of starts as bars, one a row."""

from collections.abc import Callable
from dataclasses import dataclass

from xor_tui.plots.look import Look
from xor_tui.text import Line


def bar(share: float, width: int, style: str, mark: str = "█") -> Line:
    """Even the smallest share shows."""
    cells = max(round(share * width), 1 if share else 0)
    return [(mark * cells, style), (" " * (width - cells), "")]


def _length(cells: float, look: Look) -> str:
    """To an eighth of a cell where the font allows. What rounds to nothing is still a sliver."""
    if look.dots == "braille":
        whole, eighths = divmod(max(round(8 * cells), cells > 0), 8)
        return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()
    return ("#" if look.dots == "ascii" else "█") * round(cells) or "." * (cells > 0)


@dataclass(frozen=True)
class Bars:
    measure: str  # what the bars' names are
    counts: Callable[[int], list[tuple[str, int]]]  # each bar's name and count, from the most bars wanted
    apart: str = ""  # the name of the bar of those that failed

    def style(self, name: str) -> str:
        return "wrong" if name == self.apart else "good" if self.apart else "dim"

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        found = self.counts(max(3, min(height - 1, 12)))
        left = max(len(self.measure), *(len(name) for name, _ in found))
        most = max(count for _, count in found)
        room = max(1, width - left - len(f" │ {most:,}"))
        axis = "|" if look.dots == "ascii" else "│"
        return [[(f"{self.measure:>{left}} {axis}starts", "dim")]] + [
            [
                (f"{name:>{left}} {axis}", "dim"),
                (_length(count * room / most, look), self.style(name)),
                (f" {count:,}", ""),
            ]
            for name, count in found
        ]

    def key(self, look: Look) -> Line:
        return []
