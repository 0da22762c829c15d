"""The real program on a real pseudo-terminal."""

import os
import random
import re
import shutil
import signal
import sys
import time

import pytest

from tests.support.commands import COMMAND, cli, command_after, eventually
from tests.support.drive import new_lab

if sys.platform == "win32":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)

import termios

from benchmarks.sshd import processes_using
from benchmarks.terminal import Terminal

KILLS = int(os.environ.get("XOR_TUI_KILLS", "8"))


def opened(*arguments, size=(80, 24), command=COMMAND, **env):
    lesson = [] if "--lesson" in arguments else ["--lesson", "ablation"]
    terminal = Terminal([*command, *lesson, *arguments], size, env)
    terminal.wait_to_show("Esc")
    return terminal


def draft():
    lab = new_lab()
    return lab.journal.text(lab.now.draft_key)


@pytest.mark.parametrize("ending", ["ctrl+q", "ctrl+c", signal.SIGTERM, signal.SIGHUP])
def test_every_ending_saves_and_restores_the_terminal(ending):
    with opened() as terminal:
        terminal.send(b"in mid-sent")
        terminal.wait_to_show("mid-sent")
        if isinstance(ending, str):
            terminal.type(*[ending] * (2 if ending == "ctrl+c" else 1))
        else:
            os.kill(terminal.pid, ending)
        assert terminal.exited()
        assert terminal.echoes()
        terminal.settle(0.05)
        assert b"\x1b[?1049l" in terminal.output
    assert draft() == "in mid-sent"


@pytest.mark.parametrize("prefix", [[], ["setsid", "--wait"]], ids=["with SIGHUP", "SIGHUP never arrives"])
def test_a_dropped_connection_saves_and_ends_the_process(prefix, home):
    with opened(command=[*prefix, *COMMAND]) as terminal:
        terminal.send(b"last words")
        terminal.wait_to_show("last words")
        terminal.hang_up()
        eventually(lambda: not processes_using(home))
    assert draft() == "last words"


SLOW_TAB = """
import asyncio
from xor_tui.tui.app import LabApp
from xor_tui.tui.terminal import gate

async def slowly(app, event, usual=LabApp.let_through):
    await asyncio.sleep(1 if event.key == "tab" else 0)
    return await usual(app, event)

LabApp.let_through = slowly
gate.BLOCKED_SECONDS, gate.HUNG_SECONDS = 0.1, 1000  # so only the last key can end the wait
"""
SLOW_RESCUE = """
import tempfile, time
from xor_tui.tui.launch import LAST_WORDS_SECONDS

def slowly(usual=tempfile.mkdtemp, **names):
    time.sleep(LAST_WORDS_SECONDS + 0.3)
    return usual(**names)

tempfile.mkdtemp = slowly
"""


def test_keys_that_wait_behind_a_slow_one_at_a_hang_up_are_kept():
    with opened(command=command_after(SLOW_TAB)) as terminal:
        terminal.send(b"first" + b"\t\x1b[Z" * 2 + b" and last")
        terminal.wait_to_show("first")
        os.kill(terminal.pid, signal.SIGHUP)
        assert terminal.exited()
    assert draft() == "first and last"


def test_a_link_that_takes_no_output_does_not_hold_up_the_ending():
    hasty = "from xor_tui.tui.terminal import gate; gate.BLOCKED_SECONDS, gate.HUNG_SECONDS = 0.1, 1000"
    with opened(command=command_after(hasty)) as terminal:
        terminal.send(b"kept")
        terminal.wait_to_show("kept")
        with open(
            f"/proc/{terminal.pid}/fd/1", "wb", opener=lambda path, _: os.open(path, os.O_NOCTTY)
        ) as link:
            termios.tcflow(link, termios.TCOOFF)
        terminal.send(b"\t\x1b[Z" * 150)  # more frames than Textual will queue
        os.kill(terminal.pid, signal.SIGTERM)
        assert terminal.exited()
    assert draft() == "kept"


