import io
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.drive import cli, new_lab, right_keys
from xor_tui.charset import Charset
from xor_tui.lab import moments
from xor_tui.lab.questions import Judging
from xor_tui.lab.summary import summary
from xor_tui.lessons.loader import TEACHING_ORDER
from xor_tui.plain import dialogue
from xor_tui.plain.dialogue import Dialogue


def script_for(lab):
    """What a student with the answer key would type, looking at the lab between lines."""

    def answers(due):
        while question := due():
            yield right_keys(question).strip()

    for step in lab.lesson.steps:
        for settings in step.solution:
            yield from (f"set {name} {value}" for name, value in settings.items())
            yield from ["predict I expect so, because of the weights", "run"]
            yield from answers(lambda: lab.now.choice_due)
            while asked := lab.now.guess_due:
                yield " ".join("1" * asked.size)
        if any(getattr(goal, "what", "") == "opened-stuck" for goal in step.goals):
            yield "seed a stuck"
        while lab.now.question:
            yield "answer"
            yield from answers(lambda: not isinstance(lab.now.question, Judging) and lab.now.question)
        if any(hasattr(goal, "fields") for goal in step.goals):
            yield from ["explain", *("my own words" for _ in lab.now.fields)]
        yield "next"
    yield from ["save the report", "Me", "", "quit"]


@pytest.mark.parametrize("name", TEACHING_ORDER)
def test_every_lesson_can_be_finished(name, monkeypatch, capsys):
    lab = new_lab(lesson=name)
    lines = script_for(lab)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(readline=lambda _: f"{next(lines)}\n", isatty=bool))
    Dialogue(lab, Charset(is_ascii=True)).converse()
    said, steps = capsys.readouterr().out, len(lab.lesson.steps)
    assert re.fullmatch(r"[ -~\n]*", said)
    assert not any(words in said for words in ("is not a command", "menu", "step_rate", "Ctrl+F"))
    assert f"Steps met: {steps} of {steps}" in Path("xor-tui-report.md").read_text("utf-8")


def test_plots_are_told_in_words_and_mistakes_lose_nothing():
    said = cli(
        "--plain", lines="run\npredict all \x1b[2J four\nset s two\nfly\nguess h C = 0 2\nrun\nrow c\n"
    ).stdout
    said = " ".join(said.split())
    for words in (
        "needs your prediction",
        "'two' is not a number",
        "not a command",
        "A (class 0) and B (class 0) coincide at (0, 0)",
        "h2 = ReLU(2) = 2",
    ):
        assert words in said
    assert "\x1b" not in said
    assert new_lab().now.course.runs[0].guesses == {"h C": ("0", "2")}


def test_the_bench_and_a_grid_past_the_limit():
    lines = [
        "set data blobs",
        "set layers 0",
        "set epochs 50",
        "epoch",
        "rewind",
        "train",
        "predict easy",
        "run",
        "lessons neuron",
        "steps 4",
        "set range 5000",
    ]
    said = " ".join(cli("--plain", "--lesson", "bench", lines="\n".join(lines)).stdout.split())
    assert all(
        words in said
        for words in (
            "Epoch 1 of 50",
            "Epoch 0 of 50",
            "Epoch 50 of 50",
            "1,000,300,030,001 points; the limit is 2,000,000",
        )
    )
    assert new_lab().journal.log.runs[0].outcome.epoch == 50


def test_a_new_prediction_after_a_rewind_makes_a_new_run():
    cli(
        "--plain",
        "--lesson",
        "training",
        lines="steps 2\npredict a\nrun\n1\nrewind\npredict b\nrun\nexplain\n= 0 twice\n",
    )
    log = new_lab().journal.log
    assert ([run.prediction for run in log.runs], list(log.texts.values())) == (["a", "b"], ["= 0 twice"])


def test_the_bench_records_the_seed_that_is_open_and_restores_a_recipe():
    lines = [
        "set start random",
        "set seeds 20",
        "set rate 1",
        "train",
        "predict all",
        "run",
        "seed a stuck",
        "predict this one",
        "run",
    ]
    cli("--plain", "--lesson", "bench", lines="\n".join([*lines, "set rate 2", "history 1", "restore"]))
    lab = new_lab()
    assert [run.outcome.tally.correct == 4 for run in lab.now.course.runs] == [
        True,
        True,
        False,
    ]  # the training records itself too
    assert lab.now.workspace.value("rate") == "1"


def test_the_bench_still_opens_when_its_data_file_is_gone():
    Path("big.csv").write_text("a,b,y\n" + "".join(f"{n * n % 101},{n % 7},{n % 2}\n" for n in range(3000)))
    assert "3,000 rows" in cli("--plain", "--lesson", "bench", lines="csv big.csv\n\n\n").stdout
    Path("big.csv").unlink()
    said = " ".join(cli("--plain", lines="set data xor\n").stdout.split())
    assert all(words in said for words in ("is gone or has changed", "Accuracy"))


def test_quitting_during_training_asks_first():
    start = "predict it learns\nepoch\n"
    stayed = cli("--plain", "--lesson", "bench", lines=f"{start}quit\nno\nquit\nyes\nhint\n").stdout
    assert stayed.count("Training has not finished") == 2
    assert "Try the circle" not in stayed
    assert "Quit?" not in cli("--plain", "--lesson", "bench", lines="set epochs 5\ntrain\nquit\n").stdout


def test_a_fault_in_an_action_is_a_message_unless_debugging(monkeypatch, capsys):
    def converse():
        monkeypatch.setattr(sys, "stdin", io.StringIO("about\npredict still here\n"))
        Dialogue(new_lab(), Charset()).converse()

    monkeypatch.setattr(dialogue, "help_blocks", lambda _: 1 / 0)
    monkeypatch.delenv("XOR_TUI_DEBUG", raising=False)
    converse()
    _, after = capsys.readouterr().out.split("Internal error (ZeroDivisionError")
    assert "still here" in after
    monkeypatch.setenv("XOR_TUI_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        converse()


def test_go_alone_leads_through_a_lesson(monkeypatch, capsys):
    lab = new_lab(lesson="ablation")

    def lines():
        while not isinstance(moment := lab.moment, moments.Onward):
            now, is_at_prompt = lab.now, capsys.readouterr().out.rstrip().endswith(">")
            if is_at_prompt and now.run_goal and not now.choice_due and not lab.shown:
                yield from (f"set {name} {value}" for name, value in now.step.solution[len(now.runs)].items())
            elif is_at_prompt and now.run_goal and now.runs:
                yield f"set threshold {now.step.solution[len(now.runs)]['threshold']}"
            if is_at_prompt:
                yield "go"
            else:
                yield (
                    right_keys(moment) or ("1" if isinstance(moment, moments.Comparing) else "I say")
                ).strip()
        yield "quit"

    typed = lines()
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(readline=lambda _: f"{next(typed)}\n", isatty=bool))
    Dialogue(lab, Charset()).converse()
    course = lab.now.course
    assert (course.steps_met, summary(course).best.right) == (6, 4)
    assert course.ticks("ablation/explanation/next-test") == (True, False)
