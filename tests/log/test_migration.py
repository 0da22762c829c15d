"""The fixtures are never regenerated: they stand for the logs that students already have."""

import json
import shutil
import stat
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support.drive import cli, cli_json, new_lab, record
from tests.support.paths import FIXTURES
from xor_tui.lab.course import Course, courses
from xor_tui.lessons.goals import RunGoal
from xor_tui.lessons.loader import TEACHING_ORDER, built_in
from xor_tui.log.format import decode, encode

OLD, ROUNDED = FIXTURES / "log-v1.json", FIXTURES / "log-v1-rounded.json"
# As `collect --json` printed it in the release that wrote the fixture.
STEPS_MET = {"neuron": 0, "ablation": 1, "depth": 0, "parity": 0, "training": 2, "bench": 0, "majority": 0}


def test_a_version_1_log_has_the_same_runs_texts_and_steps_met():
    stored, log = json.loads(OLD.read_text("utf-8")), decode(OLD.read_bytes())
    assert (log.id, log.texts) == (stored["id"], stored["texts"])
    on_bench = json.loads(stored["state"].pop("bench/experiment"))
    assert json.loads(log.state["bench/experiment"]) == on_bench | {"is_imported": True}
    assert log.state.items() >= stored["state"].items()
    assert {run["experiment"]["kind"] for run in stored["runs"]} == {
        "network",
        "grid",
        "order",
        "gradient",
        "training",
    }
    saved = json.loads(encode(log, {}))
    for old, new, run in zip(stored["runs"], saved["runs"], log.runs, strict=True):
        new["experiment"].pop("is_imported", None)
        assert all(new[name] == old[name] for name in old.keys() - {"outcome", "guesses"})
        facts = {name: ", ".join(values) for name, values in run.outcome.facts().items()}
        for name, text in old["outcome"]["facts"].items():
            assert facts[name].replace(",", "") == text.strip("()").replace(",", "").replace(" of", "")
        guesses = {name: ", ".join(values) for name, values in run.guesses.items()}
        assert guesses == {name: text.strip("()") for name, text in old.get("guesses", {}).items()}
    assert decode(encode(log, {})) == log
    assert {course.lesson.id: course.steps_met for course in courses(log)} == STEPS_MET
    [student] = cli_json("collect", OLD)["students"]
    assert (student["problems"], student["steps_met"]) == ([], STEPS_MET)
    assert cli("report", "--log", shutil.copy(OLD, "copy.json")).stdout.count("#### Run ") == len(log.runs)


def test_the_original_is_kept_once_and_only_when_the_log_is_saved():
    path, kept = Path(shutil.copy(OLD, "log.json")), Path("log.json.v1")
    cli("report", "--log", path)
    assert (path.read_bytes(), kept.exists()) == (OLD.read_bytes(), False)
    for _ in range(2):
        cli("run", "--predict", "more", "--log", path)
    assert json.loads(path.read_text("utf-8"))["version"] == 3
    assert (kept.read_bytes(), stat.S_IMODE(kept.stat().st_mode)) == (OLD.read_bytes(), 0o600)
    assert sorted(each.name for each in Path().glob("*v1*")) == [kept.name]


def test_a_last_good_copy_of_version_1_is_kept_too():
    shutil.copy(OLD, "log.json.bak")
    cli("run", "--predict", "more", "--log", "log.json")
    assert Path("log.json.v1").read_bytes() == OLD.read_bytes()


def test_a_step_met_stays_met_under_new_goals_until_it_is_started_again():
    lab = new_lab(Path(shutil.copy(OLD, "log.json")), "ablation")
    impossible = (RunGoal("Never.", accuracy_below="0"),)
    harder = replace(lab.lesson, steps=tuple(replace(step, goals=impossible) for step in lab.lesson.steps))
    assert Course(lab.journal.log, harder).steps_met == STEPS_MET["ablation"] > 0
    lab.go_to(next(filter(lab.now.course.is_met, lab.lesson.steps)))
    lab.reset_step()
    assert Course(lab.journal.log, harder).steps_met == STEPS_MET["ablation"] - 1


def test_collect_does_not_accuse_a_log_of_what_version_1_rounded():
    """Its first run has the score 1 - tanh 18 as 0, and so the wrong class; the others have short floats."""
    [student] = cli_json("collect", ROUNDED)["students"]
    assert student["problems"] == []
    assert "bench run 1: an earlier xor-tui" in student["not_checkable"][0]


@pytest.mark.parametrize(
    "forge",
    [lambda outcome: outcome.update(correct=1), lambda outcome: outcome["facts"].update({"score A": "7"})],
)
def test_a_forged_version_1_log_is_still_found(forge):
    stored = json.loads(OLD.read_text("utf-8"))
    forge(next(run for run in stored["runs"] if run["lesson"] == "ablation")["outcome"])
    Path("forged.json").write_text(json.dumps(stored))
    [problem] = cli_json("collect", "forged.json")["students"][0]["problems"]
    assert problem.startswith("ablation run 1: the recorded result does not match")


def test_a_log_holds_no_answers_of_a_built_in_lesson(home):
    shutil.copy(OLD, "old.json")
    for lab in (new_lab(), new_lab(Path("old.json"))):
        for name in TEACHING_ORDER:
            lab.open_lesson(built_in(name))
        lab.open_lesson(built_in("ablation"))
        record(lab)
        lab.journal.close()
        text = lab.journal.store.path.read_text("utf-8")
        assert not any(f'"{field}":' in text for field in ("answer", "solution", "argument"))