def ended_with_an_unwritable_log(folder, code, words):
    """What the terminal gets from a lab that first runs `code`, and is sent a signal after these words."""
    with opened("--log", str(folder / "log.json"), command=command_after(code)) as terminal:
        shutil.rmtree(folder, ignore_errors=True)
        folder.touch()
        terminal.send(words.encode())
        terminal.wait_to_show("NOT SAVED")
        os.kill(terminal.pid, signal.SIGTERM)
        terminal.wait_for("could not be saved")
        assert terminal.exited()
        terminal.settle(0.05)
        return terminal.output.decode()


def test_a_signal_that_finds_the_log_unwritable_says_where_the_work_went_however_slowly(tmp_path):
    output = ended_with_an_unwritable_log(tmp_path / "folder", SLOW_RESCUE, "homeless")
    rescue = re.findall(r"/\S+/xor-tui-\S+/log.json", output)[-1]
    assert "homeless" in cli("report", "--full", "--log", rescue).stdout


def test_a_signal_prints_the_report_if_nothing_can_be_written(tmp_path):
    no_rescue = f"import tempfile; tempfile.tempdir = {str(tmp_path / 'folder')!r}"
    output = ended_with_an_unwritable_log(tmp_path / "folder", no_rescue, "heimatlos ü")
    assert "heimatlos ü" in output.partition("Your report follows")[2]


def test_saved_is_shown_once_the_typing_rests():
    with opened() as terminal:
        terminal.send(b"a few words")
        terminal.wait_to_show("a few words")
        terminal.wait_to_show("saving")
        terminal.wait_to_show("saved")
        assert draft() == "a few words"


def test_typing_reaches_the_file_unasked_so_kill_and_report_get_it():
    with opened() as terminal:
        terminal.send(b"still typing")
        eventually(lambda: "still typing" in cli("report", "--full").stdout)


def test_keys_sent_all_at_once_land_where_they_were_meant():
    with opened() as terminal:
        terminal.send(b"first\x12second\x1b[Z\x1b[C\x12\x062\r\x1b[B\r4, 5\x11")
        assert terminal.exited()
    log = new_lab().journal.log
    assert [(run.prediction, run.settings["activation"]) for run in log.runs] == [
        ("first", "relu"),
        ("second", "identity"),
    ]
    assert [(each.kind, each.given) for each in log.answers] == [("choice", "size"), ("verdict", "")]
    assert log.state["ablation/typed/relu/relu"] == "4, 5"


def test_stray_bytes_and_a_long_paste():
    with opened() as terminal:
        terminal.send(b"caf\xe9 \xff\x00ok\x1b[200~" + b"line\r" * 400 + b"end\x1b[201~")
        terminal.wait_to_show("end")
        terminal.type("ctrl+q")
        assert terminal.exited()
    assert draft() == "caf\ufffd \ufffdok" + "line\n" * 400 + "end"


def test_nothing_is_sent_while_idle():
    with opened() as terminal:
        terminal.type("a")
        terminal.wait_to_show("saved")
        eventually(lambda: terminal.idle(1.2)[0] == 0)  # the plot may be yet to come; a blink never rests


def test_two_live_processes_share_one_log():
    with opened() as old, opened() as new:
        for terminal, word in ((old, "older"), (new, "newer")):
            terminal.type(*["ctrl+n", "down", "enter", "tab"] * (terminal is new), word, "ctrl+r")
            terminal.wait_to_show("100%")
        for terminal in (new, old):
            terminal.type("ctrl+q")
            assert terminal.exited()
    assert sorted(run.prediction for run in new_lab().journal.log.runs) == ["newer", "older"]


