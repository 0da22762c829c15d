"""Claims, proofs and check-outs: what meets a step, what is recorded, and how each interface asks."""

from pathlib import Path

import pytest

from scripts.sample_report import EMPTY_LOG, typed_lines
from tests.support.drive import cli, new_lab, record, right_keys, sitting, understand
from tests.support.paths import FIXTURES
from xor_tui.authoring.playthrough import solve_in
from xor_tui.errors import Refusal
from xor_tui.lab.course import courses
from xor_tui.lab.hold import Hold
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Judged, Trying
from xor_tui.lab.summary import summary
from xor_tui.lessons.loader import TEACHING_ORDER, built_in
from xor_tui.log.format import decode
from xor_tui.log.journal import Journal
from xor_tui.views.documents.blocks import to_text
from xor_tui.views.faces.questions import verdict


def at(lesson, step):
    lab = new_lab(lesson=lesson)
    lab.go_to(next(each for each in lab.lesson.steps if each.id == step))
    return lab


def test_a_wrong_idea_is_kept_and_corrected_only_by_a_fresh_case():
    lab = at("ablation", "strength")
    lab.write(lab.now.draft_key, "x")
    with pytest.raises(Refusal, match="question first"):
        lab.prepare()
    lab.answer("choice", "enough", "always")
    record(lab, s="0")
    lab.answer("verdict", "enough")
    missed = lab.now.question
    lab.answer_case(missed, "9, 9")
    lab.answer_case(missed, right_keys(missed))  # its solution has been shown by now
    claim = summary(lab.now.course).steps[4].claims[0]
    assert (claim.misconception, claim.is_corrected, claim.failed_tries) == (
        "Keeping ReLU is enough",
        False,
        1,
    )
    assert not lab.now.course.is_met(lab.now.step)
    understand(lab)
    assert lab.now.course.is_met(lab.now.step)
    lab.reset_step()
    assert lab.now.question.seen
    record(lab, s="0")
    done = summary(lab.now.course)
    assert (done.first_right, done.first_asked, done.corrected) == (0, 1, 1)
    assert [lab.now.course.was_seen(run) for run in lab.now.course.runs] == [False, True]


def test_two_windows_keep_each_others_answers():
    first, second = at("neuron", "contradiction"), at("depth", "collapse")
    understand(first)
    understand(second)
    assert all(lab.journal.save() for lab in (first, second, first))
    assert [course.steps_met for course in courses(new_lab().journal.log)] == [1, 1]


def test_a_step_starts_from_what_it_needs_and_keeps_the_students_own_units():
    lab = at("hidden-layer", "or")
    record(lab, a1="3", a2="2", a0="-1")
    lab.set("a0", "7")
    lab.go_to(lab.lesson.steps[3])
    assert [lab.now.workspace.value(name) for name in ("a1", "a0", "b0")] == ["3", "-1", "-1.5"]


@pytest.mark.parametrize("name", TEACHING_ORDER)
def test_every_option_has_a_verdict_that_fits_the_smallest_screen(name):
    lab = Lab(Journal(), built_in(name))
    solve_in(lab)
    for step in lab.lesson.steps:
        lab.go_to(step)
        assert len(step.task) <= 78
        for claim in step.claims:
            for option in claim.options:
                face = verdict(lab.now, Judged(claim, option))
                text = to_text(face.blocks, 42)
                assert "{" not in text
                assert len(text.splitlines()) <= 20, text
                assert claim.exhibit(option).picture == "none" or 0 < len(face.figure().draw(34, 18)) <= 18


async def test_a_typed_answer_survives_escape_and_a_refusal():
    async with sitting(lab=at("neuron", "contradiction")) as student:
        await student.press("ctrl+f", "enter")
        assert "Choose with" in student.screen
        assert not student.lab.journal.log.answers
        await student.press("down", "enter")
        assert "Your weights score 0 for 00" in student.words
        await student.press("enter")
        await student.type("w1 + w")
        await student.press("escape", "escape", "ctrl+g", "enter", "enter")
        assert "'w1 + w' is not a sum" in student.words
        await student.answer("2")
        assert "With w1 = 2, w2 = 4, b = 8 it must give 14, not 6" in " ".join(
            line[:44].strip() for line in student.screen.splitlines()
        )


async def test_a_held_claim_locks_waits_asks_again_and_only_then_goes_on():
    lab = at("depth", "bend")
    lab.hold = lambda key: Hold(key == "depth/bend/linear")
    async with sitting(lab=lab) as student:
        await student.press("ctrl+r", "1", "enter")
        assert "is holding this question" in student.words
        lab.hold = lambda key: Hold(True, 2)
        await student.pilot.pause(0.6)
        await student.press("3", "enter")
        assert not lab.now.course.runs
        lab.hold = lambda key: Hold()
        await student.pilot.pause(0.6)
        await student.settle()
        assert lab.moment == Trying()
    votes = summary(lab.now.course).steps[2].claims[0].votes
    assert {number: each.id for number, each in votes.items()} == {1: "linear", 2: "bent"}


def test_the_whole_first_lesson_in_plain_mode_and_its_one_page():
    Path("log.json").write_bytes(EMPTY_LOG)
    told = cli("--plain", "--log", "log.json", lines=typed_lines()).stdout
    assert "is not a command" not in told
    page = cli("report", "--brief", "--log", "log.json").stdout
    figures = "Steps met: 6 of 6", "right: 4 of 6", "chosen at first", "4 of 4, passed", "> Runs 1 and 2"
    assert all(each in page for each in figures), page
    assert len(page.splitlines()) < 66
    assert cli("report", "--log", "log.json").stdout.startswith(page)


def test_a_missing_guess_is_asked_before_the_result_and_questions_can_be_left():
    told = cli("--plain", "--lesson", "neuron", lines="steps 4\nrun\n1\nstop\nguess\nstop\nlook\n").stdout
    assert told.count("How many of the 16 truth tables will") == 2
    assert "13" not in told
    assert told.count("step 4 of 5") == 2


def test_the_version_2_fixture_keeps_its_marks():
    log = decode((FIXTURES / "log-v2.json").read_bytes())
    done = summary(courses(log)[0])
    assert (done.steps_met, done.first_right, done.corrected, done.best.right) == (6, 4, 2, 4)
