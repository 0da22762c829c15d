"""Marking by keys, and what comes back to each student."""

import os
import signal
from pathlib import Path

import pytest

from tests.support.classes import lab_at, make_class, overview, rows, seat_path, seated
from tests.support.drive import COMMAND, cli, new_lab, record
from xor_tui.classroom.grading.grades import read_class
from xor_tui.classroom.grading.marking_queue import Marking

pytest.importorskip("pty")

from benchmarks.terminal import Terminal

RANGE = "majority/steps/vote/answers/range"


@pytest.fixture
def folder():
    made = make_class()
    seated("ann", words="[b]one[/] \x1b[2J to two")
    seated("bo", words="only 1.5")
    return made


def marker(folder):
    return Marking(read_class([folder.path], folder))


def test_predictions_come_after_every_lessons_questions(folder):
    folder.assign(["majority.toml", "ablation"], None, None, None)
    lab = new_lab(seat_path("ann"), "ablation")
    lab.write(lab.now.course.explanation[0].key, "The points fold")
    lab.journal.save()
    assert [each.lesson for each in marker(folder).questions] == ["majority", "ablation", "majority"]


def test_the_overview_shows_first_choices_and_unmarked_writing(folder):
    seated("zoe", choice="yes")
    told = overview("class")
    assert "| Zoë Ångström | majority | 2 | 1 of 2 | 1 | 0 of 1 | |" in told
    assert "No writing has been marked" in told
    marking = marker(folder)
    marking.give(2)
    marking.marks.journal.save()
    assert "No writing has been marked" not in overview("class")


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
        screen.wait_to_show("bo predicts")
        os.kill(screen.pid, signal.SIGHUP)
        assert screen.exited(10)
    assert writing_points() == {"Ann Brook": 2, "Bo Cole": 1}
    assert "Still to be marked: 1 answer" in cli("return", "class").stderr
    ann, bo = (cli("report", "--log", seat_path(login)).stdout for login in ("ann", "bo"))
    assert ("3 of 6 points" in ann, "2 of 6 points" in bo) == (True, True)
    assert "- Say why 2 q fails too" in ann
    assert "only 1.5" not in ann + seat_path("ann").with_name("returned.json").read_text("utf-8")


def test_two_markers_erase_nothing_and_a_disagreement_is_shown(folder):
    first, second = marker(folder), marker(folder)
    first.add_comment("from the first")
    first.give(2)
    second.add_comment("from the second")
    second.give(1)
    second.give(0)
    assert first.marks.journal.close()
    assert second.marks.journal.close()
    later = marker(folder)
    assert (later.written.student.name, later.mark.given) == ("Ann Brook", (1, 2))
    assert set(later.mark.comments) == set(later.reusable) == {"from the first", "from the second"}
    assert later.settled(later.question) == 1
    later.give(2)
    later.marks.journal.close()
    assert writing_points() == {"Ann Brook": 2, "Bo Cole": 0}


def test_an_answer_changed_since_is_offered_again_and_damage_loses_no_mark(folder):
    marking = marker(folder)
    marking.give(2)
    marking.give(1)
    marking.marks.journal.close()
    folder.marks_path.write_text("{")
    seated("bo", words="from 1 to under 2")
    again = marker(folder)
    assert (again.written.student.name, again.mark.is_stale, again.mark.points) == ("Bo Cole", True, 1)
    assert writing_points() == {"Ann Brook": 2, "Bo Cole": 1}


def test_loose_logs_get_one_private_file_each():
    folder = make_class()
    for login in ("ann", "bo"):
        lab = lab_at(f"class/{login}.json")
        record(lab)
        lab.write(RANGE, f"by {login}")
        lab.journal.close()
    marking = marker(folder)
    marking.add_comment("<script>for Ann")
    marking.marks.journal.close()
    assert "2 files" in cli("return", "class").stderr
    ann, bo = (Path(f"class/instructor/returned/{name}.md") for name in ("Ann-Brook", "Bo-Cole"))
    assert (r"\<script>for Ann" in ann.read_text("utf-8"), "for Ann" in bo.read_text("utf-8")) == (
        True,
        False,
    )
    assert ann.stat().st_mode & 0o077 == 0
