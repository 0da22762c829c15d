"""What a log held at a given time. Starting a step again, or clearing its runs, takes nothing away."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from xor_tui.classroom.grading.checking import VOID
from xor_tui.lab.course import Course
from xor_tui.lab.summary import sittings
from xor_tui.lessons.goals import DeedGoal
from xor_tui.log.record import EARLIER, LessonRecord


def _late(time: str, due: datetime) -> datetime | None:
    """A time that cannot be read is not held against anyone."""
    try:
        moment = datetime.fromisoformat(time).astimezone()
    except ValueError, OverflowError:
        return None
    return moment if moment > due else None


def last_work_after(course: Course, due: datetime) -> datetime | None:
    times = [run.time for run in course.every_run] + [each.time for each in course.answers]
    return max(filter(None, (_late(time, due) for time in times)), default=None)


def until(course: Course, due: datetime) -> Course:
    """Without the runs, answers and deeds that came later, and without drafts."""
    runs = [run for run in course.every_run if not _late(run.time, due)]
    answers = [each for each in course.answers if not _late(each.time, due)]
    every, early = (
        {course.key("steps", each.step, each.asked) for each in some if each.kind == "deed"}
        for some in (course.answers, answers)
    )
    state = {key: value for key, value in course.log.state.items() if key in early or key not in every}
    return Course(replace(course.log, runs=runs, answers=answers, texts={}, state=state), course.lesson)


def steps_ever_met(course: Course) -> Iterator[str]:
    attempts = {run.attempt for run in course.every_run} | {
        each.attempt for each in course.answers if each.step
    }
    records = [course, *(_in_attempt(course, attempt) for attempt in (attempts | {1}) - {VOID})]
    return (course.key(step.id) for step in course.lesson.steps if any(each.is_met(step) for each in records))


def _in_attempt(course: Course, attempt: int) -> LessonRecord:
    """With nothing cleared. Writing and deeds count in any attempt, and so does a right pick."""
    written = [(each.asked, each.given) for each in course.answers if each.kind == "written"]
    texts, state = dict(reversed(written)), dict[str, str]()
    for step in course.lesson.steps:
        texts |= {
            each.key: each.answer for each in course.questions(step) if (each.key, each.answer) in written
        }
        deeds = [
            goal.what
            for goal in step.goals
            if isinstance(goal, DeedGoal) and course.has_done(step, goal.what)
        ]
        state |= {course.key("steps", step.id, name): str(attempt) for name in ("attempt", *deeds)}
        credit = course.key("steps", step.id, EARLIER)
        state[credit] = course.log.state.get(credit, "")
    return LessonRecord(course.lesson, course.every_run, texts, state, course.answers)


def best_check_out(course: Course) -> int:
    return max((each.right for each in sittings(course) if each.is_complete), default=0)
