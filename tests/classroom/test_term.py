"""Assignments side by side, and grades that hold still."""

import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.classes import (
    LESSON,
    RANGE,
    REQUIRED,
    assigned,
    lab_at,
    make_class,
    marker,
    overview,
    points,
    rows,
    seat_path,
    seated,
    term,
)
from tests.support.commands import COMMAND, eventually
from tests.support.drive import cli, cli_json, new_lab, record, understand
from tests.support.paths import FIXTURES
from xor_tui.classroom.assigning import read_time
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.returning import give_back
from xor_tui.classroom.grading.timeline import steps_ever_met, until
from xor_tui.classroom.hand_in import hand_in, reply_path
from xor_tui.classroom.seats import seated_lab as seating
from xor_tui.classroom.seats.seated_lab import seat_assignments, seated_lab
from xor_tui.errors import Refusal
from xor_tui.lab import desk
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Opening
from xor_tui.lab.returned import read_returned
from xor_tui.lessons.loader import built_in, parse_lesson
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store

DUE = datetime(2020, 2, 1, 17, tzinfo=UTC)
FAR = datetime(2999, 1, 1, tzinfo=UTC)
LONG = "Any threshold from one up to two works, because two votes must pass and a single vote must not pass."


@pytest.fixture
def set_clock(monkeypatch):
    return lambda time: monkeypatch.setattr(desk, "now", time.isoformat)


def mark(title, *given, comment=""):
    marking = marker(title)
    marking.add_comment(comment)
    for each in given:
        marking.give(each)
    assert marking.marks.journal.close()


def returned(login):
    return {each.title: each for each in read_returned(seat_path(login).with_name("returned.json"))}


def test_a_class_from_the_last_release_opens_whole_and_outlasts_a_second_week():
    """The release gave Ann 6 and Bo 1, of 18. The explanation's four unmarked answers now add 12 to that."""
    shutil.copytree(FIXTURES / "class-0.3", "class")
    before = returned("ann")["Lab 1"]
    ablation = built_in("ablation")
    asked = {"moved"} | {
        name for step in ablation.steps for goal in step.goals for name in getattr(goal, "fields", ())
    }
    answer = cli_json("collect", "class")
    assert [(each["points"], each["problems"]) for each in answer["students"]] == [(6, []), (1, []), (0, [])]
    assert answer["points_possible"] == 8 + len(ablation.check_out) + 3 * (1 + len(asked))
    marking = marker(login="bo")
    assert (marking.mark.comments, marking.reusable) == (("Try 1.2", "Good"), ["Good", "Try 1.2"])
    marking.reword("Good", "Fine")
    marking.give(2)
    assert (marking.mark.comments, marking.reusable) == (("Try 1.2", "Fine"), ["Fine", "Try 1.2"])
    marking.marks.journal.close()
    cli("assign", "class", "neuron", "--title", "Lab 2")
    cli("return", "class", "--assignment", "Lab 2")
    assert returned("ann")["Lab 1"] == before
    assert points("Lab 1") == {"Ann Brook": (6, 0), "Bo Cole": (2, 0)}
    assert "Name the points" in cli("report", "--log", seat_path("ann")).stdout


def test_each_assignment_has_its_own_marks_total_and_flags():
    make_class(lesson=REQUIRED)
    seated("ann", words=LONG)
    seated("bo", words=LONG[:-1])
    assigned(title="Lab 1")
    assigned("majority", title="Resit", writing_points=5)
    assigned("depth", title="Lab 2")
    mark("Lab 1", 2, 1)
    mark("Resit", 5)
    assert rows("class")["Ann Brook"]["assignments"] == {
        "Lab 1": {"points": 3, "late_points": 0},
        "Resit": {"points": 6, "late_points": 0},
        "Lab 2": {"points": 0, "late_points": 0},
    }
    assert [each.possible.total for each in term().grades[:2]] == [4, 7]
    assert points("Resit")["Bo Cole"] == (1, 0)
    assert [each.partition(":")[0] for each in term().students[0].problems] == ["Lab 1", "Resit"]
    assert term("Lab 2").students[0].problems == []
    cli("collect", "class", "--csv", "all.csv")
    assert '"Lab 1","Resit","Lab 2"' in Path("all.csv").read_text("utf-8")


def test_a_seat_lists_what_is_due_soonest_first():
    soon = datetime.now(UTC) + timedelta(days=1)
    times = {
        "older": {"due": DUE - timedelta(days=7)},
        "over": {"due": DUE},
        "soon": {"due": soon},
        "shut": {"opens": soon},
        "later": {"due": FAR},
        "any time": {},
    }
    for title, changes in times.items():
        folder = assigned("depth", title=title, **changes)
    titles = [each.title for each in seat_assignments(folder, seat_path("ann").parent)]
    assert titles == ["soon", "later", "any time", "shut", "over", "older"]


