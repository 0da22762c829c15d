"""Marking: one question at a time, and one answer after another."""

from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.grading.mark_book import WritingMark
from xor_tui.classroom.grading.writing import ClassQuestion, Written
from xor_tui.errors import Refusal
from xor_tui.text import one_line

COMMENT_KEYS = "abcdefghijklmnop"
LONGEST_COMMENT = 2000


class Marking:
    def __init__(self, grades: Grades) -> None:
        """It opens on the first answer that is not marked, in a question that was begun if there is one."""
        if not grades.to_mark:
            raise Refusal("Nobody has written anything to mark yet.")
        self.grades, self.marks, self.questions = grades, grades.marks, grades.to_mark
        self.number = self.place = 0
        marked = self.marks.marked_questions()
        unfinished = [at for at, each in enumerate(self.questions) if self.settled(each) < len(each.answers)]
        self.open(min(unfinished or [0], key=lambda at: not marked[self.questions[at].key]))

    @property
    def question(self) -> ClassQuestion:
        return self.questions[self.number]

    @property
    def written(self) -> Written:
        return self.question.answers[self.place]

    @property
    def mark(self) -> WritingMark:
        return self.grades.mark(self.question, self.written)

    @property
    def reusable(self) -> list[str]:
        return self.marks.reusable(self.question.key)

    def settled(self, question: ClassQuestion) -> int:
        return sum(self.grades.mark(question, written).is_settled for written in question.answers)

    def open(self, number: int) -> None:
        self.number, self.place = number % len(self.questions), 0
        self._go_to_unmarked()

    def move(self, direction: int) -> None:
        self.place = min(max(0, self.place + direction), len(self.question.answers) - 1)

    def _go_to_unmarked(self) -> None:
        """It stays in the question, so that a quick hand never marks an answer to another."""
        answers = self.question.answers
        places = (*range(self.place, len(answers)), *range(self.place))
        unmarked = (at for at in places if not self.grades.mark(self.question, answers[at]).is_settled)
        self.place = next(unmarked, self.place)

    def give(self, points: int | None) -> None:
        if points is not None and points > self.grades.writing_points:
            raise Refusal(f"An answer is worth at most {self.grades.writing_points}.")
        self.marks.give(self.question.key, self.written.student.key, self.written.text, points)
        self._go_to_unmarked()

    def comment_at(self, key: str) -> str:
        if not (comment := dict(zip(COMMENT_KEYS, self.reusable)).get(key)):
            raise Refusal(f"There is no comment {key}. Enter writes a new one.")
        return comment

    def toggle(self, comment: str) -> None:
        self.marks.toggle_comment(self.question.key, self.written.student.key, comment)

    def add_comment(self, typed: str) -> None:
        if (comment := _accepted(typed)) and comment not in self.mark.comments:
            self.toggle(comment)

    def reword(self, comment: str, typed: str) -> None:
        self.marks.reword(self.question.key, comment, _accepted(typed))


def _accepted(typed: str) -> str:
    if len(typed) > LONGEST_COMMENT:
        raise Refusal(f"A comment holds at most {LONGEST_COMMENT:,} characters.")
    return one_line(typed)
