"""Grades in the columns that Canvas's and Moodle's gradebook imports read."""

from xor_tui.classroom.grading.gradebook import to_csv
from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.roster import Person
from xor_tui.errors import Refusal

CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
MOODLE = ["First name", "Last name", "ID number", "Username", "Email address"]


def _graded(grades: Grades, lms: str) -> list[tuple[Person, str, str]]:
    """Each person's points and comments. Without a log there is no grade: that is not the same as 0."""
    rows = []
    for student in grades.students:
        if person := student.person:
            comments = " ".join(
                f"{question.lesson}, {question.title}: {' '.join(mark.comments)}"
                for question, _, mark in grades.marked[student]
                if mark.comments
            )
            rows.append((person, str(grades.points(student).total) if student.log else "", comments))
    if not rows:
        raise Refusal(f"{lms} knows students by their ids. Give its gradebook export with --roster FILE.")
    return rows


def canvas(grades: Grades) -> str:
    rows = [[*CANVAS, grades.title], ["Points Possible", "", "", "", "", str(grades.possible.total)]]
    for person, points, _ in _graded(grades, "Canvas"):
        name = f"{person.last}, {person.first}" if person.last else person.first
        rows.append([name, person.canvas_id, person.number, person.login, person.section, points])
    return to_csv(rows)


def moodle(grades: Grades) -> str:
    rows = [[*MOODLE, grades.title, f"{grades.title} (Feedback)"]]
    for person, points, comments in _graded(grades, "Moodle"):
        rows.append([person.first, person.last, person.number, person.login, person.email, points, comments])
    return to_csv(rows)
