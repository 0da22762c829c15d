"""The seats' block of authorized_keys, and who can read the class."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.classroom.test_collect import as_user
from tests.support.classes import CANVAS, MOODLE, assigned, make_class, seated
from tests.support.drive import cli
from xor_tui.classroom.board.board import Board
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.roster import seat_id

pytest.importorskip("pwd")
pytestmark = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")

from benchmarks.sshd import make_key  # noqa: E402

FILE = Path("ssh/authorized_keys")


def new_key(name):
    Path("keys", name).parent.mkdir(parents=True, exist_ok=True)
    Path("key").unlink(missing_ok=True)
    make_key(Path("key"))
    return Path(shutil.move("key.pub", Path("keys", name))).read_text().split()[1]


def write(folder="class", status=0):
    return cli("seats", "keys", "--class", folder, "--write", FILE, status=status).stderr


def opened():
    return {
        key: seat for seat, key in re.findall(r'seat (.*) --home \S+" \S+ (\S+)', FILE.read_text("latin-1"))
    }


def test_the_block_follows_the_keys_and_the_roster_and_leaves_other_lines_alone():
    folder = make_class()
    lost, bo = new_key("ann.pub"), new_key("bo.pub")
    FILE.parent.mkdir()
    own = b"# caf\xe9\nssh-ed25519 AAAAown me@home\n"
    FILE.write_bytes(own + cli("seats", "keys", "--class", "class").stdout.encode())  # as release 0.3 had it
    write()
    first = FILE.read_bytes()
    write()
    assert (FILE.read_bytes(), first.count(lost.encode())) == (first, 1)
    assert opened() == {lost: seat_id("ann"), bo: seat_id("bo")}
    seated("ann")
    ann, second, tom = new_key("ann.pub"), new_key("Ann Brook.pub"), new_key("staff/Tom.pub")
    folder.roster_path.write_text(re.sub('"Cole.*\n', "", CANVAS), "utf-8")
    told = write()
    assert opened() == {ann: seat_id("ann"), second: seat_id("ann"), tom: "tom --staff"}
    assert ("no seat: bo.pub" in told, FILE.read_bytes().startswith(own)) == (True, True)


def test_a_key_that_another_class_has_is_refused_and_two_classes_keep_apart():
    make_class(MOODLE)
    assigned("depth", path="class2")
    ann = new_key("ann@example.edu.pub")
    new_key("abrook7.pub")
    assert "as in zoe@example.edu.pub" in write()
    assert FILE.stat().st_mode & 0o777 == 0o600
    assert "another line with the key of ann@example.edu.pub" in write("class2", status=2)
    Path("keys/ann@example.edu.pub").unlink()
    write("class2")
    assert (len(opened()), opened()[ann]) == (2, seat_id("ann@example.edu"))


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to act as two users")
@pytest.mark.filterwarnings("ignore:This process")
def test_sudo_leaves_the_class_to_its_account_and_an_unreadable_one_is_an_error():
    lab, other = 61001, 61002
    make_class()
    new_key("ann.pub")
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        os.chown(home, lab, lab)
        home.chmod(0o755)
        cli("assign", home / "term/class", "majority.toml", "--roster", "roster.csv")
        cli("seats", "keys", "--class", home / "term/class", "--write", home / ".ssh/authorized_keys")
        assert {each.stat().st_uid for each in home.rglob("*")} == {lab}

        def watch():
            Board(ClassFolder.at(home / "term/class"))

        watch()  # another user may not be able to import what this needs
        assert (as_user(lab, watch), as_user(other, watch)) == (True, False)
        for closed in ("seats", "seats/ann"):
            (home / "term/class" / closed).mkdir(0o700)
            assert not as_user(lab, watch)
            os.chown(home / "term/class" / closed, lab, lab)
        assert as_user(lab, watch)
