"""The class as it is now: who is where, and how the room split on a claim."""

import os
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from xor_tui.classroom.assignment import Assignment
from xor_tui.classroom.board.watched import Watched
from xor_tui.classroom.folder import SEATS, ClassFolder
from xor_tui.classroom.grading.students import Student, identified
from xor_tui.classroom.holds import Held, HoldFile
from xor_tui.classroom.seats.sessions import connected_since
from xor_tui.classroom.sources import find_logs
from xor_tui.errors import Refusal
from xor_tui.lessons.claims import Choice, Claim
from xor_tui.lessons.schema import Lesson

LOOK_SECONDS = 0.8
SESSIONS_SECONDS = 2
SEARCH_SECONDS = 60  # for logs that no folder's date gives away


@dataclass(frozen=True)
class BoardRow:
    name: str
    watched: Watched | None  # None for someone who has neither a seat nor a log

    @property
    def order(self) -> tuple[bool, bool, bool, int, int, str]:
        """The stuck first, and the worst stuck first among them. The rest keep still, by name."""
        watched = self.watched
        if not (watched and watched.place):
            return True, not (watched and watched.is_connected), True, 0, 0, self.name.casefold()
        need = (-watched.place.step.failed_tries, -watched.minutes) if watched.is_stuck else (0, 0)
        return not watched.is_stuck, not watched.is_connected, False, *need, self.name.casefold()


@dataclass(frozen=True)
class Topic:
    """A claim, and where it is asked."""

    key: str
    lesson: Lesson
    number: int
    claim: Claim


@dataclass(frozen=True)
class Split:
    first: Counter[str]  # by an option's id
    again: Counter[str]  # each student's latest choice in a later round
    by_round: Counter[int]


def _recency(assignment: Assignment) -> tuple[bool, float]:
    is_open, opens = assignment.for_the_class.is_open, assignment.opens
    return is_open, -opens.timestamp() if opens and not is_open else 0


def _refuse(path: Path, error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):  # a file that has just gone is no fault
        raise Refusal(f"Cannot read {path}: {error.strerror}.")


def _for_everyone(lesson: Lesson) -> Lesson:
    """Where the variants differ, the name of the value stands in its place."""
    if not (variants := lesson.variants):
        return lesson
    shared = {
        name: value if all(each.get(name) == value for each in variants) else f"[your {name}]"
        for name, value in variants[0].items()
    }
    return replace(lesson, variants=(shared,)).in_variant(1)


