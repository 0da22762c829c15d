"""Starting the instructor's screens, with the same safe endings as the lab's."""

from collections.abc import Callable
from functools import partial

from xor_tui.charset import Charset
from xor_tui.classroom.board.board import Board
from xor_tui.classroom.grading.marking_queue import Marking
from xor_tui.log.journal import Journal
from xor_tui.plots.palette import look_of_terminal
from xor_tui.tui.launch import run_app
lazy from xor_tui.tui.instructor.board_app import BoardApp
lazy from xor_tui.tui.instructor.mark_app import MarkApp
lazy from xor_tui.tui.painter import Painter


def run_board(board: Board, is_projector: bool, charset: Charset) -> int:
    def finish() -> int:
        board.holds.close()
        return 0

    painter = Painter(charset, look_of_terminal(charset))
    return run_app(partial(BoardApp, board, is_projector, painter), charset, Journal(), finish)


def run_marking(marking: Marking, charset: Charset, finish: Callable[[], int]) -> int:
    painter = Painter(charset, look_of_terminal(charset))
    return run_app(partial(MarkApp, marking, painter), charset, marking.marks.journal, finish)
