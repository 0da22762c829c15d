"""A key press, and how keys are named on screen."""

from typing import NamedTuple


class Key(NamedTuple):
    name: str
    text: str = ""  # what it types: a letter, or a whole paste


VERTICAL = {"up": -1, "down": 1}
HORIZONTAL = {"left": -1, "right": 1}


def key_label(name: str) -> str:
    return name.title()


def moved(key: Key, place: int, count: int, page: int) -> int | None:
    """Where a key takes the cursor in a list, or None if it is not such a key."""
    steps = VERTICAL | {"pageup": -page, "pagedown": page, "home": -count, "end": count}
    return max(0, min(count - 1, place + steps[key.name])) if key.name in steps else None


def scrolled(top: int, place: int, count: int, height: int) -> int:
    """The first visible row, moved as little as will keep `place` in view."""
    return max(0, min(max(top, place - height + 1), place, count - height))
