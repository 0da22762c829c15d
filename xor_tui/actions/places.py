"""Where a student can go from home, and from the end of a lesson."""

from functools import partial

from xor_tui.actions import documents, steps
from xor_tui.actions.ui import Option, Ui
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Home
from xor_tui.lessons.schema import Lesson
from xor_tui.model.numbers import counted
from xor_tui.text import plain
from xor_tui.views.faces.course import dots
lazy from xor_tui.lab import review
lazy from xor_tui.lab.summary import Sitting, last_sitting, summary


def _is_unfinished(lab: Lab, lesson: Lesson) -> bool:
    course = lab.course_of(lesson)
    return lesson.has_goals and course.steps_met < len(course.lesson.steps) and not lab.opens_at(lesson)


def _next_lesson(lab: Lab) -> Lesson | None:
    """The first with steps left, looking on from this one and then round from the start."""
    lessons = lab.lessons()
    place = [each.id for each in lessons].index(lab.lesson.id)
    return next(
        (each for each in (*lessons[place + 1 :], *lessons[:place]) if _is_unfinished(lab, each)), None
    )


def from_home(ui: Ui) -> list[Option]:
    lab, lessons = ui.lab, ui.lab.lessons()
    here: Lesson | None = lab.lesson
    if not lab.remembered("lesson"):
        here = next((each for each in lessons if _is_unfinished(lab, each)), None)
    elif lab.lesson.has_goals and not _is_unfinished(lab, lab.lesson):
        here = _next_lesson(lab) or here

    def option(lesson: Lesson) -> Option:
        course = lab.course_of(lesson)
        note = "not open" if lab.opens_at(lesson) else plain(dots(course)) if lesson.has_goals else ""
        is_next = bool(here and here.id == lesson.id)
        return Option(
            course.lesson.title, partial(steps.open_lesson, ui, lesson), note, is_next, lesson.id.lower()
        )

    owed = sum(len(review.missed(course)) for course in lab.courses)
    reviewing = (
        lab.begin_review if owed else partial(ui.say, "Nothing to review. What you miss comes back here.")
    )
    return [
        *map(option, lessons),
        Option("Review", reviewing, counted(owed, "idea") if owed else ""),
        Option("Your report", partial(documents.export_report, ui)),
    ]


def from_lesson(ui: Ui) -> list[Option]:
    """What is left to do here comes first, but none of it bars the way on."""
    lab, course, lesson = ui.lab, ui.lab.now.course, ui.lab.lesson
    best, following = summary(course).best, _next_lesson(lab)
    options = [
        Option(
            f"Back to step {lesson.steps.index(step) + 1}: {step.title}",
            partial(steps.go_to, ui, step),
            "not met",
        )
        for step in steps.unmet_steps(lab)[:1]
    ]
    if lesson.check_out:
        label = "The check-out again, with new cases" if best else "The check-out: a few new cases"
        note = f"best {best.right} of {best.total}" if best else ""
        options.append(Option(label, lab.begin_check_out, note, is_next=not (best and best.is_passed)))
    if following:
        is_new = not any(each.is_begun for each in lab.courses if each.lesson.id == following.id)
        note = "a short review first" if is_new and review.cases_due(lab.courses, following.id) else ""
        begin = partial(steps.open_lesson, ui, following)
        options.append(Option(f"Next lesson: {following.title}", begin, note, is_next=True))
    options += [
        Option("Save the report", partial(documents.export_report, ui), is_next=True),
        Option("Explain this lesson in your own words", ui.explain),
        Option("All lessons, and the bench", partial(lab.turn_to, Home())),
    ]
    if steps.has_next_test(lab):
        options.append(Option("Try your next test on the bench", partial(steps.test_on_bench, ui)))
    sitting = last_sitting(course)
    return options + (_to_missed_topics(ui, sitting) if sitting else [])


def _to_missed_topics(ui: Ui, sitting: Sitting) -> list[Option]:
    lab, options = ui.lab, []
    for place, (kind, is_right) in enumerate(zip(sitting.kinds, sitting.marks), 1):
        if not is_right and (topic := review.topic_of(kind, [lab.lesson, *lab.lessons()])):
            where = f"step {topic.lesson.steps.index(topic.step) + 1}"
            where += f" of {topic.lesson.id.lower()}" * (topic.lesson.id != lab.lesson.id)
            again = partial(steps.revisit, ui, topic.lesson, topic.step)
            options.append(Option(f"Missed case {place}: {topic.label}", again, f"see {where}"))
    return options
