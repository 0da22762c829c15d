import re
from pathlib import Path

import pytest

from tests.drive import cli, new_lab, record, sitting
from xor_tui.charset import Charset
from xor_tui.lessons.loader import TEACHING_ORDER

GUIDE = (Path(__file__).parent.parent / "docs" / "lessons.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]


def written(text=EXAMPLE, encoding="utf-8"):
    Path("majority.toml").write_bytes(text.encode(encoding))
    return "majority.toml"


def test_the_built_in_lessons_pass_their_own_check():
    assert cli("lessons", "--check", *TEACHING_ORDER).stdout.count("no mistakes") == 6


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_guides_example_passes_as_notepad_saves_it(encoding):
    assert "no mistakes" in cli("lessons", "--check", written(EXAMPLE.replace("\n", "\r\n"), encoding)).stdout


def test_the_answer_key_is_computed():
    key = cli("lessons", "--key", written()).stdout
    assert all(part in key for part in ("t=1.5", "100% (8 of 8)", "Any from 1 up to"))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("t = 1.5", "t = 2", "step 1 (vote), goal 1: the solution does not meet it: its accuracy is 62.5%"),
        ("t = 1.5", "u = 1.5", "step 1 (vote), solution: there is no 'u' in this step. Use one of: t."),
        ("accuracy_at_least = 100", "count = 0", "count"),
        ("hint =", "hnit =", "step 1: it contains the unknown field `hnit`"),
        ("step = 0.5", "step = true", "knobs.t.step"),
        ('"-t"', '"-q"', "add it under [knobs]"),
        ('"-t"', '"__import__(1)"', "is not a number"),
        ("[[1, 1, 1]]", "[[1, 1]]", "experiments.main: The network takes 2 inputs, but the data has 3"),
        ('"step" }', '"swish" }', "Unknown activation 'swish'"),
        ("00010111", "00010", "has 5"),
        ('data = "00010111"', 'data = { kind = "file", path = "other.csv" }', "cannot name a file"),
        ('id = "majority"', 'id = "ablation"', "belongs to a built-in lesson"),
        ("format = 1", "format = ", "line 1"),
    ],
)
def test_each_mistake_is_named_with_its_place(right, wrong, message):
    assert message in cli("lessons", "--check", written(EXAMPLE.replace(right, wrong)), status=2).stderr


def test_a_step_that_starts_met_is_caught():
    again = '[[steps]]\nid = "{}"\ntitle = "t"\ntask = "t"\ntext = "t"\nhint = "h"\n'
    again += 'goals = [{{ kind = "written", text = "t", fields = ["observations"] }}]\n'
    problems = cli(
        "lessons", "--check", written(EXAMPLE + again.format("a") + again.format("b")), status=2
    ).stderr
    assert "step 3 (b), goals: the step is met before it starts" in problems


def test_the_report_stays_complete_after_the_file_changes_and_goes():
    lab = new_lab(lesson=written())
    record(lab, "two of three", t="1.5")
    lab.write(lab.now.fields[0].key, "from 1 to 2")
    lab.journal.close()
    cli(
        "--plain",
        "--lesson",
        written(
            EXAMPLE.replace("vote", "poll")
            .replace("range", "span")
            .replace("knobs.t", "knobs.k")
            .replace("-t", "-k")
            .replace("{ t =", "{ k =")
        ),
    )
    Path("majority.toml").unlink()
    assert all(
        part in cli("report").stdout for part in ("two of three", "from 1 to 2", "t=1.5", "100% (8 of 8)")
    )
    assert "Majority" in cli("--plain").stdout


async def test_an_authors_text_is_ascii_under_ascii_and_never_an_escape_code():
    lesson = written(EXAMPLE.replace("Count the votes", "Élection \\u001b[2J τ 漢"))
    async with sitting(lesson, charset=Charset(is_ascii=True)) as student:
        assert student.screen.isascii()
        assert "Election \\x1b[2J t ??" in student.screen
