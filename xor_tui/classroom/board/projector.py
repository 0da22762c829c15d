"""The vote, for the back of the room: large figures and thick bars, with no names and no student's words."""

from typing import NamedTuple

from xor_tui.classroom.board.board import Board, Split, Topic
from xor_tui.classroom.board.view import claim_lines, option_style, option_text
from xor_tui.plots.bars import bar
from xor_tui.plots.look import Look
from xor_tui.text import Line, side_by_side, wrap
from xor_tui.views.documents.blocks import Figure

# Three dots by five, row after row.
GLYPHS = {
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# ### ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# ..# ..#",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "%": "#.# ..# .#. #.. #.#",
    " ": "... ... ... ... ...",
}
HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}
TALL, SHORT, SMALL = 5, 3, 1
LEAST_WIDTHS = {TALL: 60, SHORT: 36, SMALL: 0}
PICTURE_SHARES, GAP, LEAST_PICTURE_ROWS = (0.45, 0.35), 2, 7


class Illustration(NamedTuple):
    figure: Figure | None = None
    words: str = ""


def large(text: str, height: int) -> list[str]:
    """A cell is twice as tall as wide, so a square dot is two cells, or half of one."""
    if height == SMALL:
        return [text]
    rows = [".".join(row) for row in zip(*(GLYPHS[each].split() for each in text))]
    if height == TALL:
        return [row.replace("#", "██").replace(".", "  ") for row in rows]
    pairs = zip(rows[::2], [*rows[1::2], "." * len(rows[0])])
    return ["".join(HALVES[top + bottom] for top, bottom in zip(*pair)) for pair in pairs]


def _percent(count: int, total: int) -> int:
    return (200 * count + total) // (2 * total) if total else 0


def _result(number: int, option: str, split: Split, style: str, width: int, height: int) -> list[Line]:
    """The first vote is faint and above; the second is solid."""
    votes = [split.first, split.again] if split.again else [split.first]
    shares = [each[option] / (each.total() or 1) for each in votes]
    figure = large(f"{_percent(votes[-1][option], votes[-1].total()):>3}%", height)
    numeral = large(str(number % 10), height)
    room = max(4, width - len(numeral[0]) - len(figure[0]) - 4)
    lines = []
    for row in range(height):
        is_before = len(votes) > 1 and row < height // 2
        if is_before:
            drawn = bar(shares[0], room, "", "░")
        else:
            drawn = bar(shares[-1], room, style or "goal", "▀" if height == SHORT and row == 2 else "█")
        lines.append([(f"{numeral[row]}  ", style), *drawn, (f"  {figure[row]}", style)])
    return lines


def projected(
    board: Board, topic: Topic, width: int, height: int, look: Look, beside: Illustration
) -> list[Line]:
    """The question is always whole, so the picture gives way if both do not fit."""
    is_ascii = look.dots == "ascii"
    for share in PICTURE_SHARES if beside.figure or beside.words else ():
        right = int(width * share)
        vote = _vote(board, topic, width - right - GAP, height, is_ascii=is_ascii)
        if len(vote) <= height:
            words = wrap(beside.words, right, "bold") if beside.words else []
            room = min(height - len(words) - 2, right // 2)
            if beside.figure and room >= LEAST_PICTURE_ROWS:
                words = [[(beside.figure.title, "dim")], *beside.figure.draw(right, room, look), [], *words]
            return side_by_side([(vote, width - right - GAP), (words[:height], right)], GAP)
    return _vote(board, topic, width, height, is_ascii=is_ascii)


def _vote(board: Board, topic: Topic, width: int, height: int, *, is_ascii: bool) -> list[Line]:
    """The largest that fits."""
    split = board.split(topic)
    layouts = [(TALL, 1), (TALL, 0), (SHORT, 1), (SHORT, 0), (SMALL, 1), (SMALL, 0)]
    for size, gap in layouts:
        if (size == SHORT and is_ascii) or width < LEAST_WIDTHS[size]:
            continue
        lines = [*claim_lines(topic, width, "bold"), []]
        indent = " " * (len(large("1", size)[0]) + 2)
        for number, option in enumerate(topic.claim.options, 1):
            style = option_style(board, topic, option)
            lines += [[]] if gap and number > 1 else []
            was = f" (was {_percent(split.first[option.id], split.first.total())}%)" if split.again else ""
            lines += wrap(option_text(board, topic, option) + was, width, style or "bold", indent)
            lines += _result(number, option.id, split, style, width, size)
        if len(lines) <= height:
            break
    return [[] for _ in range((height - len(lines)) // 3)] + lines
