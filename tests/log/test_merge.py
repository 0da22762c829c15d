"""Joining two windows' work, one part of the log at a time."""

import pytest
from msgspec.structs import replace

from xor_tui.lessons.answer import Answer
from xor_tui.lessons.loader import find_lesson
from xor_tui.log.format import Log
from xor_tui.log.merge import merge


def test_both_windows_answers_are_kept_once_and_saved_ones_come_first():
    old, mine, theirs = (Answer(name, "", "neuron", "step", 1, "hint") for name in ("old", "mine", "theirs"))
    merged = merge(Log(answers=[old]), Log(answers=[old, mine]), Log(answers=[old, theirs]), ())
    assert merged.answers == [old, theirs, mine]


@pytest.mark.parametrize("part", ["texts", "state", "lessons"])
def test_whichever_window_changed_or_added_an_entry_has_its_way(part):
    def log(**entries):
        if part == "lessons":
            entries = {key: replace(find_lesson("neuron"), title=title) for key, title in entries.items()}
        return Log("id", **{part: entries})

    base, mine, theirs = (
        log(a="old", b="old"),
        log(a="my", b="old", c="my"),
        log(a="old", b="their", d="their"),
    )
    assert merge(base, mine, theirs, ()) == log(a="my", b="their", c="my", d="their")
