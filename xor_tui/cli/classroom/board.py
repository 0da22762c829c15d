"""`xor-tui board` and `xor-tui mark`."""

import getpass
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from xor_tui.charset import Charset
from xor_tui.classroom.board.board import Board
from xor_tui.classroom.board.view import printed
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.mark_book import Marks
from xor_tui.classroom.grading.marking_queue import Marking
from xor_tui.cli.classroom.collect import read_term
from xor_tui.cli.open_lab import has_screen, terminal_charset
from xor_tui.cli.output import print_utf8, tell
from xor_tui.errors import Refusal
from xor_tui.log.format import encode
from xor_tui.log.journal import Journal
from xor_tui.text import USER
lazy from xor_tui.plots.palette import look_of_terminal
lazy from xor_tui.tui.instructor.board_app import BoardApp
lazy from xor_tui.tui.instructor.class_app import ClassApp
lazy from xor_tui.tui.instructor.mark_app import MarkApp
lazy from xor_tui.tui.launch import run_app
lazy from xor_tui.tui.painter import Painter

PLAIN_WIDTH = 110


def board(options: Namespace) -> int:
    watched = Board(ClassFolder.at(options.folder))
    if options.plain:
        charset = Charset.of_terminal(options.ascii)
        for line in printed(watched, PLAIN_WIDTH, is_projector=options.projector):
            print("".join(charset.shown(text, USER in style) for text, style in line).rstrip())
        return 0
    if not has_screen():
        raise Refusal("The live board needs a terminal. Use ssh -t, or --plain to print it once.")

    def finish() -> int:
        watched.holds.close()
        return 0

    return _run(options, partial(BoardApp, watched, options.projector), Journal(), finish)


def mark(options: Namespace, marker: str = "") -> int:
    folder = ClassFolder.at(options.folder)
    if not has_screen():
        raise Refusal("Marking needs a terminal. Use ssh -t; xor-tui collect prints the answers by question.")
    folder.set_up()
    term = read_term(options, [folder.path], folder)
    term.marks.marker = marker or os.environ.get("SUDO_USER") or getpass.getuser()
    marking = Marking(term, options.student)
    term.marks.journal.save_in_background()
    return _run(options, partial(MarkApp, marking), term.marks.journal, partial(_keep, term.marks, folder))


def _run(
    options: Namespace, app: Callable[..., ClassApp], journal: Journal, finish: Callable[[], int]
) -> int:
    """With the same safe endings as the lab's."""
    charset = terminal_charset(options.ascii)
    return run_app(partial(app, Painter(charset, look_of_terminal(charset))), charset, journal, finish)


def _keep(marks: Marks, folder: ClassFolder) -> int:
    journal = marks.journal
    if journal.close():
        folder.hand_over()
        return 0
    tell(f"The marks could not be saved: {journal.problem}. Copy what follows into {folder.marks_path}")
    print_utf8(encode(journal.log, {}).decode())
    sys.stdout.flush()
    return 1
