"""Points and comments on writing. They are kept in the log's own format, so they are saved as safely."""

import hashlib
from collections import Counter
from dataclasses import dataclass

from xor_tui.classroom.folder import ClassFolder
from xor_tui.errors import Refusal
from xor_tui.log.format import UnreadableLog
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store

REUSABLE = "reusable"


def _digest(answer: str) -> str:
    return hashlib.sha256(" ".join(answer.split()).encode("utf-8", "replace")).hexdigest()[:12]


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


class Marks:
    """Each mark is two texts, so a merge keeps both markers' lines where they differ."""

    def __init__(self, journal: Journal | None = None) -> None:
        self.journal = journal or Journal()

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

    def _lines(self, *parts: str) -> list[str]:
        return list(dict.fromkeys(filter(None, self.journal.text(" | ".join(parts)).split("\n"))))

    def _put(self, lines: list[str], *parts: str) -> None:
        self.journal.write(" | ".join(parts), "\n".join(lines))

    def mark(self, question: str, student: str, answer: str) -> WritingMark:
        entries = [line.partition(" for ") for line in self._lines(question, student, "points")]
        given = {int(points): digest for points, _, digest in entries if points.isdecimal()}
        is_stale = bool(given) and _digest(answer) not in given.values()
        return WritingMark(tuple(sorted(given)), tuple(self._lines(question, student, "comments")), is_stale)

    def give(self, question: str, student: str, answer: str, points: int | None) -> None:
        self._put([] if points is None else [f"{points} for {_digest(answer)}"], question, student, "points")

    def reusable(self, question: str) -> list[str]:
        """In the order of first use, so that each keeps its key."""
        return self._lines(question, REUSABLE)

    def toggle_comment(self, question: str, student: str, comment: str) -> None:
        with self.journal.together():
            own = self._lines(question, student, "comments")
            kept = [each for each in own if each != comment] if comment in own else [*own, comment]
            self._put(kept, question, student, "comments")
            if comment not in self.reusable(question):
                self._put([*self.reusable(question), comment], question, REUSABLE)

    def reword(self, question: str, old: str, new: str) -> None:
        """Wherever it was used for this question. Without new words, it goes."""
        with self.journal.together():
            for key in list(self.journal.log.texts):
                if key.startswith(f"{question} | ") and old in (lines := self._lines(key)):
                    self._put([new if line == old else line for line in lines], key)

    def marked_questions(self) -> Counter[str]:
        texts = self.journal.log.texts
        return Counter(key.partition(" | ")[0] for key in texts if texts[key] and key.endswith(" | points"))
