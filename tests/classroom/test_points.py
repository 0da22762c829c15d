"""Every term of a grade, against figures counted by hand."""

from pathlib import Path

import pytest

from tests.support.classes import RANGE, REQUIRED, assigned, lab_at, marker, rows, seat_path
from tests.support.drive import record, understand
from xor_tui.errors import Refusal
from xor_tui.lab.questions import check_out_case
from xor_tui.lessons.loader import built_in

CHECKED = REQUIRED.replace("[knobs.t]", 'check_out = ["bias", "relu", "fourth-corner"]\n[knobs.t]')


@pytest.fixture
def folder():
    Path("majority.toml").write_text(CHECKED)
    return assigned("majority.toml", writing_points=3)


def sit(lab, *marks):
    for is_right in marks:
        question = check_out_case(lab.now.course)
        lab.answer_case(question, question.case.form.write(question.case.solution) if is_right else "?")


def earned(lab):
    lab.journal.save()
    return rows("class")["ann"]


def test_the_best_complete_check_out_counts_and_no_other(folder):
    lab = lab_at(seat_path("ann"))
    sit(lab, True, False, False)
    sit(lab, True, False, True)
    sit(lab, False, False, False)
    assert earned(lab)["points_for"]["check_outs"] == 2
    other = lab_at(seat_path("bo"))
    sit(other, True, True)
    other.journal.save()
    assert rows("class")["bo"]["points"] == 0


def test_the_terms_add_up_and_writing_is_capped_at_what_an_answer_is_worth(folder):
    lab = lab_at(seat_path("ann"))
    record(lab, t="1.5")
    lab.submit(RANGE, "From 1 to under 2")
    lab.go_to(lab.lesson.steps[1])
    record(lab, t="2")
    understand(lab)
    sit(lab, False, True, False)
    lab.open_lesson(built_in("ablation"))  # not assigned
    sit(lab, True, True, True, True)
    lab.journal.save()
    marking = marker()
    with pytest.raises(Refusal, match="at most 3"):
        marking.give(4)
    marking.give(3)
    marking.marks.journal.close()
    row = earned(lab)
    assert [row["points_for"][term] for term in ("steps", "check_outs", "writing")] == [2, 1, 3]
    assert row["points"] == 6
    assigned(writing_points=1)
    assert earned(lab)["points"] == 4
