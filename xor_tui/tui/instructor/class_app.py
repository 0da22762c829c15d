"""What the instructor's two screens share."""

from collections.abc import Callable
from typing import ClassVar, override

from textual import events
from textual.binding import Binding, BindingType
from textual.driver import Driver

from xor_tui.actions.ui import do_nothing
from xor_tui.errors import failure_of
from xor_tui.text import Line, Span, fit, line_width
from xor_tui.tui.painter import Painter
from xor_tui.tui.terminal.app import TerminalApp


class ClassApp(TerminalApp, inherit_bindings=False):
    CSS_PATH: ClassVar = ["../lab.tcss", "class.tcss"]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]

    def __init__(self, painter: Painter, driver: type[Driver] | None = None) -> None:
        super().__init__(painter.look.colours, driver)
        self.painter = painter
        self.message: Span | None = None  # until the next key
        self.set_class(painter.charset.is_ascii, "-ascii")

    def follow(self) -> None:
        """Bring what is shown up to date."""

    def attempt(self, act: Callable[[], object] = do_nothing) -> None:
        if failure := failure_of(act):
            self.message = str(failure), "wrong"
        self.follow()

    @override
    async def let_through(self, event: events.Event) -> bool:
        if self.message and isinstance(event, events.Key):
            self.message = None
            self.follow()
        return await super().let_through(event)

    def on_resize(self) -> None:
        self.call_after_refresh(self.attempt)


def apart(left: Line, right: Line, width: int) -> Line:
    return [(" ", ""), *fit(left, width - line_width(right) - 3), (" ", ""), *right]
