"""Matching what was typed against a list of options, alike in settings, questions and menus."""

import re
from collections.abc import Sequence

from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import activation_title


def matching(typed: str, labels: Sequence[str]) -> list[int]:
    """The labels that are the text; else those that start with it; else those with a word that does."""
    text = re.escape(typed.strip())
    text += r"(?!\d)" if text[-1:].isdigit() else ""  # 1 is not the start of 100%
    for pattern in (rf"\A{text}\Z", rf"\A{text}", rf"(?<!\S){text}"):
        if found := [place for place, label in enumerate(labels) if re.search(pattern, label, re.I)]:
            return found
    return []


def choose(typed: str, choices: Sequence[str], what: str) -> str:
    """The one choice that was typed, as it is stored or as it is shown."""
    if typed in choices:
        return typed
    found = matching(typed, choices) or matching(typed, list(map(activation_title, choices)))
    if len(found) != 1 or not typed.strip():
        listed = ", ".join(choices[:16]) + (", ..." if len(choices) > 16 else "")
        raise Refusal(f"{what} cannot be {quoted(typed)}. Use one of: {listed}.")
    return choices[found[0]]
