"""Styled lines, measured in terminal cells. No text is ever parsed as markup."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

lazy from rich.cells import cell_len, set_cell_size
lazy from rich.console import Console
lazy from rich.text import Text

type Span = tuple[str, str]  # text, and style names with spaces between
type Line = list[Span]

USER = "user"  # the style of what a student typed

# Controls, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROW = re.compile("[ -~·×“”…←-↓─-▟⠀-⣿]*")  # the lab's own signs, which Rich is slow to measure
_TIMES = re.compile(r"(?<=[\w)])·")
_ASCII = str.maketrans("─│┌┐└┘├┤┬┴┼·→←↑↓‹›░▒█•…×−–—‘’“”≤≥τ●○", "-|+++++++++.><^v<>:+#*.x---''\"\"<>t*o")


def visible(text: str) -> str:
    """Text with each control character spelled out, so that it can do nothing."""
    text = text.replace("\r\n", "\n").replace("\t", "    ")
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def masked(text: str) -> str:
    """As `visible`, but character for character, for a field with a cursor in it."""
    return _UNSAFE.sub("?", text.replace("\t", " "))


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def width_of(text: str) -> int:
    return len(text) if text.isascii() or _NARROW.fullmatch(text) else cell_len(text)


def to_ascii(text: str) -> str:
    """The nearest ASCII, in the same number of cells."""
    if text.isascii():
        return text
    # A dot is a times sign, a separator or part of a line; and "1 > 0" would not read as a change.
    text = _TIMES.sub("*", text).replace(" · ", " | ").replace(" → ", "-> ")
    letters = (unicodedata.normalize("NFKD", each)[0] for each in text.translate(_ASCII))
    return "".join(each if each.isascii() else "?" * width_of(each) for each in letters)


@lru_cache(maxsize=256)
def _wrapped(paragraph: str, width: int) -> list[str]:
    if width_of(paragraph) == len(paragraph):
        return textwrap.wrap(paragraph, width, break_on_hyphens=False) or [""]
    # Only wide letters need Rich, whose import would add a tenth to a short command's time.
    return [line.plain for line in Text(paragraph).wrap(Console(), width)]


def wrap(text: str, width: int, style: str = "", indent: str = "") -> list[Line]:
    room = max(2, width - len(indent))
    pieces = (piece for paragraph in visible(text).split("\n") for piece in _wrapped(paragraph, room))
    return [[(indent + piece.rstrip(" "), style)] for piece in pieces]


def plain(line: Line) -> str:
    return "".join([text for text, _ in line])


def line_width(line: Line) -> int:
    return width_of(plain(line))


def fit(line: Line, width: int, fill: Span = (" ", "")) -> Line:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    room = width - line_width(line)
    if room >= 0:
        return [*line, (fill[0] * room, fill[1])] if room else line
    kept: Line = []
    room = width - 1
    for text, style in line:
        if width_of(text) >= room:
            return [*kept, (set_cell_size(text, room), style), ("…", "dim")] if width > 0 else []
        kept.append((text, style))
        room -= width_of(text)
    return kept


def cut(text: str, width: int) -> str:
    """On one line, and no wider than `width`."""
    return plain(fit([(one_line(text), "")], width)).rstrip()


def abridged(lines: list[Line], most: int) -> list[Line]:
    """Of too many lines, the middle ones go: what to do is said first or last."""
    return [*lines[: most - 3], [("...", "dim")], *lines[-2:]] if len(lines) > most else lines


def packed(entries: Line, width: int) -> list[Line]:
    """A list whose entries are parted by spans of ", ", broken between entries where it is too wide."""
    lines: list[Line] = []
    for is_comma, spans in groupby(entries, key=lambda span: span[0] == ", "):
        entry = list(spans)
        if is_comma:
            continue
        if lines and line_width(lines[-1] + entry) + 2 <= width:
            lines[-1] += [(", ", "dim"), *entry]
        else:
            lines.append(entry)
    return lines


def side_by_side(columns: Iterable[tuple[list[Line], int]], gap: int = 1) -> list[Line]:
    """Each column is its lines and its width."""
    columns = list(columns)
    rows: list[Line] = [[] for _ in range(max(len(lines) for lines, _ in columns))]
    for place, (lines, width) in enumerate(columns):
        for row, line in zip(rows, lines + [[]] * len(rows)):
            row += [(" " * gap, "")] * bool(place) + fit(line, width)
    return rows


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
