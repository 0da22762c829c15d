"""Both classroom set-ups, through a real sshd."""

import base64
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import cli, eventually

pytest.importorskip("pwd")

from benchmarks.sshd import SSHD, Server, make_key

if not (SSHD and shutil.which("ssh")):
    assert not os.environ.get("XOR_TUI_NEEDS_SSHD"), "sshd is missing"
    pytest.skip("needs OpenSSH's sshd and ssh (Debian: openssh-server)", allow_module_level=True)

from benchmarks.terminal import Terminal


@pytest.fixture
def keys(tmp_path):
    """Two seats, and a key with an ordinary account."""
    Path("keys").mkdir()
    for name in ("first", "second", "account"):
        make_key(tmp_path / name)
    shutil.copy("first.pub", "keys/Zoë $(touch x); a.pub")
    Path("keys/second.pub").write_bytes(
        Path("second.pub").read_text().encode("utf-16")
    )  # as PowerShell writes it


@pytest.fixture
def server(tmp_path, keys):
    with Server(tmp_path) as running:
        running.authorized_keys.write_text(cli("seats", "keys").stdout + Path("account.pub").read_text())
        yield running
        eventually(lambda: not running.processes())


def connect(server, key, *command):
    terminal = Terminal([*server.ssh(Path(key).absolute(), "-t"), *command])
    terminal.wait_to_show("Esc")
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
        dropped.send(b"3")  # a new log opens at home, and a lesson on its introduction
        dropped.wait_to_show("begin")
        dropped.send(b"\x1b[B\rall four, beca")  # after an arrow, the Enter is not taken for a doubled key
        dropped.wait_to_show("four, beca")
    eventually(lambda: not server.processes())
    with connect(server, key, *program) as old:
        old.wait_to_show("all four, beca")
        old.send(b"use of ReLU\x12")
        old.wait_to_show("Run 1 ·")
        old.wait_to_show("· saved")
        with connect(server, key, *program) as new:
            new.resize(120, 40)
            eventually(lambda: new.settle(0.05) and "Esc" in new.text().splitlines()[39])
            new.send(b"\x1b[Dfrom the new one\x12")  # back, from the question
            new.wait_to_show("Run 2 ·")
            old.send(b"from the old one")
            old.wait_to_show("the old one")
    eventually(lambda: not server.processes())
    report = ask(server, key, " ".join([*program, "report", "--full"])).stdout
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
        limits = Path(f"/proc/{server.processes()[0]}/limits").read_text().splitlines()
        assert not [
            line
            for line in limits
            if line.startswith(("Max cpu time", "Max file size", "Max data size")) and "unlimited" in line
        ]
        with connect(server, "first"):
            assert oldest.exited()


@pytest.mark.parametrize("variable", ["XOR_TUI_HOME", "XDG_DATA_HOME", None])
def test_the_logs_go_where_seats_says(server, tmp_path, monkeypatch, variable):
    """With no variable the lines have no --home, like all that earlier releases wrote."""
    for name in ("XOR_TUI_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    if variable:
        monkeypatch.setenv(variable, str(tmp_path / "class $A; é"))
    done = cli("seats", "keys", env=os.environ | {"HOME": str(tmp_path)})
    assert ("--home" in done.stdout) == bool(variable)
    server.authorized_keys.write_text(done.stdout)
    ask(server, "first", "plain", "predict found\n")
    [log] = Path(done.stderr.strip().partition("will be in ")[2]).glob("*/log.json")
    assert "found" in log.read_text()


def test_a_folder_that_a_shell_would_misread_is_refused(keys, monkeypatch):
    monkeypatch.setenv("XOR_TUI_HOME", 'a"b')
    assert "would misread" in cli("seats", "keys", status=2).stderr


@pytest.mark.parametrize(("command", "prompt"), [(["ablation"], "Prediction"), (["plain"], ">")])
def test_a_seat_that_runs_out_of_processor_time_says_so(server, command, prompt):
    with Terminal([*server.ssh(Path("first").absolute(), "-t"), *command]) as terminal:
        terminal.wait_to_show(prompt)
        terminal.send(b"predict last words\r")
        terminal.wait_to_show("last words")
        eventually(lambda: "last words" in ask(server, "first", "report full").stdout)
        [slot] = Path("home").glob("seats/*/session-0.lock")
        os.kill(int(slot.read_text()), signal.SIGXCPU)
        terminal.wait_to_show("limit of processor time")


def run_python(code, *arguments, **variables):
    command = [sys.executable, "-c", f"import sys; from xor_tui.cli.main import main\n{code}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, check=True)


def test_a_seat_gets_its_report_where_there_are_no_locks():
    code = "import errno, fcntl\ndef flock(*_): raise OSError(errno.ENOLCK, 'no locks')\nfcntl.flock = flock"
    done = run_python(f"{code}\nsys.exit(main())", "seat", "a", SSH_ORIGINAL_COMMAND="report")
    assert "No lesson has been begun" in done.stdout


def test_no_other_command_loads_the_seat_code():
    code = (
        "import pkgutil, importlib, xor_tui.cli\n"
        "for each in pkgutil.walk_packages(xor_tui.cli.__path__, 'xor_tui.cli.'):\n"
        "    if not each.name.endswith('.seat'): importlib.import_module(each.name)\n"
        "print(*sys.modules)"
    )
    loaded = run_python(code).stdout.split()
    assert "xor_tui.cli.classroom.seats" in loaded
    assert "xor_tui.classroom.seats.restrictions" not in loaded


def key_line(*fields):
    blob = b"".join(len(field).to_bytes(4, "big") + field for field in fields)
    return f"{fields[0].decode()} {base64.b64encode(blob).decode()}"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: Path("first").read_text(), "private key"),
        (lambda: 'command="sh" ' + Path("second.pub").read_text(), "no options"),
        (lambda: Path("second.pub").read_text()[:40], "cut short"),
        (lambda: Path("first.pub").read_text(), "same key"),
        (lambda: Path("second.pub").read_text().replace("ssh-ed25519", "ssh-rsa"), "mistyped"),
        (lambda: key_line(b"ssh-ed25519", bytes(31)), "mistyped"),
        (lambda: key_line(b"ssh-rsa", b"\1\0\1", b"\x7f" * 64), "a size that OpenSSH takes"),
        (lambda: key_line(b"ecdsa-sha2-nistp256", b"nistp256", b"\4" + b"\1" * 64), "mistyped"),
    ],
)
def test_a_bad_key_file_is_named(keys, content, cause):
    Path("keys/second.pub").write_text(content())
    done = cli("seats", "keys", status=2)
    assert (done.stdout, cause in done.stderr) == ("", True)


def test_a_key_saved_by_putty_gives_the_same_line(keys):
    before = cli("seats", "keys").stdout
    Path("keys/second.pub").write_bytes(
        subprocess.run(["ssh-keygen", "-e", "-f", "second.pub"], capture_output=True, check=True).stdout
    )
    assert cli("seats", "keys").stdout == before
