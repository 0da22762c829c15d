"""Joining what two processes did to one log."""

import re
from collections.abc import Container
from difflib import SequenceMatcher

from msgspec.structs import replace

from xor_tui.experiments.run import Run
from xor_tui.lessons.answer import Answer
from xor_tui.log.format import SAVED, Log

# The entries of `state` that all windows share: clearings, and a step's attempt and deeds.
PROGRESS = re.compile(rf"{SAVED}|[^/]+/cleared/.*|[^/]+/steps/[^/]+/[^/]+")


def merge_text(base: str, mine: str, theirs: str) -> str:
    """When both edited one field, both versions of the lines that differ are kept, in their place."""
    if theirs in (base, mine) or not (theirs or mine == base):
        return mine
    if mine in (base, ""):
        return theirs
    my_lines, their_lines = mine.split("\n"), theirs.split("\n")
    merged = []
    for _, start, end, their_start, their_end in SequenceMatcher(None, my_lines, their_lines).get_opcodes():
        own = my_lines[start:end]
        # A line that one side only lengthened is kept once, or the text would grow at every save.
        other = [
            line
            for line in their_lines[their_start:their_end]
            if not any(each.startswith(line) for each in own)
        ]
        merged += other + [
            line for line in own if not (line and any(each.startswith(line) for each in other))
        ]
    return "\n".join(merged)


def united[Record: (Run, Answer)](first: list[Record], second: list[Record]) -> list[Record]:
    known = {each.id for each in first}
    return first + [each for each in second if each.id not in known]


def section(key: str) -> str:
    """The lesson that an entry of `state` belongs to."""
    return key.partition("/")[0]


def merge(base: Log, mine: Log, theirs: Log, loaded: Container[str]) -> Log:
    """`base` is the file as this window last saw it, and `theirs` is a later version of it.

    In the `loaded` sections, the window keeps the settings, guesses and place that it shows.
    """
    texts = {
        key: merge_text(base.texts.get(key, ""), mine.texts.get(key, ""), theirs.texts.get(key, ""))
        for key in theirs.texts | mine.texts
    }
    state = {}
    for key in theirs.state | mine.state:
        is_changed_here = mine.state.get(key, "") != base.state.get(key, "")
        is_shown_here = section(key) in loaded and not PROGRESS.fullmatch(key)
        state[key] = (mine if is_changed_here or is_shown_here else theirs).state.get(key, "")
    lessons = mine.lessons | theirs.lessons
    lessons |= {name: lesson for name, lesson in mine.lessons.items() if lesson != base.lessons.get(name)}
    # Saved runs come first, so the number of a saved run never changes.
    runs, answers = united(theirs.runs, mine.runs), united(theirs.answers, mine.answers)
    return replace(theirs, texts=texts, state=state, lessons=lessons, runs=runs, answers=answers)
