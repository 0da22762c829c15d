"""A log as the instructor's copy of each lesson sees it. Nothing that a log says of itself is believed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xor_tui.classroom.grading.recomputing import false_facts
from xor_tui.classroom.grading.students import Student
from xor_tui.errors import LabError
from xor_tui.experiments.kind import Subject
from xor_tui.experiments.kinds import AnyTemplate, Experiment, fill
from xor_tui.experiments.learned import Learned
from xor_tui.experiments.perform import perform
from xor_tui.experiments.run import Run
from xor_tui.experiments.train import as_training
from xor_tui.lab.course import Course, courses
from xor_tui.lessons.knobs import Knob
from xor_tui.lessons.loader import BENCH, BUILT_IN
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.log.format import Log
from xor_tui.log.record import EARLIER, LessonRecord
from xor_tui.model.numbers import counted
from xor_tui.model.training.recipe import SHARED_SERVER

VOID = 0  # the attempt of a run that meets no goal; it keeps its number and its place in the report
CREDIT = f"/{EARLIER}"


@cache
def first_release() -> dict[str, Lesson]:
    """The built-in lessons that version 1 logs were made with, without their words."""
    content = Path(__file__).with_name("first_release.json").read_bytes()
    return {lesson.id: lesson for lesson in msgspec.json.decode(content, type=list[Lesson])}


def check(student: Student, masters: dict[str, Lesson]) -> None:
    """Replace the student's log by one in which only true runs, and credits that they bear out, count."""
    if not (claimed := student.log):
        return
    student.courses = courses(claimed, masters)
    void = {run.id for course in student.courses for run in _void_runs(student, course)}
    log = claimed
    if void:
        runs = [replace(run, attempt=VOID) if run.id in void else run for run in claimed.runs]
        log = replace(log, runs=runs)
    if unfounded := _unfounded_credits(log):
        log = replace(log, state={key: value for key, value in log.state.items() if key not in unfounded})
    if log is not claimed:
        student.log, student.courses = log, courses(log, masters)
    for course in student.courses:
        _note_copy(student, claimed, course)
        if not course.lesson.is_copy and (earlier := sum(map(course.is_credited, course.lesson.steps))):
            student.not_checkable.append(
                f"{course.lesson.id}: {counted(earlier, 'step')} met by the goals of the first release, "
                "which asked for no claims."
            )
    if unfounded:
        _note_credits(student, courses(claimed, masters), unfounded)


def _void_runs(student: Student, course: Course) -> Iterator[Run]:
    learned: list[Subject] = []
    shown = {run.id for run in course.runs}
    for run in course.every_run:
        try:
            problem, reason = _mismatch(course, run, learned), ""
        except LabError as error:
            problem, reason = "", str(error)
        if not (problem or reason):
            learned += filter(None, [run.kind.learned(run.outcome)])
            continue
        if run.id in shown:
            notes = student.problems if problem else student.not_checkable
            notes.append(f"{course.lesson.id} run {course.number(run)}: {problem or reason}")
        yield run


def _mismatch(course: Course, run: Run, learned: list[Subject]) -> str:
    """What is false in a run. Raises LabError, with the reason, for a true one that cannot count."""
    if facts := false_facts(run.experiment, run.outcome, run.version == 1):
        return f"the recorded result does not match the recomputed one ({', '.join(facts[:3])})."
    lesson, step = course.lesson, course.step_of(run)
    if not step or lesson.id == BENCH or _is_made_by(lesson, step, run, learned):
        return ""
    if lesson.id in BUILT_IN:
        versions = [lesson, first_release()[lesson.id]] if lesson.id in first_release() else [lesson]
        if not any(_is_made_by(each, other, run, learned) for each in versions for other in each.steps):
            return "its settings do not match its experiment."
    if _would_fail_today(course, step, run, learned):
        raise LabError("it was made under another version of the lesson, and fails a goal in this one.")
    return ""


