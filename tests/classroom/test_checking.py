"""`collect` must not mislead, whatever a student has done to a log, and must accuse no honest one."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support.classes import LESSON, edit, lab_at, make_class, overview, rows, seat_path, seated
from tests.support.drive import cli, new_lab, record
from tests.support.paths import FIXTURES
from xor_tui.classroom.grading.recomputing import false_facts
from xor_tui.data.source import Cloud
from xor_tui.experiments.train import Train
from xor_tui.lessons.loader import built_in

OLD = FIXTURES / "log-v1.json"
LONG = "Any threshold from one up to two works, because two votes must pass and a single vote must not pass."


def test_a_copied_log_is_flagged_on_both_rows_without_blame():
    make_class()
    seated("ann", name="Ann")
    shutil.copy(seat_path("ann"), "a.json")
    edit(shutil.copy("a.json", "b.json"), lambda log: log.update(id="other", texts={"name": "Bo"}))
    found = rows("a.json", "b.json", "--lesson", "majority.toml")
    assert found["Ann"]["problems"] == ["It shares 1 run with Bo."]
    assert found["Bo"]["problems"] == ["It shares 1 run with Ann."]


def test_only_long_identical_answers_are_flagged():
    make_class()
    seated("ann", words=LONG)
    seated("bo", words=f"  {LONG.upper().replace(',', ';')[:-1]}")
    assert rows("class")["Bo Cole"]["problems"] == ["It has 1 long answer in the same words as Ann Brook."]
    shutil.rmtree("class/seats")
    seated("ann", words="From 1 to 2.")
    seated("bo", words="From 1 to 2.")
    assert not any(each["problems"] for each in rows("class").values())


def test_a_seat_cannot_take_another_name_and_the_absent_have_a_row():
    make_class()
    seated("bo", name="Ann Brook")
    found = rows("class")
    assert {name: (row["points"], row["absent"]) for name, row in found.items()} == {
        "Ann Brook": (0, True),
        "Bo Cole": (1, False),
        "Zoë Ångström": (0, True),
    }
    assert found["Bo Cole"]["problems"] == ["The name typed in it is that of Ann Brook."]
    Path("class/instructor/roster.csv").unlink()
    assert list(rows("class/seats")) == ["bo"]


def test_handing_in_again_supersedes_after_the_name_is_corrected():
    Path("in").mkdir()
    Path("in").chmod(0o3733)
    for name in ("", "Anne", "Ann"):
        cli("run", "--predict", f"as {name}")
        cli("report", "--name", name)
        cli("hand-in", "in")
    assert [(name, row["runs"], row["problems"]) for name, row in rows("in").items()] == [("Ann", 3, [])]


def test_loose_files_are_known_by_their_names_before_what_is_typed():
    make_class()
    for path, name in [
        ("loose/brookann_LATE_502_9001_log.json", "Me"),
        ("loose/Bo Cole_77_assignsubmission_file/log.json", ""),
        ("loose/one.json", "zoe angstrom"),
        ("loose/two.json", "Ann Brook"),
    ]:
        lab = lab_at(path)
        lab.write("name", name)
        record(lab, t="1" if "two" in path else "0")
        lab.journal.close()
    found = rows("loose", "--roster", "roster.csv", "--lesson", "majority.toml").values()
    assert {Path(row["file"]).name[:5]: (row["name"], len(row["problems"])) for row in found} == {
        "brook": ("Ann Brook (ann)", 0),
        "log.j": ("Bo Cole", 0),
        "one.j": ("Zoë Ångström", 0),
        "two.j": ("Ann Brook", 1),
    }


def test_goals_come_from_the_instructors_copy():
    make_class()
    seated("ann", t="0")

    def ease(log):
        log["lessons"]["majority"]["steps"][0]["goals"][0]["accuracy_at_least"] = "0"

    edit(seat_path("ann"), ease)
    row = rows("class")["Ann Brook"]
    assert (row["points"], row["steps_met"]) == (0, {"majority": 0})
    assert "own copy of the lesson gives 1 step met, and yours gives 0" in row["problems"][0]
    [alone] = rows(seat_path("ann")).values()
    assert alone["points"] == 0
    assert "--lesson" in alone["not_checkable"][0]


@pytest.mark.parametrize(
    ("old", "new", "points"),
    [('data = "00010111"', 'data = "01111111"', 0), ("[[1, 1, 1]]", "[[1.1, 1, 1]]", 1)],
)
def test_a_run_from_an_older_lesson_counts_only_if_it_would_pass_today(old, new, points):
    make_class()
    seated("ann")
    Path("newer.toml").write_text(LESSON.replace(old, new))
    row = rows("class", "--lesson", "newer.toml")["Ann Brook"]
    assert (row["points"], len(row["not_checkable"])) == (points, 1 - points)


def test_a_true_result_of_an_easier_experiment_meets_no_built_in_goal():
    lab = new_lab(Path("log.json"), "ablation")
    record(lab, s="2")
    lab.journal.close()
    edit("log.json", lambda log: log["runs"][0].update(settings={}))
    [row] = rows("log.json").values()
    assert row["problems"] == ["ablation run 1: its settings do not match its experiment."]


def test_an_honest_old_log_keeps_its_steps_and_is_not_accused():
    [row] = rows(FIXTURES / "log-v1-training.json").values()
    assert (row["points"], row["problems"]) == (3, [])
    assert "3 steps counted on the log's word" in row["not_checkable"][-1]
    assert rows(OLD).popitem()[1]["problems"] == []


def test_a_whole_course_from_the_last_release_keeps_its_points():
    """Release 0.3 played its six lessons and their check-outs, and gave 31 and 24 points for them."""
    [row] = rows(FIXTURES / "log-v2-course.json").values()
    assert (row["points_for"]["steps"], row["points_for"]["check_outs"]) == (31, 24)
    assert row["problems"] == row["not_checkable"] == []


@pytest.mark.parametrize("lesson", ["neuron", "ablation", "training"])
def test_a_forged_mark_of_met_earns_no_point_unflagged(lesson):
    steps = built_in(lesson).steps
    lab = new_lab(Path("new.json"), lesson)
    lab.journal.put({f"{lesson}/steps/{step.id}/met": "1" for step in steps})
    lab.journal.close()
    [row] = rows("new.json").values()
    in_writing = [step.id for step in steps if all(goal.command != "run" for goal in step.goals)]
    assert row["points"] == len(in_writing)
    assert all(step in row["not_checkable"][0] for step in in_writing)
    assert "as met that its runs" in row["problems"][0]


def test_a_mark_of_met_cannot_rest_on_a_new_run():
    lab = new_lab(Path("log.json"), "ablation")
    record(lab)
    lab.journal.put({"ablation/steps/edge/met": f"1 {lab.log.runs[0].id}"})
    lab.journal.close()
    [row] = rows("log.json").values()
    assert "marks 1 step as met that its runs and answers do not meet (edge)" in row["problems"][0]
    assert row["not_checkable"] == []


def test_an_old_step_falls_with_the_false_run_behind_it():
    def falsify(log):
        for run in log["runs"]:
            if run["lesson"] == "ablation":
                run["outcome"]["facts"]["score A"] = "77"

    edit(shutil.copy(OLD, "old.json"), falsify)
    [row] = rows("old.json").values()
    assert row["steps_met"].get("ablation", 0) == 0
    assert "does not match the recomputed one" in row["problems"][0]


def test_goals_edited_in_a_version_1_log_are_flagged():
    def ease(log):
        for step in log["lessons"]["ablation"]["steps"]:
            step["goals"] = [{"kind": "written", "text": "Nothing.", "fields": []}]

    edit(shutil.copy(OLD, "old.json"), ease)
    [row] = rows("old.json").values()
    assert row["steps_met"]["ablation"] <= 1
    assert "as met that its runs" in row["problems"][0]


@pytest.mark.parametrize("options", [{}, {"seeds": "3"}, {"loss": "squared", "l2": "0.01"}, {"batch": "8"}])
def test_losses_and_held_out_scores_are_recomputed(options):
    training = Train(Cloud("moons", points=40, hold_out=0.25), epochs="30", **options).ready()
    true = training.perform()
    assert false_facts(training, true, False) == []
    assert false_facts(training, replace(true, loss=true.loss / 2), False) == ["loss"]
    better = replace(true.held_out, correct=(true.held_out.correct + 1) % 10)
    assert false_facts(training, replace(true, held_out=better), False) == ["held out"]


def guessing(path, *guesses):
    lab = new_lab(Path(path), "ablation")
    for number, guess in enumerate(guesses, 1):
        record(lab, f"prediction {number}", {"h C": guess} if guess else {})
    lab.journal.save()
    return lab


def test_an_edited_outcome_is_not_the_classs_answer_and_a_late_guess_is_not_blind():
    guessing("class/a.json", "0,2")
    edit("class/a.json", lambda log: log["runs"][0]["outcome"]["rows"][2].update(hidden=["9", "9"]))
    guessing("class/b.json", "-2,2")
    guessing("class/c.json", "", "0,2")
    text = overview("class")
    assert "| h C | 1 of 1 | (0, 2) | (-2, 2), by 1 |" in text
    assert "(9, 9)" not in text


def test_the_first_prediction_stays_the_first_after_clearing():
    lab = guessing("log.json", "")
    lab.clear()
    record(lab, "second thoughts")
    lab.journal.close()
    text = overview("log.json")
    assert "prediction 1" in text
    assert "second thoughts" not in text


def test_the_overview_leads_with_misconceptions_and_asks_each_question_once():
    make_class()
    for login, choice in [("ann", "yes"), ("bo", "yes"), ("zoe", "no")]:
        seated(login, words=f"<b>{login}</b> | thinks", choice=choice)
    text = overview("class")
    assert text.index("| A tie passes | majority 2 | 2 of 3 | 0 of 2 |") < text.index("## Points")
    assert text.count("Which thresholds work?") == 1
    assert r"Bo Cole: \<b>bo\</b> \| thinks" in text


def test_a_right_second_vote_corrects_a_claim_that_has_no_case():
    make_class()
    for login, again, seen in [("ann", "no", False), ("bo", "yes", False), ("zoe", "no", True)]:
        lab = seated(login, choice="yes")
        lab.answer("choice", "two", again, round=2, seen=seen)
        lab.journal.save()
    assert "| A tie passes | majority 2 | 3 of 3 | 1 of 3 |" in overview("class")
