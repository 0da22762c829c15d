"""One of the large pictures of the run in view. Tab goes round them."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from xor_tui.actions import running
from xor_tui.actions.ui import LargePicture
from xor_tui.text import Line
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.picture import PictureScreen
from xor_tui.tui.widgets.panel import Keys

TITLES: frozendict[LargePicture, str] = frozendict(
    {"fold": "The fold", "diagram": "The network", "plots": "Larger plot"}
)


class RunPicture(PictureScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "turn_to(1)"),
        Binding("shift+tab", "turn_to(-1)"),
    ]
    which: LargePicture
    passes_chords = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        lab = self.lab
        self.subject, self.in_view = running.subject_in_view(lab), running.in_view(lab)
        self.run = None if lab.now.follows and not lab.shown else self.in_view()
        self.is_quick = (self.run.experiment if self.run else lab.now.workspace.experiment()).is_quick
        self._order = list(TITLES) if self.subject else [self.which]

    @property
    def tabs(self) -> Line:
        line = [
            (f"[ {TITLES[each]} ]", "focus") if each == self.which else (f"  {TITLES[each]}  ", "dim")
            for each in self._order
        ]
        name = running.title_of(self.lab, self.run) if self.run else "live"
        return [("Tab ", "key"), *line, (f"  {name}", "bold")]

    @property
    def marking(self) -> Keys:
        return [("w", "wrong rows")] if self.can_mark(self.subject) else []

    def action_turn_to(self, by: int) -> None:
        following = self._order[(self._order.index(self.which) + by) % len(self._order)]
        with self.app.batch_update():
            self.app.pop_screen()
            self.controller.attempt(lambda: self.controller.ui.show_picture(following))