def _is_made_by(lesson: Lesson, step: Step, run: Run, learned: list[Subject]) -> bool:
    template = lesson.experiments[step.experiment]
    knobs = tuple((name, lesson.knobs[name]) for name in lesson.knobs_of(step))
    settings = tuple(run.settings.items())
    starts = learned[::-1] if isinstance(template, Learned) else [None]
    return len(knobs) == len(settings) and any(
        _made(template, knobs, settings, start) == run.experiment for start in starts
    )


@lru_cache(maxsize=8192)
def _made(
    template: AnyTemplate,
    knobs: tuple[tuple[str, Knob], ...],
    settings: tuple[tuple[str, str], ...],
    learned: Subject | None,
) -> Experiment | None:
    given = dict(settings)
    try:
        values = {name: knob.accept(given.get(name, knob.default)) for name, knob in knobs}
        return fill(template, values).made(filter(None, [learned]))
    except LabError:
        return None


def _would_fail_today(course: Course, step: Step, run: Run, learned: list[Subject]) -> bool:
    """Whether it counts for a goal that the same settings miss in the lesson as it is now."""
    lesson, work = course.lesson, course.work(step)
    passed = [goal for goal in step.goals if not goal.why_not(run, work)]
    knobs = tuple((name, lesson.knobs[name]) for name in lesson.knobs_of(step))
    template, settings = lesson.experiments[step.experiment], tuple(run.settings.items())
    if not (experiment := _made(template, knobs, settings, learned[-1] if learned else None)):
        return any(goal.command == "run" for goal in passed)
    if training := as_training(experiment):
        training.check_size(SHARED_SERVER)
    again = replace(run, experiment=experiment, outcome=perform(experiment))
    return any(goal.why_not(again, work) for goal in passed)


def _unfounded_credits(log: Log) -> set[str]:
    """A credit stands if version 1 runs, and the writing, meet the step as the first release had it."""
    credits = {key for key, value in log.state.items() if value and key.endswith(CREDIT)}
    old_runs = [run for run in log.runs if run.version == 1]
    if not credits or (log.runs and not old_runs):
        return credits
    state = {key: value for key, value in log.state.items() if key not in credits}
    for lesson in first_release().values():
        steps = {step.id: step for step in lesson.steps}
        learned = [found for run in old_runs if (found := run.kind.learned(run.outcome))]
        fitting = [
            run
            for run in old_runs
            if run.lesson == lesson.id and run.step in steps
            if _is_made_by(lesson, steps[run.step], run, learned)
        ]
        record = LessonRecord(lesson, fitting, log.texts, state)
        credits -= {record.key("steps", step.id) + CREDIT for step in lesson.steps if record.is_met(step)}
    return credits


def _note_credits(student: Student, claimed: list[Course], unfounded: set[str]) -> None:
    checked = {course.lesson.id: course for course in student.courses}
    for course in claimed:
        true = checked.get(course.lesson.id)
        lost = [
            step
            for step in course.lesson.steps
            if course.key("steps", step.id) + CREDIT in unfounded and course.is_met(step)
            if not (true and true.is_met(step))
        ]
        void = {run.step for run in true.runs if run.attempt == VOID} if true else set()
        if untold := [step.id for step in lost if step.id not in void]:
            student.problems.append(
                f"{course.lesson.id}: the log marks {counted(len(untold), 'step')} as met that its runs and "
                f"answers do not meet ({', '.join(untold)})."
            )


def _note_copy(student: Student, claimed: Log, course: Course) -> None:
    name = course.lesson.id
    if course.lesson.is_copy:
        student.not_checkable.append(
            f"{name}: its goals are known only from this log, so it earns no points. Give --lesson FILE."
        )
    elif (
        name in claimed.lessons
        and (own := Course(claimed, claimed.lessons[name]).steps_met) > course.steps_met
    ):
        student.problems.append(
            f"{name}: the log's own copy of the lesson gives {counted(own, 'step')} met, and yours gives "
            f"{course.steps_met}."
        )
