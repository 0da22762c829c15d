"""The instructor's guide, followed to the letter through a real sshd with StrictModes on."""

import os
import re
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.e2e.test_ssh import Server, Terminal, ask, connect, make_key
from tests.support.classes import CANVAS, REQUIRED, make_class, rows, seated
from tests.support.drive import COMMAND, cli, eventually
from tests.support.paths import ROOT
from xor_tui.classroom.board.projector import SHORT, large
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.holds import LASTS_SECONDS
from xor_tui.classroom.roster import seat_id
from xor_tui.lab.lab import Lab
from xor_tui.log.journal import Journal

GUIDE = (ROOT / "docs" / "instructors.md").read_text("utf-8")


def block_under(heading):
    return re.search(rf"## {heading}\n.*?```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines()


def as_lab(server):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return {"HOME": str(server.authorized_keys.parent.parent), "PATH": path}


def follow(server, lines):
    script = "\n".join(["umask 002", *lines])
    subprocess.run(["sh", "-ec", script], env=os.environ | as_lab(server), check=True)


@pytest.fixture
def server(tmp_path):
    Path("keys").mkdir()
    for login in ("ann", "bo", "zoe"):
        make_key(tmp_path / login)
        shutil.move(f"{login}.pub", "keys")
    Path("roster.csv").write_text(CANVAS, "utf-8")
    with Server(tmp_path) as running:
        running.authorized_keys.unlink()
        running.authorized_keys.parent.rmdir()
        yield running
        eventually(lambda: not running.processes())


def test_two_weeks(server):
    """With all three weights w, a majority needs w <= t < 2w, so no t suits two of week 1's variants."""
    lesson = REQUIRED.replace("[[1, 1, 1]]", '[["{w}", "{w}", "{w}"]]').replace("t = 1.5", 't = "{w}"')
    lesson = lesson.replace("Find a threshold", "Votes weigh {w}. Find a threshold").replace(
        "From 1 to just", "From {w} to just"
    )
    Path("keys/staff").mkdir()
    make_key(Path("tom").absolute())
    shutil.move("tom.pub", "keys/staff")
    Path("majority.toml").write_text(lesson + "".join(f"[[variants]]\nw = {w}\n" for w in (11, 31, 71)))
    follow(server, [line.replace("neuron", "majority.toml") for line in block_under("Assign")])
    folder = Path(as_lab(server)["HOME"], "class")
    now = datetime.now(UTC)
    cli("assign", folder, "neuron", "--title", "Lab 2", "--opens", now + timedelta(days=7))

    def work(login, key):
        lesson = ClassFolder(folder).lesson("majority")
        weight = Lab(Journal(), lesson, seed=seat_id(login)).lesson.steps[0].solution[0]["t"]
        lines = f"set t {weight}\npredict so\nrun\nexplain\n{login} says from {weight}\n"
        assert f"Votes weigh {weight}." in ask(server, key, "plain majority", lines).stdout
        return weight

    weights = {"ann": work("ann", "ann")}
    assert "opens on" in ask(server, "ann", "plain neuron").stderr

    # Ann was on time. Bo is late, and Zoë, who has lost her key, has an extension.
    due = datetime.now(UTC).replace(microsecond=0)
    cli("assign", folder, "--title", "Lab 1", "--due", due, "--extend", f"zoe={now + timedelta(days=1)}")
    make_key(Path("zoe-again").absolute())
    shutil.move("zoe-again.pub", "keys/zoe.pub")
    cli("seats", "keys", "--class", folder, "--write", server.authorized_keys)
    assert ask(server, "zoe", "report").returncode == 255
    eventually(lambda: datetime.now(UTC) > due + timedelta(seconds=1))
    weights |= {"bo": work("bo", "bo"), "zoe": work("zoe", "zoe-again")}
    assert len(set(weights.values())) > 1

    assert "Ann Brook" in ask(server, "tom", "board --plain").stdout
    for key, command in [
        ("tom", "sh"),
        ("tom", "mark --roster roster.csv"),
        ("bo", "board --plain"),
        ("bo", "mark"),
        ("bo", "report ann"),
    ]:
        refused = ask(server, key, command)
        assert (refused.returncode, refused.stdout) == (2, "")
    with Terminal([*server.ssh(Path("tom").absolute(), "-t"), "mark", "--assignment", "Lab 1"]) as tom:
        for login, keys in [("ann", b"\rSay why\r1"), ("bo", b"2"), ("zoe", b"2")]:
            tom.wait_to_show(f"{login} says from {weights[login]}")
            tom.wait_to_show(f"Model answer: From {weights[login]} to")
            tom.send(keys)
        tom.wait_to_show("3 of 3 marked")
        tom.send(b"q")
        assert tom.exited()
    marking, *rest = block_under("Mark and return")
    follow(server, rest)
    exported = [line.split('","')[-1] for line in Path("canvas.csv").read_text("utf-8").splitlines()]
    assert exported[2:] == ['2"', '0"', '3"']
    assert rows(folder)["Bo Cole"]["assignments"]["Lab 1"] == {"points": 0, "late_points": 3}

    # Week 2 is returned, and then Ann disputes week 1.
    cli("assign", folder, "--title", "Lab 2", "--opens", "none")
    cli("return", folder, "--assignment", "Lab 2")
    told = " ".join(ask(server, "ann", "plain", "comments\n").stdout.split())
    assert all(words in told for words in ("Assigned: Lab 2", "What one neuron can do, step 1", "Say why"))
    with Terminal(
        ["sh", "-c", f"{marking} --assignment 'Lab 1' --student ann"], env=as_lab(server)
    ) as instructor:
        instructor.wait_to_show("1 (tom, ")
        instructor.send(b"\r+1 her range was right\r")
        instructor.wait_to_show("Lab 1: 3 of")
        instructor.send(b"q")
        assert instructor.exited()
    cli("return", folder, "--assignment", "Lab 1")
    ann, bo = (ask(server, login, "report").stdout for login in ("ann", "bo"))
    assert all(words in ann for words in ("Lab 1: 3 of", "Lab 2: 0 of", "Say why", "her range was right"))
    assert "Not counted: 3 points" in bo
    assert not any(words in bo for words in ("ann says", "Say why", "her range"))


def test_a_vote_is_held_taken_twice_and_freed_by_a_killed_board(server):
    folder = make_class().path
    cli("seats", "keys", "--class", folder, "--write", server.authorized_keys)
    for login in ("ann", "bo"):
        lab = seated(login, words="From one to two")
        lab.go_to(lab.lesson.steps[1])
        lab.journal.close()
    with (
        Terminal([*COMMAND, "board", str(folder), "--projector"]) as wall,
        connect(server, "ann") as ann,
        connect(server, "bo") as bo,
    ):
        wall.wait_to_show("do two votes win?")
        wall.type("h")
        wall.wait_to_show("HELD · 0 of 2 have chosen")
        for seat, key, option in [(ann, "1", "They win"), (bo, "2", "They lose")]:
            seat.wait_to_show("do two votes win?")
            seat.type(key, "enter")
            seat.wait_to_show(f"Locked: {option}")
        wall.wait_to_show("2 of 2 have chosen")
        wall.type("v")
        for seat in (ann, bo):
            seat.wait_to_show("Choose again.")
            seat.type("2", "enter")
            seat.wait_to_show("Locked: They lose")
        wall.wait_to_show("2 of 2 have chosen again")
        for option, before, after in [("win", 50, 0), ("lose", 50, 100)]:
            below = wall.text().partition(f"They {option} (was {before}%)")[2].splitlines()[1:4]
            for line, figure in zip(below, large(f"{after:>3}%", SHORT), strict=True):
                assert figure in line
        assert not any(words in wall.output for words in (b"Ann", b"Cole", b"one to two", b"RIGHT"))
        wall.type("a")
        wall.wait_to_show("RIGHT: They lose")
        assert not any(words in ann.output + bo.output for words in (b"Right.", b"Not so", b"score is 0"))
        wall.kill()
        os.utime(
            ClassFolder(folder).hold_path, (then := time.time() - LASTS_SECONDS + 0.2, then)
        )  # not to wait
        for seat in (ann, bo):
            seat.wait_to_show("Settings")
        ann.type("2", "enter")
        ann.wait_to_show("Run 2")
        ann.type("down", "enter")
        ann.wait_to_show("Their score is 0.")
    assert re.search(r"A tie passes +\| majority 2 +\| 1 of 2", cli("collect", folder).stdout)
