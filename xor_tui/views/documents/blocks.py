"""A document as blocks, and blocks as lines of a given width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from xor_tui.plots.look import PLAIN, Look
from xor_tui.text import USER, Line, Span, fit, one_line, packed, plain, width_of, wrap

type TableCell = Span | str

_GAP = 2  # between columns


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Para:
    text: str
    style: str = ""


@dataclass(frozen=True)
class Quote:
    """A student's own words."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Pre:
    """Lines whose breaks and spaces matter."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[TableCell]]

    def cells(self) -> list[list[Span]]:
        """The header, then the rows."""
        rows = [[(name, "dim") for name in self.header], *self.rows]
        return [
            [(one_line(cell), "") if isinstance(cell, str) else (one_line(cell[0]), cell[1]) for cell in row]
            for row in rows
        ]

    def lines(self) -> list[Line]:
        rows = self.cells()
        widths = _widths(rows)
        return [
            [span for cell, width in zip(row[:-1], widths) for span in fit([cell], width + _GAP)] + row[-1:]
            for row in rows
        ]

    @property
    def width(self) -> int:
        return sum(width + _GAP for width in _widths(self.cells())) - _GAP


def _widths(rows: list[list[Span]]) -> list[int]:
    return [max(width_of(text) for text, _ in column) for column in zip(*rows)]


class Picture(Protocol):
    def draw(self, width: int, height: int, look: Look) -> list[Line]: ...

    def key(self, look: Look) -> Line: ...


@dataclass(frozen=True)
class Figure:
    title: str
    picture: Picture | Callable[[int, int], list[Line]]  # or a panel of text, from its width and height
    words: str = ""  # the same, told; empty for a panel that only restates the table

    def draw(self, width: int, height: int, look: Look = PLAIN) -> list[Line]:
        if callable(self.picture):
            return self.picture(width, height)
        return self.picture.draw(width, height, look)

    def key(self, look: Look = PLAIN) -> Line:
        return [] if callable(self.picture) else self.picture.key(look)

    def lines(self, width: int, height: int, look: Look = PLAIN) -> list[Line]:
        below = packed(self.key(look), width)
        return [[(one_line(self.title), "bold")], *self.draw(width, height, look), *below]


type Block = Heading | Para | Quote | Bullets | Pre | Table | Figure

FIGURE_SIZE = (56, 13)


def paragraphs(text: str) -> list[Block]:
    return [Para(part.strip()) for part in text.split("\n\n") if part.strip()]


def block_lines(block: Block, width: int, look: Look = PLAIN) -> list[Line]:
    match block:
        case Heading():
            return wrap(block.text, width, "title")
        case Para():
            return wrap(block.text, width, block.style)
        case Quote():
            return [[("│ ", "dim"), *line] for line in wrap(block.text, width - 2, USER)]
        case Bullets():
            items = (wrap(item, width - 2) for item in block.items)
            return [
                [("  " if place else "- ", "dim"), *line] for item in items for place, line in enumerate(item)
            ]
        case Pre():
            return [line for text in block.lines for line in wrap(text, width)]
        case Table():
            return block.lines() if block.width <= width else _stacked(block, width)
        case Figure():
            return block.lines(min(width, FIGURE_SIZE[0]), FIGURE_SIZE[1], look) + wrap(block.words, width)


def _stacked(table: Table, width: int) -> list[Line]:
    """A table too wide to be one: a wrapped line per row, so that nothing is cut off."""
    header, *rows = table.cells()
    told = (
        "; ".join(f"{name} {text}".strip() for (name, _), (text, _) in zip(header, row) if text)
        for row in rows
    )
    return block_lines(Bullets(list(told)), width)


def to_lines(blocks: Sequence[Block], width: int, look: Look = PLAIN) -> list[Line]:
    lines: list[Line] = []
    for before, block in zip([None, *blocks], blocks):
        if before and not isinstance(before, Heading):
            lines.append([])
        lines += block_lines(block, width, look)
    return lines


def to_text(blocks: Sequence[Block], width: int = 100) -> str:
    return "\n".join(plain(line).rstrip() for line in to_lines(blocks, width))
