"""`xor-tui`: the screen, or the dialogue."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from xor_tui.charset import Charset
from xor_tui.cli.logs import close_journal, open_journal
from xor_tui.errors import Refusal
from xor_tui.interrupts import Ending
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Home
from xor_tui.lessons.loader import find_lesson
from xor_tui.log.journal import Journal
lazy from xor_tui.plain.dialogue import Dialogue
lazy from xor_tui.tui.launch import run_screen


def has_screen() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def terminal_charset(wants_ascii: bool) -> Charset:
    charset = Charset.of_terminal(wants_ascii)
    for stream in (sys.stdin, sys.stdout):
        stream.reconfigure(encoding=charset.encoding, errors="replace")  # type: ignore[union-attr]
    return charset


def open_lab(
    options: Namespace, seated: Callable[[Journal], Lab] | None = None, *, may_start_at_home: bool = True
) -> int:
    """`seated` makes a seat's lab."""
    is_seat = seated is not None
    gc.disable()  # until the lab is up: importing makes no garbage, and collecting costs a tenth of the start
    lesson = find_lesson(options.lesson) if options.lesson else None
    if not options.plain and not has_screen():
        ways = "ssh -t, or the command plain" if is_seat else "ssh -t, or --plain for a line-by-line dialogue"
        raise Refusal(f"The full-screen lab needs a terminal. Use {ways}.")
    charset = terminal_charset(options.ascii)
    journal = open_journal(options.log, can_ask=True)
    is_new = not journal.get("lesson")
    lab = seated(journal) if seated else Lab(journal, lesson)
    if lesson:
        lab.open_lesson(lesson)
    elif is_new and may_start_at_home and not options.plain:
        lab.turn_to(Home())
    finish = partial(close_journal, journal, may_write_elsewhere=not is_seat, after_screen=not options.plain)
    if options.plain:
        _converse(lab, charset)
        return finish()
    journal.save_in_background()
    return run_screen(lab, charset, finish)


def _converse(lab: Lab, charset: Charset) -> None:
    def end_input(_: int) -> None:
        raise EOFError

    gc.enable()
    ending = Ending(end_input, lab.journal.notify)
    try:
        ending.listen()
        Dialogue(lab, charset).converse()
        ending.begun.acquire(blocking=False)
    except BaseException:
        if ending.begun.acquire(blocking=False):  # else a signal raised it, perhaps wrapped by numpy
            lab.journal.close()
            raise
