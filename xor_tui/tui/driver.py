"""All that reaches into Textual's POSIX driver. Each reason has a test in tests/test_terminal.py."""

import codecs
import os
import re
import select
import sys
import termios
from collections.abc import Callable
from contextlib import suppress

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

RESTORE = b"\x1b[0m\x1b[?2004l\x1b[?2048l\x1b[?1004l\x1b[?7h\x1b[?1049l\x1b[?25h"
_BLANKS = re.compile(" {12,}")
UNFINISHED_SECONDS = 0.005
IDLE_SECONDS = 0.2


class _Output:
    """A terminal that has gone must not kill the writer thread: the app would then block for ever."""

    def __init__(self, encoding: str) -> None:
        self._encoding, self._pending = encoding, bytearray()
        self._can_erase = not os.environ.get("TERM", "").startswith("vt")

    def write(self, text: str) -> None:
        if self._can_erase:  # most of a large window is blank: erase and skip it, rather than send it
            text = _BLANKS.sub(lambda blanks: "\x1b[{0}X\x1b[{0}C".format(len(blanks[0])), text)
        self._pending += text.encode(self._encoding, "replace")

    def flush(self) -> None:
        with suppress(OSError):
            while self._pending:
                del self._pending[: os.write(sys.__stdout__.fileno(), self._pending)]  # type: ignore[union-attr]
        self._pending.clear()


def make_driver(encoding: str, on_hang_up: Callable[[], None]) -> type[LinuxDriver]:
    class LenientDriver(LinuxDriver):
        def start_application_mode(self) -> None:
            self._file = _Output(encoding)  # type: ignore[assignment]
            super().start_application_mode()  # type: ignore[no-untyped-call]

        def run_input_thread(self) -> None:
            """Textual's own spins at the end of input, dies on a stray byte, and is slow to notice Esc."""
            parser, decoder = XTermParser(), codecs.getincrementaldecoder(encoding)("replace")
            quiet = 0
            while not self.exit_event.is_set():
                quiet += 1
                if select.select([self.fileno], [], [], UNFINISHED_SECONDS if quiet < 20 else IDLE_SECONDS)[
                    0
                ]:
                    try:
                        content = os.read(self.fileno, 1 << 16)
                    except OSError:
                        content = b""
                    if not content:
                        on_hang_up()
                        return
                    quiet = 0 if b"\x1b" in content[-8:] else 20
                    for event in parser.feed(text) if (text := decoder.decode(content)) else ():
                        self.process_message(event)
                for event in parser.tick():
                    self.process_message(event)

    return LenientDriver


def terminal_restorer() -> Callable[[], None]:
    """Call before the app starts. What it returns puts the terminal back without Textual's help."""
    before = termios.tcgetattr(0)

    def restore() -> None:
        with suppress(OSError, termios.error):
            termios.tcsetattr(0, termios.TCSANOW, before)
            if select.select([], [1], [], 0.2)[1]:  # a dead link may never take it
                os.write(1, RESTORE)

    return restore
