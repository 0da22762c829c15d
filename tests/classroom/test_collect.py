import csv
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.support.classes import rows
from tests.support.drive import cli, cli_json, new_lab, record
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.returning import give_back, returned_for
from xor_tui.classroom.grading.term import read_class
from xor_tui.classroom.hand_in import hand_in
from xor_tui.errors import Refusal


def student(path, name="", guess="0,2", words="seen"):
    lab = new_lab(Path(path))
    lab.write("name", name)
    record(lab, guesses={"h C": guess})
    lab.write("ablation/explanation/observations", words)
    lab.journal.close()
    return lab


def test_the_overview_and_the_gradebook():
    student("class/a/log.json", "Zoë", "-2,2", "=1+1")
    student("class/seat-7/log.json", guess="-2,2", words='one;=2\n"two"')
    student("class/b.json", "@Bo")
    shutil.copy("class/b.json", "class/b (copy).json")
    Path("class/broken.json").write_text("{")
    answer = cli_json("collect", "class")["students"]
    assert [(each["name"], each["runs"], len(each["problems"])) for each in answer] == [
        ("@Bo", 1, 0),
        ("broken", 0, 1),
        ("seat-7", 1, 0),
        ("Zoë", 1, 0),
    ]
    overview = " ".join(cli("collect", "class", "--csv", "grades.csv").stdout.split())
    assert "| h C | 2 of 3 | (0, 2) | (-2, 2), by 2 | activation |" in overview
    assert "| Zoë | ablation | 1 |" in overview
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["name"]: row["ablation: explanation/observations"] for row in csv.DictReader(file)}
    assert rows == {"'@Bo": "seen", "broken": "", "seat-7": 'one;=2\n"two"', "Zoë": "'=1+1"}


@pytest.mark.parametrize(
    "forge",
    [
        lambda run: run["outcome"].update(confusion=[2, 0, 1, 1]),
        lambda run: run["outcome"]["rows"][2].update(hidden=["9", "9"]),
        lambda run: run["settings"].update(s="2"),
    ],
)
def test_a_result_that_does_not_match_is_flagged(forge):
    student("log.json")
    log = json.loads(Path("log.json").read_text())
    forge(log["runs"][0])
    Path("log.json").write_text(json.dumps(log))
    [problem] = cli_json("collect", "log.json")["students"][0]["problems"]
    assert problem.startswith("ablation run 1:")
    assert "not match" in problem


def as_user(number, act):
    """Whether `act` works for a user who is in no group but their own."""
    if not (child := os.fork()):
        try:
            os.setgroups([])
            os.setgid(number)
            os.setuid(number)
            os.environ["LOGNAME"] = f"user{number}"
            act()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs root, to act as three users"
)
@pytest.mark.filterwarnings("ignore:This process")
def test_what_is_handed_in_is_read_by_the_instructor_and_by_no_classmate():
    instructor, author, classmate = 61001, 61002, 61003
    log = student("mine.json", "Author").journal.log
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.chown(folder, instructor, instructor)
        folder.chmod(0o777)
        with pytest.raises(Refusal, match="chmod 3733"):
            hand_in(log, folder)
        folder.chmod(0o3733)
        assert as_user(author, lambda: [hand_in(log, folder) for _ in range(2)])
        handed = next(folder.glob("*.json"))
        assert as_user(instructor, handed.read_text)
        for attempt in (handed.read_text, handed.unlink, lambda: list(folder.iterdir())):
            assert not as_user(classmate, attempt)
        [row] = cli_json("collect", folder)["students"]
        assert (row["name"], row["typed_name"], row["problems"]) == ("user61002", "Author", [])

        def forge():
            handed.rename(folder / "user61003-0123456789abcdef.json")
            (folder / "link.json").symlink_to("/etc/hostname")

        assert as_user(author, forge)
        assert as_user(author, lambda: [os.utime(each, (0, 0)) for each in folder.glob("user*.json")])
        assert read_class([folder], None).students[0].handed_at.year > 1970
        assert list(rows(folder)) == ["user61002"]
        assert as_user(author, lambda: hand_in(log, folder))
        term = read_class([folder], None)  # another user may not be able to import what this needs
        returned_for(term.grades[0], term.students[0], "")
        assert as_user(instructor, lambda: give_back(read_class([folder], None), ClassFolder(folder)))
        [reply] = [each for each in folder.glob("*.md") if "points" in each.read_text()]
        assert as_user(author, reply.read_text)
        assert not as_user(classmate, reply.read_text)
        assert as_user(classmate, (folder / "instructor").mkdir)
        assert "not made by the owner" in cli("collect", folder, status=2).stderr


def test_the_latest_copy_wins_whatever_its_date_and_nobody_is_dropped():
    lab = student("class/ann/log.json", "Ann", words="first thought")
    early = Path("class/ann/log.json").read_bytes()
    lab.write("ablation/explanation/observations", "final answer")
    lab.journal.close()
    Path("class/early.json").write_bytes(early)
    student("starter.json")
    for name in ("one", "two"):
        Path(name).mkdir()
        student(shutil.copy("starter.json", f"{name}/log.json"), words=f"by {name}")
        Path("class", name).symlink_to(Path(name).absolute())
    Path("class/loop").symlink_to(Path("class").absolute())
    overview = cli("collect", "class").stdout
    assert all(words in overview for words in ("3 logs", "final answer", "by one", "by two"))
