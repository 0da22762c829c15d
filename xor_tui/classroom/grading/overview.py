"""What the instructor reads: what the class believed, its points, what to look at, and its writing."""

from collections import Counter, defaultdict

from xor_tui.classroom.grading.checking import VOID
from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.grading.term import Term, begun
from xor_tui.classroom.grading.writing import by_question, written_in
from xor_tui.experiments.guesses import MarkedGuess
from xor_tui.experiments.values import shown_vector
from xor_tui.lab.assigned import shown_time
from xor_tui.lab.course import Course
from xor_tui.lab.summary import LessonSummary, summary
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


def overview(term: Term) -> list[Block]:
    students = term.students
    summaries = {course: summary(course) for student in students for course in student.courses}
    counts = [counted(sum(not student.is_absent for student in students), "log")]
    if absent := sum(student.is_absent for student in students):
        counts.append(f"{absent} absent")
    if superseded := sum(len(student.superseded) for student in students):
        counts.append(f"{counted(superseded, 'earlier hand-in')} superseded")
    return [
        Heading("Class overview", 1),
        Para(f"{', '.join(counts)}; every run that can be was recomputed."),
        Heading("Misconceptions"),
        _misconceptions(summaries),
        Heading("Points"),
        *(block for grades in term.grades for block in _points(grades)),
        *_notes("Problems", {student: student.problems for student in students}),
        *_notes("Not checkable", {student: student.not_checkable for student in students}),
        Heading("Progress"),
        _progress(students, summaries),
        Heading("Predictions most often wrong"),
        _mistakes(students),
        Heading("Written answers"),
        *_writing(students),
    ]


def _misconceptions(summaries: dict[Course, LessonSummary]) -> Block:
    """By first choices, made before the result was seen."""
    asked: Counter[str] = Counter()
    held: Counter[tuple[str, str, str]] = Counter()
    corrected: Counter[tuple[str, str, str]] = Counter()
    for course, done in summaries.items():
        places = {step.id: number for number, step in enumerate(course.lesson.steps, 1)}
        for each in done.claims:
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
    possible = *grades.possible[:3], grades.possible.total
    parts = zip(("steps", "check-outs", "writing", "total"), possible)
    rows, late = [], []
    for student, work in grades.work.items():
        points, adjustment = grades.points(student), grades.adjustment(student)
        notes = {
            "absent" if student.is_absent else "not begun": not work.is_begun,
            f"due {work.due and shown_time(work.due)}": work.due != grades.assignment.due,
            f"adjusted: {adjustment}": bool(adjustment),
            "see Problems": bool(student.problems),
        }
        note = ", ".join(text for text, applies in notes.items() if applies)
        rows.append([student.name, *map(str, (*points[:3], points.total)), note])
        answers = sum(each.is_late and grades.worth(each) > 0 for each in work.answers)
        if work.late_until and ((more := grades.late_points(student)) or answers):
            late.append([student.name, str(more), str(answers), shown_time(work.late_until)])
    blocks: list[Block] = [
        Para(f"{grades.assignment.for_the_class}."),
        Table(["student", *(f"{name} ({most})" for name, most in parts), "note"], rows),
    ]
    if unsettled := sum(map(grades.unsettled, grades.work)):
        blocks.append(Para(f"Still to be marked: {counted(unsettled, 'answer')}."))
    if late:
        blocks.append(Para("Late, and not counted. To accept it, assign with --extend LOGIN=TIME."))
        blocks.append(Table(["student", "points", "written answers", "last worked"], late))
    return blocks


def _notes(title: str, notes: dict[Student, list[str]]) -> list[Block]:
    lines = [f"{student.name} ({student.file}): {note}" for student, own in notes.items() for note in own]
    return [Heading(title), Bullets(lines)] if lines else []


def _progress(students: list[Student], summaries: dict[Course, LessonSummary]) -> Table:
    rows = []
    for student in students:
        for course in student.courses:
            where = [course.lesson.id, str(reached(course)), progress(course), str(len(course.runs))]
            rows.append([student.name, *where, *_understanding(course, summaries[course])])
        if not (student.courses or student.is_absent):
            rows.append([student.name, "not begun" if student.log else "unreadable", "", "", "", "", ""])
    header = ["student", "lesson", "step reached", "steps met", "runs", "right first time", "check-out"]
    return Table(header, rows)


def _understanding(course: Course, done: LessonSummary) -> list[str]:
    can_be_marked = done.first_asked and not course.lesson.is_copy
    first = f"{done.first_right} of {done.first_asked}" if can_be_marked else ""
    return [first, f"{done.best.right} of {done.best.total}" if done.best else ""]


def _writing(students: list[Student]) -> list[Block]:
    """Each question once, or once for each of its variants, with the answers under it."""
    blocks: list[Block] = []
    answers = (
        each for student in students for course in student.courses for each in written_in(student, course)
    )
    for question in by_question(answers, [lesson.id for lesson in begun(students)]):
        blocks.append(Heading(question[0].title, 3))
        for field in dict.fromkeys(each.field for each in question):
            blocks += [Para(field.prompt), *([Para(f"Model answer: {field.answer}")] if field.answer else [])]
            for written in (each for each in question if each.field == field):
                setting = f" ({written.setting})" if written.setting else ""
                blocks.append(Quote(f"{written.student.name}{setting}: {written.text.strip()}"))
    left = [
        Quote(f"{student.name} ({key}): {text.strip()}")
        for student in students
        for course in student.courses
        for key, text in _unsubmitted(course).items()
    ]
    return [*blocks, Heading("Drafts, second thoughts and other texts", 3), *left] if left else blocks


def _unsubmitted(course: Course) -> dict[str, str]:
    given = {(each.asked, each.given) for each in course.answers if each.kind == "written"}
    own = (each for each in course.log.texts.items() if each[0].startswith(course.key("")))
    return {key: text for key, text in own if text.strip() and (key, text) not in given}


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
