"""What Textual's POSIX driver must do differently. Each reason has a test in tests/e2e/."""

import asyncio
import codecs
import os
import select
import signal
import sys
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import override

from textual.drivers.linux_driver import LinuxDriver

from xor_tui.tui.terminal.sequences import SequenceReader

RESTORE = b"\x1b[0m\x1b[?1000l\x1b[?1006l\x1b[?2004l\x1b[?2048l\x1b[?1004l\x1b[?7h\x1b[?1049l\x1b[?25h"
IDLE_SECONDS = 0.2


class _Output:
    """A terminal that has gone must not kill the writer thread: the app would then block for ever."""

    def __init__(self, encoding: str) -> None:
        self._encoding, self._pending = encoding, bytearray()

    def write(self, text: str) -> None:
        self._pending += text.encode(self._encoding, "replace")

    def flush(self) -> None:
        with suppress(OSError):
            while self._pending:
                del self._pending[: os.write(sys.__stdout__.fileno(), self._pending)]  # type: ignore[union-attr]
        self._pending.clear()


def make_driver(encoding: str, on_hang_up: Callable[[], None]) -> type[LinuxDriver]:
    class LenientDriver(LinuxDriver):
        @override
        def start_application_mode(self) -> None:
            self._file = _Output(encoding)  # type: ignore[assignment]
            # With any handler of its own, the loop is woken by every signal, whichever thread receives it.
            asyncio.get_running_loop().add_signal_handler(signal.SIGURG, lambda: None)
            super().start_application_mode()  # type: ignore[no-untyped-call]

        @override
        def _query_in_band_window_resize(self) -> None:
            """With that mode comes a mouse that reports pixels. SIGWINCH is enough."""

        @override
        def run_input_thread(self) -> None:
            """Textual's own spins at the end of input, and dies on a stray byte."""
            erase = self.attrs_before[6][termios.VERASE].decode("latin-1") if self.attrs_before else "\x7f"
            reader = SequenceReader(erase, os.environ.get("TERM", ""))
            decoder = codecs.getincrementaldecoder(encoding)("replace")
            heard = time.monotonic()
            while not self.exit_event.is_set():
                left = heard + reader.patience - time.monotonic() if reader.patience else inf
                if select.select([self.fileno], [], [], max(0, min(left, IDLE_SECONDS)))[0]:
                    try:
                        content = os.read(self.fileno, 1 << 16)
                    except OSError:
                        content = b""
                    if not content:
                        on_hang_up()
                        return
                    heard, found = time.monotonic(), reader.feed(decoder.decode(content))
                else:
                    found = reader.give_up() if left <= IDLE_SECONDS else iter(())
                for event in found:
                    self.process_message(event)

    return LenientDriver


def is_link_blocked() -> bool:
    return not select.select([], [1], [], 0.2)[1]


def terminal_restorer() -> Callable[[], None]:
    """Call before the app starts. What it returns puts the terminal back without Textual's help."""
    before = termios.tcgetattr(0)

    def restore() -> None:
        with suppress(OSError, termios.error):
            termios.tcsetattr(0, termios.TCSANOW, before)
            if not is_link_blocked():  # a dead link may never take it
                os.write(1, RESTORE)

    return restore
