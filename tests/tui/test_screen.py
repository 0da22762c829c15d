from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.support.drive import new_lab, sitting
from xor_tui.charset import Charset
from xor_tui.lab.lab import Lab
from xor_tui.lessons.loader import built_in
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store


async def test_a_run_needs_a_prediction_and_then_takes_it():
    async with sitting() as student:
        await student.press("tab", "ctrl+r")
        assert "Write your prediction" in student.screen
        await student.type("mine")
        await student.press("ctrl+r", "backspace", "ctrl+z")
        assert [run.prediction for run in student.lab.now.course.runs] == ["mine"]


@pytest.mark.parametrize(
    ("typed", "words"), [("nan", "not a number"), ("1e3000000", "out of range"), ("two", "not a number")]
)
async def test_a_bad_number_is_refused_in_place_and_at_once(typed, words):
    async with sitting() as student:
        await student.type("predicted")
        await student.press("shift+tab", "down")
        await student.type(typed)
        assert words in student.screen
        await student.press("ctrl+r")
        assert words in student.screen
        assert (student.lab.now.workspace.settings["s"], student.lab.now.course.runs) == ("1", [])


@pytest.mark.parametrize(
    ("hidden", "label", "stage"),
    [
        ("-2,2", "1", "off at activation"),
        ("0,3", "1", "off at Wx"),
        ("2,0", "1", "off at Wx"),
        ("0,2", "0", "off at score"),
    ],
)
async def test_a_wrong_guess_is_traced_to_its_stage(hidden, label, stage):
    async with sitting() as student:
        await student.menu("guess")
        await student.answer("", "", "", "", hidden, label)
        await student.run()
        assert " ".join(student.row("C")).endswith(stage)


async def test_arithmetic_larger_view_and_a_result_that_is_out_of_date():
    async with sitting() as student:
        await student.run({"Strength s": "0.1", "Threshold": "1.1"})
        await student.tab_to("Run 1")
        await student.press("down", "down", "enter")
        assert "(-0.1)·(-1) + 1·1 + 0 = 1.1" in student.screen
        assert "0 is not above 0" in student.screen
        await student.press("escape", "ctrl+l", "shift+tab")
        assert "Input plane" in student.screen
        await student.press("escape")
        await student.set("Threshold", "1")
        assert "Earlier settings: run 1" in student.screen
        assert student.row("C") == ["C", "(-1,1)", "1"]


async def test_history_shows_restores_sets_the_baseline_and_clears_undoably():
    async with sitting() as student:
        await student.run({"Strength s": "2"})
        await student.run({"Strength s": "0"})
        await student.tab_to("History · 2 runs")
        await student.press("up")
        assert "Run 1 · accuracy 75%" in student.screen
        await student.answer("", "make it")
        assert student.lab.now.baseline.settings["s"] == "2"
        await student.answer("", "restore")
        assert student.lab.now.workspace.settings["s"] == "2"
        await student.menu("clear", "")
        assert "History · 2 runs" in student.screen
        await student.menu("clear", "yes")
        assert "History" not in student.screen
        await student.menu("undo clear")
        assert "History · 2 runs" in student.screen


async def test_a_step_can_be_reset_and_keeps_its_runs():
    async with sitting() as student:
        await student.run()
        await student.menu("start this", "yes")
        assert (student.lab.now.course.steps_met, len(student.lab.now.course.runs)) == (0, 1)


async def test_editing_keys():
    async with sitting() as student:
        await student.paste("one two\r\nthre\u0301e")
        await student.press("left", "backspace", "backspace", "up", "end", "ctrl+w")
        await student.type("2")
        assert student.lab.journal.text(student.lab.now.draft_key) == "one 2\nthre"
        await student.press("ctrl+z", "ctrl+z", "ctrl+z", "ctrl+y")
        assert student.lab.journal.text(student.lab.now.draft_key) == "one two\nthre"


@pytest.mark.parametrize("size", [(80, 23), (97, 31), (250, 70)])
async def test_any_text_stays_text_and_keeps_the_layout_whole(size):
    async with sitting(size=size) as student:
        await student.paste("[/] [b]x \x1b[31m 漢字かな🙂e\u0301" * 3 + "\u202e\x07")
        for key in ("end", "ctrl+r"):
            await student.press(key)
            assert "[/] [b]x" in student.screen
            assert not {"\x1b", "\x07", "\u202e"} & set(student.screen)
            lines = student.screen.split("\n")
            assert {cell_len(line) for line in lines} == {size[0]}
            assert sum(line.startswith("─") for line in lines) == (4 if key == "end" else 3)


async def test_a_small_window_says_what_it_needs():
    async with sitting(size=(60, 15)) as student:
        assert "needs 80x23" in student.screen


async def test_the_report_never_replaces_a_file():
    Path("xor-tui-report.md").write_text("older")
    async with sitting() as student:
        await student.press("ctrl+o")
        await student.answer("Me", "xor-tui-report.md")
        assert "already exists" in student.screen
        await student.press("escape", "ctrl+o", "enter")
        assert "report-2.md" in student.screen.replace("│", "").replace(" ", "").replace("\n", "")
    assert Path("xor-tui-report.md").read_text() == "older"
    assert "Name: Me" in Path("xor-tui-report-2.md").read_text("utf-8")


