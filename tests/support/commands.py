"""Running the product's commands."""

import atexit
import json
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.paths import ROOT

COMMAND = [sys.executable, "-m", "xor_tui"]
SECONDS = 120


def _read_at_start(env):
    """The variables that a fork would get too late."""
    return {name: value for name, value in env.items() if name.startswith(("PYTHON", "LANG", "LC_"))}


_SERVERS_ENV = {name: value for name, value in os.environ.items() if name != "LC_ALL"} | {"LANG": "C.UTF-8"}


def command_after(code):
    """The command, in a Python that has first run `code`."""
    return [sys.executable, "-c", f"{code}\nfrom xor_tui.cli.main import main\nraise SystemExit(main())"]


def cli(*arguments, lines="", status=0, env=None, fresh=False, **options):
    """In a process of its own. Only a `fresh` one has its own hash seed, and imports all for itself."""
    arguments, env = list(map(str, arguments)), dict(env or os.environ)
    if fresh or options or sys.platform != "linux" or _read_at_start(env) != _read_at_start(_SERVERS_ENV):
        done = subprocess.run(
            [*COMMAND, *arguments],
            input=lines,
            capture_output=True,
            encoding="utf-8",
            timeout=SECONDS,
            env=env,
            **options,
        )
    else:
        done = _forked(arguments, lines, env)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr and "Warning: " not in done.stderr, done.stderr
    return done


def cli_json(*arguments, **options):
    return json.loads(cli(*arguments, "--json", **options).stdout)


@cache
def _fork_server():
    server = subprocess.Popen(
        [sys.executable, "-m", "tests.support.fork_server"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        env=_SERVERS_ENV,
    )
    atexit.register(server.communicate)
    return server


def _forked(arguments, lines, env):
    server = _fork_server()
    with TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        streams[0].write_text(lines, "utf-8")
        request = {
            "arguments": arguments,
            "env": env,
            "cwd": Path.cwd(),
            "streams": streams,
            "seconds": SECONDS,
        }
        print(json.dumps(request, default=str), file=server.stdin, flush=True)
        status = int(server.stdout.readline())
        return subprocess.CompletedProcess(
            arguments, status, *(each.read_text("utf-8") for each in streams[1:])
        )


def eventually(condition):
    deadline = time.monotonic() + SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
