"""Seeded random keys, pastes and resizes over every screen. XOR_TUI_WALK=100000 makes it long."""

import os
import random
from pathlib import Path

import pytest
from rich.cells import cell_len
from textual import events
from textual.geometry import Size

from tests.support.drive import new_lab, sitting
from xor_tui.actions.commands import COMMANDS
from xor_tui.lessons.loader import BUILT_IN

KEYS = int(os.environ.get("XOR_TUI_WALK", "2100")) // len(BUILT_IN)
NAMED = ["tab", "shift+tab", "up", "down", "left", "right", "enter"] * 4 + [
    "escape",
    "backspace",
    "space",
    "home",
    "end",
    "pagedown",
] * 2
NAMED += [command.key for command in COMMANDS if command.key and command.name != "quit"] + [
    "ctrl+r",
    "delete",
    "ctrl+w",
    "ctrl+y",
] * 2
PASTES = [
    "",
    "0.5",
    "(1, 2)",
    "-1e15",
    "1e-300",
    "1/3",
    "[/]\x1b[2J",
    "漢🙂e\u0301\r\n\t",
    "word " * 200,
    "0110",
    "7",
]
EDITING = ("enter", "space", "backspace", "delete", "ctrl+w", "ctrl+y", "ctrl+z")
SIZES = [(80, 24), (80, 23), (80, 24), (133, 41), (250, 70), (40, 10), (1, 1)]


def assert_kept(before, log):
    """Each text is still there, or a run took its start as a prediction and left the rest."""
    for key, text in before.items():
        taken = [run.prediction for run in log.runs[-3:] if key.endswith("/prediction")]
        assert any(text.strip() in start + log.texts.get(key, "") for start in ["", *taken]), key


@pytest.mark.parametrize("lesson", BUILT_IN)
async def test_a_walk_never_crashes_traps_the_focus_or_loses_text(lesson, monkeypatch):
    dice = random.Random(lesson + os.environ.get("XOR_TUI_WALK_SEED", ""))
    monkeypatch.setattr("xor_tui.tui.navigator.Navigator.leave", lambda self: None)
    for module in ("documents", "network_files"):
        monkeypatch.setattr(
            f"xor_tui.actions.{module}.user_path", lambda typed: Path(f"file-{len(typed)}").absolute()
        )
    async with sitting(lesson) as student:
        app, journal = student.app, student.lab.journal
        for count in range(KEYS):
            before, roll = dict(journal.log.texts), dice.random()
            if roll < 0.62:
                name = dice.choice(NAMED)
                await student.press(name, wait=count % 50 == 0 and not student.lab.training)
                if name not in EDITING:
                    choices = {field.key for field in student.lab.now.fields if field.choices}
                    assert_kept({key: before[key] for key in before.keys() - choices}, journal.log)
            elif roll < 0.96:
                text = dice.choice(PASTES) if roll < 0.72 else dice.choice("0112-./,aehilnorst")
                app.post_message(events.Paste(text) if roll < 0.72 else events.Key(text, text))
                await student.settle(wait_for_jobs=False)
            elif roll < 0.99:  # straight to a command, so that the rare ones are reached
                await student.press(*["escape"] * (len(app.screen_stack) - 1), "escape", wait=False)
                app.post_message(events.Paste(dice.choice(COMMANDS).title[:12]))
                await student.press("enter", wait=False)
            else:
                size = Size(*dice.choice(SIZES))
                app.post_message(events.Resize(size, size))
                await student.settle(wait_for_jobs=False)
            assert app.focused or app.screen is not app.navigator.main
            assert {cell_len(line) for line in student.screen.split("\n")} == {app.size.width}
        if student.lab.training:
            student.lab.training.pause()
        await student.settle()
        await student.press(*["escape"] * (len(app.screen_stack) - 1))
        main, visited = app.navigator.main, set()
        for _ in range(24):
            await student.press("tab")
            visited.add(app.focused)
        assert set(main.panels.in_tab_order(main.card)) <= visited
    saved = new_lab().journal.log
    assert saved.runs == journal.log.runs
    assert saved.texts == {key: text for key, text in journal.log.texts.items() if text}
