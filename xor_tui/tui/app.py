"""The Textual app: the lab's own keys, and work that comes back from other threads."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar, override

from textual import events
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen

from xor_tui.actions.commands import COMMANDS
from xor_tui.actions.ui import Option, do_nothing
from xor_tui.charset import Charset
from xor_tui.lab.lab import Lab
from xor_tui.log.journal import REST_SECONDS
from xor_tui.plots.look import Look
from xor_tui.tui.jobs import Jobs
from xor_tui.tui.navigator import Navigator
from xor_tui.tui.screens.base import Dialog
from xor_tui.tui.terminal.app import TerminalApp
from xor_tui.tui.widgets.writing import Writing, typed_text

FIRST_FRAME_SECONDS = 0.08  # the first screen, and the first letter, get the processor to themselves
AWAY_SECONDS = 2


class LabApp(TerminalApp, inherit_bindings=False):
    CSS_PATH = "lab.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(each.key, f"command('{each.name}')") for each in COMMANDS if each.key),
        Binding("ctrl+c", "interrupt"),
    ]

    def __init__(self, lab: Lab, charset: Charset, look: Look, driver: type[Driver] | None = None) -> None:
        super().__init__(look.colours, driver)
        self.navigator = Navigator(self, lab, charset, look, Jobs(self.from_any_thread))
        self._keys_loop: asyncio.AbstractEventLoop | None = None
        self._rest: asyncio.TimerHandle | None = None
        self._interrupts = 0

    @override
    def get_default_screen(self) -> Screen[None]:
        return self.navigator.main

    def on_mount(self) -> None:
        self._keys_loop = asyncio.get_running_loop()
        self.navigator.lab.saving.on_save = partial(self._on_keys_loop, self._show_saved)
        self.set_timer(FIRST_FRAME_SECONDS, self.navigator.jobs.load_libraries)

    def _on_keys_loop(self, act: Callable[[], object]) -> None:
        if self._keys_loop:
            with suppress(RuntimeError):  # the app has ended
                self._keys_loop.call_soon_threadsafe(act)

    def from_any_thread(self, act: Callable[[], object]) -> None:
        self._on_keys_loop(partial(self.call_later, self.navigator.attempt, act))

    def _show_saved(self) -> None:
        """Once the typing rests: each letter would turn it back to "saving", and cost a second frame."""
        if self._keys_loop:
            if self._rest:
                self._rest.cancel()
            wait = self.navigator.jobs.last_key + REST_SECONDS - time.monotonic()
            if wait > 0:
                self._rest = self._keys_loop.call_later(wait, self._show_saved)
            else:
                self.call_later(self.navigator.redraw)

    @override
    async def let_through(self, event: events.Event) -> bool:
        navigator = self.navigator
        last, navigator.jobs.last_key = navigator.jobs.last_key, time.monotonic()
        if navigator.jobs.last_key - last > AWAY_SECONDS:
            navigator.attempt(navigator.lab.saving.catch_up)  # another window may have been typed in
        if navigator.message and isinstance(event, events.Key | events.Paste):
            navigator.attempt(partial(setattr, navigator, "message", None))
        if getattr(event, "key", "") != "ctrl+c":
            self._interrupts = 0
        if getattr(event, "key", "enter") != "enter" or isinstance(event, events.Paste):
            navigator.main.pace.note_other_key()
        field = self.focused
        if isinstance(field, Writing) and isinstance(event, events.Key) and (text := typed_text(event)):
            field.put(text)  # the commonest key by far: it need not pass through a dozen queues
            return True
        return await super().let_through(event)

    def action_command(self, name: str) -> None:
        def run() -> None:
            if self.screen is self.navigator.main:
                self.navigator.main.panel.settle()
            self.navigator.command(name)

        if isinstance(self.screen, Dialog) and name != "quit":
            if not self.screen.passes_chords:
                return
            self.screen.action_close()
        self.navigator.attempt(run)

    def action_interrupt(self) -> None:
        """The first asks, the second quits, and a third answers yes if quitting asks too."""
        navigator, quit_now = self.navigator, partial(self.navigator.command, "quit")
        self._interrupts += 1
        if self._interrupts == 1:
            options = [Option("Quit", quit_now, "Ctrl+C"), Option("Stay", do_nothing)]
            navigator.attempt(lambda: navigator.choose("Quit?", options, "Your work is saved as you go."))
        elif self._interrupts == 2 and isinstance(self.screen, Dialog):
            self.screen.action_close()
            navigator.attempt(quit_now)
        else:
            navigator.leave()
