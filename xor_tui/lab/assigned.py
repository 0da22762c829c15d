"""An assignment, as the student's lab knows it."""

from dataclasses import dataclass
from datetime import UTC, datetime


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


def shown_time(time: datetime) -> str:
    return f"{time.astimezone():%a %d %b %Y, %H:%M %Z}"
