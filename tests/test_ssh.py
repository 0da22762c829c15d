"""Both classroom set-ups, through a real sshd."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from benchmarks.sshd import SSHD, Server, make_key, processes_using
from tests.drive import cli, eventually

if not (SSHD and shutil.which("ssh")):
    assert not os.environ.get("XOR_TUI_NEEDS_SSHD"), "sshd is missing"
    pytest.skip("needs OpenSSH's sshd and ssh (Debian: openssh-server)", allow_module_level=True)

from benchmarks.terminal import Terminal


@pytest.fixture
def server(tmp_path):
    """Two seats, and a key with an ordinary account."""
    Path("keys").mkdir()
    for name in ("first", "second", "account"):
        make_key(tmp_path / name)
    shutil.copy("first.pub", "keys/Zoë $(touch x); a.pub")
    Path("keys/second.pub").write_bytes(
        Path("second.pub").read_text().encode("utf-16")
    )  # as PowerShell writes it
    running = Server(tmp_path)
    running.authorized_keys.write_text(cli("seats", "keys").stdout + Path("account.pub").read_text())
    with running:
        yield running
        eventually(lambda: not processes_using(running.home))


def connect(server, key, *command):
    terminal = Terminal([*server.ssh(Path(key).absolute(), "-t"), *command])
    terminal.wait_to_show("Prediction")
    return terminal


def ask(server, key, command, lines="", *flags):
    return subprocess.run(
        [*server.ssh(Path(key).absolute(), *flags), *filter(None, [command])],
        input=lines,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )


@pytest.mark.parametrize(("key", "program"), [("account", ["xor-tui"]), ("first", [])])
def test_a_dropped_connection_a_second_one_and_a_resize(server, key, program):
    with connect(server, key, *program) as dropped:
        dropped.send(b"all four, beca")
        dropped.wait_to_show("four, beca")
    eventually(lambda: not processes_using(server.home))
    with connect(server, key, *program) as old:
        old.wait_to_show("all four, beca")
        old.send(b"use of ReLU\x12")
        old.wait_to_show("1 run · saved")
        with connect(server, key, *program) as new:
            new.resize(120, 40)
            eventually(lambda: new.settle(0.05) and new.text().splitlines()[39].endswith("┘"))
            new.send(b"from the new one\x12")
            new.wait_to_show("2 runs · saved")
            old.send(b"\x06from the old one")
            old.wait_to_show("the old one")
    eventually(lambda: not processes_using(server.home))
    report = ask(server, key, " ".join([*program, "report"])).stdout
    assert all(
        words in report for words in ("all four, because of ReLU", "from the new one", "from the old one")
    )


def test_each_seat_has_its_own_log_and_a_plain_mode(server):
    assert "Accuracy: 100%" in ask(server, "first", "plain", "predict my secret\nrun\n").stdout
    assert "my secret" in ask(server, "first", "report").stdout
    assert "No lesson has been begun" in ask(server, "second", "report").stdout


def test_a_seat_gives_no_shell_and_no_path(server, tmp_path):
    target = tmp_path / "made"
    for command in (
        f"touch {target}",
        f"report; touch {target}",
        f"report -o {target}",
        f"plain --log {target}",
        f"plain --lesson {target}",
        "sh",
    ):
        done = ask(server, "first", command)
        assert (done.returncode, done.stdout) == (2, "")
    said = ask(
        server,
        "first",
        "plain bench",
        f"csv {target}\nload {target}\nsave {target}\nexport {target}\nname Me\nreport {target}\n",
    ).stdout
    assert said.count("is not a command") == 2
    assert ask(server, "first", "sftp", "", "-s").returncode == 2
    assert not target.exists()
    assert not list(tmp_path.rglob("x"))


def test_a_seat_gives_no_forwarding(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert ask(server, "first", "", "", "-W", f"127.0.0.1:{listener.getsockname()[1]}").returncode == 255
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_seat_is_bounded_and_its_oldest_session_makes_way(server):
    assert "the limit here" in " ".join(
        ask(
            server, "first", "plain bench", "set data moons\nset start random\nset seeds 5000\ntrain\n"
        ).stdout.split()
    )
    with connect(server, "first") as oldest, connect(server, "first"), connect(server, "first"):
        limits = Path(f"/proc/{processes_using(server.home)[0]}/limits").read_text().splitlines()
        assert not [
            line
            for line in limits
            if line.startswith(("Max cpu time", "Max file size", "Max data size")) and "unlimited" in line
        ]
        with connect(server, "first"):
            assert oldest.exited(10)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: Path("first").read_text(), "private key"),
        (lambda: 'command="sh" ' + Path("second.pub").read_text(), "no options"),
        (lambda: Path("second.pub").read_text()[:40], "cut short"),
        (lambda: Path("first.pub").read_text(), "same key"),
    ],
)
def test_a_bad_key_file_is_named(server, content, cause):
    Path("keys/second.pub").write_text(content())
    done = cli("seats", "keys", status=2)
    assert (done.stdout, cause in done.stderr) == ("", True)


def test_a_key_saved_by_putty_gives_the_same_line(server):
    before = cli("seats", "keys").stdout
    Path("keys/second.pub").write_bytes(
        subprocess.run(["ssh-keygen", "-e", "-f", "second.pub"], capture_output=True, check=True).stdout
    )
    assert cli("seats", "keys").stdout == before
