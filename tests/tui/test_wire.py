"""What comes from the terminal, and what goes to it."""

import asyncio
from itertools import pairwise
from types import SimpleNamespace

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual import events

from xor_tui.charset import Charset
from xor_tui.tui.terminal import link
from xor_tui.tui.terminal.cells import Cells
from xor_tui.tui.terminal.gate import Gate
from xor_tui.tui.terminal.sequences import SequenceReader


def read(*chunks, erase="\x7f", term="xterm"):
    reader = SequenceReader(erase, term)
    found = [event for chunk in chunks for event in reader.feed(chunk)] + list(reader.give_up())
    return [f"<{event.text}>" if isinstance(event, events.Paste) else event.key for event in found]


KNOWN = {
    "\x1b[A": "up",
    "\x1bOP": "f1",
    "\x1b[[A": "f1",
    "\x1b[Z": "shift+tab",
    "\x1b[3~": "delete",
    "\x1b[1;2D": "shift+left",
    "\x1b[1;3D": "alt+left",
    "\x1b[1;6C": "ctrl+shift+right",
    "\x1b[3;5~": "ctrl+delete",
    "\x1b[27;2;13~": "shift+enter",
    "\x1b[13;2u": "shift+enter",
    "\x1b[127;5u": "ctrl+backspace",
    "\x1b[200~a\x1b[31mb\x1b[Ac\x1b[201~": "<a\x1b[31mb\x1b[Ac>",
    "1": "1",
    "\x12": "ctrl+r",
}
UNKNOWN = [
    "\x1b[999;1;2z",
    "\x1b[?62;4c",
    "\x1b]11;rgb:00/00/00\x07",
    "\x1bP1$r0m\x1b\\",
    "\x1b[" + "1;" * 30 + "m",
]


@given(st.lists(st.sampled_from([*KNOWN, *UNKNOWN]), max_size=8), st.lists(st.integers(0, 60), max_size=6))
def test_however_the_link_cuts_them_keys_arrive_whole_and_unknown_ones_not_at_all(sequences, cuts):
    text = "".join(sequences)
    ends = sorted({0, len(text), *(min(cut, len(text)) for cut in cuts)})
    chunks = [text[start:end] for start, end in pairwise(ends)]
    assert read(*chunks) == [KNOWN[each] for each in sequences if each in KNOWN]


def test_esc_alone_or_typed_ahead_is_esc_and_with_one_key_it_is_alt():
    assert read("\x1b") == ["escape"]
    assert read("\x1b", "b") == ["escape", "b"]
    assert read("\x1b\x1bhi\r") == ["escape", "escape", "h", "i", "enter"]
    assert read("\x1bb", "\x1b\x7f", "\x1b\x1b[C", "\x1bx") == [
        "alt+left",
        "alt+backspace",
        "alt+right",
        "alt+x",
    ]


@pytest.mark.parametrize("chunks", [["\x1b\t", "\x1b\t", "a"], ["\x1b\t\x1b\ta"], ["\x1b", "\t\x1b", "\ta"]])
def test_esc_tab_is_shift_tab_on_the_linux_console_only(chunks):
    assert read(*chunks, term="linux") == ["shift+tab", "shift+tab", "a"]
    assert read(*chunks) == ["escape", "tab", "escape", "tab", "a"]


def test_ctrl_h_erases_a_word_unless_it_is_this_terminals_backspace():
    assert (read("\b"), read("\b", erase="\b")) == (["ctrl+backspace"], ["backspace"])


def test_a_paste_whose_end_never_comes_is_kept():
    assert read("\x1b[200~some words") == ["<some words>"]


STYLES = [Style.parse(each) for each in ("none", "bold", "red", "reverse", "bold blue on green", "on red")]
SEGMENTS = st.builds(
    Segment, st.sampled_from(["a", "word", " ", " " * 12, "é⣿", "漢"]), st.sampled_from(STYLES)
)
FRAMES = st.lists(st.lists(st.lists(SEGMENTS, max_size=7), min_size=3, max_size=3), min_size=1, max_size=4)


