"""A class, read and checked, with its grades."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xor_tui.classroom.assignment import Assignment
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.checking import check
from xor_tui.classroom.grading.grades import EarnedPoints, Grades
from xor_tui.classroom.grading.likeness import note_likeness
from xor_tui.classroom.grading.mark_book import Marks
from xor_tui.classroom.grading.students import Student, read_students
from xor_tui.classroom.roster import Roster, read_roster
from xor_tui.errors import Refusal
from xor_tui.lab.assigned import part_of
from xor_tui.lessons.loader import BENCH, BUILT_IN
from xor_tui.lessons.schema import Lesson


@dataclass(frozen=True)
class Term:
    students: list[Student]
    grades: list[Grades]  # of each assignment that was asked for
    marks: Marks
    roster: Roster | None

    @property
    def possible(self) -> int:
        return sum(each.possible.total for each in self.grades)

    def points(self, student: Student) -> EarnedPoints:
        return EarnedPoints(*map(sum, zip(*(each.points(student) for each in self.grades))))


def begun(students: list[Student]) -> list[Lesson]:
    found = {course.lesson.id: course.lesson for student in students for course in student.courses}
    return sorted(found.values(), key=lambda lesson: (*BUILT_IN, lesson.id).index(lesson.id))


def read_class(
    paths: list[Path],
    folder: ClassFolder | None,
    roster_path: Path | None = None,
    lessons: Sequence[Lesson] = (),
    title: str = "",
) -> Term:
    """The roster and `lessons` take the place of the folder's own. A title leaves other lessons out."""
    if title and not folder:
        raise Refusal("Only a class folder has assignments. Make one with: xor-tui assign")
    assignments = folder.assignments if folder else []
    if folder and (title or (lessons and len(assignments) > 1)):
        assignments = [folder.named(title)]
    roster = read_roster(roster_path) if roster_path else folder.roster if folder else None
    students = read_students(paths, roster)
    if not students:
        raise Refusal("No logs were found: a log's name ends in .json.")
    masters = (folder.masters if folder else {}) | {each.id: each for each in lessons}
    wanted = [each.id for each in lessons] or (assignments[0].lessons if title else ())
    has_due = any(each.due for each in assignments)
    for student in students:
        for copy in [student, *(student.superseded if has_due and student.handed_at else ())]:
            if title and copy.log:
                copy.log = part_of(copy.log, lambda name: name in wanted or name == BENCH)
            check(copy, masters)
    if lessons or not assignments:  # without any, those count that anyone began and that can be checked
        lessons = lessons or [each for each in begun(students) if each.has_goals and not each.is_copy]
        marked = folder.marked_in_old_format if folder else set()
        assignments = [(assignments or [Assignment()])[0].of(lessons, marked)]
    for each in assignments:
        note_likeness(students, each if title or len(assignments) > 1 else None)
    marks = Marks.of(folder)
    return Term(students, [Grades(students, each, marks, roster) for each in assignments], marks, roster)
