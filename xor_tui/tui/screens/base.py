"""What every screen shares."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from xor_tui.tui.controller import Controller


class LabScreen(Screen[None], inherit_bindings=False):
    # Textual's own repaints the whole screen at every change of focus.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    wants_mouse = True
    is_animated = False

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller, self.lab = controller, controller.lab

    def follow(self) -> None:
        """Bring what is shown up to date with the lab."""


class Dialog(LabScreen):
    """Esc closes it, and loses nothing that the log holds."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]
    passes_chords = False  # whether a command's key closes it and runs the command

    def action_close(self) -> None:
        if self.is_active:
            self.app.pop_screen()
            self.controller.redraw()
