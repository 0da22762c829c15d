"""Two plots side by side."""

from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.actions import running
from xor_tui.text import Line, one_line, packed, side_by_side, wrap
from xor_tui.tui.screens.run_picture import RunPicture
lazy from xor_tui.views.run_figures import pairs


class LargePlots(RunPicture):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)"),
        Binding("right,space", "turn(1)"),
    ]
    which = "plots"
    _pair = 0

    def action_turn(self, by: int) -> None:
        self._pair += by
        self.controller.redraw()

    @override
    def draw(self, width: int, height: int) -> None:
        lab, pair, look = self.lab, self._pair, self.look
        baseline, view = lab.baseline_of(self.run), lab.now.workspace.view

        def build() -> list[Line]:
            shown = self.in_view()
            titles = running.title_of(lab, shown), running.title_of(lab, baseline or shown)
            found = pairs(shown, baseline, view, titles)
            figures = found[pair % len(found)]
            words = wrap(figures[-1].words, width)[:3]
            each, rows = (width + 2) // len(figures) - 2, height - 2 - len(words)
            plots = (
                ([[(one_line(one.title), "bold")], *one.draw(each, rows, look)[:rows]], each)
                for one in figures
            )
            key = max((figure.key(look) for figure in figures), key=len)
            return [*side_by_side(plots, gap=2), *packed(key, width)[:1], *words]

        built = self.controller.jobs.value(
            "large", (self, pair, width, height, look), build, quick=self.is_quick
        )
        self.put(self.tabs, built, [("Enter", "back"), ("←→", "what it stands beside"), *self.marking])
