"""What the instructor reads: what the class believed, its points, what to look at, and its writing."""

from collections import Counter, defaultdict

from xor_tui.classroom.grading.checking import VOID
from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.grading.students import Student
from xor_tui.experiments.guesses import MarkedGuess
from xor_tui.experiments.values import shown_vector
from xor_tui.lab.course import Course
from xor_tui.model.numbers import counted
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, Quote, Table
from xor_tui.views.report.whole import progress
from xor_tui.views.results import GUESS_ROOM, set_up

MOST_MISTAKES = 15


def reached(course: Course) -> int:
    """The furthest step with a run, a met goal or the student on it."""
    used = {run.step for run in course.runs} | {course.step.id}
    return max(
        number for number, step in enumerate(course.lesson.steps, 1) if step.id in used or course.is_met(step)
    )


def overview(grades: Grades) -> list[Block]:
    students = grades.students
    counts = [counted(sum(not student.is_absent for student in students), "log")]
    if absent := sum(student.is_absent for student in students):
        counts.append(f"{absent} absent")
    if superseded := sum(len(student.superseded) for student in students):
        counts.append(f"{counted(superseded, 'earlier hand-in')} superseded")
    return [
        Heading("Class overview", 1),
        Para(f"{', '.join(counts)}; every run that can be was recomputed."),
        Heading("Misconceptions"),
        _misconceptions(grades),
        Heading("Points"),
        *_points(grades),
        *_notes("Problems", {student: student.problems for student in students}),
        *_notes("Not checkable", {student: student.not_checkable for student in students}),
        Heading("Progress"),
        _progress(grades),
        Heading("Predictions most often wrong"),
        _mistakes(students),
        Heading("Written answers"),
        *_writing(grades),
    ]


def _misconceptions(grades: Grades) -> Block:
    """By first choices, made before the result was seen."""
    asked: Counter[str] = Counter()
    held: Counter[tuple[str, str, str]] = Counter()
    corrected: Counter[tuple[str, str, str]] = Counter()
    for course in (course for student in grades.students for course in student.courses):
        places = {step.id: number for number, step in enumerate(course.lesson.steps, 1)}
        for each in grades.summary(course).claims:
            if not (each.first and each.is_blind) or course.lesson.is_copy:
                continue
            asked[each.key] += 1
            if not each.is_first_right:
                place = f"{course.lesson.id} {places[each.key.split('/')[1]]}"
                idea = each.key, place, each.misconception or each.first.text
                held[idea] += 1
                corrected[idea] += each.is_corrected
    rows = [
        [idea[2], idea[1], f"{count} of {asked[idea[0]]}", f"{corrected[idea]} of {count}"]
        for idea, count in sorted(held.items(), key=lambda item: (-item[1], item[0]))
    ]
    if not rows:
        return Para("Every first choice was right." if asked else "Nobody has answered a claim yet.")
    return Table(["what they believed", "step", "held by", "corrected"], rows)


def _points(grades: Grades) -> list[Block]:
    parts = zip(("steps", "check-outs", "writing", "total"), (*grades.possible, grades.possible.total))
    rows = []
    for student in grades.students:
        points = grades.points(student)
        notes = {"absent": student.is_absent, "see Problems": bool(student.problems)}
        note = ", ".join(text for text, applies in notes.items() if applies)
        rows.append([student.name, *map(str, (*points, points.total)), note])
    blocks: list[Block] = [
        Para(f"For {', '.join(lesson.id for lesson in grades.lessons) or 'no lesson'}."),
        Table(["student", *(f"{name} ({most})" for name, most in parts), "note"], rows),
    ]
    if grades.unsettled:
        blocks.append(Para(f"Still to be marked: {counted(grades.unsettled, 'answer')}."))
    elif grades.to_mark and not grades.possible.writing:
        blocks.append(Para("No writing has been marked, so it counts for nothing yet."))
    return blocks


def _notes(title: str, notes: dict[Student, list[str]]) -> list[Block]:
    lines = [f"{student.name} ({student.file}): {note}" for student, own in notes.items() for note in own]
    return [Heading(title), Bullets(lines)] if lines else []


def _progress(grades: Grades) -> Table:
    rows = []
    for student in grades.students:
        for course in student.courses:
            where = [course.lesson.id, str(reached(course)), progress(course), str(len(course.runs))]
            rows.append([student.name, *where, *_understanding(grades, course)])
        if not (student.courses or student.is_absent):
            rows.append([student.name, "not begun" if student.log else "unreadable", "", "", "", "", ""])
    header = ["student", "lesson", "step reached", "steps met", "runs", "right first time", "check-out"]
    return Table(header, rows)


def _understanding(grades: Grades, course: Course) -> list[str]:
    done = grades.summary(course)
    can_be_marked = done.first_asked and not course.lesson.is_copy
    first = f"{done.first_right} of {done.first_asked}" if can_be_marked else ""
    return [first, f"{done.best.right} of {done.best.total}" if done.best else ""]


def _writing(grades: Grades) -> list[Block]:
    """Each question once, with all its answers under it."""
    blocks: list[Block] = []
    for question in grades.questions:
        blocks += [Heading(f"{question.lesson}, {question.title}", 3), Para(question.prompt)]
        if question.model:
            blocks.append(Para(f"Model answer: {question.model}"))
        for written in question.answers:
            setting = f" ({written.setting})" if written.setting else ""
            blocks.append(Quote(f"{written.student.name}{setting}: {written.text.strip()}"))
    left = [
        Quote(f"{student.name} ({key}): {text.strip()}")
        for student in grades.students
        for course in student.courses
        for key, text in _unasked(course).items()
        if text.strip()
    ]
    return [*blocks, Heading("Predictions not yet run, and other texts", 3), *left] if left else blocks


def _unasked(course: Course) -> dict[str, str]:
    return {
        key: course.text(key) for key in map(course.draft_key, course.lesson.steps)
    } | course.other_texts()


def _mistakes(students: list[Student]) -> Block:
    """Each student counts once per question and setting, by a guess made before they saw that result."""
    guesses: defaultdict[tuple[str, str, str], list[MarkedGuess]] = defaultdict(list)
    for course in (course for student in students for course in student.courses):
        for run in course.every_run:
            if run.guesses and run.attempt != VOID and not course.was_seen(run):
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
        [((guess, actual, stage), count)] = Counter(
            (mark.guess, mark.actual, mark.stage) for mark in wrong[question]
        ).most_common(1)
        share = f"{len(wrong[question])} of {len(guesses[question])}"
        rows.append(
            [*question, share, shown_vector(actual), f"{shown_vector(guess, GUESS_ROOM)}, by {count}", stage]
        )
    header = ["step", "settings", "guess for", "wrong", "answer", "commonest mistake", "went wrong at"]
    return Table(header, rows) if rows else Para("No marked guess was wrong.")
