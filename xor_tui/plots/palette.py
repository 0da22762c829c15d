"""What each style name looks like. A field's shades run from -3 (class 0) through 0 to 3 (class 1)."""

import os
from functools import cache
from typing import Literal

from rich.console import Console
from rich.style import Style

from xor_tui.charset import Charset
from xor_tui.plots.look import Look

# Each hue at 256 and at 16 colours, legible on dark and on light. Blue and orange stay apart for
# colour-blind readers, and mean the classes and the signs alone.
_HUES = {
    "blue": ("color(32)", "bright_blue"),
    "orange": ("color(166)", "yellow"),
    "green": ("color(28)", "green"),
    "red": ("color(197)", "bright_red"),
    "accent": ("color(134)", "bright_magenta"),
    "alarm": ("color(231) on color(160)", "bright_white on red"),
}
_HUES_AT = {
    256: {name: fine for name, (fine, _) in _HUES.items()},
    16: {name: coarse for name, (_, coarse) in _HUES.items()},
    0: dict.fromkeys(_HUES, "") | {"alarm": "reverse"},
}
STYLES = frozendict(
    {
        "title": "bold",
        "bold": "bold",
        "dim": "dim",
        "border": "dim",
        "focus": "bold reverse {accent}",
        "enter": "bold reverse {accent}",
        "cursor": "reverse",
        "entry": "underline",
        "button": "underline {accent}",
        "key": "bold {accent}",
        "goal": "{accent}",
        "good": "bold {green}",
        "changed": "bold",
        "wrong": "bold {red}",
        "class0": "{blue}",
        "class1": "{orange}",
        "miss": "bold {alarm}",
        "chosen": "bold reverse",
        "grid": "dim",
        "trail": "bold {accent}",
    }
)

# A painted field brings its own ink, so it reads the same on a dark and on a light terminal.
SHADES = {-3: 75, -2: 117, -1: 153, 0: 255, 1: 223, 2: 216, 3: 209}
# A cloud's rows are painted as further shades: class 0 and class 1 held out, then those trained on.
DOT_SHADES = {-5: 39, 5: 214, -6: 26, 6: 166}
_FIELD = {f"on{level}": f"on color({colour})" for level, colour in (SHADES | DOT_SHADES).items()}
_HALVES = {f"half{level}": f"color({colour})" for level, colour in (SHADES | DOT_SHADES).items()}
_INK_ON_FIELD = {
    "line": "color(16)",
    "name": "color(16)",
    "thin": "color(16)",
    "bold": "bold",
    "dim": "color(239)",
    "grid": "color(239)",
    "trail": "bold color(91)",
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
    parts += [inks.get(name, "").format_map(_HUES_AT[look.colours]) for name in each]
    return Style.parse(" ".join(parts).strip() or "none")
