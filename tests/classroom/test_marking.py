"""Marking by keys, and what comes back to each student."""

import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from tests.support.classes import (
    RANGE,
    REQUIRED,
    assigned,
    edit,
    lab_at,
    make_class,
    marker,
    overview,
    points,
    rows,
    seat_path,
    seated,
)
from tests.support.drive import COMMAND, cli, new_lab, record
from tests.support.paths import FIXTURES
from xor_tui.classroom.board.board import Board
from xor_tui.classroom.grading.marking_view import answer_lines, question_lines, student_blocks
from xor_tui.classroom.roster import seat_id
from xor_tui.errors import Refusal
from xor_tui.text import plain
from xor_tui.views.documents.blocks import to_text

pytest.importorskip("pty")

from benchmarks.terminal import Terminal


@pytest.fixture
def folder():
    made = make_class(lesson=REQUIRED)
    seated("ann", words="[b]one[/] \x1b[2J to two")
    seated("bo", words="only 1.5")
    return made


def test_predictions_come_after_every_lessons_questions(folder):
    assigned("majority", "ablation", title="Both")
    lab = new_lab(seat_path("ann"), "ablation")
    lab.submit(lab.now.course.explanation[0].key, "The points fold")
    lab.journal.save()
    assert [each[0].course.lesson.id for each in marker("Both").questions] == [
        "majority",
        "ablation",
        "majority",
    ]


def test_the_overview_shows_first_choices_and_unmarked_writing(folder):
    seated("zoe", choice="yes")
    told = overview("class")
    assert "| Zoë Ångström | majority | 2 | 0 of 2 | 1 | 0 of 1 | |" in told
    assert "Still to be marked: 2 answers" in told
    marking = marker()
    marking.give(2)
    marking.marks.journal.save()
    assert "Still to be marked: 1 answer" in overview("class")


def writing_points():
    return {name: row["points_for"]["writing"] for name, row in rows("class").items() if not row["absent"]}


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
def test_marking_by_keys_survives_a_dropped_connection(folder, size):
    with Terminal([*COMMAND, "mark", "class"], size) as screen:
        for words in ("Which thresholds work?", "From 1 to just under 2.", r"[b]one[/] \x1b[2J to two"):
            screen.wait_to_show(words)
        screen.send(b"\rSay why 2 q fails\r2a7")
        screen.wait_to_show("worth at most 2")
        screen.wait_to_show("a [x] Say why 2 q fails")
        assert "only 1.5" in screen.text()
        screen.send(b"ra\x05 too\r1")
        screen.wait_to_show("2 of 2 marked")
        screen.type("escape")
        screen.wait_to_show("[ Questions ]")
        screen.type("down", "enter")
        screen.wait_to_show("ann predicts")
        screen.send(b"0")
        screen.wait_to_show("No goal asks for this answer")
        screen.send(b"\rHalf a thou")
        screen.wait_to_show("Half a thou")
        os.kill(screen.pid, signal.SIGHUP)
        assert screen.exited()
    assert writing_points() == {"Ann Brook": 2, "Bo Cole": 1}
    with Terminal([*COMMAND, "mark", "class"], size) as screen:
        screen.wait_to_show("Unfinished, and Enter goes on with it: Half a thou")
        screen.send(b"\rght\rs\r+1 for the effort\r")
        screen.wait_to_show("Adjusted by +1: for the effort")
        screen.send(b"q")
        assert screen.exited()
    assert "Still to be marked" not in cli("return", "class").stderr
    ann, bo = (cli("report", "--log", seat_path(login)).stdout for login in ("ann", "bo"))
    assert ("4 of 4 points" in ann, "2 of 4 points" in bo, "- Half a thought" in ann) == (True, True, True)
    assert "- Say why 2 q fails too" in ann
    assert "only 1.5" not in ann + seat_path("ann").with_name("returned.json").read_text("utf-8")


def test_two_markers_erase_nothing_and_a_disagreement_is_shown(folder):
    first, second = marker(), marker()
    first.add_comment("from the first")
    first.give(2)
    second.add_comment("from the second")
    second.give(1)
    second.give(0)
    assert first.marks.journal.close()
    assert second.marks.journal.close()
    later = marker()
    assert (later.written.student.name, later.mark.given) == ("Ann Brook", (1, 2))
    assert set(later.mark.comments) == set(later.reusable) == {"from the first", "from the second"}
    assert later.settled(later.question) == 1
    later.give(2)
    later.marks.journal.close()
    assert writing_points() == {"Ann Brook": 2, "Bo Cole": 0}


