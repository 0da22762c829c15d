"""The class's writing, by question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from xor_tui.classroom.grading.checking import VOID
from xor_tui.classroom.grading.students import Student
from xor_tui.experiments.run import Run
from xor_tui.lab.course import Course
from xor_tui.views.results import headline, set_up


@dataclass(frozen=True)
class Written:
    """An answer, with the question and the model answer of its student's own variant."""

    student: Student
    course: Course
    key: str
    title: str
    prompt: str
    text: str
    model: str = ""
    run: Run | None = None  # the one that it predicted
    is_late: bool = False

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


def _places(course: Course) -> Iterator[tuple[str, str, str, str, Run | None]]:
    """Each one's key, title, prompt and model answer, and the run that it predicted."""
    steps = list(enumerate(course.lesson.steps, 1))
    fields = [(f"step {number}: ", each) for number, step in steps for each in course.questions(step)]
    for place, each in [*fields, *(("", each) for each in course.explanation)]:
        if not each.choices:
            yield each.key, place + each.label, each.prompt, each.answer, None
    firsts = {run.step: run for run in reversed(course.every_run)}  # clearing does not make another the first
    for number, step in steps:
        yield course.draft_key(step), f"step {number}: first prediction", step.task, "", firsts.get(step.id)


def written_in(student: Student, course: Course) -> Iterator[Written]:
    for key, title, prompt, model, run in _places(course):
        text = run.prediction if run else submitted.given if (submitted := course.submitted(key)) else ""
        if text.strip():
            yield Written(student, course, key, f"{course.lesson.id}, {title}", prompt, text, model, run)


def by_question(answers: Iterable[Written], lessons: Sequence[str]) -> list[list[Written]]:
    """In the order of the lessons. Predictions come last, since few mark them."""
    found: dict[str, list[Written]] = {}
    for written in answers:
        found.setdefault(written.key, []).append(written)

    def order(question: list[Written]) -> tuple[bool, int, int]:
        first = question[0]
        place = [key for key, *_ in _places(first.course)].index(first.key)
        return bool(first.run), lessons.index(first.course.lesson.id), place

    return sorted(found.values(), key=order)
