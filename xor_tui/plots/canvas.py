"""A grid of cells that takes shades, lines and letters, and gives them back as styled lines."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.plots.look import Look
from xor_tui.plots.raster import BRAILLE, braille
from xor_tui.plots.scene import STRONGEST
from xor_tui.text import Line, to_ascii, width_of

type GridPosition = tuple[int, int]  # column, and row from the top

UNSHADED = STRONGEST + 1
FREE, STROKED, WRITTEN = range(3)  # what a cell holds, above its shade

_BLANK = ord(" ")
_LEFT_DOTS = 0b01000111
_DOT_PLACES = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # by bit: across, down


def shade_letters(look: Look, both_sides: bool = False) -> str:
    """A character for each shade from the lowest up. Without colour, blue must not look like orange."""
    above = "::+" if look.dots == "ascii" else "░░▒"
    zero = "." if both_sides else " "
    if look.colours:
        return f"{above[::-1]}{zero}{above}"
    return f"=--{zero}{above}" if both_sides else f"    {above}"


@cache
def _stroke_letters(dots: str) -> Array:
    """For each braille pattern, the character that is drawn in its place."""
    if dots == "braille":
        return np.arange(256) + BRAILLE
    letters = " "
    for bits in range(1, 256):
        across, down = zip(*(place for bit, place in enumerate(_DOT_PLACES) if bits >> bit & 1))
        if len(down) > 4:
            letters += "+"
        elif max(down) - min(down) < 2:
            letters += {0: "'", 3: "."}.get(round(sum(down) / len(down)), "-")
        elif across[down.index(min(down))] == across[down.index(max(down))]:
            letters += "|"
        else:
            letters += "\\" if across[down.index(min(down))] == 0 else "/"
    return np.array(list(map(ord, letters)))


class Canvas:
    def __init__(self, width: int, height: int, look: Look) -> None:
        self.width, self.height, self.look = width, height, look
        self.holds = np.zeros((height, width), dtype=np.int8)
        self.texts: list[tuple[int, int, str, str]] = []  # what was written: column, row, text and style
        self._letters = np.full((height, width), _BLANK, dtype="<u4")
        self._dots = np.zeros((height, width), dtype=np.uint32)
        self._inks = np.zeros((height, width), dtype=np.int32)
        self._ink_names = {"": 0}
        self._shades = np.full((2 * height, width), UNSHADED, dtype=np.int32)

    def _ink(self, style: str) -> int:
        return self._ink_names.setdefault(style, len(self._ink_names))

    def shade(self, shades: Array, column: int = 0, row: int = 0, both_sides: bool = False) -> None:
        """`shades` has two rows for each row of cells. Shade first: it may cover what is there."""
        rows, columns = slice(row, row + len(shades) // 2), slice(column, column + shades.shape[1])
        if self.look.paints:
            self._shades[2 * rows.start : 2 * rows.stop, columns] = shades
            return
        upper, lower = shades[::2], shades[1::2]
        whole = np.where((abs(upper) >= abs(lower)) & (upper != UNSHADED) | (lower == UNSHADED), upper, lower)
        letters = np.array([*map(ord, shade_letters(self.look, both_sides)), _BLANK])
        self._letters[rows, columns] = letters[whole + STRONGEST]
        inks = (self._ink("class1"), self._ink("class0")) if self.look.colours else (self._ink("dim"),) * 2
        self._inks[rows, columns] = np.where(whole == 0, self._ink("dim"), np.where(whole > 0, *inks))

    def stroke(self, pieces: Array, style: str, is_dotted: bool = False) -> None:
        """`pieces` are in cells: (piece, end, column and row)."""
        if not len(pieces):
            return
        dots, ink = braille(pieces, self.width, self.height), self._ink(style)
        if is_dotted and self.look.dots == "braille":
            dots = dots & _LEFT_DOTS
        cells = (dots > 0) & (self.holds != WRITTEN)
        # A cell has one ink. Dots already there take this one, unless it must stand out.
        is_kept = self._inks[cells] == ink if style in ("line", "thin", "bold") else True
        self._dots[cells] = dots[cells] | self._dots[cells] * is_kept
        self._letters[cells] = _stroke_letters(self.look.dots)[self._dots[cells]]
        if is_dotted and self.look.dots != "braille":
            self._letters[cells] = ord(":")
        self._inks[cells], self.holds[cells] = ink, STROKED
        if style == "line":  # a cell has one background, so a line between two shades lies on neither
            self._shades[cells.repeat(2, axis=0) & (self._shades != UNSHADED)] = 0

    def stamp(self, cells: Array, letter: str, style: str) -> None:
        """One letter in each of the cells that are true."""
        self._letters[cells], self._inks[cells], self.holds[cells] = ord(letter), self._ink(style), WRITTEN

    def dot(self, halves: Array, shade: int) -> None:
        """Paint each of the half cells that are true, over any line."""
        cells = halves[::2] | halves[1::2]
        self._shades[halves], self._letters[cells], self.holds[cells] = shade, _BLANK, STROKED

    def write(self, column: int, row: int, text: str, style: str = "") -> None:
        """What does not fit is cut off."""
        if not text.isascii():
            text = unicodedata.normalize("NFC", to_ascii(text) if self.look.dots == "ascii" else text)
        codes: list[int] = []
        for letter in text:
            cells = width_of(letter)
            if column + len(codes) + cells > self.width:
                break
            codes += [ord(letter), 0][:cells]  # 0 stands in the second cell of a wide letter
        if column >= 0 and 0 <= row < self.height:
            self.texts.append((column, row, text, style))
            place = row, slice(column, column + len(codes))
            self._letters[place], self._inks[place], self.holds[place] = codes, self._ink(style), WRITTEN

    def is_clear(self, column: int, row: int, length: int) -> bool:
        """Whether text there would touch no letter, not even at its ends."""
        around = self.holds[row : row + 1, max(0, column - 1) : max(0, column + length + 1)]
        return 0 <= row < self.height and WRITTEN not in around

    def write_at_best(self, starts: Iterable[GridPosition], text: str, style: str) -> GridPosition | None:
        """Write at the first start that covers the least of any line, and no letter. Returns that start."""
        length, costs = width_of(text), {}
        for column, row in starts:
            if 0 <= column <= self.width - length and 0 <= row < self.height:
                under = self.holds[row, column : column + length].tolist()
                if WRITTEN not in under:
                    costs[column, row] = under.count(STROKED)
                    if not costs[column, row]:
                        break
        if not costs:
            return None
        best = min(costs, key=costs.__getitem__)
        self.write(*best, text, style)
        return best

    def lines(self) -> list[Line]:
        upper, lower = self._shades[::2], self._shades[1::2]
        # A cell with a letter has one background. Blanks take any ink, so they join their neighbours.
        is_lettered = (self._letters != _BLANK) | (self.holds == WRITTEN)
        whole = np.where(lower == UNSHADED, upper, lower)
        upper, lower = np.where(is_lettered, whole, upper), np.where(is_lettered, whole, lower)
        inks = np.where(is_lettered, self._inks, 0)
        kinds = (inks * 16 + upper) * 16 + lower
        rows, columns = np.nonzero(np.diff(kinds, prepend=-999))
        runs = np.column_stack([part[rows, columns] for part in (inks, upper, lower)]).tolist()
        starts = [*(rows * self.width + columns).tolist(), self._letters.size]
        text, names = self._letters.tobytes().decode("utf-32-le"), list(self._ink_names)
        lines: list[list[list[str]]] = [[] for _ in range(self.height)]
        for row, start, end, (ink, top, bottom), following in zip(
            rows.tolist(), starts, starts[1:], runs, [*runs[1:], runs[-1]]
        ):
            if top == bottom:
                _extend(lines[row], text[start:end].replace("\0", ""), names[ink], bottom)
            elif top == UNSHADED or (bottom != UNSHADED and top in following[1:]):
                _extend(lines[row], "▄" * (end - start), f"half{bottom}", top)
            else:
                _extend(lines[row], "▀" * (end - start), f"half{top}", bottom)
        return [[(part, f"{ink} {ground}".strip()) for part, ink, ground in line] for line in lines]


_SHOWS_ON_BLANKS = ("miss", "chosen", "focus")


def _extend(line: list[list[str]], text: str, ink: str, shade: int) -> None:
    """Add to the last span where that looks the same: each new span costs some twenty bytes to send."""
    ground = "" if shade == UNSHADED else f"on{shade}"
    if line and line[-1][2] == ground:
        last = line[-1]
        if last[1] == ink or (text.isspace() and not ink and last[1] not in _SHOWS_ON_BLANKS):
            last[0] += text
            return
        if last[0].isspace() and not last[1] and ink not in _SHOWS_ON_BLANKS:
            last[:2] = last[0] + text, ink
            return
    line.append([text, ink, ground])
