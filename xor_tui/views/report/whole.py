"""The report that a student hands in."""

from collections.abc import Mapping
from datetime import date

from xor_tui.errors import Refusal, quoted
from xor_tui.lab.course import NAME, Course, courses
from xor_tui.lab.summary import summary
from xor_tui.lessons.goals import WritingField
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import Log
from xor_tui.model.numbers import counted
from xor_tui.text import one_line
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, Quote, Table, paragraphs
from xor_tui.views.report.answers import answer_blocks, ideas, standing
from xor_tui.views.results import headline, set_up
from xor_tui.views.runs import run_blocks

TABLE_WIDTH = 130
FIGURES = ("lesson", "steps met", "first answers right", "ideas corrected", "check-out", "runs")


def report(
    log: Log, only: str = "", masters: Mapping[str, Lesson] | None = None, *, brief: bool = False
) -> list[Block]:
    """All the lessons that were begun, or only one: a page for each, and then the evidence."""
    begun = [course for course in courses(log, masters) if only in ("", course.lesson.id)]
    if only and not begun:
        names = ", ".join(course.lesson.id for course in courses(log)) or "none yet"
        raise Refusal(f"This log holds no work on {quoted(only)}. Lessons begun: {names}.")
    name = one_line(log.texts.get(NAME, "")) or "(not given)"
    blocks: list[Block] = [Heading("XOR lab report", 1), Bullets([f"Name: {name}", f"Date: {date.today()}"])]
    if not begun:
        return [*blocks, Para("No lesson has been begun.")]
    rows = [{"lesson": course.lesson.title} | standing(course) for course in begun]
    header = [name for name in FIGURES if any(name in row for row in rows)]
    if len(begun) > 1:
        blocks.append(Table(header, [[row.get(name, "") for name in header] for row in rows]))
    blocks += [block for course in begun for block in _page(course)]
    return blocks if brief else blocks + [block for course in begun for block in _evidence(course)]


def progress(course: Course) -> str:
    return f"{course.steps_met} of {len(course.lesson.steps)}" if course.lesson.has_goals else ""


def _page(course: Course) -> list[Block]:
    figures = [f"{name.capitalize()}: {value}" for name, value in standing(course).items()]
    blocks: list[Block] = [Heading(course.lesson.title, 2), Bullets(figures), *ideas(summary(course))]
    return blocks + _own_words(course)


def _evidence(course: Course) -> list[Block]:
    lesson = course.lesson
    blocks: list[Block] = [Heading(f"Evidence: {lesson.title}", 2)]
    if lesson.setup:
        blocks += [Heading("Set-up", 3), *paragraphs(lesson.setup), *paragraphs(lesson.scope)]
    blocks += [Heading("Summary", 3), *_summary(course)]
    if lesson.has_goals:
        blocks += [Heading(f"Steps met: {progress(course)}", 3), _steps(course)]
    blocks += answer_blocks(course)
    if course.runs:
        blocks.append(Heading("Runs", 3))
    for run in course.runs:
        step = course.step_of(run)
        blocks += [
            Heading(f"Run {course.number(run)}: {step.title if step else run.step}", 4),
            *run_blocks(course, run, TABLE_WIDTH),
        ]
    return blocks + _leftovers(course)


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
        if step.claims or step.proofs:
            evidence = f"{evidence}, and answers" if runs else "answers"
        if course.is_credited(step):
            evidence = "met under an earlier version of the lesson" if not course.lesson.is_copy else evidence
        rows.append(
            [f"{number}: {step.title}", "met" if course.is_met(step) else "not yet", left or evidence]
        )
    return Table(["step", "state", "evidence, or what is left"], rows)


def _own_words(course: Course) -> list[Block]:
    """What was written, and what a step asks for even if it was not."""
    steps = course.lesson.steps

    def answered(field: WritingField, title: str, level: int, is_wanted: bool) -> list[Block]:
        text = course.text(field.key)
        if not (text.strip() or is_wanted):
            return []
        return [
            Heading(title, level),
            Para(field.prompt),
            Quote(text) if text.strip() else Para("(Not written.)"),
        ]

    blocks: list[Block] = []
    for field in course.explanation:
        blocks += answered(field, field.label, 4, any(step.wants_text(field.id) for step in steps))
    if blocks:
        blocks.insert(0, Heading("Explanation", 3))
    for number, step in enumerate(steps, 1):
        for field in course.questions(step):
            blocks += answered(field, f"Step {number}: {field.label}", 3, step.wants_text(field.id))
    return blocks


def _leftovers(course: Course) -> list[Block]:
    blocks: list[Block] = []
    for number, step in enumerate(course.lesson.steps, 1):
        if step.argument and course.has_done(step, "revealed"):
            title = f"Step {number}: the lab's argument, revealed on request"
            blocks += [Heading(title, 3), *paragraphs(step.argument)]
        if (draft := course.text(course.draft_key(step))).strip():
            blocks += [Heading(f"Step {number}: a prediction not yet run", 3), Quote(draft)]
    for key, text in course.other_texts().items():
        title = f"Written for an earlier version of the lesson: {key.partition('/')[2]}"
        blocks += [Heading(title, 3), Quote(text)]
    return blocks
