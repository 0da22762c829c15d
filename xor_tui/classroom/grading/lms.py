"""Grades in the columns that Canvas's and Moodle's gradebook imports read."""

import re
from collections.abc import Iterator

from xor_tui.classroom.grading.gradebook import to_csv
from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.grading.term import Term
from xor_tui.classroom.roster import Person
from xor_tui.errors import Refusal

CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
MOODLE = ["First name", "Last name", "ID number", "Username", "Email address"]
EXCUSED = "EX"


class Export:
    """Both take an empty cell to erase a grade. So a row is written only if it has none."""

    def __init__(self, term: Term) -> None:
        if not term.roster:
            raise Refusal(
                "Canvas and Moodle know students by their ids. Give the gradebook export with --roster FILE."
            )
        self._roster = term.roster
        listed = [(student, student.person) for student in term.students if student.person]
        begun = [each for each in term.grades if any(each.has_grade(student) for student, _ in listed)]
        self.columns = begun or term.grades
        self._headers = [term.roster.column_for(each.title) for each in self.columns]
        cells = {student: list(self._cells(student, person)) for student, person in listed}
        self._rows = [(student, person, cells[student]) for student, person in listed if all(cells[student])]
        self.ungraded = [student for student, own in cells.items() if not any(own)]
        self.partly_graded = [student for student, own in cells.items() if any(own) and not all(own)]

    def _cells(self, student: Student, person: Person) -> Iterator[str]:
        for grades, header in zip(self.columns, self._headers):
            if person.cells.get(header, "").upper() == EXCUSED:
                yield EXCUSED
            else:
                yield str(grades.points(student).total) if grades.has_grade(student) else ""

    def maxima(self, lms: str) -> Iterator[str]:
        for grades, header in zip(self.columns, self._headers):
            ours, theirs = grades.possible.total, self._roster.points_possible.get(header, "")
            if lms == "moodle":
                yield f"In Moodle, {grades.title} needs a maximum grade of {ours}."
            elif theirs:
                is_same = re.fullmatch(rf"{ours}([.,]0*)?", theirs)
                here = "as here" if is_same else f"but {ours} here. Set it to {ours} there"
                yield f"{header} has {theirs} points in Canvas, {here}."

    def canvas(self) -> str:
        possible = [str(each.possible.total) for each in self.columns]
        rows = [[*CANVAS, *self._headers], ["Points Possible", "", "", "", "", *possible]]
        for _, person, cells in self._rows:
            name = f"{person.last}, {person.first}" if person.last else person.first
            rows.append([name, person.canvas_id, person.number, person.login, person.section, *cells])
        return to_csv(rows)

    def moodle(self) -> str:
        rows = [[*MOODLE, *(each.title + end for each in self.columns for end in ("", " (Feedback)"))]]
        for student, person, cells in self._rows:
            rows.append([person.first, person.last, person.number, person.login, person.email])
            for grades, points in zip(self.columns, cells):
                rows[-1] += [points, _feedback(grades, student)]
        # Its reader takes a backslash before a quote for an escape.
        return to_csv([[re.sub(r'\\(?="|\Z)', r"\\ ", cell) for cell in row] for row in rows])


def _feedback(grades: Grades, student: Student) -> str:
    comments = [(each.title, " / ".join(grades.mark(each).comments)) for each in grades.work[student].answers]
    return " | ".join(
        f"{title}: {text}" for title, text in [*comments, ("Adjusted", grades.adjustment(student))] if text
    )
