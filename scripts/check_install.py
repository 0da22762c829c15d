"""Install the project outside the checkout, open the lab on a terminal, and write a report.

python -m scripts.check_install                  a built wheel, with pip
python -m scripts.check_install PYTHON...        wheel and git URL, with pip, pipx and uv, on each Python,
                                                 and the lowest declared dependencies (needs uv and pipx)

Each PYTHON must be 3.15 or later.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.terminal import Terminal

ROOT = Path(__file__).resolve().parent.parent
OLDEST = (3, 15)


def run(*command: object, **env: object) -> str:
    environment = os.environ | {name: str(value) for name, value in env.items()}
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install(tool: str, python: str, source: str, folder: Path) -> None:
    """Leaves xor-tui in folder/bin."""
    if tool == "pip":
        run(python, "-m", "venv", folder)
        run(folder / "bin/pip", "install", source)
    elif tool == "pipx":
        run("pipx", "install", "--python", python, source, PIPX_HOME=folder, PIPX_BIN_DIR=folder / "bin")
    else:
        lowest = ["--resolution", "lowest-direct"] * tool.endswith("lowest")
        run(
            "uv",
            "tool",
            "install",
            "--python",
            python,
            *lowest,
            source,
            UV_TOOL_DIR=folder / "tools",
            UV_TOOL_BIN_DIR=folder / "bin",
        )


def use(folder: Path) -> None:
    program, log = str(folder / "bin/xor-tui"), str(folder / "log.json")
    with Terminal([program, "--log", log]) as terminal:
        terminal.wait_to_show("what a bend can do")
        terminal.press("3")
        terminal.wait_to_show("Enter  begin")
        terminal.type("down", "enter")  # an Enter alone, so soon, would count as a stray one
        terminal.wait_to_show("Prediction")
        terminal.send(b"it installs\x12")
        terminal.wait_to_show("Hidden space")
        terminal.press("ctrl+q")
        assert terminal.exited()
    assert "> it installs" in run(program, "report", "--log", log)
    (folder / "and.csv").write_text("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    assert "Separable" in run(program, "separable", "--data", folder / "and.csv")
    assert "no mistakes" in run(program, "lessons", "--check", "neuron", "parity", "training")


def main() -> None:
    for python in sys.argv[1:] or [sys.executable]:
        if run(python, "-c", f"import sys; print(sys.version_info >= {OLDEST})").strip() != "True":
            sys.exit(f"{python} is too old: the lab needs Python {OLDEST[0]}.{OLDEST[1]}.")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT)
        sources = {"wheel": str(next(Path(scratch).glob("*.whl"))), "git URL": f"git+{ROOT.as_uri()}"}
        cases = [
            (tool, python, source)
            for python in sys.argv[1:]
            for tool in ("pip", "pipx", "uv")
            for source in sources
        ]
        cases += [("uv, lowest", python, "wheel") for python in sys.argv[1:2]]
        for tool, python, source in cases or [("pip", sys.executable, "wheel")]:
            with tempfile.TemporaryDirectory() as folder:
                install(tool, python, sources[source], Path(folder))
                use(Path(folder))
            print(f"ok: {source}, {tool}, {run(python, '--version').strip()}", flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
