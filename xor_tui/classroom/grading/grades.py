"""A class, read and checked, with its points."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from xor_tui.classroom.folder import Assignment, ClassFolder
from xor_tui.classroom.grading.checking import check
from xor_tui.classroom.grading.likeness import note_likeness
from xor_tui.classroom.grading.mark_book import Marks, WritingMark
from xor_tui.classroom.grading.students import Student, read_students
from xor_tui.classroom.grading.writing import ClassQuestion, Written, questions
from xor_tui.classroom.roster import read_roster
from xor_tui.errors import Refusal
from xor_tui.lab.course import Course
from xor_tui.lab.summary import LessonSummary, summary
from xor_tui.lessons.loader import BUILT_IN
from xor_tui.lessons.schema import Lesson


class EarnedPoints(NamedTuple):
    steps: int = 0
    check_outs: int = 0
    writing: int = 0

    @property
    def total(self) -> int:
        return self.steps + self.check_outs + self.writing


class Grades:
    def __init__(
        self, students: list[Student], lessons: list[Lesson], assignment: Assignment, marks: Marks
    ) -> None:
        """Without `lessons`, those count that anyone began and that can be checked."""
        self.students, self.marks, self.writing_points = students, marks, assignment.writing_points
        begun = {course.lesson.id: course.lesson for student in students for course in student.courses}
        self._begun = sorted(begun, key=lambda name: (*BUILT_IN, name).index(name))
        self._is_assigned = bool(lessons)
        self.lessons = lessons or [
            begun[name] for name in self._begun if begun[name].has_goals and not begun[name].is_copy
        ]
        self.title = assignment.title or f"XOR lab: {', '.join(lesson.id for lesson in self.lessons)}"
        self._summaries: dict[Course, LessonSummary] = {}

    def summary(self, course: Course) -> LessonSummary:
        if course not in self._summaries:
            self._summaries[course] = summary(course)
        return self._summaries[course]

    def counts(self, course: Course) -> bool:
        return any(lesson.id == course.lesson.id for lesson in self.lessons)

    @cached_property
    def questions(self) -> list[ClassQuestion]:
        return questions(
            self.students, list(dict.fromkeys([*(each.id for each in self.lessons), *self._begun]))
        )

    @cached_property
    def to_mark(self) -> list[ClassQuestion]:
        names = [lesson.id for lesson in self.lessons]
        return [question for question in self.questions if question.lesson in names or not self._is_assigned]

    @cached_property
    def _counted_questions(self) -> list[ClassQuestion]:
        """A question counts once anyone has points for it."""
        marked = self.marks.marked_questions()
        return [question for question in self.to_mark if marked[question.key]] if marked else []

    def mark(self, question: ClassQuestion, written: Written) -> WritingMark:
        return self.marks.mark(question.key, written.student.key, written.text)

    @cached_property
    def marked(self) -> defaultdict[Student, list[tuple[ClassQuestion, Written, WritingMark]]]:
        found = defaultdict(list)
        for question in self.to_mark if self.marks.journal.log.texts else ():
            for written in question.answers:
                if (mark := self.mark(question, written)) != WritingMark():
                    found[written.student].append((question, written, mark))
        return found

    @cached_property
    def unsettled(self) -> int:
        """Answers to questions that count, with no points, with two, or changed since they were marked."""
        return sum(
            not self.mark(question, written).is_settled
            for question in self._counted_questions
            for written in question.answers
        )

    def points(self, student: Student) -> EarnedPoints:
        summaries = [self.summary(course) for course in student.courses if self.counts(course)]
        return EarnedPoints(
            sum(each.steps_met for each in summaries),
            sum(each.best.right for each in summaries if each.best),
            sum(min(mark.points or 0, self.writing_points) for _, _, mark in self.marked[student]),
        )

    @cached_property
    def possible(self) -> EarnedPoints:
        return EarnedPoints(
            sum(bool(step.demands) for lesson in self.lessons for step in lesson.steps),
            sum(len(lesson.check_out) for lesson in self.lessons),
            self.writing_points * len(self._counted_questions),
        )


def read_class(
    paths: list[Path],
    folder: ClassFolder | None,
    roster: Path | None = None,
    lessons: list[Lesson] | None = None,
) -> Grades:
    """`roster` and `lessons` take the place of the folder's own."""
    if folder and folder.is_set_up and folder.roster_path.exists():
        roster = roster or folder.roster_path
    lessons = lessons or (folder.assigned if folder else [])
    masters = (folder.masters if folder else {}) | {
        each.id: each for each in lessons if each.id not in BUILT_IN
    }
    students = read_students(paths, read_roster(roster) if roster else None)
    if not students:
        raise Refusal("No logs were found: a log's name ends in .json.")
    for student in students:
        check(student, masters)
    note_likeness(students)
    return Grades(students, lessons, folder.assignment if folder else Assignment(), Marks.of(folder))
