"""The Textual app: keys in, frames out."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver

from xor_tui.charset import Charset
from xor_tui.lab.lab import Lab
from xor_tui.tui.canvas import Canvas
from xor_tui.tui.keys import Key
from xor_tui.tui.session import Session

RESIZE_SECONDS = 0.02
FIRST_FRAME_SECONDS = 0.04  # the first screen, and the first letter, get the processor to themselves


class LabApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, lab: Lab, charset: Charset | None = None, driver_class: type[Driver] | None = None
    ) -> None:
        super().__init__(driver_class=driver_class, ansi_color=True)
        self.canvas = Canvas(charset or Charset())
        self.session = Session(lab, self.after_pending_keys, self.exit)
        self.fault: Exception | None = None
        self._needs_paint = False
        self._keys_loop: asyncio.AbstractEventLoop | None = None

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self._keys_loop = asyncio.get_running_loop()
        self.session.lab.journal.on_save = partial(self.after_pending_keys, bool)
        self.session.attempt(bool)  # shows what opening the log had to say
        self._paint()
        self.set_timer(FIRST_FRAME_SECONDS, self.session.jobs.load_libraries)

    def after_pending_keys(self, act: Callable[[], object]) -> None:
        """From any thread."""
        if self._keys_loop:
            with suppress(RuntimeError):  # the app has ended
                self._keys_loop.call_soon_threadsafe(
                    self._keys_loop.call_soon, self.call_later, self._do, act
                )

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._do(
                partial(self.session.press, Key(event.key, (event.is_printable and event.character) or ""))
            )
        elif isinstance(event, events.Paste):
            self._do(partial(self.session.press, Key("paste", event.text)))
        elif not isinstance(event, events.AppFocus | events.AppBlur):
            if isinstance(event, events.Resize) and self.canvas.is_mounted and event.size != self.size:
                self._hold_frames()
            await super().on_event(event)

    def _hold_frames(self) -> None:
        """Textual would send the old frame at the new size, twice, before the new one."""
        hold = ExitStack()
        hold.enter_context(self.batch_update())

        def release() -> None:
            self._guarded(self._paint)
            hold.close()
            self.canvas.refresh()

        self.set_timer(RESIZE_SECONDS, release)

    def _do(self, act: Callable[[], object]) -> None:
        self._guarded(partial(self.session.attempt, act))
        if not self._needs_paint:  # keys that arrive together share one frame
            self._needs_paint = True
            self.call_later(self._guarded, self._paint)

    def _guarded(self, act: Callable[[], object]) -> None:
        try:
            act()
        except Exception as error:  # leave in good order, so that the log is saved and the terminal restored
            self.fault = error
            self.exit(return_code=1)

    def _paint(self) -> None:
        self._needs_paint = False
        width, height = self.size
        self.canvas.show(*self.session.frame(width, height), width, height)