async def test_a_failed_save_is_on_screen():
    Path("file").touch()
    async with sitting(lab=new_lab(Path("file/log.json"))) as student:
        await student.run()
        student.lab.journal.save()
        await student.press("tab")
        assert "NOT SAVED" in student.screen


async def test_the_bench_edits_live_undoes_and_records():
    async with sitting("bench") as student:
        await student.set("Weight on x2", "-1")  # h1 = x1 - x2
        assert student.row("D")[4] == "(2,0)"
        await student.set("Activation", "identity")
        assert student.row("C")[4] == "(-2,2.5)"
        await student.set("Unit is", "off")
        assert student.row("C")[4] == "(0,2.5)"
        await student.press("ctrl+z", "ctrl+z")
        await student.run()
        await student.set("Bias", "1")
        assert "layer 1 unit 1 bias 0 → 1" in student.screen
        await student.set("Units", "16")
        await student.set("Hidden layers", "6")
        await student.set("Features", "both")
        assert student.lab.now.experiment.network.shape == "5-16-16-16-16-16-16-1"
        for plot, title in (("unit", "Response of a1"), ("layer", "Layer 1 of 16 units")):
            await student.set("Plot", plot)
            assert title in student.screen
        await student.menu("save the net", "")
        await student.press("escape")
        await student.menu("load the ref")
        await student.menu("load a net", "network.json")
        assert len(student.lab.now.experiment.network.layers) == 7


async def test_the_bench_opens_a_file_trains_pauses_and_rewinds(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 3)
    Path("kinds.csv").write_text(
        "a;b;kind\n" + "".join(f"{n},5;{n % 3};{'Big' if n > 4 else 'small'}\n" for n in range(10))
    )
    async with sitting("bench") as student:
        await student.menu("open a csv", "kinds.csv", "", "")
        assert "Which label is class 1? Column 'kind' holds" in student.words
        await student.answer("bug", "", "big", "")
        assert "10 rows" in student.screen
        await student.press("escape")
        await student.set("Train from", "these")
        start = student.lab.now.experiment.network
        with monkeypatch.context() as slowed:
            slowed.setattr("xor_tui.tui.jobs.FRAME_SECONDS", 60)  # so that it cannot end before the pause
            await student.press("ctrl+t", wait=False)
            await student.press("space")
        assert "paused" in student.screen
        await student.press("right")
        assert student.lab.now.experiment.network != start
        await student.press("left")
        assert student.lab.now.experiment.network == start
        await student.press("escape")
        await student.set("Train from", "random")
        await student.set("Epochs", "500")
        await student.press("ctrl+t", "escape")
        assert (student.lab.shown.outcome.tally.correct, student.lab.shown.outcome.epoch) == (10, 500)


async def test_a_seat_is_offered_no_path():
    async with sitting(lab=Lab(Journal(Store()), built_in("bench"), is_seat=True)) as student:
        for words in ("csv", "load a net"):
            await student.menu(words)
            assert "Nothing matches" in student.screen
            await student.press("escape")
        for answers in (["save the net"], ["export"], ["report", "Me"]):
            await student.menu(*answers)
            await student.press("escape")
    assert [path.name for path in Path().iterdir()] == ["home"]


async def test_words_typed_in_a_setting_are_not_lost_and_a_bad_guess_gets_the_focus():
    async with sitting() as student:
        await student.press("shift+tab", "down")
        await student.type("all four stay right")
        await student.press("ctrl+r")
        assert student.lab.journal.text(student.lab.now.draft_key) == "all four stay right"
        await student.menu("guess")
        await student.press("end")
        await student.type("2")
        await student.press("ctrl+r")
        assert "Your guess for h D: '2' is not" in student.screen
        await student.type("2,0")
        await student.press("ctrl+r")
        assert student.lab.shown.guesses == {"h D": ("2", "0")}


def test_ascii_keeps_the_meaning_and_the_width():
    shown = Charset(is_ascii=True).shown
    assert [shown(text) for text in ("-1 → 1", "2·(-1)", "a · b", "···")] == [
        "-1-> 1",
        "2*(-1)",
        "a | b",
        "...",
    ]


async def test_a_fault_in_an_action_is_told_and_the_lab_goes_on(monkeypatch):
    monkeypatch.delenv("XOR_TUI_DEBUG")
    monkeypatch.setattr("xor_tui.lab.lab.Lab.load_reference", lambda lab: 1 / 0)
    async with sitting() as student:
        await student.menu("load the ref")
        assert "Internal error (ZeroDivisionError" in student.screen
        await student.run()
        assert "100%" in student.screen


async def test_undo_on_screen_leaves_another_windows_paragraph():
    async with sitting() as student:
        key, journal = student.lab.now.draft_key, student.lab.journal
        await student.type("mine")
        journal.save()
        other = new_lab()
        other.write(key, "mine\n\ntheirs")
        other.journal.close()
        journal.save()
        await student.press("end")
        await student.type("!")
        await student.press("ctrl+z", "ctrl+z")
        assert (journal.text(key).strip(), "theirs" in student.screen) == ("theirs", True)