def looks(screen):
    def look(cell):
        is_blank = cell.data == " " and cell.bg == "default" and not cell.reverse
        return " " if is_blank else (cell.data, cell.fg, cell.bg, cell.bold, cell.reverse)

    return [[look(screen.buffer[y][x]) for x in range(screen.columns)] for y in range(screen.lines)]


@pytest.mark.parametrize("can_erase", [True, False])
@given(frames=FRAMES, budget=st.sampled_from([1, 10**6]))
def test_the_changes_leave_a_terminal_as_the_whole_last_frame_would(can_erase, frames, budget):
    cells, patched, whole = (
        Cells(ColorSystem.STANDARD, can_erase=can_erase),
        pyte.Screen(90, 3),
        pyte.Screen(90, 3),
    )
    cells.start_over(90, 3)
    for frame in frames:
        for y, row in enumerate(frame):
            cells.put(0, y, Segment.adjust_line_length(row, 90))
        pyte.Stream(patched).feed(cells.changes(budget))
    pyte.Stream(patched).feed(cells.changes())
    rows = ("".join(style.render(text) for text, style, _ in row) for row in frames[-1])
    pyte.Stream(whole).feed("\r\n".join(rows))
    assert looks(patched) == looks(whole)
    assert cells.changes() == ""


def test_one_changed_letter_costs_one_letter_and_its_place():
    cells = Cells(ColorSystem.STANDARD)
    cells.start_over(80, 24)
    for text in ("the same line", "the tame line"):
        cells.put(10, 4, [Segment(text)])
        sent = cells.changes()
    assert sent == "\x1b[5;15Ht"


def test_the_link_is_taken_to_be_slow_until_the_terminal_answers(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(link.time, "monotonic", lambda: clock[0])
    wire = link.Link()
    wire.note_sent(9000, with_query=True)
    clock[0] = 0.1  # 3,000 bytes at 30,000 a second
    assert wire.room == link.MOST_QUEUED - 6000
    wire.note_answer()
    assert wire.room == link.MOST_QUEUED


@pytest.mark.parametrize("name", ["C", "en_IN", "en_US.UTF-8"])
def test_a_locale_that_the_server_lacks_is_not_taken_for_ascii(name, monkeypatch):
    monkeypatch.setenv("LC_ALL", name)
    monkeypatch.setattr("locale.getencoding", lambda: "ANSI_X3.4-1968")
    assert Charset.of_terminal(wants_ascii=False).encoding == "utf-8"


async def test_an_ending_waits_for_keys_that_join_the_line_behind_it():
    typed = []
    app = SimpleNamespace(screen_stack=[], is_running=True)
    gate, loop = Gate(app), asyncio.get_running_loop()

    async def late_key():
        await asyncio.sleep(0.05)
        typed.append("late")

    def call_later(queue, turn):
        return loop.call_soon_threadsafe(lambda: (queue(turn), queue(late_key)))

    app.call_later = call_later
    keeping = asyncio.create_task(gate.keep())
    await asyncio.to_thread(gate.wait_for_pending_keys, lambda: False)
    keeping.cancel()
    assert typed == ["late"]


@pytest.mark.parametrize(("is_running", "expected"), [(True, 3), (False, 1)], ids=["hung", "ended"])
def test_an_ending_gives_up_on_an_app_that_passes_no_key(is_running, expected, monkeypatch):
    monkeypatch.setattr("xor_tui.tui.terminal.gate.BLOCKED_SECONDS", 1 / 64)
    monkeypatch.setattr("xor_tui.tui.terminal.gate.HUNG_SECONDS", 4 / 64)
    looks = []
    app = SimpleNamespace(call_later=lambda *_: True, is_running=is_running)
    Gate(app).wait_for_pending_keys(lambda: looks.append("at the link"))
    assert len(looks) == expected
