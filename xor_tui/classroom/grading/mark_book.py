"""Who gave which points and comments, and when. Kept in the log's own format, so it is saved as safely."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import msgspec

from xor_tui.classroom.folder import ClassFolder
from xor_tui.errors import Refusal
from xor_tui.log.format import UnreadableLog, new_id, now
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store

ENTRY = "entry "  # how the keys of entries start
type MarkKind = Literal["points", "comments", "reusable", "adjustment"]


class MarkEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    """Never changed, and the only one under its key, so no merge can lose or blend two of them."""

    id: str  # sorts by time
    assignment: str | None  # None in release 0.3, which filed marks by question alone
    question: str
    student: str
    kind: MarkKind
    text: str  # empty if it only takes others back
    answer: str = ""  # the digest of what was marked
    by: str = ""
    time: str = ""
    replaces: tuple[str, ...] = ()


class MarkPlace(NamedTuple):
    assignment: str
    question: str = ""
    student: Sequence[str] = ("",)  # the key to file under, then any others that mean the same student


@dataclass(frozen=True)
class WritingMark:
    given: tuple[int, ...] = ()  # more than one if two markers gave different points at once
    comments: tuple[str, ...] = ()
    is_stale: bool = False  # the answer has changed since

    @property
    def points(self) -> int | None:
        return self.given[0] if len(self.given) == 1 else None

    @property
    def is_settled(self) -> bool:
        return self.points is not None and not self.is_stale


def digest(answer: str) -> str:
    return hashlib.sha256(" ".join(answer.split()).encode("utf-8", "replace")).hexdigest()[:12]


@cache
def _entries(key: str, text: str) -> list[MarkEntry]:
    if key.startswith(ENTRY):
        return [msgspec.json.decode(text, type=MarkEntry)]
    return list(_from_old_format(key, text)) if " | " in key else []


def _from_old_format(key: str, text: str) -> Iterator[MarkEntry]:
    question, *student, kind = key.split(" | ")
    for number, line in enumerate(text.split("\n")):
        given, _, answer = line.partition(" for ") if kind == "points" else (line, "", "")
        yield MarkEntry(f"0 {key} {number:04}", None, question, " | ".join(student), kind, given, answer)  # type: ignore[arg-type]


def _standing(entries: list[MarkEntry]) -> list[MarkEntry]:
    replaced = {id for each in entries for id in each.replaces}
    return [each for each in entries if each.text and each.id not in replaced]


class Marks:
    def __init__(self, journal: Journal | None = None) -> None:
        self.journal, self.marker = journal or Journal(), ""
        self._indexed: object = None
        self._index: dict[tuple[str, str], list[MarkEntry]] = {}

    @classmethod
    def of(cls, folder: ClassFolder | None) -> Marks:
        if not (folder and folder.is_set_up):
            return cls()
        store = Store(folder.marks_path)
        try:
            return cls(Journal(store))
        except UnreadableLog as error:
            if not store.last_good_copy():
                raise Refusal(f"{store.path} {error}, and has no good copy. Mend it, or move it.") from error
            problem = f"{store.path} {error}. It is kept, and marking goes on from its last good copy."
            journal = Journal.from_last_good_copy(store)
            journal.notify(problem)
            return cls(journal)

    def _by_place(self) -> dict[tuple[str, str], list[MarkEntry]]:
        if (texts := self.journal.log.texts) is not self._indexed:
            self._indexed, self._index = texts, defaultdict(list)
            for entry in (each for key, text in texts.items() if text for each in _entries(key, text)):
                self._index[entry.question, entry.student].append(entry)
                if entry.student.startswith("log "):  # a loose file is also known by its log's id alone
                    self._index[entry.question, " ".join(entry.student.split()[:2])].append(entry)
        return self._index

    def history(self, place: MarkPlace, kind: MarkKind) -> list[MarkEntry]:
        index = self._by_place()
        found = {each.id: each for key in place.student for each in index.get((place.question, key), ())}
        own = (each for each in found.values() if each.assignment in (None, place.assignment))
        return sorted((each for each in own if each.kind == kind), key=lambda each: each.id)

    def texts(self, place: MarkPlace, kind: MarkKind) -> list[str]:
        """In the order of first use, so that a reusable comment keeps its letter."""
        return list(dict.fromkeys(each.text for each in _standing(self.history(place, kind))))

    def mark(self, place: MarkPlace, answer: str) -> WritingMark:
        if not any((place.question, key) in self._by_place() for key in place.student):
            return WritingMark()  # most answers, and the list of questions asks about each at every key
        given = _standing(self.history(place, "points"))
        is_stale = bool(given) and digest(answer) not in {each.answer for each in given}
        points = sorted({int(each.text) for each in given if each.text.isdecimal()})
        return WritingMark(tuple(points), tuple(self.texts(place, "comments")), is_stale)

    def put(
        self, place: MarkPlace, kind: MarkKind, text: str, answer: str = "", old: str | None = None
    ) -> None:
        """In place of the `old` text, or else of all that this marker can see there."""
        replaced = [each.id for each in _standing(self.history(place, kind)) if old in (None, each.text)]
        id = f"{replaced[0] if old and replaced else ''}{time.time_ns()}-{new_id()[:6]}"
        where = place.assignment, place.question, place.student[0]
        entry = MarkEntry(id, *where, kind, text, answer, self.marker, now(), tuple(replaced))
        self.journal.write(ENTRY + id, msgspec.json.encode(entry).decode())

    def reword(self, place: MarkPlace, old: str, new: str) -> None:
        """Wherever it was used for this question. Without new words, it goes."""
        entries = (
            each
            for (question, _), own in self._by_place().items()
            if question == place.question
            for each in own
        )
        with self.journal.together():
            for student, kind in {(each.student, each.kind) for each in entries if each.text == old}:
                if kind != "points" and old in self.texts(used := place._replace(student=[student]), kind):
                    self.put(used, kind, new, old=old)