def test_without_a_title_nothing_that_holds_work_is_replaced():
    make_class()
    assert [each.lessons for each in assigned("depth").assignments] == [("depth",)]
    assigned("majority")
    seated("ann")
    assert [each.lessons for each in assigned("depth").assignments] == [("majority",), ("depth",)]
    Path("majority.toml").write_text(LESSON.replace("Count the votes", "Count again"))
    for title in ("", "Lab 2"):
        with pytest.raises(Refusal, match="another version of majority"):
            assigned("majority.toml", title=title)
    assert (
        assigned("majority.toml", title="XOR lab: majority").masters["majority"].steps[0].title
        == "Count again"
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--title Lab1 --due 2027-02-01", "no assignment called Lab1. This class has: One; Two"),
        ("--due 2027-02-01", "Say which"),
        ("--title One --due Friday", "not a time"),
        ("--title One --opens 2027-02-02 --due 2027-02-01", "before it opens"),
        ("--title One --extend ann=2027-02-01", "no due time"),
        ("--title One --due 2027-02-01 --extend nobody=2027-02-02", "Nobody on the roster"),
        ("--title One --rename Two", "already"),
    ],
)
def test_a_bad_change_names_its_cause_and_changes_nothing(words, cause):
    make_class()
    assigned(title="One")
    folder = assigned("depth", title="Two")
    before = folder.assignments_path.read_bytes()
    assert cause in cli("assign", "class", *words.split(), status=2).stderr
    assert folder.assignments_path.read_bytes() == before


def test_times_are_in_the_servers_zone_and_shown_with_it():
    words = "assign", "class", "depth", "--opens", "2999-02-01", "--due", "2999-02-02"
    zone = os.environ | {"TZ": "EST5"}
    told = subprocess.run([*COMMAND, *words], env=zone, capture_output=True, text=True).stderr
    assert "opens Fri 01 Feb 2999, 00:00 EST; due Sat 02 Feb 2999, 23:59 EST" in told
    assert ClassFolder(Path("class")).assignments[0].due == datetime(2999, 2, 3, 4, 59, 59, tzinfo=UTC)
    assert read_time("2020-02-01T18:00+01:00") == DUE


def test_the_grade_is_what_the_log_held_when_it_was_due(set_clock):
    make_class(lesson=REQUIRED)
    set_clock(DUE)
    seated("ann", words="on the second")
    bo = seated("bo")
    set_clock(DUE + timedelta(seconds=1))
    bo.submit(RANGE, "a second late")
    bo.journal.save()
    seated("zoe", words="a second late")
    assigned(due=DUE, extensions={"zoe": DUE + timedelta(hours=1)})
    mark("", 2, 2, 1)
    assert points() == {"Ann Brook": (3, 0), "Bo Cole": (0, 3), "Zoë Ångström": (2, 0)}
    assert "| Bo Cole | 3 | 1 | Sat 01 Feb 2020" in overview("class")
    cli("assign", "class", "--extend", "Bo Cole=2020-02-03")
    assert points()["Bo Cole"] == (3, 0)


ACTS = {
    "solve": lambda lab: record(lab, t="1.5" if lab.now.step.id == "vote" else "2"),
    "miss": lambda lab: record(lab, t="0"),
    "answer": understand,
    "submit": lambda lab: lab.submit(RANGE, "From 1 to 2"),
    "erase": lambda lab: lab.write(RANGE, ""),
    "pick": lambda lab: lab.submit("majority/steps/tie/answers/side", "below"),
    "mispick": lambda lab: lab.submit("majority/steps/tie/answers/side", "above"),
    "reveal": lambda lab: lab.note("revealed"),
    "restart": Lab.reset_step,
    "clear": lambda lab: lab.now.course.runs and lab.clear(),
    "turn": lambda lab: lab.go_to(lab.lesson.steps[lab.now.step_number % 2]),
}
PICKING = parse_lesson(
    REQUIRED.replace("t = 2 } }]", 't = 2 } }, { kind = "written", text = "Pick.", fields = ["side"] }]')
    + '[[steps.questions]]\nid = "side"\nlabel = "Side"\ntext = "Which?"\n'
    + 'choices = ["above", "below"]\nanswer = "below"\n'
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([[], ["solve", "submit"], ["turn", "solve", "answer", "pick"]]),
    st.lists(st.sampled_from(list(ACTS)), max_size=10),
)
def test_a_step_counts_if_the_student_ever_saw_it_met_by_then(set_clock, start, acts):
    lab, seen, history = Lab(Journal(), PICKING), set(), {}
    for minute, act in enumerate(start + acts):
        set_clock(time := DUE + timedelta(minutes=minute))
        ACTS[act](lab)
        seen |= {f"majority/{step.id}" for step in PICKING.steps if lab.now.course.is_met(step)}
        history[time] = set(steps_ever_met(lab.now.course))
        assert seen <= history[time]
        assert "solve" in start + acts or not history[time]
    assert history == {time: set(steps_ever_met(until(lab.now.course, time))) for time in history}


def test_a_deed_counts_from_its_time_and_outlasts_a_restart(set_clock):
    lesson = parse_lesson(
        LESSON.replace(
            "= 100 }]", '= 100 }, { kind = "did", text = "Look.", what = "revealed" }]\nargument = "So."'
        )
    )
    lab = Lab(Journal(), lesson)
    set_clock(DUE)
    record(lab, t="1.5")
    set_clock(FAR)
    lab.note("revealed")
    lab.reset_step()
    assert [list(steps_ever_met(until(lab.now.course, time))) for time in (DUE, FAR)] == [
        [],
        ["majority/vote"],
    ]


