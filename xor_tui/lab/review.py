"""Ideas that were missed. Each comes back as a fresh case, until it has been right twice."""

from collections.abc import Sequence
from typing import NamedTuple

from xor_tui.lab.course import Course
from xor_tui.lab.questions import Solving, fresh_case
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.cases.kinds import KINDS, is_right
from xor_tui.lessons.schema import Lesson, Step

RIGHT_TO_LEARN = 2
MOST_BEFORE_A_LESSON = 3
FROM_HOME = "home/"  # begins the name of an occasion that is no lesson's start


class Topic(NamedTuple):
    label: str
    lesson: Lesson
    step: Step


def topic_of(kind: str, lessons: Sequence[Lesson]) -> Topic | None:
    """Where a kind of case is first taught among these lessons."""
    taught = (
        Topic(asked.label, lesson, step)
        for lesson in lessons
        for step in lesson.steps
        for asked in step.claims + step.proofs
        if asked.case == kind
    )
    return next(taught, None)


def _wrongly_chosen(lesson: Lesson, answer: Answer) -> str:
    """The kind of case that tests a claim: its own, or else another of its step's."""
    for step in (step for step in lesson.steps if step.id == answer.step and not lesson.is_copy):
        for claim in (claim for claim in step.claims if claim.id == answer.asked):
            if (option := claim.option(answer.given)) and not option.right:
                others = (each.case for each in step.claims + step.proofs if each.case)
                return claim.case or next(others, "")
    return ""


def missed(course: Course) -> list[str]:
    """The kinds of case that are still owed. A new miss starts the count again."""
    owed: dict[str, int] = {}
    for each in course.answers:
        if each.kind == "choice" and (kind := _wrongly_chosen(course.lesson, each)):
            owed[kind] = RIGHT_TO_LEARN
        elif each.case in KINDS and not is_right(each.case, each.seed, each.given):
            owed[each.case] = RIGHT_TO_LEARN
        elif each.kind == "review" and each.case in owed:
            owed[each.case] -= 1
    return [kind for kind, count in owed.items() if count > 0]


def cases_due(courses: Sequence[Course], occasion: str) -> list[Solving]:
    """An idea comes once on each occasion, so that its two right answers lie apart."""
    had = {
        (each.lesson, each.case)
        for course in courses
        for each in course.answers
        if each.kind == "review" and each.asked == occasion
    }
    owed = [
        (course, kind) for course in courses for kind in missed(course) if (course.lesson.id, kind) not in had
    ]
    if not occasion.startswith(FROM_HOME):
        owed = owed[: max(0, MOST_BEFORE_A_LESSON - len(had))]
    cases = []
    for place, (course, kind) in enumerate(owed, len(had) + 1):
        topic = topic_of(kind, [course.lesson, *(each.lesson for each in courses)])
        title = f"{place} of {len(had) + len(owed)}: {topic.label if topic else course.lesson.title}"
        cases.append(fresh_case(course, title, occasion, kind, review=course.lesson.id))
    return cases
