"""Plots side by side, each under its title."""

from dataclasses import dataclass

from xor_tui.plots.look import Look
from xor_tui.plots.plot import Plot, joined
from xor_tui.text import Line, one_line, side_by_side, wrap

NARROWEST = 25
GAP = 1


@dataclass(frozen=True)
class TitledPlot:
    title: str
    plot: Plot
    style: str = "bold"
    footnotes: tuple[str, ...] = ()  # shown below, where there is room


def panels_that_fit(width: int) -> int:
    return max(1, (width + GAP) // (NARROWEST + GAP))


def in_a_row(panels: list[TitledPlot], width: int, height: int, look: Look, footer: int = 0) -> list[Line]:
    """`footer` rows are kept for the footnotes."""
    each = (width + GAP) // len(panels) - GAP
    columns = []
    for panel in panels:
        title = [("   " + one_line(panel.title), panel.style)]
        notes = [[("   " + note, "")] for note in panel.footnotes[:footer]]
        columns.append(([title, *panel.plot.draw(each, height - 1 - footer, look), *notes], each))
    return side_by_side(columns, GAP)


@dataclass(frozen=True)
class Panels:
    """Where they do not all fit, the last ones are shown."""

    panels: tuple[TitledPlot, ...]
    heading: str = ""

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        above = wrap(self.heading, width)[: max(0, min(3, height - 9))] if self.heading else []
        if panels_that_fit(width) == 1 or len(self.panels) == 1:
            return above + self.panels[-1].plot.draw(width, height - len(above), look)
        return above + in_a_row(
            list(self.panels[-panels_that_fit(width) :]), width, height - len(above), look
        )

    def key(self, look: Look) -> Line:
        entries = (tuple(entry) for panel in self.panels for entry in panel.plot.entries(look))
        return joined([list(entry) for entry in dict.fromkeys(entries)])
