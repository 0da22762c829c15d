"""What the report says of a student's work, and what it keeps for `--full` or to itself."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support.drive import choose, record, understand
from tests.support.paths import FIXTURES
from xor_tui.authoring.playthrough import solve_in
from xor_tui.experiments.perform import perform
from xor_tui.lab.lab import Lab
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.cases.kinds import case_of
from xor_tui.lessons.claims import Exhibit
from xor_tui.lessons.loader import built_in
from xor_tui.lessons.schema import NEXT_TEST, ModelAnswer
from xor_tui.log.format import decode
from xor_tui.log.journal import Journal
from xor_tui.views.documents.blocks import Figure, Table
from xor_tui.views.documents.markdown import to_markdown
from xor_tui.views.report.whole import report

CAUSE = "ablation/explanation/interpretation"


@pytest.fixture
def lab():
    return Lab(Journal(), built_in("ablation"))


def told(lab, masters=None, **options):
    return to_markdown(report(lab.log, "", masters, **options))


def add(lab, step, kind, asked="", given="", case="", seed=""):
    lab.go_to(lab.now.step)  # which begins the lesson
    name = f"answer {len(lab.log.answers)}"
    lab.journal.add_answer(Answer(name, "", lab.lesson.id, step, 1, kind, asked, given, case, seed))


def own_lab(**changes):
    """On an instructor's copy of the lesson. Also gives what stands for its file."""
    lesson = replace(built_in("ablation"), id="own", **changes)
    return Lab(Journal(), lesson), {"own": lesson}


def tables(lab, **options):
    return [each for each in report(lab.log, **options) if isinstance(each, Table)]


def test_a_comparison_has_its_prediction_its_change_and_the_values_that_moved(lab):
    record(lab, "all four", {"h C": "0,2", "h D": "2,-2"})
    record(lab, "they cancel", activation="identity")
    record(lab, "lower", activation="relu", threshold="1.5")
    text = told(lab)
    assert "> they cancel\n\nChanged from run 1: Activation ReLU → Identity. Result: 100% → 50%." in text
    assert "Guessed right: h C = (0, 2). Guessed wrong: h D = (2, -2)." in text
    _, identity, threshold = tables(lab)
    assert identity.rows == [
        ["h", "(0, 0)", "(0, 0)", "(0, 2) → (-2, 2)", "(2, 0) → (2, -2)"],
        ["score", "-1", "-1", "1 → -1, wrong", "1 → -1, wrong"],
    ]
    assert threshold.rows == [["score", "-1 → -1.5", "-1 → -1.5", "1 → 0.5", "1 → 0.5"]]
    assert "they cancel" not in told(lab, brief=True)


def test_a_choice_is_the_prediction_of_the_first_run_only(lab):
    lab.go_to(lab.lesson.steps[2])
    record(lab, "first", threshold="0")
    record(lab, "second", threshold="1.5")
    _, first, second = told(lab).split("#### Run ")
    assert "Predicted: “Yes, all four.”" in first and "Predicted" not in second


def test_an_idea_is_told_as_what_happened_and_not_before_its_verdict(lab):
    add(lab, "identity", "choice", "best", "half")
    for text in (told(lab), told(lab, full=True)):
        assert not re.search("chosen at first|wrong|answers right", text)
    add(lab, "identity", "verdict", "best")
    assert "gets”: chosen at first; then no fresh case." in told(lab)
    cases = {seed: case_of("three-corners", seed) for seed in "abcd"}
    right = {seed: case.form.write(case.solution) for seed, case in cases.items()}
    for seed, given in (("a", "98, 99"), ("a", right["a"]), ("b", right["b"])):  # a's solution was shown
        add(lab, "identity", "case", "best", given, "three-corners", seed)
    for seed in "cd":
        add(lab, "", "review", "depth", right[seed], "three-corners", seed)
    assert "then one fresh case wrong, then one right; in review, two fresh cases right." in told(lab)
    assert "corrected" not in told(lab, full=True).lower()
    assert "98, 99" in told(lab, full=True) and "98, 99" not in told(lab)


