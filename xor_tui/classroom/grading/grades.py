"""One assignment's points."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from typing import NamedTuple

from xor_tui.classroom.assignment import Assignment
from xor_tui.classroom.grading.mark_book import MarkPlace, Marks, WritingMark
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.grading.timeline import best_check_out, last_work_after, steps_ever_met, until
from xor_tui.classroom.grading.writing import Written, by_question, written_in
from xor_tui.classroom.roster import Roster
from xor_tui.lab.course import Course


class EarnedPoints(NamedTuple):
    steps: int = 0
    check_outs: int = 0
    writing: int = 0
    adjustment: int = 0

    @property
    def total(self) -> int:
        return sum(self)


@dataclass(frozen=True)
class Submission:
    """One student's work on one assignment."""

    due: datetime | None
    on_time: EarnedPoints  # but for what is marked
    in_all: EarnedPoints
    answers: list[Written]
    late_until: datetime | None
    is_begun: bool


class Grades:
    def __init__(
        self, students: list[Student], assignment: Assignment, marks: Marks, roster: Roster | None
    ) -> None:
        self.assignment, self.marks, self._roster = assignment, marks, roster
        self.title = assignment.name
        writing = len(assignment.questions) * assignment.writing_points
        self.possible = EarnedPoints(len(assignment.steps), assignment.cases, writing)
        self.work = {student: self._submission(student) for student in students}

    def _courses(self, copy: Student) -> list[Course]:
        return [course for course in copy.courses if course.lesson.id in self.assignment.lessons]

    def _submission(self, student: Student) -> Submission:
        due = self.assignment.due_for(partial(student.is_called, self._roster))
        on_time = courses = self._courses(student)
        late_until = None
        if due and student.handed_at:
            if student.handed_at > due:
                copies = (each for each in student.superseded if each.handed_at and each.handed_at <= due)
                late_until, on_time = student.handed_at, next(map(self._courses, copies), [])
        elif due:
            late_until = max(filter(None, (last_work_after(each, due) for each in courses)), default=None)
            on_time = [until(course, due) for course in courses] if late_until else courses
        answers = {each.key: each for course in on_time for each in written_in(student, course)}
        for written in (each for course in courses if late_until for each in written_in(student, course)):
            answers.setdefault(written.key, replace(written, is_late=True))
        earned = self._unmarked_points(on_time)
        in_all = self._unmarked_points(courses) if late_until else earned
        return Submission(due, earned, in_all, list(answers.values()), late_until, bool(courses or on_time))

    def _unmarked_points(self, courses: list[Course]) -> EarnedPoints:
        steps = sum(step in self.assignment.steps for course in courses for step in steps_ever_met(course))
        return EarnedPoints(steps, min(sum(map(best_check_out, courses)), self.assignment.cases))

    @cached_property
    def questions(self) -> list[list[Written]]:
        """Those that earn points come first."""
        answers = (written for work in self.work.values() for written in work.answers)
        return sorted(by_question(answers, self.assignment.lessons), key=lambda each: not self.worth(each[0]))

    def worth(self, written: Written) -> int:
        return self.assignment.writing_points if written.key in self.assignment.questions else 0

    def place(self, student: Student, question: str = "") -> MarkPlace:
        return MarkPlace(self.assignment.id, question, student.keys)

    def mark(self, written: Written) -> WritingMark:
        return self.marks.mark(self.place(written.student, written.key), written.text)

    def unsettled(self, student: Student) -> int:
        """Answers that count, with no points, with two, or changed since they were marked."""
        due = (each for each in self.work[student].answers if self.worth(each) and not each.is_late)
        return sum(not self.mark(written).is_settled for written in due)

    def adjustment(self, student: Student) -> str:
        """As in "+1 the server was down"."""
        return "".join(self.marks.texts(self.place(student), "adjustment")[-1:])

    def points(self, student: Student, *, with_late: bool = False) -> EarnedPoints:
        work = self.work[student]
        counted = (each for each in work.answers if self.worth(each) and (with_late or not each.is_late))
        writing = sum(min(self.mark(each).points or 0, self.worth(each)) for each in counted)
        earned = (work.in_all if with_late else work.on_time)._replace(writing=writing)
        change = int(self.adjustment(student).partition(" ")[0] or 0)
        return earned._replace(adjustment=max(-earned.total, min(change, self.possible.total - earned.total)))

    def late_points(self, student: Student) -> int:
        """What accepting the late work would add."""
        if not self.work[student].late_until:
            return 0
        return max(0, self.points(student, with_late=True).total - self.points(student).total)

    def has_grade(self, student: Student) -> bool:
        """No work is not the same as 0: the student may have been excused."""
        return self.work[student].is_begun or bool(self.adjustment(student))
