"""One text as a window edits it, with an undo that takes back only that window's own edits."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate

from xor_tui.log.journal import Journal

MOST_STEPS = 200
MOST_WORDS_COMPARED = 2000  # a wider change from elsewhere counts as one replacement


@dataclass(eq=False)
class _Step:
    is_done: bool = True


@dataclass(frozen=True)
class _Piece:
    """A stretch of text. It keeps its place while hidden, so nothing moves when others write around it."""

    text: str
    added_by: _Step | None = None
    removed_by: _Step | None = None

    @property
    def is_shown(self) -> bool:
        is_added = self.added_by is None or self.added_by.is_done
        return is_added and not (self.removed_by and self.removed_by.is_done)


def _common_start(first: Sequence[str], second: Sequence[str]) -> int:
    places = range(min(len(first), len(second)))
    return bisect_left(places, True, key=lambda place: first[: place + 1] != second[: place + 1])


def _common_ends(old: Sequence[str], new: Sequence[str], longest_start: int) -> tuple[int, int]:
    """The lengths of what two texts share at their starts and, after that, at their ends."""
    start = min(_common_start(old, new), longest_start)
    return start, _common_start(old[start:][::-1], new[start:][::-1])


def _changed_words(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Replacements from last to first. Whole words, so that an undo never takes letters out of another's."""
    before, after = (re.findall(r"\S+|\s", text) for text in (old, new))
    head, tail = _common_ends(before, after, len(before))
    offset = len("".join(before[:head]))
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    places = list(accumulate(map(len, before), initial=offset))
    if max(len(before), len(after)) > MOST_WORDS_COMPARED:
        yield offset, places[-1], "".join(after)
        return
    for kind, start, end, new_start, new_end in reversed(SequenceMatcher(None, before, after).get_opcodes()):
        if kind != "equal":
            yield places[start], places[end], "".join(after[new_start:new_end])


class Draft:
    """After any call, the editor shows `text`: it may hold another window's words too."""

    def __init__(
        self, journal: Journal, key: str, write: Callable[[str, str, str], object] | None = None
    ) -> None:
        """`write` takes the key, the new text and the text that was edited, as `Lab.write` does."""
        self._journal, self._key, self._write = journal, key, write or journal.write
        self.text = journal.text(key)
        self.cursor = len(self.text)  # where the last edit, undo or redo ended
        self._pieces = [_Piece(self.text)]
        self._undo: deque[_Step] = deque(maxlen=MOST_STEPS)
        self._redo: list[_Step] = []
        self._group = ""  # "typing" or "erasing", while the last step can still grow

    def refresh(self) -> bool:
        """Take in what a run or another window did to the text. True if that changed it."""
        text = self._journal.text(self._key)
        if text == self.text:
            return False
        if not text:  # a run took it, and scraps of an old prediction are of no use in the next
            self._undo.clear()
            self._redo.clear()
        for start, end, added in _changed_words(self.text, text):
            self._splice(start, end, added, _Step())
            if self.cursor > start:
                self.cursor = max(self.cursor, end) + len(added) - (end - start)
        self.text, self._group = text, ""
        self._forget()
        return True

    def edit(self, text: str, cursor: int | None = None) -> None:
        """`text` is `self.text` as the student changed it. After a Refusal, nothing has changed."""
        if text == self.text:
            return
        self._write(self._key, text, self.text)
        growth = max(0, len(text) - len(self.text))
        start, tail = _common_ends(self.text, text, len(text) if cursor is None else max(0, cursor - growth))
        end, added = len(self.text) - tail, text[start : len(text) - tail]
        group = {(0, 1): "typing", (1, 0): "erasing"}.get((end - start, len(added)), "")
        if not (group and group == self._group and self.cursor in (start, end)):
            self._undo.append(_Step())
        self._redo.clear()
        self._splice(start, end, added, self._undo[-1])
        self._forget()
        ends_word = (added or self.text[start:end]).isspace()
        self.text, self.cursor, self._group = text, start + len(added), "" if ends_word else group
        self.refresh()

    def undo(self) -> bool:
        """False if there was nothing to take back."""
        return self._turn(self._undo, self._redo)

    def redo(self) -> bool:
        return self._turn(self._redo, self._undo)

    def _turn(self, source: deque[_Step] | list[_Step], target: deque[_Step] | list[_Step]) -> bool:
        self.refresh()
        self._group = ""
        while source:
            step = source[-1]
            step.is_done = not step.is_done
            text = "".join(piece.text for piece in self._pieces if piece.is_shown)
            if text == self.text:  # another window has already replaced those words
                target.append(source.pop())
                continue
            try:
                self._write(self._key, text, self.text)
            except BaseException:
                step.is_done = not step.is_done
                raise
            target.append(source.pop())
            self.text, self.cursor = text, len(text) - _common_ends(self.text, text, len(text))[1]
            self.refresh()
            return True
        return False

    def _split(self, place: int) -> int:
        """The index of the piece that starts at `place` in the text shown."""
        for index, piece in enumerate(self._pieces):
            if not place:
                return index
            if piece.is_shown:
                if place < len(piece.text):
                    halves = piece.text[:place], piece.text[place:]
                    self._pieces[index : index + 1] = [replace(piece, text=half) for half in halves]
                    return index + 1
                place -= len(piece.text)
        return len(self._pieces)

    def _splice(self, start: int, end: int, added: str, step: _Step) -> None:
        first, last = self._split(start), self._split(end)
        removed = [
            replace(each, removed_by=step) if each.is_shown else each for each in self._pieces[first:last]
        ]
        self._pieces[first:last] = [*removed, _Piece(added, step)]

    def _forget(self) -> None:
        """Settle what no undo or redo can reach, so that there are never many pieces."""
        reachable = {None, *self._undo, *self._redo}
        kept: list[_Piece] = []
        for piece in self._pieces:
            added_by, removed_by = piece.added_by, piece.removed_by
            if added_by and added_by not in reachable:
                if not added_by.is_done:
                    continue
                piece = replace(piece, added_by=None)
            if removed_by and removed_by not in reachable:
                if removed_by.is_done:
                    continue
                piece = replace(piece, removed_by=None)
            if kept and kept[-1].added_by is piece.added_by and kept[-1].removed_by is piece.removed_by:
                kept[-1] = replace(piece, text=kept[-1].text + piece.text)
            elif piece.text:
                kept.append(piece)
        self._pieces = kept
