"""Where one student stands now, kept up with their log at little cost."""

import os
import stat
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import msgspec

from xor_tui.classroom.grading.students import Student, read_student
from xor_tui.classroom.sources import LogSource
from xor_tui.errors import Refusal
from xor_tui.files import read_bytes
from xor_tui.lab.course import ARRIVED, Course
from xor_tui.lab.summary import ClaimSummary, StepSummary, step_summary
from xor_tui.lessons.loader import BUILT_IN, FIRST, built_in
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import MOST_MEGABYTES, SAVED, Log, decode

STUCK_TRIES = 3
STUCK_MINUTES = 8
UNSEEN = ("/knobs/", "/guesses/")  # parts of the keys, in `state`, that the board does not show


class _Outline(msgspec.Struct):
    """A log, with little of it parsed."""

    texts: dict[str, msgspec.Raw]
    state: dict[str, str]
    runs: msgspec.Raw
    answers: msgspec.Raw = msgspec.Raw()

    @property
    def gist(self) -> object:
        """It stays the same while a student types or turns a knob."""
        state = {
            key: value
            for key, value in self.state.items()
            if key not in (SAVED, "ancestry") and UNSEEN[0] not in key and UNSEEN[1] not in key
        }
        return list(self.texts), state, len(self.runs), len(self.answers)


_read_outline = msgspec.json.Decoder(_Outline).decode


@dataclass(frozen=True)
class Whereabouts:
    lesson: Lesson
    number: int
    step: StepSummary
    since: float  # when the student came to it


class Watched:
    def __init__(self, source: LogSource, masters: dict[str, Lesson]) -> None:
        self.source, self._masters = source, masters
        self.student = Student(source)
        self.place: Whereabouts | None = None
        self.connected_at = 0.0  # 0 while no session is open
        self.folder, self._file = source.path.parent, str(source.path)
        self._stamp: object = None
        self._gist: object = None
        self._claims: dict[str, ClaimSummary | None] = {}
        self.judged: set[str] = set()  # the claims whose verdict has been seen

    @property
    def is_connected(self) -> bool:
        return bool(self.connected_at)

    def catch_up(self) -> bool:
        """Whether anything that the board shows may have changed."""
        try:
            status = os.stat(self._file)  # noqa: PTH116  (twice as quick, and done for every seat each second)
        except OSError:
            return False
        if (stamp := (status.st_ino, status.st_mtime_ns, status.st_size)) == self._stamp:
            return False
        self._stamp = stamp
        try:
            content = read_bytes(self.source.path, MOST_MEGABYTES) if stat.S_ISREG(status.st_mode) else b""
            if (gist := _read_outline(content).gist) == self._gist:
                return False
            self.student, self._gist = Student(self.source, decode(content)), gist
        except Refusal, ValueError, RecursionError:
            self.student, self._gist = read_student(self.source), None
        self._claims = {}
        answers = self.student.log.answers if self.student.log else []
        self.judged = {f"{one.lesson}/{one.step}/{one.asked}" for one in answers if one.kind == "verdict"}
        self.place = self._place_in(self.student.log, status.st_mtime) if self.student.log else None
        return True

    def _course(self, log: Log, name: str) -> Course | None:
        lesson = built_in(name) if name in BUILT_IN else self._masters.get(name) or log.lessons.get(name)
        return Course(log, lesson) if lesson else None

    def _place_in(self, log: Log, saved: float) -> Whereabouts | None:
        if not (course := self._course(log, log.state.get("lesson") or FIRST)):
            return None
        step, since = course.step, _arrival(course, saved)
        return Whereabouts(
            course.lesson, course.lesson.steps.index(step) + 1, step_summary(course, step), since
        )

    def claim(self, key: str) -> ClaimSummary | None:
        if key not in self._claims:
            name, step_id, _ = key.split("/", 2)
            log = self.student.log
            course = self._course(log, name) if log else None
            steps = [step for step in course.lesson.steps if step.id == step_id] if course else []
            claims = step_summary(course, steps[0]).claims if course and steps else []
            self._claims[key] = next((each for each in claims if each.key == key), None)
        return self._claims[key]

    @property
    def minutes(self) -> int:
        return max(0, int(time.time() - max(self.place.since, self.connected_at)) // 60) if self.place else 0

    @property
    def is_stuck(self) -> bool:
        place = self.place
        if not (place and self.is_connected and place.step.step.demands) or place.step.is_met:
            return False
        return place.step.failed_tries >= STUCK_TRIES or self.minutes >= STUCK_MINUTES


def _arrival(course: Course, otherwise: float) -> float:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(course.log.state.get(course.key(ARRIVED), "")).timestamp()
    return otherwise
