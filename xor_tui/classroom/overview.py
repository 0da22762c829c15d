"""What the instructor reads: who is where, what the class got wrong, and what each student wrote."""

from collections import Counter, defaultdict

from xor_tui.classroom.students import Student
from xor_tui.experiments.guesses import Mark
from xor_tui.experiments.values import shown_vector
from xor_tui.lab.progress import Course
from xor_tui.model.numbers import counted
from xor_tui.views.blocks import Block, Bullets, Heading, Para, Quote, Table
from xor_tui.views.report import progress, writing
from xor_tui.views.results import GUESS_ROOM, headline, set_up

MOST_MISTAKES = 15


def reached(course: Course) -> int:
    """The furthest step with a run, a met goal or the student on it."""
    used = {run.step for run in course.runs} | {course.step.id}
    return max(
        number for number, step in enumerate(course.lesson.steps, 1) if step.id in used or course.is_met(step)
    )


def overview(students: list[Student]) -> list[Block]:
    blocks: list[Block] = [
        Heading("Class overview", 1),
        Para(f"{counted(len(students), 'log')}; every run that can be was recomputed."),
    ]
    rows = [
        [student.name, course.lesson.id, str(reached(course)), progress(course), str(len(course.runs))]
        for student in students
        for course in student.courses
    ]
    rows += [
        [student.name, "not begun" if student.log else "unreadable", "", "", ""]
        for student in students
        if not student.courses
    ]
    blocks += [Heading("Progress"), Table(["student", "lesson", "step reached", "steps met", "runs"], rows)]
    for title, notes in (
        ("Problems", [each.problems for each in students]),
        ("Not checkable", [each.not_checkable for each in students]),
    ):
        if lines := [
            f"{student.name} ({student.path}): {note}"
            for student, own in zip(students, notes)
            for note in own
        ]:
            blocks += [Heading(title), Bullets(lines)]
    blocks += [Heading("Predictions most often wrong"), _mistakes(students), Heading("Written answers")]
    for student in students:
        for course in student.courses:
            blocks += [
                Heading(f"{student.name}: {course.lesson.title}", 3),
                *writing(course, 4, only_written=True),
                *_predictions(course),
            ]
    return blocks


def _predictions(course: Course) -> list[Block]:
    """The first of each step: the one made before any result was seen."""
    firsts = {run.step: run for run in reversed(course.runs)}
    blocks: list[Block] = []
    for run in reversed(firsts.values()):
        blocks += [
            Heading(f"First prediction in {run.step}: {set_up(course, run)}, giving {headline(run)}", 4),
            Quote(run.prediction),
        ]
    return blocks


def _mistakes(students: list[Student]) -> Block:
    """Each student counts once per question and setting, by their first guess."""
    guesses: defaultdict[tuple[str, str, str], list[Mark]] = defaultdict(list)
    for course in (course for student in students for course in student.courses):
        firsts = {(run.step, run.experiment): run for run in reversed(course.every_run) if run.guesses}
        for run in firsts.values():
            asked = f"{course.lesson.id}: {run.step}", set_up(course, run)
            for mark in run.marks:
                guesses[(*asked, mark.asked.fact)].append(mark)
    wrong = {
        question: missed
        for question, made in guesses.items()
        if (missed := [mark for mark in made if not mark.is_right])
    }
    rows = []
    for question in sorted(wrong, key=lambda question: (-len(wrong[question]), question))[:MOST_MISTAKES]:
        (guess, stage), count = Counter((mark.guess, mark.stage) for mark in wrong[question]).most_common(1)[
            0
        ]
        rows.append(
            [
                *question,
                f"{len(wrong[question])} of {len(guesses[question])}",
                shown_vector(wrong[question][0].actual),
                f"{shown_vector(guess, GUESS_ROOM)}, by {count}",
                stage,
            ]
        )
    header = ["step", "settings", "guess for", "wrong", "answer", "commonest mistake", "went wrong at"]
    return Table(header, rows) if rows else Para("No marked guess was wrong.")
