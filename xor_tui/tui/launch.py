"""Starting the screen, and leaving it with the work saved whatever ends it."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from io import StringIO

lazy from textual.driver import Driver

from xor_tui.actions.ui import do_nothing
from xor_tui.charset import Charset
from xor_tui.interrupts import OUT_OF_TIME
from xor_tui.lab.lab import Lab
from xor_tui.log.journal import Journal
from xor_tui.plots.palette import look_of_terminal
lazy from xor_tui.tui.app import LabApp
lazy from xor_tui.tui.terminal.app import TerminalApp
lazy from xor_tui.tui.terminal.driver import make_driver, terminal_restorer

SETTINGS = {
    # That mode loses dead keys and input methods. On Windows it is on regardless, so it must be read.
    "TEXTUAL_DISABLE_KITTY_KEY": "0" if sys.platform == "win32" else "1",
    "TEXTUAL_FPS": "1000",  # a frame need not wait; animation keeps its own pace
}


def run_screen(lab: Lab, charset: Charset, finish: Callable[[], int]) -> int:
    """`finish` saves, and gives the exit status."""
    configure_textual()
    return run_app(partial(LabApp, lab, charset, look_of_terminal(charset)), charset, lab.journal, finish)


def configure_textual() -> None:
    """Before it is imported."""
    os.environ.update(SETTINGS | {name: os.environ[name] for name in SETTINGS.keys() & os.environ.keys()})


def run_app(
    make_app: Callable[[type[Driver] | None], TerminalApp],
    charset: Charset,
    journal: Journal,
    finish: Callable[[], int],
) -> int:
    restore: Callable[[], object] = do_nothing
    driver, once = None, threading.Lock()

    def end_now(status: int) -> None:
        """On a thread of its own: the app's may be stuck writing to a dead link."""
        if once.acquire(blocking=False):
            app.gate.wait_for_pending_keys()
            journal.close()
            threading.Timer(3, os._exit, [status]).start()
            restore()
            # Textual still swallows what is printed, and the rescue must not wait on the terminal.
            with redirect_stdout(StringIO()) as said, redirect_stderr(said):
                status = finish() or status
            with suppress(OSError):
                print(said.getvalue(), end="", file=sys.__stderr__, flush=True)
            os._exit(status)

    def end(number: int = signal.SIGTERM, _: object = None) -> None:
        if signal.Signals(number).name == "SIGXCPU":
            journal.notify(OUT_OF_TIME)
        threading.Thread(target=end_now, args=[128 + number]).start()

    if sys.platform != "win32":
        restore, driver = terminal_restorer(), make_driver(charset.encoding, lambda: end(signal.SIGHUP))
    app = make_app(driver)
    for name in ("SIGHUP", "SIGTERM", "SIGINT", "SIGXCPU", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), end)
    sys.setswitchinterval(0.0005)  # so that a key does not wait long on an import or a job
    gc.freeze()
    gc.enable()
    app.run(mouse=False)
    once.acquire()
    return finish() or app.return_code or 0
