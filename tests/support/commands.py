"""Running the product's commands."""

import json
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "xor_tui"]


def command_after(code):
    """The command, in a Python that has first run `code`."""
    return [sys.executable, "-c", f"{code}\nfrom xor_tui.cli.main import main\nraise SystemExit(main())"]


def cli(*arguments, lines="", status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=lines,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def cli_json(*arguments):
    return json.loads(cli(*arguments, "--json").stdout)


def eventually(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
