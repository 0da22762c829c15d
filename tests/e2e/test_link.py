"""Animation on a real terminal, which confirms what it has drawn."""

import sys

from benchmarks.terminal import Terminal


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
