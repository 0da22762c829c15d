"""The class's writing, by question."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from xor_tui.classroom.grading.checking import VOID
from xor_tui.classroom.grading.students import Student
from xor_tui.experiments.run import Run
from xor_tui.lab.course import Course
from xor_tui.views.results import headline, set_up


@dataclass(frozen=True)
class Written:
    student: Student
    text: str
    course: Course | None = None
    run: Run | None = None  # the one that it predicted

    @property
    def setting(self) -> str:
        """What was run, and what came of it."""
        if not (self.course and self.run):
            return ""
        result = "a result that does not count" if self.run.attempt == VOID else headline(self.run)
        return f"{set_up(self.course, self.run)}, giving {result}"


@dataclass
class ClassQuestion:
    key: str
    lesson: str
    title: str
    prompt: str
    model: str = ""
    is_prediction: bool = False
    answers: list[Written] = field(default_factory=list)


def _asked(student: Student, course: Course) -> Iterator[tuple[ClassQuestion, Written]]:
    lesson, steps = course.lesson.id, list(enumerate(course.lesson.steps, 1))
    fields = [(f"step {number}: ", each) for number, step in steps for each in course.questions(step)]
    for place, each in [*fields, *(("", each) for each in course.explanation)]:
        if not each.choices:
            question = ClassQuestion(each.key, lesson, place + each.label, each.prompt, each.answer)
            yield question, Written(student, course.text(each.key))
    firsts = {run.step: run for run in reversed(course.every_run)}  # clearing does not make another the first
    for number, step in steps:
        title = f"step {number}: first prediction"
        question = ClassQuestion(course.draft_key(step), lesson, title, step.task, is_prediction=True)
        yield question, Written(student, run.prediction if (run := firsts.get(step.id)) else "", course, run)


def questions(students: list[Student], order: list[str]) -> list[ClassQuestion]:
    """Those that anyone answered, in the given lessons. Predictions come last, since few mark them."""
    found: dict[str, ClassQuestion] = {}
    for student in students:
        for course in student.courses:
            for question, written in _asked(student, course) if course.lesson.id in order else ():
                kept = found.setdefault(question.key, question)
                if written.text.strip():
                    kept.answers.append(written)
    answered = (question for question in found.values() if question.answers)
    return sorted(answered, key=lambda question: (question.is_prediction, order.index(question.lesson)))
