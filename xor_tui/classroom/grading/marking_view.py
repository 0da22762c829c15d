"""Marking as styled lines."""

from xor_tui.classroom.grading.marking_queue import COMMENT_KEYS, Marking
from xor_tui.classroom.grading.writing import ClassQuestion
from xor_tui.model.numbers import counted
from xor_tui.plots.bars import bar
from xor_tui.text import USER, Line, fit, one_line, plain, wrap


def question_title(question: ClassQuestion) -> str:
    return one_line(f"{question.lesson}, {question.title}")


def question_lines(marking: Marking, width: int) -> list[Line]:
    question = marking.question
    lines = wrap(question.prompt.strip(), width, "bold")
    return lines + (wrap(f"Model answer: {question.model.strip()}", width, "goal") if question.model else [])


def answer_title(marking: Marking) -> str:
    return f"Answer {marking.place + 1} of {len(marking.question.answers)} · {marking.written.student.name}"


def answer_lines(marking: Marking, width: int) -> list[Line]:
    written = marking.written
    lines = wrap(written.setting, width, "dim") if written.setting else []
    lines += wrap(written.text.strip(), width, USER)
    for problem in written.student.problems[:3]:
        lines += [[], *wrap(f"Note: {problem}", width, "dim")]
    return lines


def points_line(marking: Marking) -> Line:
    mark = marking.mark
    line: Line = [("Points ", "")]
    for points in range(marking.grades.writing_points + 1):
        line.append((f"[{points}]", "focus") if points in mark.given else (f" {points} ", "dim"))
    if len(mark.given) > 1:
        return [*line, ("  Two markers differ. Give the points again.", "wrong")]
    if mark.is_stale:
        return [*line, ("  The answer has changed since it was marked.", "wrong")]
    return line if mark.given else [*line, ("  not marked", "dim")]


def comment_lines(marking: Marking, width: int) -> list[Line]:
    given, lines = marking.mark.comments, []
    comments = list(dict.fromkeys([*marking.reusable, *given]))
    for key, comment in zip(COMMENT_KEYS.ljust(len(comments)), comments):
        style = "good" if comment in given else ""
        head = [(f"{key} ", "key"), ("[x] " if comment in given else "[ ] ", style or "dim")]
        for place, line in enumerate(wrap(comment, width - 6, f"{USER} {style}")):
            lines.append([*([(" " * 6, "")] if place else head), *line])
    return lines or [[("None yet. Enter writes one, and a letter then gives it to any answer.", "dim")]]


def progress_line(marking: Marking, question: ClassQuestion, width: int) -> Line:
    done, total = marking.settled(question), len(question.answers)
    filled = bar(done / total, width, "goal")[0]
    return [
        filled,
        ("·" * (width - len(filled[0])), "dim"),
        (f" {done} of {total}", "good" if done == total else ""),
    ]


def question_list(marking: Marking, width: int, *, is_choosing: bool) -> list[Line]:
    """While one is being chosen, colours would break up the cursor's bar."""
    lines = []
    for question in marking.questions:
        done, total = marking.settled(question), len(question.answers)
        count = f" {done} of {total}", "good" if done == total else "dim"
        style = "good" if question is marking.question else ""
        line = [*fit([(question_title(question), style)], width - len(count[0])), count]
        lines.append([(plain(line), "")] if is_choosing else line)
    return lines


def answer_list(marking: Marking, width: int, height: int) -> list[Line]:
    """Those around the answer in view, with their points."""
    answers, lines = marking.question.answers, []
    first = max(0, min(marking.place - height // 2, len(answers) - height))
    for place, written in enumerate(answers[first : first + max(0, height)], first):
        mark, is_here = marking.grades.mark(marking.question, written), place == marking.place
        points = f"{mark.points:>3}" if mark.is_settled else "  ·"
        comments = f" {counted(len(mark.comments), 'comment')}" if mark.comments else ""
        name = fit([(written.student.name, f"{USER} good" if is_here else USER)], width - 3 - len(comments))
        lines.append([("›" if is_here else " ", "key"), *name, (comments, "dim"), (points, "bold")])
    return lines
