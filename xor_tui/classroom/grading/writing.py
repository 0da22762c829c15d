"""The class's writing, by question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from xor_tui.classroom.grading.checking import VOID
from xor_tui.classroom.grading.students import Student
from xor_tui.experiments.run import Run
from xor_tui.lab.course import Course
from xor_tui.lessons.goals import WritingField
from xor_tui.views.results import headline, set_up


@dataclass(frozen=True)
class Written:
    """An answer, with the question and the model answer of its student's own variant."""

    student: Student
    course: Course
    field: WritingField
    text: str
    run: Run | None = None  # the one that it predicted
    is_late: bool = False

    @property
    def key(self) -> str:
        return self.field.key

    @property
    def title(self) -> str:
        return f"{self.course.lesson.id}, {self.field.label}"

    @property
    def setting(self) -> str:
        """What was run, and what came of it."""
        if not self.run:
            return ""
        result = "a result that does not count" if self.run.attempt == VOID else headline(self.run)
        return f"{set_up(self.course, self.run)}, giving {result}"

    @property
    def second_thought(self) -> str:
        latest = self.student.log.texts if self.student.log else {}
        return latest.get(self.course.second_thought_key(self.key), "").strip()


def _places(course: Course) -> Iterator[tuple[WritingField, Run | None]]:
    """Each place for prose, labelled with its step, and the run that it predicted."""
    steps = list(enumerate(course.lesson.steps, 1))
    for number, step in steps:
        prose = (each for each in course.questions(step) if not each.choices)
        yield from ((replace(each, label=f"step {number}: {each.label}"), None) for each in prose)
    yield from ((each, None) for each in course.explanation)
    firsts = {run.step: run for run in reversed(course.every_run)}  # clearing does not make another the first
    for number, step in steps:
        label = f"step {number}: first prediction"
        yield WritingField("", course.draft_key(step), label, step.task), firsts.get(step.id)


def written_in(student: Student, course: Course) -> Iterator[Written]:
    for field, run in _places(course):
        text = (
            run.prediction if run else submitted.given if (submitted := course.submitted(field.key)) else ""
        )
        if text.strip():
            yield Written(student, course, field, text, run)


def by_question(answers: Iterable[Written], lessons: Sequence[str]) -> list[list[Written]]:
    """In the order of the lessons. Predictions come last, since few mark them."""
    found: dict[str, list[Written]] = {}
    for written in answers:
        found.setdefault(written.key, []).append(written)

    def order(question: list[Written]) -> tuple[bool, int, int]:
        first = question[0]
        place = [field.key for field, _ in _places(first.course)].index(first.key)
        return bool(first.run), lessons.index(first.course.lesson.id), place

    return sorted(found.values(), key=order)
