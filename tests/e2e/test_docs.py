import os
import re
import shlex
from pathlib import Path

from tests.support.drive import cli
from tests.support.paths import ROOT

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def test_the_references_commands_run_in_order():
    commands = re.findall(r"(?m)^xor-tui (.*)", PAGES[ROOT / "docs" / "reference.md"])
    assert len(commands) >= 10
    for command in commands:
        done = cli(*map(os.path.expandvars, shlex.split(command, comments=True)), fresh=True)
        assert done.stdout or "Wrote" in done.stderr


def test_the_guides_dialogue_and_the_network_file_work():
    lines = re.findall(r"(?m)^> (.*)", PAGES[ROOT / "docs" / "students.md"])
    assert "Accuracy: 50%" in cli("--plain", lines="\n".join(lines)).stdout
    Path("net.json").write_text(
        re.search(r"```json\n(.*?)```", PAGES[ROOT / "docs" / "networks.md"], re.DOTALL)[1]
    )
    assert "5/3" in cli("run", "--network", "net.json").stdout  # 2 - 1/3


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target in re.findall(r"\]\(([^)#]+)", text):
            assert (page.parent / target).exists(), (page, target)


def test_ci_calls_the_readmes_test_command():
    command = re.search(r"(?m)^(.*pytest.*?) +#", PAGES[ROOT / "README.md"])[1]
    assert command in (ROOT / ".ci" / "run").read_text()
