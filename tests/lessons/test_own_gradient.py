"""An instructor's lesson may have had the id `gradient` before there was a built-in one."""

from pathlib import Path

from tests.support.commands import cli
from tests.support.paths import FIXTURES
from xor_tui.classroom.seats.restrictions import request
from xor_tui.lessons.loader import find_lesson


def test_its_file_and_its_log_stay_whole_beside_the_built_in_lesson():
    for name in ("gradient.toml", "log.json"):
        Path(name).write_bytes((FIXTURES / "own-gradient" / name).read_bytes())
    cli("--plain", "--log", "log.json", "--lesson", "gradient", lines="set w 3\nrun\nquit\n")
    own = cli("report", "--log", "log.json", "--lesson", "gradient").stdout
    assert all(words in own for words in ("Majority vote", "1 of 1", "two of three"))
    assert "Downhill" not in own
    assert "Downhill" in cli("report", "--log", "log.json").stdout
    assert "no mistakes in 1 step" in cli("lessons", "--check", "gradient.toml").stdout


def test_a_seat_opens_the_classs_own_lesson_of_that_name_first():
    assert request("gradient").lesson == find_lesson("gradient").id
    assert request("gradient", ["gradient"]).lesson == "gradient"
