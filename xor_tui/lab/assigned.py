"""An assignment, as the student's lab knows it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import inf
from typing import override

from xor_tui.log.format import Log
from xor_tui.model.numbers import counted


@dataclass(frozen=True)
class Assigned:
    title: str
    lessons: tuple[str, ...]  # their ids, in order
    points: int
    opens: datetime | None = None
    due: datetime | None = None  # this student's own, with any extension
    holds_answers: bool = False  # model answers wait until the work is returned

    @property
    def is_open(self) -> bool:
        return not self.opens or self.opens <= datetime.now(UTC)

    @property
    def is_over(self) -> bool:
        return bool(self.due and self.due <= datetime.now(UTC))

    @override
    def __str__(self) -> str:
        opens = "" if self.is_open or not self.opens else f"; opens {shown_time(self.opens)}"
        due = f"; due {shown_time(self.due)}" if self.due else ""
        names = ", ".join(self.lessons).lower()
        return f"{self.title} ({names}): {counted(self.points, 'point')}{opens}{due}"


def most_pressing_first(assignments: Sequence[Assigned]) -> list[Assigned]:
    """What is open, then what will open, then what is over. The soonest due leads, or else the newest."""

    def rank(each: Assigned) -> tuple[bool, bool, float]:
        time = each.due if each.is_open else each.opens
        return each.is_over, not each.is_open, time.timestamp() if time and not each.is_over else inf

    newest_first = assignments[::-1]
    return sorted(newest_first, key=rank)


def shut_lessons(assignments: Sequence[Assigned]) -> set[str]:
    opened = {name for each in assignments if each.is_open for name in each.lessons}
    return {name for each in assignments for name in each.lessons} - opened


def open_part(log: Log, assignments: Sequence[Assigned]) -> Log:
    """What a report may show."""
    shut = shut_lessons(assignments)
    return part_of(log, lambda lesson: lesson not in shut)


def part_of(log: Log, is_kept: Callable[[str], bool]) -> Log:
    """With the work on some lessons only."""
    texts, state = (
        {key: value for key, value in table.items() if "/" not in key or is_kept(key.partition("/")[0])}
        for table in (log.texts, log.state)
    )
    runs = [run for run in log.runs if is_kept(run.lesson)]
    answers = [each for each in log.answers if is_kept(each.lesson)]
    lessons = {name: lesson for name, lesson in log.lessons.items() if is_kept(name)}
    return Log(log.id, texts, state, lessons, runs, answers)


def shown_time(time: datetime) -> str:
    return f"{time.astimezone():%a %d %b %Y, %H:%M %Z}"
