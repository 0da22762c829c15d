"""Starting the instructor's screens, with the same safe endings as the lab's."""

from collections.abc import Callable
from functools import partial

from xor_tui.charset import Charset
from xor_tui.classroom.board import Board
from xor_tui.classroom.marking import Marking
from xor_tui.log.autosave import Journal
from xor_tui.plots.palette import look_of_terminal
from xor_tui.tui.launch import configure_textual, run_app

configure_textual()

from xor_tui.tui.board_app import BoardApp  # noqa: E402
from xor_tui.tui.mark_app import MarkApp  # noqa: E402
from xor_tui.tui.painter import Painter  # noqa: E402


def run_board(board: Board, is_projector: bool, charset: Charset) -> int:
    def finish() -> int:
        board.holds.close()
        return 0

    painter = Painter(charset, look_of_terminal(charset))
    return run_app(partial(BoardApp, board, is_projector, painter), charset, Journal(), finish)


def run_marking(marking: Marking, charset: Charset, finish: Callable[[], int]) -> int:
    painter = Painter(charset, look_of_terminal(charset))
    return run_app(partial(MarkApp, marking, painter), charset, marking.marks.journal, finish)