def test_an_old_logs_steps_outlast_a_restart_and_a_clearing():
    lab = new_lab(Path(shutil.copy(FIXTURES / "log-v1-training.json", "log.json")), "training")
    for step in lab.lesson.steps:
        lab.go_to(step)
        lab.reset_step()
    lab.clear()
    lab.journal.close()
    [row] = rows("log.json").values()
    assert (row["steps_met"]["training"], row["points"], row["problems"]) == (0, 3, [])


def test_a_hand_in_is_timed_by_its_arrival_and_keeps_each_weeks_comments(set_clock):
    Path("class").mkdir()
    Path("class").chmod(0o3733)
    Path("majority.toml").write_text(REQUIRED)
    assigned("majority.toml", title="Lab 1", due=DUE)
    set_clock(DUE - timedelta(days=9))  # the student's own clock is not believed
    lab = lab_at("mine.json")
    for hours, act in [(-2, "miss"), (-1, "submit"), (1, "solve")]:
        ACTS[act](lab)
        handed = hand_in(lab.log, Path("class"))
        os.utime(handed, (time := (DUE + timedelta(hours=hours)).timestamp(), time))
    mark("Lab 1", 2, comment="Week one")
    assert list(points().values()) == [(2, 1)]
    folder = assigned("depth", title="Lab 2")
    for title in ("Lab 1", "Lab 2", "Lab 2", "Lab 1"):
        give_back(term(title), folder)
        letter = reply_path(handed).read_text("utf-8")
        assert letter.count("Week one") == 1
    assert letter.count("Lab 2: 0 of") == 1


def test_held_answers_wait_for_the_return_and_that_for_an_extension():
    make_class(lesson=LESSON.replace('just under 2."', 'just under 2."\npoints = ["From 1.", "Not 2."]'))
    seated("ann", words="so")
    seated("bo", words="so")
    folder = assigned(due=DUE, holds_answers=True, extensions={"bo@example.edu": FAR})

    def at(login):
        [own] = seat_assignments(folder, seat_path(login).parent)
        report = cli("report", "--full", "--log", seat_path(login)).stdout
        return own.due, own.holds_answers, "just under 2" in report

    assert (at("ann"), at("bo")) == ((DUE, True, False), (FAR, True, False))
    assert "Kept back" in cli("return", "class").stderr
    assert (at("ann"), at("bo")) == ((DUE, False, True), (FAR, True, False))


@pytest.mark.skipif(os.name != "posix", reason="seats need POSIX")
def test_a_seat_cannot_start_in_resume_into_or_report_on_a_shut_lesson():
    early = new_lab(seat_path("ann"), "ablation")
    early.open_lesson(early.lesson)
    record(early, "before it was assigned")
    early.journal.close()
    folder = assigned("ablation", opens=FAR)
    for login in ("ann", "bo"):
        lab = seated_lab(folder, seat_path(login).parent.name, None, True, Journal(Store(seat_path(login))))
        assert lab.lesson.id == "neuron"
        with pytest.raises(Refusal, match="opens on"):
            lab.open_lesson(built_in("ablation"))

    def ask(command, status=0, lines=""):
        seat = "seat", seat_path("ann").parent.name, "--home", "class"
        return cli(
            *seat, env=os.environ | {"SSH_ORIGINAL_COMMAND": command}, status=status, lines=lines
        ).stdout

    said = (
        ask("report") + ask("report ablation", 2) + ask("plain ablation", 2) + ask("plain", lines="report\n")
    )
    assert "before it was assigned" not in said
    assigned(opens=None)
    assert "before it was assigned" in ask("report")


def test_a_seat_begins_the_next_assignment_at_its_introduction():
    make_class()
    journal = seated("ann").journal
    seated_lab(assigned(title="Lab 1"), seat_path("ann").parent.name, None, False, journal)
    lab = seated_lab(assigned("ablation", title="Lab 2"), seat_path("ann").parent.name, None, False, journal)
    assert (lab.lesson.id, type(lab.moment)) == ("ablation", Opening)


def test_an_open_session_hears_of_a_new_assignment_and_of_returned_work(monkeypatch):
    monkeypatch.setattr(seating, "LOOK_SECONDS", 0.02)
    journal = Journal(Store(seat_path("ann")))
    lab = seated_lab(assigned("depth", title="Lab 1"), seat_path("ann").parent.name, None, False, journal)
    journal.save()
    Path("majority.toml").write_text(LESSON)
    folder = assigned("majority.toml", title="Lab 2")
    eventually(lambda: "Assigned: Lab 2 (majority): 2 points." in journal.notices)
    assert ([each.title for each in lab.assignments()], list(lab.masters)) == (
        ["Lab 2", "Lab 1"],
        ["majority"],
    )
    give_back(term("Lab 1"), folder)
    eventually(lambda: "has returned your work" in journal.notices[-1])
