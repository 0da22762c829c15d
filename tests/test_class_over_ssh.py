"""The instructor's guide, followed to the letter through a real sshd with StrictModes on."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.classes import CANVAS, LESSON
from tests.drive import COMMAND
from tests.test_ssh import Server, Terminal, ask, connect, make_key

GUIDE = (Path(__file__).parent.parent / "docs" / "instructors.md").read_text("utf-8")


def block_under(heading):
    return re.search(rf"## {heading}\n.*?```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines()


def test_assign_work_watch_mark_and_return(tmp_path):
    Path("keys").mkdir()
    for login in ("ann", "bo"):
        make_key(tmp_path / login)
        shutil.move(f"{login}.pub", "keys")
    Path("roster.csv").write_text(CANVAS, "utf-8")
    Path("majority.toml").write_text(LESSON)
    with Server(tmp_path) as server:
        home = server.authorized_keys.parent.parent
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        as_lab = {"HOME": str(home), "PATH": path}

        def follow(lines):
            script = "\n".join(["umask 002", *lines])
            subprocess.run(["sh", "-ec", script], env=os.environ | as_lab, check=True)

        server.authorized_keys.unlink()
        server.authorized_keys.parent.rmdir()
        follow(block_under("Assign"))
        said = ask(server, "ann", "plain", "set t 1.5\npredict so\nrun\nexplain\nFrom one to two\n").stdout
        assert "Majority vote" in said
        with connect(server, "ann") as seat:
            with Terminal([*COMMAND, "board", str(home / "class")]) as board:
                board.wait_to_show("1 of 3 connected")
                assert re.search("met +Ann Brook", board.text())
            marking, *rest = block_under("Mark and return")
            with Terminal(["sh", "-c", marking], env=as_lab) as marker:
                marker.wait_to_show("From one to two")
                marker.send(b"\rWell argued\r2q")
                assert marker.exited(10)
            follow(rest)
            seat.wait_to_show("has returned your work")
            seat.type("escape", "Read the", "enter")
            seat.wait_to_show("Well argued")
        assert "Well argued" in ask(server, "ann", "plain", "read\n").stdout
        assert "Well argued" in ask(server, "ann", "report").stdout
        assert "Well argued" not in ask(server, "bo", "report").stdout
        assert '"Brook, Ann","502","S-02","ann","Lab 1","3"' in Path("canvas.csv").read_text("utf-8")
