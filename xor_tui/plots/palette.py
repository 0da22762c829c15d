"""What each style name looks like. A field's shades run from -3 (class 0) through 0 to 3 (class 1)."""

import os
from functools import cache
from typing import Literal

from rich.console import Console
from rich.style import Style

from xor_tui.charset import Charset
from xor_tui.plots.look import Look

# A mid blue and a mid orange: apart for colour-blind readers, and legible on dark and light.
_HUES = {
    256: {"blue": "color(32)", "orange": "color(166)", "alarm": "color(231) on color(160)"},
    16: {"blue": "bright_blue", "orange": "bright_red", "alarm": "bright_white on red"},
    0: {"blue": "", "orange": "", "alarm": "reverse"},
}
STYLES = frozendict(
    {
        "title": "bold",
        "bold": "bold",
        "dim": "dim",
        "border": "dim",
        "focus": "bold reverse {blue}",
        "cursor": "reverse",
        "entry": "underline",
        "button": "underline {blue}",
        "key": "bold {blue}",
        "goal": "{blue}",
        "good": "bold {blue}",
        "changed": "bold {orange}",
        "wrong": "bold {orange}",
        "class0": "{blue}",
        "class1": "{orange}",
        "miss": "bold {alarm}",
        "chosen": "bold reverse",
        "grid": "dim",
    }
)

# A painted field brings its own ink, so it reads the same on a dark and on a light terminal.
SHADES = {-3: 75, -2: 117, -1: 153, 0: 255, 1: 223, 2: 216, 3: 209}
_FIELD = {f"on{level}": f"on color({colour})" for level, colour in SHADES.items()}
_HALVES = {f"half{level}": f"color({colour})" for level, colour in SHADES.items()}
_INK_ON_FIELD = {
    "line": "color(16)",
    "name": "color(16)",
    "thin": "color(16)",
    "bold": "bold",
    "dim": "color(239)",
    "grid": "color(239)",
    "class0": "color(18)",
    "class1": "color(88)",
    "miss": "bold color(231) on color(160)",
    "chosen": "bold color(231) on color(16)",
}


def look_of_terminal(charset: Charset) -> Look:
    system = Console(force_terminal=True, legacy_windows=False).color_system
    colours: Literal[256, 16, 0] = 256 if system in ("256", "truecolor") else 16
    if not charset.has_colour:
        colours = 0
    if charset.is_ascii:
        return Look("ascii", colours)
    return Look("blocks" if os.environ.get("TERM", "").startswith("linux") else "braille", colours)


@cache
def style_of(names: str, look: Look) -> Style:
    """The style for a span's names. A name that is not listed, such as "user", changes nothing."""
    each = names.split()
    field = [_FIELD[name] for name in each if name in _FIELD]
    parts = field + [_HALVES[name] for name in each if name in _HALVES]
    inks = _INK_ON_FIELD if field else STYLES
    parts += [inks.get(name, "").format_map(_HUES[look.colours]) for name in each]
    return Style.parse(" ".join(parts).strip() or "none")
