"""What the terminal shows, cell by cell, so that only the cells that change are sent."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, split_graphemes
from rich.color import Color, ColorSystem
from rich.segment import Segment
from rich.style import Style

_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}
LEAST_ERASED = 10  # blanks; fewer are shorter to send as they are
LEAST_SKIPPED = 4


class Pen(NamedTuple):
    """Parameters of the terminal's Select Graphic Rendition."""

    attributes: str = ""
    ink: str = ""
    paper: str = ""
    shows_on_blanks: bool = False


PLAIN = Pen()
BLANK = (" ", PLAIN)
type ScreenCell = tuple[str, Pen]  # the second cell of a wide character has no text


@lru_cache(maxsize=4096)
def _pen(style: Style | None, system: ColorSystem | None) -> Pen:
    def codes(colour: Color | None, *, is_ink: bool) -> str:
        if not (system and colour) or colour.is_default:
            return ""
        return ";".join(colour.downgrade(system).get_ansi_codes(is_ink))

    if style is None:
        return PLAIN
    attributes = ";".join(code for name, code in _ATTRIBUTES.items() if getattr(style, name))
    paper = codes(style.bgcolor, is_ink=False)
    return Pen(
        attributes, codes(style.color, is_ink=True), paper, bool(paper or style.reverse or style.underline)
    )


@lru_cache(maxsize=1024)
def _change_pen(old: Pen, new: Pen) -> str:
    if old.attributes != new.attributes or new == PLAIN:
        codes = ["0", new.attributes, new.ink, new.paper]
    else:
        codes = [new.ink or "39"] if new.ink != old.ink else []
        if new.paper != old.paper:
            codes.append(new.paper or "49")
    return f"\x1b[{';'.join(filter(None, codes))}m"


@lru_cache(maxsize=1024)
def _cells(text: str, style: Style | None, system: ColorSystem | None) -> list[ScreenCell]:
    pen = _pen(style, system)
    letters: Iterable[str] = text
    if not text.isascii() and any(cell_len(letter) != 1 for letter in set(text)):
        spans = split_graphemes(text)[0]
        letters = [part for start, end, width in spans for part in [text[start:end], "", ""][:width]]
    # Blanks look the same in any ink, so a change of ink alone need not resend them.
    return [BLANK if letter == " " and not pen.shows_on_blanks else (letter, pen) for letter in letters]


class Cells:
    def __init__(self, system: ColorSystem | None, *, can_erase: bool = True) -> None:
        self._system, self._can_erase = system, can_erase
        self._wanted: list[list[ScreenCell]] = []
        self._shown: list[list[ScreenCell]] = []
        self._stale: set[int] = set()
        self._must_clear = False

    def start_over(self, width: int, height: int) -> None:
        """After a resize or a suspension, nothing is known of what the terminal shows."""
        self._wanted, self._shown = ([[BLANK] * width for _ in range(height)] for _ in range(2))
        self._stale, self._must_clear = set(), True

    def put(self, x: int, y: int, segments: Iterable[Segment]) -> None:
        if y >= len(self._wanted):
            return
        row, cells = self._wanted[y], []
        for text, style, _ in segments:
            cells += _cells(text, style, self._system)
        row[x : x + len(cells)] = cells[: max(0, len(row) - x)]
        self._stale.add(y)

    @property
    def is_behind(self) -> bool:
        return bool(self._stale)

    @property
    def text(self) -> str:
        return "\n".join("".join(letter for letter, _ in row) for row in self._wanted)

    def changes(self, most_bytes: float = float("inf")) -> str:
        """What brings the terminal up to date. Rows that do not fit wait, and may never need sending."""
        self._stale = {y for y in self._stale if self._wanted[y] != self._shown[y]}
        pieces = ["\x1b[2J"] if self._must_clear else []
        self._must_clear = False
        # The top and bottom rows are where a key is answered in words.
        for y in sorted(self._stale, key=lambda y: (y + 1) % len(self._wanted)):
            if most_bytes <= 0:
                break
            pieces.append(self._row_changes(y))
            most_bytes -= len(pieces[-1].encode("utf-8", "replace"))
            self._shown[y] = list(self._wanted[y])
            self._stale.remove(y)
        return "".join(pieces)

    def _row_changes(self, y: int) -> str:
        wanted = self._wanted[y]
        changed = [x for x, (new, old) in enumerate(zip(wanted, self._shown[y])) if new != old]
        pieces, pen = [], PLAIN
        at = None
        for start, end in _runs(changed):
            while start and not wanted[start][0]:
                start -= 1
            # Terminals disagree on the width of some characters, so each run says where it starts.
            pieces.append(f"\x1b[{y + 1};{start + 1}H" if at is None else f"\x1b[{start + 1}G")
            at = start
            while at < end:
                letter, needed = cell = wanted[at]
                if needed != pen and (cell is not BLANK or pen.shows_on_blanks):
                    pieces.append(_change_pen(pen, needed))
                    pen = needed
                blanks = _blanks(wanted, at, end) if cell is BLANK else 0
                if self._can_erase and blanks >= LEAST_ERASED:
                    letter = f"\x1b[{blanks}X" + (f"\x1b[{blanks}C" if at + blanks < end else "")
                elif blanks:
                    letter = " " * blanks
                pieces.append(letter)
                at += blanks or 1
            if not self._can_erase:  # a VT100 knows only full positions
                at = None
        return "".join(pieces) + ("" if pen == PLAIN else "\x1b[0m")


def _runs(columns: list[int]) -> list[list[int]]:
    """From start to end, joined where skipping would cost more than sending."""
    runs: list[list[int]] = []
    for x in columns:
        if runs and x - runs[-1][1] < LEAST_SKIPPED:
            runs[-1][1] = x + 1
        else:
            runs.append([x, x + 1])
    return runs


def _blanks(row: list[ScreenCell], start: int, end: int) -> int:
    return next((x for x in range(start, end) if row[x] is not BLANK), end) - start
