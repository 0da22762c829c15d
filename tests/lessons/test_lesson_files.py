import json
import re
from pathlib import Path

import pytest

from tests.support.drive import cli, new_lab, record, sitting
from tests.support.paths import ROOT
from xor_tui.authoring.playthrough import solve_in
from xor_tui.charset import Charset
from xor_tui.lab.lab import Lab
from xor_tui.lessons.loader import TEACHING_ORDER, find_lesson
from xor_tui.log.journal import Journal

GUIDE = (ROOT / "docs" / "lessons.md").read_text("utf-8")
EXAMPLE, CLAIM, PROOF = re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)


def written(text=EXAMPLE, encoding="utf-8"):
    Path("majority.toml").write_bytes(text.encode(encoding))
    return "majority.toml"


def test_the_built_in_lessons_pass_their_own_check():
    told = " ".join(cli("lessons", "--check", *TEACHING_ORDER).stdout.split())
    assert told.count("no mistakes") == told.count("junk meets no step") == told.count("Chance passes") == 7
    assert "Beware" not in told


def test_the_guides_claim_and_proof_pass_and_a_step_without_a_case_is_warned_of():
    assert "junk meets no step" in " ".join(
        cli("lessons", "--check", written(EXAMPLE + CLAIM + PROOF)).stdout.split()
    )
    assert "junk meets vote" in " ".join(cli("lessons", "--check", written(EXAMPLE + PROOF)).stdout.split())


def test_all_mistakes_are_named_at_once():
    text = (
        (EXAMPLE + CLAIM).replace("takeaway", "take").replace('label = "A tie"', 'label = "A tie"\nwen = 1')
    )
    told = cli("lessons", "--check", written(text.replace('"bias"', '"bais"')), status=2).stderr
    assert all(
        part in told for part in ("`take`", "step 1, claim 1: it contains the unknown field `wen`", "'bais'")
    )
    text = (
        EXAMPLE.replace("step = 0.5", "step = true")
        .replace('hint = "Which', 'hint = ["Which')
        .replace('not?"', 'not?"]')
    )
    told = cli("lessons", "--check", written(text), status=2).stderr
    assert ("knobs.t.step" in told, "step 1.hint" in told, "missing" in told) == (True, True, False)


def test_a_counterexample_that_does_not_hold_is_caught():
    text = EXAMPLE + CLAIM.replace("t = 2 }", "t = 1 }").replace("{accuracy}", "{acuracy}")
    told = cli("lessons", "--check", written(text), status=2).stderr
    assert "option one: what it shows has class 011 = 1, not 0" in told
    assert "gives no {acuracy}" in told


VARIED = EXAMPLE.replace("[[1, 1, 1]]", '[["{w}", "{w}", "{w}"]]').replace("t = 1.5", 't = "{t}"')
VARIED += "".join(f"[[variants]]\nw = {w}\nt = {w}\n" for w in (2, 3, 5))


def test_each_variant_is_proved_and_a_student_keeps_theirs():
    assert "3 variants" in cli("lessons", "--check", written(VARIED)).stdout
    lesson = find_lesson("majority.toml")
    assert {Lab(Journal(), lesson, seed=f"s{n}").lesson.variant for n in range(20)} == {1, 2, 3}
    lab = new_lab(lesson="majority.toml")
    record(lab, t="1")
    lab.journal.close()
    more = VARIED + "[[variants]]\nw = 7\nt = 1\n" * 9
    assert "variant 4, step 1 (vote), goal 1" in cli("lessons", "--check", written(more), status=2).stderr
    assert new_lab().lesson.experiments == lab.lesson.experiments


def test_a_log_holds_no_key_yet_the_lesson_reopens_and_met_steps_stay_met():
    choice = '[[steps.questions]]\nid = "c"\nlabel = "C"\ntext = "?"\nchoices = ["p", "q"]\nanswer = "q"\n'
    lab = new_lab(lesson=written(EXAMPLE.replace('["range"]', '["range", "c"]') + choice + CLAIM + PROOF))
    solve_in(lab)
    lab.journal.close()
    copy = json.dumps(json.loads(lab.journal.store.path.read_bytes())["lessons"])
    secrets = (
        '"answer"',
        '"right"',
        "Any from 1",
        "misconception",
        "not above 0",
        "2 - t",
        "below 2",
        "separable",
        "1.5",
    )
    assert [each for each in secrets if each in copy] == []
    assert new_lab().lesson.steps[0].claims[0].options[1].right
    Path("majority.toml").unlink()
    reopened = new_lab()
    assert reopened.lesson.is_copy
    assert reopened.now.course.steps_met == 1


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
        part in cli("report", "--full").stdout
        for part in ("two of three", "from 1 to 2", "t=1.5", "100% (8 of 8)")
    )
    assert "Majority" in cli("--plain").stdout


async def test_an_authors_text_is_ascii_under_ascii_and_never_an_escape_code():
    lesson = written(EXAMPLE.replace("Count the votes", "Élection \\u001b[2J τ 漢"))
    async with sitting(lesson, charset=Charset(is_ascii=True)) as student:
        assert student.screen.isascii()
        assert "Election \\x1b[2J t ??" in student.screen


def test_a_number_in_plain_mode_is_a_place_among_the_choices():
    choice = '[[steps.questions]]\nid = "c"\nlabel = "C"\ntext = "?"\nanswer = "75%"\n'
    lesson = written(EXAMPLE + choice + 'choices = ["50%", "75%", "100%"]\n')
    cli("--plain", "--lesson", lesson, lines="explain\n\n1\nstop\n")
    assert new_lab().journal.log.texts == {"majority/steps/vote/answers/c": "50%"}