SCREENS = [
    (["words", "ctrl+r"], "accuracy 100%"),
    (["ctrl+l"], "Larger plot"),
    (["escape", "f1"], "Help"),
    (["escape", "ctrl+f"], "choose"),
    (["escape", "explain", "enter", "enter"], "which runs"),
    (["escape"], "Menu"),
    (["prove", "enter", "enter"], "Separable"),
    (["escape", "ctrl+o"], "Your name"),
    (["escape", "escape", "home:", "enter"], "Review"),
    (["8"], "Live"),
    (["ctrl+t"], "Loss"),
]
TERMINALS = {
    "xterm": ([], {}, (80, 23), "256"),
    "tmux": ([], {"TERM": "tmux-256color"}, (250, 70), "256"),
    "linux": ([], {"TERM": "linux"}, (80, 25), "16"),
    "vt100": ([], {"TERM": "vt100"}, (80, 24), "ascii none"),
    "no colour": ([], {"NO_COLOR": "1"}, (100, 30), "none"),
    "latin-1": ([], {"LANG": "de_DE.ISO-8859-1"}, (80, 24), "ascii 256"),
    "--ascii": (["--ascii"], {}, (132, 43), "ascii 256"),
}


@pytest.mark.parametrize("name", TERMINALS)
def test_each_screen_on_each_terminal(name):
    arguments, env, size, expected = TERMINALS[name]
    with opened(*arguments, size=size, **env) as terminal:
        first_backgrounds = {cell.bg for row in terminal.cells() for cell in row[:38]}
        for keys, words in SCREENS:
            for key in keys:
                terminal.press("\x1b[27u" if key == "escape" else key, quiet=0.02)  # an Esc with no wait
            terminal.wait_to_show(words)
        output = bytes(terminal.output)
    assert output.isascii() == ("ascii" in expected)
    codes = b";".join(re.findall(rb"\x1b\[([\d;]*)m", output))
    assert (b"38;5;" in codes) == ("256" in expected)
    assert bool(re.search(rb"\b[39]\d\b", codes)) == ("none" not in expected)
    assert first_backgrounds == {"default"}  # none of its own, so a light terminal stays light


@pytest.mark.parametrize("name", ["de_DE.ISO-8859-1", "de_DE"])
def test_a_latin_1_terminal_types_and_sees_accents(name):
    """A name without a suffix tells nothing, unless the server has that locale."""
    has_it = command_after("import locale; locale.getencoding = lambda: 'ISO-8859-1'")
    with opened(command=COMMAND if "." in name else has_it, LANG=name) as terminal:
        assert terminal.output.isascii()
        terminal.send(b"caf\xe9")
        eventually(lambda: terminal.settle(0.05) and b"\xe9" in terminal.output)
        eventually(lambda: draft() == "café")


def runs_shown_as_saved(terminal):
    return [
        int(count.replace(",", "")) for count in re.findall(r"(?s)· saved.*Run ([\d,]+) ·", terminal.text())
    ]


def test_killed_while_saving_the_log_opens_with_every_run_shown_as_saved():
    dice = random.Random(0)
    for _ in range(KILLS):
        with opened() as terminal:
            shown = [0]
            terminal.send(b"x\x12")
            terminal.wait_to_show("accuracy")
            deadline = time.monotonic() + dice.uniform(0, 0.15)
            while time.monotonic() < deadline:
                terminal.send(b"x\x12")
                terminal.settle(quiet=dice.uniform(0.001, 0.008), limit=0.01)
                shown += runs_shown_as_saved(terminal)
            terminal.kill()
            terminal.settle(quiet=0.01, limit=0.1)
            shown += runs_shown_as_saved(terminal)
        assert len(new_lab().journal.log.runs) >= max(shown)


def test_plain_mode_pauses_on_ctrl_c_and_leaves_quietly_on_a_signal():
    with Terminal([*COMMAND, "--plain", "--lesson", "bench"]) as terminal:
        terminal.send(b"predict kept\rset epochs 9000000\r")
        eventually(
            lambda: terminal.settle(0.05) and draft() and new_lab().now.workspace.value("epochs") == "9000000"
        )
        terminal.send(b"train\r")
        terminal.idle(1)
        terminal.press("ctrl+c")
        terminal.wait_for("Paused.")
        os.kill(terminal.pid, signal.SIGTERM)
        assert terminal.exited()
        assert b"rror" not in terminal.output
    assert draft() == "kept"
