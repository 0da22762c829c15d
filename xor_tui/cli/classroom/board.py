"""`xor-tui board` and `xor-tui mark`."""

import getpass
import os
import sys
from argparse import Namespace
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
from xor_tui.text import USER
lazy from xor_tui.tui.instructor.launch import run_board, run_marking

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
    return run_board(watched, options.projector, terminal_charset(options.ascii))


def mark(options: Namespace, marker: str = "") -> int:
    folder = ClassFolder.at(options.folder)
    if not has_screen():
        raise Refusal("Marking needs a terminal. Use ssh -t; xor-tui collect prints the answers by question.")
    folder.set_up()
    term = read_term(options, [folder.path], folder)
    term.marks.marker = marker or os.environ.get("SUDO_USER") or getpass.getuser()
    marking = Marking(term, options.student)
    term.marks.journal.save_in_background()
    return run_marking(marking, terminal_charset(options.ascii), partial(_keep, term.marks, folder))


def _keep(marks: Marks, folder: ClassFolder) -> int:
    journal = marks.journal
    if journal.close():
        folder.hand_over()
        return 0
    tell(f"The marks could not be saved: {journal.problem}. Copy what follows into {folder.marks_path}")
    print_utf8(encode(journal.log, {}).decode())
    sys.stdout.flush()
    return 1
