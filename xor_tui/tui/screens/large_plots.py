"""Two plots side by side, on the whole screen."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from xor_tui.actions import running
from xor_tui.text import Line, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.picture import PictureScreen, legend_of, row_of
from xor_tui.views.figures import pairs


class LargePlots(PictureScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "close"),
        Binding("left", "turn(-1)"),
        Binding("right,tab,space", "turn(1)"),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._in_view, self._pair = running.in_view(self.lab), 0

    def action_turn(self, by: int) -> None:
        self._pair += by
        self.controller.attempt(bool)

    def draw(self, width: int, height: int) -> None:
        lab, pair, look = self.lab, self._pair, self.controller.look
        run = None if lab.now.workspace.is_live and not lab.shown else self._in_view()
        baseline, view = lab.baseline_of(run), lab.now.workspace.view

        def build() -> list[Line]:
            shown = self._in_view()
            titles = running.title_of(lab, shown), running.title_of(lab, baseline or shown)
            found = pairs(shown, baseline, view, titles)
            figures = found[pair % len(found)]
            words = wrap(figures[-1].words, width)[:3]
            return [*row_of(figures, width, height - 1 - len(words), look), legend_of(figures, look), *words]

        quick = (run.experiment if run else lab.now.workspace.experiment()).is_quick
        built = self.controller.jobs.value("large", (self, pair, width, height), build, quick=quick)
        self.put("Larger plot", built, [("←→", "what it stands beside")])
