"""Animation on a real terminal, which confirms what it has drawn."""

import sys

from benchmarks.terminal import STATUS_QUERY, Terminal
from tests.support.commands import command_after


def test_an_animation_does_not_wait_for_still_screens_that_arrived_long_ago(tmp_path):
    command = [sys.executable, "-m", "xor_tui", "--lesson", "bench"]
    with Terminal(command, (200, 50), {"XOR_TUI_HOME": str(tmp_path)}) as terminal:
        terminal.wait_to_show("Weight of x1")
        terminal.press("ctrl+l")
        terminal.wait_to_show("the inputs")
        terminal.press("escape")
        terminal.wait_to_show("Weight of x1")
        before = len(terminal.output)
        while len(terminal.output) - before < 120_000:  # 40 seconds' worth, if nothing confirms it
            terminal.press("enter")
        terminal.press("ctrl+l")
        terminal.wait_to_show("the inputs")
        assert STATUS_QUERY in terminal.output


def test_textuals_own_driver_which_windows_uses_is_sent_no_query():
    """Its parser would type the answer, which would draw a frame, which would ask again."""
    command = command_after("from xor_tui.tui import launch; launch.make_driver = lambda *_: None")
    with Terminal([*command, "--lesson", "bench"]) as terminal:
        terminal.wait_to_show("Weight of x1")
        assert b"\x1b[?2048$p" in terminal.output  # which only Textual's own asks
        terminal.press("ctrl+l")
        terminal.wait_to_show("the inputs")
        terminal.press("escape")
        terminal.wait_to_show("Weight of x1")
        assert STATUS_QUERY not in terminal.output