def test_submitted_words_are_in_the_account_and_drafts_only_in_full(lab):
    lab.submit(CAUSE, "my first words")
    lab.submit(CAUSE, "my later words")
    lab.write(CAUSE, "a loose draft")
    lab.write(lab.now.course.second_thought_key(CAUSE), "on reflection")
    lab.write(lab.now.draft_key, "never run")
    lab.submit("ablation/steps/gone/answers/why", "for an old step")
    account, full = told(lab), told(lab, full=True)
    submitted = ["my first words", "my later words", "on reflection", "for an old step"]
    assert re.findall(r"^> (.*)", account, re.MULTILINE) == submitted
    assert re.findall(r"^> (.*)", full, re.MULTILINE) == [*submitted, "a loose draft", "never run"]
    assert "unsubmitted drafts: Interpretation; Step 1, a prediction not yet run." in account


def test_a_model_answer_appears_only_once_it_has_been_shown():
    lab, file = own_lab(explanation={"interpretation": ModelAnswer("It cancels.", ("Signs.", "Sums."))})
    key = "own/explanation/interpretation"
    lab.submit(key, "no idea")
    assert not re.search("cancels|Signs|Sums", told(lab, file, full=True))
    add(lab, "", "compared", key, "01")
    counted = "By my own ticks, I made 1 of the model answer's 2 points."
    assert f"{counted} Made: “Sums.” Not made: “Signs.”" in told(lab, file)
    assert "It cancels." in told(lab, file, full=True)
    assert f"{counted}\n" in told(lab, full=True) and "cancels" not in told(lab, full=True)


def test_a_proof_has_the_students_own_lines_and_no_more():
    lab = Lab(Journal(), built_in("neuron"))
    [(step, proof)] = [(step, each) for step in lab.lesson.steps for each in step.proofs]
    for given in ("w1", "b + w2 + w1 <= 0"):
        add(lab, step.id, "line", f"{proof.id}/last", given)
    assert "```text\n11: b + w2 + w1 <= 0\n```\n\nBuilt so far: 1 of 4 lines." in told(lab)
    assert "contradict" not in told(lab)


def test_the_recap_waits_until_every_step_is_met():
    lab, file = own_lab(recap=Exhibit("hidden", "main", {"activation": "relu", "s": "2", "threshold": "1"}))

    def key_figure():
        return next(each for each in report(lab.log, "", file) if isinstance(each, Figure))

    record(lab)
    understand(lab)
    assert "(run 1)" in key_figure().title
    solve_in(lab)
    assert "C (class 1) is at (0, 3)" in key_figure().words  # ReLU(-1 - 2, 2 + 1)


def test_a_test_on_the_bench_stands_under_the_question(lab):
    lab.submit(f"ablation/explanation/{NEXT_TEST}", "Would tanh do?")
    bench = Lab(lab.journal, built_in("bench"))
    add(lab, "", "deed", NEXT_TEST, record(bench, "It will.").id)
    account = to_markdown(report(lab.log, "ablation"))
    assert "> Would tanh do?\n\nTested on the bench, in its run 1:\n> It will." in account


@pytest.mark.parametrize("full", [False, True])
def test_many_runs_make_a_table_that_loses_no_prediction(lab, full):
    choose(lab)
    record(lab, "the reference")
    lab.set("s", "2")
    experiment, settings = lab.now.workspace.experiment(), lab.now.workspace.settings
    words, outcome = [*(f"try {number}." for number in range(60)), "[1 -2]\n[-2 1]"], perform(experiment)
    for each in words:
        lab.add(lab.new_run(each, experiment, settings, {}), outcome)
    text = told(lab, full=full)
    assert all(each in text for each in ("> the reference", *words[:-1], "> [1 -2]  \n> [-2 1]"))
    assert text.count("#### Run ") == 1 and text.count("s=2, threshold=1") == 61


def test_no_matrix_is_flattened_into_a_cell(lab):
    solve_in(lab)
    assert re.search(r"W = \[.*\]\n +\[.*\]\n", told(lab, full=True))
    cells = (text for each in tables(lab, full=True) for row in each.cells() for text, _ in row)
    assert not any("[" in text for text in cells)


def test_an_old_log_keeps_every_run_and_word():
    log = decode((FIXTURES / "log-v1.json").read_bytes())
    blocks = report(log, full=True)
    quoted = {getattr(each, "text", "") for each in blocks}
    written = [text for key, text in log.texts.items() if key != "name" and text.strip()]
    assert {*written, *(run.prediction for run in log.runs if run.prediction)} <= quoted


def test_the_sample_is_short():
    sample = (Path(__file__).parents[2] / "docs/sample-report.md").read_text("utf-8")
    assert sample.count("#### Run ") == 6 and sample.count("\n") <= 150
