"""Every lesson, finished with Enter, the arrows and typing alone, in the smallest window."""

from pathlib import Path

import pytest

from tests.support.drive import new_lab, sitting
from tests.support.follower import Follower
from tests.support.paths import ROOT
from xor_tui.lab.moments import Composing, Home
from xor_tui.lab.summary import summary
from xor_tui.lessons.loader import TEACHING_ORDER
from xor_tui.text import plain

GUIDES_LESSON = (ROOT / "docs" / "lessons.md").read_text("utf-8").split("```toml\n")[1].split("```")[0]


def inspector(student, faults):
    def look():
        main, screen = student.app.navigator.main, student.screen
        panels = main.panels
        parts = panels.text, panels.knobs
        is_scrolled = student.app.screen is main and any(
            each.display and each.size.height and each.max_scroll_y for each in parts
        )
        rows = panels.sheet.content.lines[-1:] if student.app.screen is main and main.card.at_desk else []
        is_cut = "…" in screen or any(plain(row).strip() not in screen for row in rows)
        if is_cut or is_scrolled or not screen.splitlines()[-1].lstrip().startswith("Enter"):
            faults.append(screen)

    return look


@pytest.mark.parametrize("lesson", TEACHING_ORDER)
async def test_a_student_who_errs_finishes_and_nothing_is_cut_off(lesson, monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    lab, faults = new_lab(), []
    lab.turn_to(Home())
    async with sitting(size=(80, 23), lab=lab) as student:
        follower = Follower(student, inspector(student, faults), errs=True)
        await follower.press(*["down"] * TEACHING_ORDER.index(lesson))
        await follower.finish_lesson()
        assert "Check-out: 0 of 4 right" in student.screen or "Check-out: 1 of 4 right" in student.screen
    assert set(follower.keys) <= {"enter", "up", "down"}
    assert (lab.lesson.id, lab.now.course.steps_met) == (lesson, len(lab.lesson.steps))
    assert not faults, "\n\n".join(faults)


async def test_ablation_from_its_prediction_to_its_report():
    screens = []
    async with sitting("ablation") as student:
        assert all(part in student.screen for part in ("W=[ 1 -1]", "score = h1 + h2 - 1", "[ Prediction"))
        assert "%" not in student.screen
        follower = Follower(student, lambda: screens.append(student.words))
        await follower.finish_lesson()
        assert follower.keys == ["enter"] * (25 + 5)  # the six steps, and then the recap and the check-out
        assert summary(student.lab.now.course).best.is_passed
        await student.press("down", "enter")
        await student.answer("A Student", "")
        assert "Saved" in student.screen
    told = " ".join(screens)
    assert "C (-1,1) 1 (-2,2) (0,2) 1 1 ok" in told
    assert "2 of 4 right, down from 4." in told and "(0,2) → (-2,2)" in told
    # Only the first two comparisons have no choice that asks the same.
    assert [bool(run.prediction) for run in student.lab.log.runs] == [True] * 2 + [False] * 4
    report = Path("xor-tui-report.md").read_text("utf-8")
    assert "A Student" in report and "6 of 6" in report and "> I think so" in report


async def test_an_instructors_lesson_gets_the_flow_and_keeps_its_answers_private():
    Path("mine.toml").write_text(GUIDES_LESSON, "utf-8")
    screens = []
    async with sitting("mine.toml") as student:
        moments = set()

        def look():
            screens.append(student.words)
            moments.add(type(student.lab.moment))

        await Follower(student, look).finish_lesson()
    lesson = student.lab.lesson
    assert student.lab.now.course.steps_met == len(lesson.steps)
    assert Composing in moments
    assert "model answer" not in " ".join(screens)
