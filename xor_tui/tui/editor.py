"""A wrapped text field. It edits a string that someone else owns, so what is shown is what is saved."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from itertools import accumulate

from xor_tui.text import USER, Line, masked, width_of, wrap_paragraph
from xor_tui.tui.keys import VERTICAL, Key, scrolled


class Editor:
    def __init__(self, read: Callable[[], str], write: Callable[[str, str], object]) -> None:
        """`write` gets the new text and the text that was edited."""
        self.read, self._write = read, write
        self._text = read()
        self.cursor = len(self._text)
        self._width, self._top = 30, 0
        self._undo: deque[tuple[str, int]] = deque(maxlen=100)
        self._redo: list[tuple[str, int]] = []
        self._is_mid_word = False

    @classmethod
    def of(cls, text: str) -> "Editor":
        """An editor that keeps its own text."""
        kept = [text]
        return cls(lambda: kept[0], lambda new, _: kept.__setitem__(0, new))

    def _catch_up(self) -> None:
        if (text := self.read()) != self._text:  # a run took it, or another process added to it
            self._text, self.cursor = text, len(text)

    def _rows(self) -> tuple[list[str], list[int]]:
        """The wrapped rows, and where each starts in the text."""
        rows = []
        for paragraph in masked(self._text).split("\n"):
            *whole, last = wrap_paragraph(paragraph, self._width - 1)
            rows += [*whole, last + " "]  # the line break, or room for the cursor
        return rows, [0, *accumulate(map(len, rows[:-1]))]

    def _set(self, text: str, cursor: int) -> None:
        self._write(text, self._text)
        self._text, self.cursor = text, cursor

    def _replace(self, start: int, end: int, new: str) -> None:
        before = self._text, self.cursor
        self._set(self._text[:start] + new + self._text[end:], start + len(new))
        is_letter = len(new) == 1 and not new.isspace()
        if not (is_letter and self._is_mid_word):
            self._undo.append(before)
        self._is_mid_word = is_letter
        self._redo.clear()

    def _beside(self, direction: int) -> int:
        """The next place for the cursor: an accent stays with its letter."""
        place = max(0, min(len(self._text), self.cursor + direction))
        while 0 < place < len(self._text) and self._text[place] > "\x9f" and not width_of(self._text[place]):
            place += direction
        return place

    def _word_start(self) -> int:
        before = self._text[: self.cursor].rstrip()
        return len(before) - len(before.rsplit(None, 1)[-1]) if before else 0

    def _word_end(self) -> int:
        word = re.compile(r"\s*\S*").match(self._text, self.cursor)
        return word.end() if word else self.cursor

    def _row_place(self, name: str) -> int:
        rows, starts = self._rows()
        row = bisect_right(starts, self.cursor) - 1
        column = {"home": 0, "end": len(rows[row])}.get(name, self.cursor - starts[row])
        row = max(0, min(len(rows) - 1, row + VERTICAL.get(name, 0)))
        return starts[row] + min(column, len(rows[row]) - 1)

    def press(self, key: Key) -> bool:
        self._catch_up()
        name = {"ctrl+a": "home", "ctrl+e": "end", "ctrl+h": "backspace", "ctrl+d": "delete"}.get(
            key.name, key.name
        )
        if key.text or name in ("enter", "ctrl+j"):
            self._replace(self.cursor, self.cursor, re.sub(r"\r\n?", "\n", key.text) or "\n")
            return True
        erases: dict[str, Callable[[], int]] = {
            "backspace": lambda: self._beside(-1),
            "delete": lambda: self._beside(1),
            "ctrl+w": self._word_start,
            "ctrl+u": lambda: self._text.rfind("\n", 0, self.cursor) + 1,
            "ctrl+k": lambda: (self._text + "\n").find("\n", self.cursor),
        }
        moves: dict[str, Callable[[], int]] = {
            "left": lambda: self._beside(-1),
            "right": lambda: self._beside(1),
            "ctrl+left": self._word_start,
            "ctrl+right": self._word_end,
            "pageup": lambda: 0,
            "pagedown": lambda: len(self._text),
        }
        if name in erases:
            start, end = sorted((self.cursor, erases[name]()))
            self._replace(start, end, "")
        elif name in moves or name in ("up", "down", "home", "end"):
            self.cursor, self._is_mid_word = moves[name]() if name in moves else self._row_place(name), False
        elif name in ("ctrl+z", "ctrl+y"):
            source, other = (self._undo, self._redo) if name == "ctrl+z" else (self._redo, self._undo)
            if source:
                other.append((self._text, self.cursor))
                self._set(*source.pop())
                self._is_mid_word = False
        else:
            return False
        return True

    def lines(self, width: int, height: int, is_focused: bool, placeholder: str = "") -> list[Line]:
        self._catch_up()
        self._width = width
        if not self._text:
            return [[(" ", "cursor" if is_focused else ""), (placeholder, "dim")]]
        rows, starts = self._rows()
        row = bisect_right(starts, self.cursor) - 1
        self._top = scrolled(self._top, row, len(rows), height)
        lines: list[Line] = [[(text, USER)] for text in rows[self._top : self._top + height]]
        if is_focused:
            text, start = rows[row], self.cursor - starts[row]
            end = max(start + 1, self._beside(1) - starts[row])
            lines[row - self._top] = [
                (text[:start], USER),
                (text[start:end], f"{USER} cursor"),
                (text[end:], USER),
            ]
        return lines
