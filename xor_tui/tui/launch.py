"""Starting the screen, and leaving it with the work saved whatever ends it."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from io import BytesIO, TextIOWrapper

lazy from textual.driver import Driver

from xor_tui.actions.ui import do_nothing
from xor_tui.charset import Charset
from xor_tui.interrupts import Ending
from xor_tui.lab.lab import Lab
from xor_tui.log.journal import Journal
from xor_tui.plots.palette import look_of_terminal
lazy from xor_tui.tui.app import LabApp
lazy from xor_tui.tui.terminal.app import TerminalApp
lazy from xor_tui.tui.terminal.driver import is_link_blocked, make_driver, terminal_restorer

LAST_WORDS_SECONDS = 3  # for the terminal, once the work is safe


def run_screen(lab: Lab, charset: Charset, finish: Callable[[], int]) -> int:
    """`finish` saves, and gives the exit status."""
    return run_app(partial(LabApp, lab, charset, look_of_terminal(charset)), charset, lab.journal, finish)


def run_app(
    make_app: Callable[[type[Driver] | None], TerminalApp],
    charset: Charset,
    journal: Journal,
    finish: Callable[[], int],
) -> int:
    restore: Callable[[], object] = do_nothing
    driver = None

    def end_now(status: int) -> None:
        """On a thread of its own: the app's may be stuck writing to a dead link."""
        app.gate.wait_for_pending_keys(lambda: sys.platform != "win32" and is_link_blocked())
        journal.close()
        # Textual still swallows what is printed, and the rescue must not wait on the terminal.
        # A report is written as bytes, which a StringIO cannot take.
        said = TextIOWrapper(BytesIO(), "utf-8", "replace", write_through=True)
        try:
            with redirect_stdout(said), redirect_stderr(said):
                status = finish() or status
        finally:
            threading.Timer(LAST_WORDS_SECONDS, os._exit, [status]).start()
            restore()
        with suppress(OSError):
            print(said.buffer.getvalue().decode(), end="", file=sys.__stderr__, flush=True)
        os._exit(status)

    ending = Ending(
        lambda number: threading.Thread(target=end_now, args=[128 + number]).start(), journal.notify
    )
    if sys.platform != "win32":
        restore, driver = (
            terminal_restorer(),
            make_driver(charset.encoding, lambda: ending.on_signal(signal.SIGHUP)),
        )
    app = make_app(driver)
    ending.listen("SIGINT")
    sys.setswitchinterval(0.0005)  # so that a key does not wait long on an import or a job
    gc.freeze()
    gc.enable()
    app.run(mouse=False)
    ending.begun.acquire()  # if a signal came first, its thread ends the process
    return finish() or app.return_code or 0
