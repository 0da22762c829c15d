"""One grade in the gradebook: its lessons, its times, and what earns its points."""

from collections.abc import Callable, Container, Sequence
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from xor_tui.lab.assigned import Assigned
from xor_tui.lessons.schema import Lesson
from xor_tui.log.record import LessonRecord

MOST_POINTS = 9  # a key each
type Time = Annotated[datetime, Meta(tz=True)]


class Assignment(Struct, frozen=True, forbid_unknown_fields=True):
    lessons: tuple[str, ...] = ()
    title: str = ""  # the grade's column in Canvas or Moodle
    writing_points: Annotated[int, Meta(ge=1, le=MOST_POINTS)] = 2
    id: str = ""  # what its marks are filed under; a class's first has none
    opens: Time | None = None
    due: Time | None = None
    extensions: dict[str, Time] = {}  # by login
    holds_answers: bool = False
    # What earns points is noted when it is assigned, so that nothing else can move the total.
    steps: tuple[str, ...] = ()
    cases: int = 0
    questions: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.title or f"XOR lab: {', '.join(self.lessons)}"

    @property
    def total(self) -> int:
        return len(self.steps) + self.cases + len(self.questions) * self.writing_points

    def of(self, lessons: Sequence[Lesson], marked: Container[str]) -> Assignment:
        """Writing earns points if a goal asks for it, or if it was `marked` under release 0.3."""
        records = [LessonRecord(lesson, [], {}, {}) for lesson in lessons]
        questions = [
            key for record in records for key, is_wanted in _texts(record) if is_wanted or key in marked
        ]
        return replace(
            self,
            lessons=tuple(lesson.id for lesson in lessons),
            steps=tuple(
                f"{lesson.id}/{step.id}" for lesson in lessons for step in lesson.steps if step.demands
            ),
            cases=sum(len(lesson.check_out) for lesson in lessons),
            questions=tuple(dict.fromkeys(questions)),
        )

    def due_for(self, is_called: Callable[[str], bool]) -> datetime | None:
        own = [time for login, time in self.extensions.items() if is_called(login)]
        return max([self.due, *own]) if self.due else None

    @property
    def for_the_class(self) -> Assigned:
        return Assigned(self.name, self.lessons, self.total, self.opens, self.due, self.holds_answers)


def _texts(record: LessonRecord) -> list[tuple[str, bool]]:
    """The key of each place for prose, and whether a goal asks for it."""
    steps = record.lesson.steps
    return [(record.draft_key(step), False) for step in steps] + [
        (field.key, step.wants_text(field.id))
        for step in steps
        for field in (*record.questions(step), *record.explanation)
        if not field.choices
    ]
