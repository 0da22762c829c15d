"""A log as the instructor's copy of each lesson sees it. What cannot be worked out again is listed."""

from collections.abc import Iterator
from functools import lru_cache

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
from xor_tui.log.record import EARLIER
from xor_tui.model.numbers import counted
from xor_tui.model.training.recipe import SHARED_SERVER

VOID = 0  # the attempt of a run that meets no goal; it keeps its number and its place in the report


def check(student: Student, masters: dict[str, Lesson]) -> None:
    """Replace the student's log by one in which only true runs, and credits that they bear out, count."""
    if not (claimed := student.log):
        return
    student.courses = courses(claimed, masters)
    void = {id: is_false for course in student.courses for id, is_false in _void_runs(student, course)}
    false = {id for id, is_false in void.items() if is_false}
    unfounded = {key for course in student.courses for key in _unfounded_credits(student, course, false)}
    if void or unfounded:
        student.log = replace(
            claimed,
            runs=[replace(run, attempt=VOID) if run.id in void else run for run in claimed.runs],
            state={key: value for key, value in claimed.state.items() if key not in unfounded},
        )
        student.courses = courses(student.log, masters)
    for course in student.courses:
        _note_copy(student, claimed, course)
        earlier = [step.id for step in course.lesson.steps if course.is_credited(step)]
        if earlier and not course.lesson.is_copy:
            student.not_checkable.append(
                f"{course.lesson.id}: {counted(len(earlier), 'step')} counted on the log's word, as met "
                f"under the first release ({', '.join(earlier)})."
            )


def _void_runs(student: Student, course: Course) -> Iterator[tuple[str, bool]]:
    """The id of each run that meets no goal, and whether it is false, not merely beyond checking."""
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
        yield run.id, bool(problem)


def _mismatch(course: Course, run: Run, learned: list[Subject]) -> str:
    """What is false in a run. Raises LabError, with the reason, for a true one that cannot count."""
    if facts := false_facts(run.experiment, run.outcome, run.version == 1):
        return f"the recorded result does not match the recomputed one ({', '.join(facts[:3])})."
    lesson, step = course.lesson, course.step_of(run)
    if not step or lesson.id == BENCH or _is_made_by(lesson, step, run, learned):
        return ""
    is_current = lesson.id in BUILT_IN and run.version != 1
    if is_current and not any(_is_made_by(lesson, other, run, learned) for other in lesson.steps):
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


def _unfounded_credits(student: Student, course: Course, false: set[str]) -> list[str]:
    """The keys of credits that do not rest on true version 1 runs, in steps that ask for a run."""
    keys, untold = [], []
    for step in course.lesson.steps:
        key = course.key("steps", step.id, EARLIER)
        if not (credit := course.log.state.get(key, "").split()):
            continue
        # A grade outlasts a restart or a clearing.
        runs = [run for run in course.every_run if run.id in credit]
        is_old = all(run.version == 1 for run in runs)
        has_evidence = runs or not any(goal.command == "run" for goal in step.goals)
        if is_old and has_evidence and false.isdisjoint(run.id for run in runs):
            continue
        keys.append(key)
        if course.is_credited(step) and not (is_old and runs):  # a false run has its own note
            untold.append(step.id)
    if untold:
        student.problems.append(
            f"{course.lesson.id}: the log marks {counted(len(untold), 'step')} as met that its runs and "
            f"answers do not meet ({', '.join(untold)})."
        )
    return keys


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
