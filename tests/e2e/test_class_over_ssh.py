"""The instructor's guide, followed to the letter through a real sshd with StrictModes on."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.test_ssh import Server, Terminal, ask, connect, make_key
from tests.support.classes import CANVAS, LESSON, rows
from tests.support.drive import COMMAND, cli, eventually
from tests.support.paths import ROOT
from xor_tui.classroom.board.projector import SHORT, large

GUIDE = (ROOT / "docs" / "instructors.md").read_text("utf-8")


def block_under(heading):
    return re.search(rf"## {heading}\n.*?```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines()


def as_lab(server):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return {"HOME": str(server.authorized_keys.parent.parent), "PATH": path}


def follow(server, lines):
    script = "\n".join(["umask 002", *lines])
    subprocess.run(["sh", "-ec", script], env=os.environ | as_lab(server), check=True)


def assign(server, lesson=LESSON):
    """Returns the class's folder."""
    Path("majority.toml").write_text(lesson)
    follow(server, block_under("Assign"))
    return str(Path(as_lab(server)["HOME"], "class"))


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


def test_assign_work_watch_mark_and_return(server):
    folder = assign(server)
    said = ask(server, "ann", "plain", "set t 1.5\npredict so\nrun\nexplain\nFrom one to two\n").stdout
    assert "Majority vote" in said
    assert "Your instructor sees your progress" in said
    assert "whether you are connected" in ask(server, "ann", "plain", "class\n").stdout
    with connect(server, "ann") as seat:
        with Terminal([*COMMAND, "board", folder]) as board:
            board.wait_to_show("1 of 3 connected")
            assert re.search("met +Ann Brook", board.text())
        marking, *rest = block_under("Mark and return")
        with Terminal(["sh", "-c", marking], env=as_lab(server)) as marker:
            marker.wait_to_show("From one to two")
            marker.send(b"\rWell argued\r2q")
            assert marker.exited(10)
        follow(server, rest)
        seat.wait_to_show("has returned your work. Esc, then Comments.")
        seat.type("escape", "Comments", "enter")
        seat.wait_to_show("Well argued")
    assert "Well argued" in ask(server, "ann", "plain", "comments\n").stdout
    assert "Well argued" in ask(server, "ann", "report").stdout
    assert "Well argued" not in ask(server, "bo", "report").stdout
    assert '"Brook, Ann","502","S-02","ann","Lab 1","3"' in Path("canvas.csv").read_text("utf-8")


def test_a_vote_is_held_taken_twice_and_freed_by_a_killed_board(server):
    folder = assign(server)
    for login in ("ann", "bo"):
        ask(server, login, "plain", "set t 1.5\npredict so\nrun\nexplain\nFrom one to two\nnext\n")
    with (
        Terminal([*COMMAND, "board", folder, "--projector"]) as wall,
        connect(server, "ann") as ann,
        connect(server, "bo") as bo,
    ):
        wall.wait_to_show("do two votes win?")
        wall.type("h")
        wall.wait_to_show("HELD · 0 of 2 have chosen")
        for seat, key, option in [(ann, "1", "They win"), (bo, "2", "They lose")]:
            assert "Your instructor sees" not in seat.text()  # it is said once
            seat.type("ctrl+f")
            seat.wait_to_show("do two votes win?")
            seat.type(key)
            seat.wait_to_show(f"Locked: {option}")
        wall.wait_to_show("2 of 2 have chosen")
        wall.type("v")
        for seat in (ann, bo):
            seat.wait_to_show("Choose again.")
            seat.type("2")
            seat.wait_to_show("Locked: They lose")
        wall.wait_to_show("2 of 2 have chosen again")
        for option, before, after in [("win", 50, 0), ("lose", 50, 100)]:
            below = wall.text().partition(f"They {option}")[2].splitlines()[1:4]
            for line, one, two in zip(below, large(f"{before:>3}>", SHORT), large(f"{after:>3}%", SHORT)):
                assert line.rstrip().endswith(f"{one}  {two}".rstrip())
        assert not any(words in wall.output for words in (b"Ann", b"Cole", b"one to two", b"RIGHT"))
        wall.type("a")
        wall.wait_to_show("RIGHT: They lose")
        assert not any(words in ann.output + bo.output for words in (b"Right.", b"Not so", b"score is 0"))
        wall.kill()
        for seat in (ann, bo):
            seat.wait_to_show("Goal: Run t = 2.")
        ann.type("so", "shift+tab", "home", "2", "enter", "ctrl+r")
        ann.wait_to_show("2 runs")
        ann.type("ctrl+f")
        ann.wait_to_show("Their score is 0.")
    assert re.search(r"A tie passes +\| majority 2 +\| 1 of 2", cli("collect", folder).stdout)


def test_each_seat_keeps_its_variant_and_is_marked_by_it(server):
    """With all three weights w, a majority needs w <= t < 2w, so no t suits two variants."""
    weights = (11, 31, 71)
    lesson = LESSON.replace("[[1, 1, 1]]", '[["{w}", "{w}", "{w}"]]').replace("t = 1.5", 't = "{w}"')
    lesson = lesson.replace("Find a threshold", "Votes weigh {w}. Find a threshold")
    folder = assign(server, lesson + "".join(f"[[variants]]\nw = {w}\n" for w in weights))

    def weight_of(login):
        return int(re.search(r"Votes weigh (\d+)", ask(server, login, "plain").stdout)[1])

    own = {login: weight_of(login) for login in ("ann", "bo", "zoe")}
    assert len(set(own.values())) > 1
    neighbours = next(w for w in own.values() if w != own["zoe"])
    for login, t in (own | {"zoe": neighbours}).items():
        assert weight_of(login) == own[login]
        ask(server, login, "plain", f"set t {t}\npredict so\nrun\nexplain\nFrom w to 2w\n")
    marked = {name: (each["runs"], each["points"], each["problems"]) for name, each in rows(folder).items()}
    assert marked == {"Ann Brook": (1, 1, []), "Bo Cole": (1, 1, []), "Zoë Ångström": (1, 0, [])}
