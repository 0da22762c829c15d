"""The report that a student hands in."""

from datetime import date

from xor_tui.errors import Refusal, quoted
from xor_tui.lab.progress import NAME, Course, courses
from xor_tui.lessons.goals import Field
from xor_tui.log.format import Log
from xor_tui.model.numbers import counted
from xor_tui.text import one_line
from xor_tui.views.blocks import Block, Bullets, Heading, Para, Quote, Table, paragraphs
from xor_tui.views.results import headline, set_up
from xor_tui.views.runs import run_blocks

TABLE_WIDTH = 130


def report(log: Log, only: str = "") -> list[Block]:
    """All the lessons that were begun, or only one."""
    begun = [course for course in courses(log) if only in ("", course.lesson.id)]
    if only and not begun:
        names = ", ".join(course.lesson.id for course in courses(log)) or "none yet"
        raise Refusal(f"This log holds no work on {quoted(only)}. Lessons begun: {names}.")
    name = one_line(log.texts.get(NAME, "")) or "(not given)"
    blocks: list[Block] = [Heading("XOR lab report", 1), Bullets([f"Name: {name}", f"Date: {date.today()}"])]
    if len(begun) > 1:
        blocks.append(
            Table(
                ["lesson", "steps met", "runs"],
                [[each.lesson.title, progress(each), str(len(each.runs))] for each in begun],
            )
        )
    return blocks + (
        [block for course in begun for block in _lesson(course)] or [Para("No lesson has been begun.")]
    )


def progress(course: Course) -> str:
    return f"{course.steps_met} of {len(course.lesson.steps)}" if course.lesson.has_goals else ""


def _lesson(course: Course) -> list[Block]:
    lesson = course.lesson
    blocks: list[Block] = [Heading(lesson.title, 2)]
    if lesson.setup:
        blocks += [Heading("Set-up", 3), *paragraphs(lesson.setup)]
    blocks += [Heading("Summary", 3), *_summary(course)]
    if lesson.has_goals:
        blocks += [Heading(f"Steps met: {progress(course)}", 3), _steps(course)]
    blocks += [Heading("Runs", 3)] * bool(course.runs)
    for run in course.runs:
        step = course.step_of(run)
        blocks += [
            Heading(f"Run {course.number(run)}: {step.title if step else run.step}", 4),
            *run_blocks(course, run, TABLE_WIDTH),
        ]
    return blocks + writing(course, 3)


def _summary(course: Course) -> list[Block]:
    places = {step.id: str(number) for number, step in enumerate(course.lesson.steps, 1)}
    rows = []
    for run in course.runs:
        baseline = course.find(run.baseline)
        changed = ", ".join(change.label for change in course.changes_of(run)[:6]) or "nothing"
        against = f"{changed} (from run {course.number(baseline)})" if baseline else ""
        rows.append(
            [
                str(course.number(run)),
                places.get(run.step, run.step),
                set_up(course, run),
                headline(run),
                against,
                run.time[:16].replace("T", " "),
            ]
        )
    blocks: list[Block] = [
        Table(["run", "step", "settings", "result", "changed", "time"], rows)
        if rows
        else Para("No runs yet.")
    ]
    if cleared := len(course.every_run) - len(course.runs):
        blocks.append(Para(f"Cleared from the history, and not shown: {counted(cleared, 'run')}."))
    return blocks


def _steps(course: Course) -> Table:
    rows = []
    for number, step in enumerate(course.lesson.steps, 1):
        states = course.goals(step)
        runs = sorted({course.number(run) for state in states for run in state.runs})
        left = " ".join(state.goal.text for state in states if not state.is_met)
        evidence = f"run{'s' * (len(runs) > 1)} {', '.join(map(str, runs))}" if runs else "in writing"
        rows.append(
            [f"{number}: {step.title}", "met" if course.is_met(step) else "not yet", left or evidence]
        )
    return Table(["step", "state", "evidence, or what is left"], rows)


def writing(course: Course, level: int, *, only_written: bool = False) -> list[Block]:
    """All that the student wrote outside their runs."""

    def answered(field: Field, title: str, depth: int) -> list[Block]:
        text = course.text(field.key)
        if only_written and not text.strip():
            return []
        return [
            Heading(title, depth),
            *[Para(field.prompt)] * (not only_written),
            Quote(text) if text.strip() else Para("(Not written.)"),
        ]

    blocks: list[Block] = []
    if fields := [block for field in course.explanation for block in answered(field, field.label, level + 1)]:
        blocks += [
            Heading("Explanation", level),
            *paragraphs("" if only_written else course.lesson.scope),
            *fields,
        ]
    for number, step in enumerate(course.lesson.steps, 1):
        for field in course.questions(step):
            blocks += answered(field, f"Step {number}: {field.label}", level)
        if step.argument and course.has_done(step, "revealed") and not only_written:
            blocks += [
                Heading("The lab's argument, revealed on request", level + 1),
                *paragraphs(step.argument),
            ]
        if (draft := course.text(course.draft_key(step))).strip():
            blocks += [Heading(f"Step {number}: a prediction not yet run", level), Quote(draft)]
    for key, text in course.other_texts().items():
        blocks += [
            Heading(f"Written for an earlier version of the lesson: {key.partition('/')[2]}", level),
            Quote(text),
        ]
    return blocks
