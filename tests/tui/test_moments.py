"""What leads a student: home, Enter, writing, the recap and review."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.drive import new_lab, record, right_keys, sitting, understand
from tests.support.follower import Follower
from tests.support.paths import FIXTURES
from xor_tui.authoring.playthrough import solve_in
from xor_tui.lab import review
from xor_tui.lab.assigned import Assigned
from xor_tui.lab.moments import Comparing, Composing, Done, Home, Judged, Meeting, Onward, Opening, Trying
from xor_tui.lab.questions import Choosing, Solving
from xor_tui.lessons.loader import built_in
from xor_tui.tui import pace

MOVED = "ablation/steps/identity/answers/moved"


def at_home(lab=None):
    lab = lab or new_lab()
    lab.turn_to(Home())
    return lab


def at_the_essay():
    lab = new_lab(lesson="ablation")
    lab.go_to(lab.lesson.steps[1])
    record(lab, activation="identity")
    understand(lab)
    lab.turn_to(None)
    return lab


def footer(student):
    return " ".join(student.screen.splitlines()[-1].split())


async def test_home_starts_at_the_beginning_and_later_marks_the_students_place():
    async with sitting(lab=at_home()) as student:
        assert "›1 What one neuron can do" in student.screen and "lesson 3 stands alone" in student.screen
        await student.press("ctrl+r")
        assert not student.lab.log.state
        await student.press("enter")
        assert (student.lab.lesson.id, student.lab.moment) == ("neuron", Opening())
    lab = new_lab(lesson="ablation")
    record(lab)
    understand(lab)
    async with sitting(lab=at_home(lab)) as student:
        assert "›3 What the activation changes ●○○○○○" in student.words


async def test_a_seat_sees_its_assignment_and_a_shut_lesson_stays_shut():
    lab, later = at_home(), datetime.now(UTC) + timedelta(days=7)
    lab.assignments = lambda: [Assigned("Lab 1", ("depth",), 5), Assigned("Lab 2", ("parity",), 6, later)]
    async with sitting(lab=lab) as student:
        assert "Lab 1 (depth): 5 points" in student.screen and "›1 Depth" in student.screen
        await student.type("2")
        assert "opens on" in student.screen and lab.moment == Home()


async def test_a_goal_says_at_once_that_it_is_reached_and_enter_records_only_then():
    async with sitting("neuron") as student:
        await student.press("enter", "enter")
        assert "Not yet: 11 is class 1, so its score" in student.screen and not student.lab.log.runs
        await student.press("right", "down", "right", "down", "left")
        assert "Goal reached! All 4 right." in student.screen  # 0.5·x1 + 0.5·x2 - 0.5 is AND
        assert footer(student).startswith("Enter record it")
        await student.press("enter")
        assert "Goal 2 of 3" in student.screen and "›Gate" in student.screen


async def test_a_goal_that_is_reached_out_of_turn_is_the_one_named():
    lab = new_lab(lesson="gradient")
    lab.go_to(lab.lesson.steps[2])
    async with sitting(lab=lab) as student:
        await student.press("enter", "2", "enter")
        await student.type("0.45")
        await student.press("enter")
        assert "Goal reached" in student.screen and "Goal 3 of 4: Find one that jumps" in student.screen


@pytest.mark.parametrize("typed", ["(3, 3)", "1.2 each", "yes, 3 of them"])
async def test_an_answer_typed_at_a_choice_chooses_nothing(typed):
    async with sitting("depth") as student:
        await student.type(typed)
        assert "nothing to type here" in student.words
        await student.press("enter")
        assert not student.lab.log.answers
        await student.press("2", "enter")
        assert [each.kind for each in student.lab.log.answers][:1] == ["choice"]


async def test_the_cursor_goes_to_the_setting_that_the_next_goal_names():
    lab = new_lab(lesson="gradient")
    lab.go_to(lab.lesson.steps[4])
    async with sitting(lab=lab) as student:
        await student.press("enter", "3", "enter", *["right"] * 6, "enter")
        assert "Goal 2 of 2" in student.screen and "›Input x2" in student.screen


async def test_the_students_own_or_is_carried_into_the_hidden_layer():
    lab = new_lab(lesson="neuron")
    record(lab, gate="or", w1="3", w2="2", b="-1")
    lab.open_lesson(built_in("hidden-layer"))
    async with sitting(lab=lab) as student:
        await student.press("enter")
        assert "w1 + w2 + b > 0 3 + 2 - 1" in student.words and "Goal reached" in student.screen


async def test_only_the_setting_of_the_step_leads_and_enter_wants_it_changed():
    lab = new_lab(lesson="ablation")
    lab.go_to(lab.lesson.steps[1])
    async with sitting(lab=lab) as student:
        assert "›Activation" in student.screen
        assert not any(words in student.screen for words in ("Threshold ‹", "History", "Compare", "guess"))
        await student.press("enter")
        assert "First change Activation" in student.screen
        await student.press("down", "down")
        assert "›Threshold" in student.screen


async def test_a_value_typed_in_a_setting_that_does_not_lead_is_taken_at_tab():
    async with sitting() as student:
        await student.press("tab", "down")
        await student.type("2")
        await student.press("tab")
        assert "Strength s ‹ 2 ›" in student.screen


async def test_tab_goes_from_blank_to_blank_across_the_row():
    async with sitting() as student:
        await student.menu("guess")
        for typed in ("0,0", "0", "1,1"):
            await student.type(typed)
            await student.press("tab")
        assert student.lab.now.guesses == {"h A": "0,0", "class A": "0", "h B": "1,1"}


async def test_skipping_is_deliberate_and_no_essay_opens_before_its_runs():
    async with sitting() as student:
        await student.press("ctrl+f")
        assert "The next question comes after" in student.screen
        await student.press("ctrl+n", "enter")
        assert student.lab.now.step_number == 1
        await student.skip_step()
        assert student.lab.now.step_number == 2


async def test_one_can_go_back_from_a_question_run_again_and_return():
    async with sitting() as student:
        await student.run()
        await student.press("enter", "left")
        assert student.lab.moment == Trying() and "All 4 right" in student.screen
        await student.set("Strength s", "0")
        await student.press("enter", "enter")
        assert len(student.lab.log.runs) == 2 and isinstance(student.lab.moment, Choosing)


async def test_the_menu_is_short_and_typing_finds_the_rest():
    async with sitting() as student:
        await student.press("escape")
        assert "›Hint" in student.words
        assert student.app.screen.query_one("Options").option_count <= 14
        await student.answer("formulas")
        assert "h1 = ReLU(x1 - x2)" in student.screen


async def test_a_doubled_or_held_enter_leaves_a_verdict_in_sight(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    async with sitting() as student:
        await student.run()
        await student.press("enter", "down")
        monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
        monkeypatch.setattr(pace, "READING_SECONDS", 0.7)
        monkeypatch.setattr(pace, "REPEAT_SECONDS", 0.15)
        student.app.navigator.main.pace = pace.Pace()
        for gap in (0, 0.5, *[0.03] * 30):  # a keyboard's delay, and then its repeats
            clock.now += gap
            await student.press("enter")
            assert isinstance(student.lab.moment, Judged)
        clock.now += 0.3
        await student.press("enter")
        assert isinstance(student.lab.moment, Solving)


async def test_an_answer_counts_once_submitted_and_then_stays_as_it_was():
    lab = at_the_essay()
    async with sitting(lab=lab) as student:
        await student.press("enter")
        await student.paste("Nothing moved.\n")
        await student.press("ctrl+j")
        await student.type("So")
        assert isinstance(lab.moment, Composing) and not lab.now.course.is_met(lab.now.step)
        assert "cancels" not in student.screen
        await student.press("enter")
        assert "It cancels the positive one" in student.words
        await student.press("down", "right")
        await student.type("I was wrong")
        await student.press("enter")
    course = lab.now.course
    assert (lab.now.step_number, course.ticks(MOVED)) == (3, (False, True, False))
    assert course.text(course.second_thought_key(MOVED)) == "I was wrong"
    lab.go_to(lab.lesson.steps[1])
    lab.reset_step()
    lab.submit(MOVED, "copied from the model")
    assert lab.now.course.submitted(MOVED).given == "Nothing moved.\n\nSo"


async def test_an_assignment_can_hold_the_model_answers():
    lab = at_the_essay()
    lab.assignments = lambda: [Assigned("Lab 1", ("ablation",), 9, holds_answers=True)]
    async with sitting(lab=lab) as student:
        await student.answer("mine")
        assert lab.moment == Done()
        await student.menu("explain")
        assert "when your work is returned" in student.screen and "cancels" not in student.screen
    lab.assignments = tuple
    lab.turn_to(None)
    assert isinstance(lab.moment, Comparing)


@pytest.mark.parametrize("name", ["log-v1.json", "log-v2.json"])
def test_an_older_logs_answers_count_as_submitted(name):
    Path("log.json").write_bytes((FIXTURES / name).read_bytes())
    lab = new_lab(Path("log.json"), "ablation")
    assert lab.now.course.submitted(MOVED).given == lab.text(MOVED) != ""
    assert lab.now.course.goals(lab.lesson.steps[1])[-1].is_met


def missing_one_idea():
    lab = new_lab(lesson="ablation")
    record(lab)
    lab.answer("choice", "relu", "switch")
    understand(lab)
    return lab


def test_a_missed_idea_comes_back_until_it_has_been_right_twice():
    lab, seeds = missing_one_idea(), []

    def meet_it(answer=right_keys):
        case = lab.moment
        assert (case.title, case.kind) == ("1 of 1: What ReLU does", "relu")
        seeds.append(case.seed)
        lab.solve(case, answer(case))
        lab.go_on()
        return review.missed(lab.course_of(built_in("ablation")))

    lab.begin(built_in("depth"))
    assert (meet_it(), type(lab.moment)) == (["relu"], Choosing)
    lab.begin(built_in("depth"))
    assert isinstance(lab.moment, Choosing)  # once at each lesson
    owed = []
    for answer in (lambda case: "99, 99, 99", right_keys, right_keys):
        lab.begin_review()
        owed.append(meet_it(answer))
    assert (owed, lab.moment, len(set(seeds))) == ([["relu"], ["relu"], []], Home(), 4)


async def test_a_review_can_be_skipped_and_its_hint_is_another_case():
    lab = missing_one_idea()
    lab.begin(built_in("depth"))
    async with sitting(lab=lab) as student:
        case = lab.moment.case
        await student.menu("hint")
        shown = student.screen.split("So one would type:")[1].splitlines()[0]
        assert case.form.read(shown) and not case.accepts(shown)
        await student.press("enter", "ctrl+n")
        assert (lab.now.step_number, type(lab.moment)) == (1, Choosing)


def test_optional_writing_returns_to_the_end_of_the_lesson():
    lab = new_lab(lesson="depth")
    lab.turn_to(Onward())
    lab.write_in(field := lab.now.fields[0])
    lab.hand_in(field, "mine")
    assert lab.moment == Onward()


async def test_the_recap_leads_to_the_check_out_and_a_missed_case_to_its_step():
    lab = new_lab(lesson="depth")
    solve_in(lab)
    lab.turn_to(None)
    async with sitting(lab=lab) as student:
        await student.press("enter")
        assert "What you found" in student.screen and "An affine score gets three" in student.words
        await student.press("enter")
        await student.answer("9, 9, 9", "")
        await Follower(student).finish_lesson()
        assert isinstance(lab.moment, Onward) and "Passed, with 3 of 4" in student.screen
        line = next(each for each in student.screen.splitlines() if "Missed case 1: Multiply out" in each)
        await student.type(line.split()[0])
        assert (lab.now.step_number, lab.moment) == (1, Meeting())


async def test_the_next_test_goes_to_the_bench_and_a_finished_training_is_recorded(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    lab = new_lab(lesson="ablation")
    solve_in(lab)
    network = lab.log.runs[-1].subject.network
    async with sitting(lab=lab) as student:
        await student.press("ctrl+p")
        assert (lab.lesson.id, lab.now.experiment.network) == ("bench", network)
        await student.set("Train from", "random")
        await student.press("ctrl+t", "enter")
        assert "1 run" in student.screen
    assert lab.course_of(built_in("ablation")).tests == lab.now.course.runs != []