def test_an_answer_changed_since_is_offered_again_and_damage_loses_no_mark(folder):
    marking = marker()
    marking.give(2)
    marking.give(1)
    marking.marks.journal.close()
    folder.marks_path.write_text("{")
    edit(seat_path("bo"), lambda log: log["answers"][0].update(given="from 1 to under 2"))
    again = marker()
    assert (again.written.student.name, again.mark.is_stale, again.mark.points) == ("Bo Cole", True, 1)
    assert writing_points() == {"Ann Brook": 2, "Bo Cole": 1}


def test_loose_logs_get_one_private_file_each():
    make_class()
    for login in ("ann", "bo"):
        lab = lab_at(f"class/{login}.json")
        record(lab)
        lab.submit(RANGE, f"by {login}")
        lab.journal.close()
    marking = marker()
    marking.add_comment("<script>for Ann")
    marking.marks.journal.close()
    assert "2 files" in cli("return", "class").stderr
    ann, bo = (Path(f"class/instructor/returned/{name}.md") for name in ("Ann-Brook", "Bo-Cole"))
    assert (r"\<script>for Ann" in ann.read_text("utf-8"), "for Ann" in bo.read_text("utf-8")) == (
        True,
        False,
    )
    assert ann.stat().st_mode & 0o077 == 0


def test_who_gave_what_is_kept_and_no_comment_swallows_another(folder):
    first, second = marker(name="tom"), marker(name="una")
    first.add_comment("Good")
    second.add_comment("Good start")
    first.give(2)
    assert (first.marks.journal.close(), second.marks.journal.close()) == (True, True)
    later = marker(login="ann", name="una")
    later.give(1)
    assert (later.mark.given, later.mark.comments) == ((1,), ("Good", "Good start"))
    assert re.findall(r": (\d) \((\w+),", to_text(student_blocks(later))) == [("2", "tom"), ("1", "una")]


def test_optional_writing_takes_no_points_and_an_adjustment_needs_a_reason(folder):
    marking = marker()
    marking.open(1)
    with pytest.raises(Refusal, match="No goal asks"):
        marking.give(1)
    zoe = marker(login="zoe")  # who has no log
    for typed, cause in [("+2", "its reason"), ("+5 too many", "between 0 and 4"), ("-1 too few", "between")]:
        with pytest.raises(Refusal, match=cause):
            zoe.adjust(typed)
    zoe.adjust("+3 on paper")
    zoe.adjust("+2 on paper")
    zoe.marks.journal.close()
    seated("zoe", words="so")
    assert points()["Zoë Ångström"] == (3, 0)


@pytest.mark.parametrize("is_shared", [False, True])
def test_marks_stay_when_a_loose_logs_name_is_corrected(is_shared):
    make_class(lesson=REQUIRED).roster_path.unlink()
    lab = lab_at("class/one.json")
    lab.submit(RANGE, "From 1 to 2")
    lab.write("name", "Anne")
    lab.journal.save()
    if is_shared:
        edit(shutil.copy("class/one.json", "class/two.json"), lambda log: log["texts"].update(name="Bo"))
    marking = marker()
    marking.give(2)
    marking.marks.journal.close()
    lab.write("name", "Ann")
    lab.journal.close()
    if not is_shared:
        Path("class/one.json").rename("class/again.json")
    assert points() == {"Ann": (2, 0)} | ({"Bo": (0, 0)} if is_shared else {})


def test_each_answer_stands_under_its_own_variants_model_answer():
    folder, models = assigned(str(FIXTURES / "variants.toml")), {}
    for login in ("ann", "bo", "kim", "zoe"):
        lab = lab_at(seat_path(login), seat_id(login))
        lab.submit(key := "vote/steps/count/answers/range", f"by {login}")
        lab.write(lab.now.course.second_thought_key(key), f"{login} adds")
        lab.journal.save()
        models[login] = lab.lesson.steps[0].questions[0].answer
    assert len(set(models.values())) > 1
    marking, told = marker(), overview("class")
    for login, model in models.items():
        assert model in " ".join(map(plain, question_lines(marking, 100)))
        assert list(map(plain, answer_lines(marking, 100)))[::3] == [f"by {login}", f"{login} adds"]
        assert told.partition(f"by {login}")[0].rpartition("Model answer: ")[2].startswith(model)
        marking.move(1)
    assert Board(folder).topic.claim.text.startswith("With t = [your tie],")
