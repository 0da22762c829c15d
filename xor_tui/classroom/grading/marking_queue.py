"""Marking: one assignment and one question at a time, and one answer after another."""

import re

from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.grading.mark_book import MarkPlace, WritingMark, digest
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.grading.term import Term
from xor_tui.classroom.grading.writing import Written
from xor_tui.errors import Refusal, quoted
from xor_tui.text import one_line

COMMENT_KEYS = "abcdefghijklmnop"
LONGEST_COMMENT = 2000
NO_POINTS = "No goal asks for this answer, so it takes comments and no points."


class Marking:
    def __init__(self, term: Term, login: str = "") -> None:
        """With a login, only that student's answers. It opens where there is marking to be done."""
        self.term, self.marks = term, term.marks
        called = [each for each in term.students if login and each.is_called(term.roster, login)]
        if login and not called:
            raise Refusal(
                f"No student is called {quoted(login)}. Give a login, or a name as collect shows it."
            )
        self.only = called[0] if called else None
        self.assignments = [each for each in term.grades if self.only or each.questions]
        if not self.assignments:
            raise Refusal("Nobody has written anything to mark yet. --student LOGIN opens one student.")
        students = called or term.students
        begun = [each for each in self.assignments if any(map(each.has_grade, students))] or self.assignments
        self._take(next((each for each in begun if any(map(each.unsettled, students))), begun[-1]))

    def _take(self, grades: Grades) -> None:
        self.grades = grades
        own = (
            [each for each in question if self.only in (None, each.student)] for question in grades.questions
        )
        self.questions = list(filter(None, own))
        self.number = self.place = 0
        if not self.questions:
            return
        self.open(min(range(len(self.questions)), key=lambda at: self._urgency(self.questions[at])))
        for number, question in enumerate(self.questions):
            for place, written in enumerate(question):
                if self.marks.journal.text(self.draft_key(written)):
                    self.number, self.place = number, place

    def _urgency(self, question: list[Written]) -> tuple[bool, bool]:
        """One that was begun, then any other that counts."""
        done = self.settled(question)
        is_over = done == len(question) or not self.grades.worth(question[0])
        return is_over, is_over or not done

    def next_assignment(self) -> None:
        self._take(self.assignments[(self.assignments.index(self.grades) + 1) % len(self.assignments)])

    @property
    def question(self) -> list[Written]:
        return self.questions[self.number]

    @property
    def written(self) -> Written:
        return self.question[self.place]

    @property
    def student(self) -> Student:
        return self.only or self.written.student

    @property
    def mark(self) -> WritingMark:
        return self.grades.mark(self.written)

    @property
    def at_answer(self) -> MarkPlace:
        return self.grades.place(self.student, self.written.key)

    @property
    def _at_question(self) -> MarkPlace:
        return MarkPlace(self.grades.assignment.id, self.written.key)

    @property
    def reusable(self) -> list[str]:
        return self.marks.texts(self._at_question, "reusable")

    def draft_key(self, written: Written | None, rewording: str = "") -> str:
        """Where this marker's unfinished comment is kept; without an answer, their unfinished adjustment."""
        place = (
            self.grades.place(written.student, written.key) if written else self.grades.place(self.student)
        )
        parts = self.marks.marker, place.assignment, place.question, place.student[0], rewording
        return f"draft {digest('/'.join(parts))}"

    def is_settled(self, written: Written) -> bool:
        mark = self.grades.mark(written)
        return mark.is_settled if self.grades.worth(written) else bool(mark.comments)

    def settled(self, question: list[Written]) -> int:
        return sum(map(self.is_settled, question))

    def open(self, number: int) -> None:
        self.number, self.place = number % len(self.questions), 0
        self._go_to_unmarked()

    def move(self, direction: int) -> None:
        self.place = min(max(0, self.place + direction), len(self.question) - 1)

    def _go_to_unmarked(self) -> None:
        """It stays in the question, so that a quick hand never marks an answer to another."""
        places = (*range(self.place, len(self.question)), *range(self.place))
        self.place = next((at for at in places if not self.is_settled(self.question[at])), self.place)

    def give(self, points: int | None) -> None:
        if not (worth := self.grades.worth(self.written)):
            raise Refusal(NO_POINTS)
        if points is not None and points > worth:
            raise Refusal(f"An answer is worth at most {worth}.")
        self.marks.put(
            self.at_answer, "points", "" if points is None else str(points), digest(self.written.text)
        )
        self._go_to_unmarked()

    def comment_at(self, key: str) -> str:
        if not (comment := dict(zip(COMMENT_KEYS, self.reusable)).get(key)):
            raise Refusal(f"There is no comment {key}. Enter writes a new one.")
        return comment

    def toggle(self, comment: str) -> None:
        with self.marks.journal.together():
            self.marks.put(
                self.at_answer, "comments", "" if comment in self.mark.comments else comment, old=comment
            )
            if comment not in self.reusable:
                self.marks.put(self._at_question, "reusable", comment, old=comment)

    def add_comment(self, typed: str) -> None:
        if (comment := _accepted(typed)) and comment not in self.mark.comments:
            self.toggle(comment)

    def reword(self, comment: str, typed: str) -> None:
        self.marks.reword(self._at_question, comment, _accepted(typed))

    def adjust(self, typed: str) -> None:
        """It replaces the student's adjustment. An empty one takes that back."""
        if (text := _accepted(typed)) and not re.fullmatch(r"[+-][0-9]{1,4} \S.*", text):
            raise Refusal("Give the change and its reason, as in: +1 the server was down")
        points, most = self.grades.points(self.student), self.grades.possible.total
        if text and not 0 <= points.total - points.adjustment + int(text.split()[0]) <= most:
            raise Refusal(f"The total must stay between 0 and {most}.")
        self.marks.put(self.grades.place(self.student), "adjustment", text)


def _accepted(typed: str) -> str:
    if len(typed) > LONGEST_COMMENT:
        raise Refusal(f"A comment holds at most {LONGEST_COMMENT:,} characters.")
    return one_line(typed)