class Board:
    def __init__(self, folder: ClassFolder) -> None:
        self.folder, self.holds = folder, HoldFile(folder.hold_path)
        # The latest that is open comes first; or else the next to open.
        self.assignments = sorted(folder.assignments, key=_recency)[::-1]
        self._own = {name: _for_everyone(lesson) for name, lesson in folder.masters.items()}
        self._watched: dict[Path, Watched] = {}
        self._dates: object = None
        self._searched = self._probed = 0.0
        self._names: object = None
        self._rows: list[BoardRow] = []
        self._chosen = self._revealed = ""
        self.held: Held | None = None
        self.look()

    def look(self) -> None:
        """Only logs that changed are read."""
        now = time.time()
        self.holds.renew()
        held, self.held = self.held, self.holds.current()
        if self.held and self.held != held:
            self._chosen = self.held.claim
        dates = [
            each.stat().st_mtime_ns for each in (self.folder.path, self.folder.path / SEATS) if each.exists()
        ]
        if dates != self._dates or now - self._searched > SEARCH_SECONDS:
            self._dates, self._searched = dates, now
            self._search()
        changed = [each for each in self._watched.values() if each.catch_up()]
        is_due = now - self._probed > SESSIONS_SECONDS
        self._probed = now if is_due else self._probed
        for each in self._watched.values() if is_due else changed:
            if each.source.kind == "seat" and os.name == "posix":
                each.connected_at = connected_since(each.folder)
        self._name_rows()

    def _search(self) -> None:
        sources = find_logs([self.folder.path], _refuse) if self.folder.path.exists() else ()
        self._watched = {
            source.path: self._watched.get(source.path) or Watched(source, self.folder.masters)
            for source in sources
        }

    def _name_rows(self) -> None:
        everyone = self._watched.values()
        names = [(each, each.source.is_certain or each.student.typed_name) for each in everyone]
        if names != self._names:
            self._names = names
            found = [Student(each.source, each.student.log) for each in everyone]
            self._rows = [
                BoardRow(each.name, self._watched[each.source.path] if each.source else None)
                for each in identified(found, self.folder.roster)
            ]

    @property
    def rows(self) -> list[BoardRow]:
        return sorted(self._rows, key=lambda row: row.order)

    @property
    def present(self) -> list[Watched]:
        """Those who are connected; where nobody is, as in a hand-in folder, all who have a log."""
        placed = [row.watched for row in self._rows if row.watched and row.watched.place]
        return [each for each in placed if each.is_connected] or placed

    @property
    def lessons(self) -> list[Lesson]:
        """The assignments', then whatever else anyone is in. A log's own variant is not everyone's."""
        names = (name for each in self.assignments for name in each.lessons)
        found = {name: self._own.get(name) or self.folder.lesson(name) for name in names}
        for lesson in (each.place.lesson for each in self.present if each.place):
            if lesson.id in self._own or not lesson.variant:
                found.setdefault(lesson.id, self._own.get(lesson.id, lesson))
        return list(found.values())

    @property
    def crowds(self) -> Counter[tuple[str, int]]:
        """How many are on each step."""
        return Counter((each.place.lesson.id, each.place.number) for each in self.present if each.place)

    @property
    def topics(self) -> list[Topic]:
        return [
            Topic(f"{lesson.id}/{step.id}/{claim.id}", lesson, number, claim)
            for lesson in self.lessons
            for number, step in enumerate(lesson.steps, 1)
            for claim in step.claims
        ]

    @property
    def topic(self) -> Topic | None:
        """The one that was picked, or else the one that the most students came to last."""
        topics = self.topics
        if picked := next((each for each in topics if each.key == self._chosen), None):
            return picked
        near: Counter[str] = Counter()
        for (lesson, number), count in self.crowds.items():
            if own := [each for each in topics if each.lesson.id == lesson]:
                # A claim that lies ahead could give away the step that they are on.
                reached = [each for each in own if each.number <= number]
                near[max(reached, key=lambda each: each.number, default=own[0]).key] += count
        return max(topics, key=lambda each: near[each.key], default=None)

    @property
    def is_following(self) -> bool:
        return not self._chosen

    def pick(self, direction: int) -> None:
        if self.held:
            raise Refusal("Release this claim before you go to another.")
        topics, topic = self.topics, self._required_topic()
        place = [each.key for each in topics].index(topic.key)
        self._chosen, self._revealed = topics[(place + direction) % len(topics)].key, ""

    def follow(self) -> None:
        if not self.held:
            self._chosen = self._revealed = ""

    def _required_topic(self) -> Topic:
        if not (topic := self.topic):
            raise Refusal("These lessons have no claim to vote on.")
        return topic

    def split(self, topic: Topic) -> Split:
        """Only choices that were made before the answer was seen."""
        split = Split(Counter(), Counter(), Counter())
        for row in self._rows:
            if row.watched and (claim := row.watched.claim(topic.key)) and claim.votes:
                split.first[claim.votes[min(claim.votes)].id] += 1
                split.by_round.update(claim.votes.keys())
                if max(claim.votes) > 1:
                    split.again[claim.votes[max(claim.votes)].id] += 1
        return split

    def awaited(self, topic: Topic, round: int) -> int:
        """How many who are here have still to choose. Whoever has seen the verdict is not asked again."""
        claims = (each.claim(topic.key) for each in self.present if topic.key not in each.judged)
        votes = [claim.votes if claim else {} for claim in claims]
        return sum(round not in own for own in votes if own or round == 1)

    def refuted(self, topic: Topic) -> Choice | None:
        """Once the answer is shown: the wrong option that most chose, or else the right one."""
        first = self.split(topic).first
        chosen = max(topic.claim.options, key=lambda each: (0 if each.right else first[each.id], each.right))
        return chosen if self.is_revealed(topic) else None

    def is_revealed(self, topic: Topic) -> bool:
        return self._revealed == topic.key

    def toggle_answer(self) -> None:
        topic = self._required_topic()
        self._chosen, self._revealed = topic.key, "" if self.is_revealed(topic) else topic.key

    def toggle_hold(self) -> None:
        if self.held:
            self.holds.end()
            self.held = None
        else:
            self._hold(Held(self._required_topic().key, 1))

    def vote_again(self) -> None:
        if not self.held:
            raise Refusal("Hold the claim first: only seats that are waiting can vote again.")
        self._hold(Held(self.held.claim, self.held.round + 1))

    def _hold(self, held: Held) -> None:
        self.folder.set_up()
        self.holds.begin(held)
        self.held, self._chosen, self._revealed = held, held.claim, ""
