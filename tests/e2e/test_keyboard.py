"""Keys and the mouse as terminals send them, on a real pseudo-terminal."""

import re
import sys
import time

import pytest

from tests.support.commands import command_after, eventually
from tests.support.drive import new_lab

if sys.platform == "win32":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)

from tests.e2e.test_terminal import draft, opened

LEFT, SHIFT_LEFT, ALT_LEFT, ALT_RIGHT = "\x1b[D", "\x1b[1;2D", "\x1b[1;3D", "\x1b[1;3C"
KITTY_ON = rb"\x1b\[>\d+u"


def typed(*chunks, gap=0.0, **env):
    """The texts in the log after these arrive, and the lab is left."""
    with opened(**env) as terminal:
        for chunk in chunks:
            terminal.send(chunk.encode())
            time.sleep(gap)
        terminal.send(b"\x11")
        assert terminal.exited()
    return {key.rpartition("/")[2]: text for key, text in new_lab().journal.log.texts.items()}


def test_shift_and_an_arrow_select_and_alt_and_ctrl_work_by_word():
    keys = f"one two three{SHIFT_LEFT * 5}3{ALT_LEFT * 2}and {ALT_RIGHT}\x082"
    assert typed(keys) == {"prediction": "one and 2 3"}


def test_an_unknown_sequence_is_never_typed():
    assert typed("a\x1b[27;2;13~b\x1b[13;2uc\x1b[57;9;9zd") == {"prediction": "a\nb\ncd"}


def test_an_arrow_and_a_pastes_end_may_be_split_by_80_ms():
    chunks = ["ac\x1b", "[Db\x1b[", "C\x1b[200~ x\x1b[31my\x1b", "[201~ z"]
    assert typed(*chunks, gap=0.08) == {"prediction": "abc x\x1b[31my z"}


def test_the_linux_consoles_shift_tab_goes_back():
    assert typed("there\t\x1b\t and back", TERM="linux") == {"prediction": "there and back"}


def test_wide_spaces_and_the_non_joiner_can_be_typed():
    text = "排他\u3000的 می\u200cشود\xa0!"
    assert typed(text) == {"prediction": text}


def test_a_burst_that_crosses_panels_and_dialogs_arrives_in_order():
    burst = "".join(f"p{n}\x12\x1bhint\r\r" for n in range(10))
    typed(burst + "\x1bname\rMe\r")
    log = new_lab().journal.log
    assert ([run.prediction for run in log.runs], log.texts) == ([f"p{n}" for n in range(10)], {"name": "Me"})


def test_two_rights_together_are_two_epochs():
    with opened("--lesson", "bench") as terminal:
        terminal.send(b"\x1bone epoch\r\x1b[C\x1b[C")
        terminal.wait_to_show("Epoch 3 of")


def test_the_kitty_mode_stays_off_even_if_no_import_is_lazy(monkeypatch):
    monkeypatch.delenv("TEXTUAL_DISABLE_KITTY_KEY")
    eager = "import sys; sys.set_lazy_imports_filter(lambda by, *_: not by.startswith('xor_tui.tui'))"
    with opened(command=command_after(eager)) as terminal:
        assert not re.search(KITTY_ON, terminal.output)


def test_the_kitty_mode_that_windows_turns_on_is_understood():
    with opened(TEXTUAL_DISABLE_KITTY_KEY="0") as terminal:
        assert re.search(KITTY_ON, terminal.output)
        terminal.send(b"so\x1b[114;5u\x1b[27u")
        terminal.wait_to_show("Menu")
        terminal.send(b"\x1b[113;5u")
        assert terminal.exited()
    assert len(new_lab().journal.log.runs) == 1


def test_a_window_that_is_too_small_can_be_left_without_ctrl_q():
    with opened() as terminal:
        terminal.send(b"kept")
        terminal.resize(50, 12)
        terminal.wait_to_show("Ctrl+C")
        terminal.send(b"\x03\x03")
        assert terminal.exited()
    assert draft() == "kept"


def test_the_mouse_clicks_and_a_page_leaves_it_to_the_terminal():
    def has_mouse():
        terminal.settle(0.05)
        return terminal.output.rfind(b"\x1b[?1000h") > terminal.output.rfind(b"\x1b[?1000l")

    with opened() as terminal:
        terminal.press("tab")
        terminal.wait_to_show("Strength s ‹")
        rows = terminal.text().splitlines()
        y = next(y for y, row in enumerate(rows) if "Strength s" in row)
        at = f"{rows[y].index('›') + 1};{y + 1}"
        terminal.send(f"\x1b[<0;{at}M\x1b[<0;{at}m".encode())
        terminal.wait_to_show("‹ 1.5 ›")
        assert has_mouse()
        terminal.type("f1")
        eventually(lambda: not has_mouse())
        terminal.type("enter")
        eventually(has_mouse)
        terminal.type("ctrl+q")
        assert terminal.exited()
        assert not has_mouse()
