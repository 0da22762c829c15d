"""Marking as styled lines."""

from collections.abc import Iterator
from datetime import datetime

from xor_tui.classroom.grading.mark_book import MarkEntry
from xor_tui.classroom.grading.marking_queue import COMMENT_KEYS, NO_POINTS, Marking
from xor_tui.classroom.grading.returning import returned_for
from xor_tui.lab.assigned import shown_time
from xor_tui.model.numbers import counted
from xor_tui.plots.bars import bar
from xor_tui.text import USER, Line, fit, one_line, plain, wrap
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para
from xor_tui.views.returned import returned_blocks


def question_lines(marking: Marking, width: int) -> list[Line]:
    field = marking.written.field
    lines = wrap(field.prompt.strip(), width, "bold")
    return lines + (wrap(f"Model answer: {field.answer.strip()}", width, "goal") if field.answer else [])


def answer_title(marking: Marking) -> str:
    late = " · late" * marking.written.is_late
    return f"Answer {marking.place + 1} of {len(marking.question)} · {marking.student.name}{late}"


def answer_lines(marking: Marking, width: int) -> list[Line]:
    written = marking.written
    lines = wrap(written.setting, width, "dim") if written.setting else []
    lines += wrap(written.text.strip(), width, USER)
    if written.second_thought:
        lines += [
            [],
            [("Added later, and not to be marked:", "dim")],
            *wrap(written.second_thought, width, USER),
        ]
    others = tuple(f"{each.title}: " for each in marking.term.grades if each is not marking.grades)
    for problem in [each for each in written.student.problems if not each.startswith(others)][:3]:
        lines += [[], *wrap(f"Note: {problem}", width, "dim")]
    return lines


def _signed(entry: MarkEntry) -> str:
    by = f"{entry.by}, {shown_time(datetime.fromisoformat(entry.time))}" if entry.time else "unsigned"
    return f"{entry.text or 'taken back'} ({by})"


def points_lines(marking: Marking) -> list[Line]:
    """Under the points, who gave them, the latest first."""
    mark, worth = marking.mark, marking.grades.worth(marking.written)
    if not worth:
        return [[(NO_POINTS, "dim")]]
    line: Line = [("Points ", "")]
    for points in range(worth + 1):
        line.append((f"[{points}]", "focus") if points in mark.given else (f" {points} ", "dim"))
    if len(mark.given) > 1:
        line.append(("  Two markers differ. Give the points again.", "wrong"))
    elif mark.is_stale:
        line.append(("  The answer has changed since it was marked.", "wrong"))
    elif not mark.given:
        line.append(("  not marked", "dim"))
    history = marking.marks.history(marking.at_answer, "points")
    return [
        line,
        *([(one_line(_signed(each)), "dim")] for each in history[:-3:-1] if len(history) > 1 or each.by),
    ]


def _history(marking: Marking) -> Iterator[str]:
    grades, student, marks = marking.grades, marking.student, marking.marks
    for written in grades.work[student].answers:
        place = grades.place(student, written.key)
        for entry in marks.history(place, "points") + marks.history(place, "comments"):
            yield f"{written.title}: {_signed(entry)}"
    yield from (f"Adjustment: {_signed(each)}" for each in marks.history(grades.place(student), "adjustment"))


def student_blocks(marking: Marking) -> list[Block]:
    """The points as they would be returned, and how they came about."""
    student = marking.student
    blocks = returned_blocks(returned_for(marking.grades, student, time=""), 3)
    if due := marking.grades.work[student].due:
        blocks.insert(1, Para(f"Due {shown_time(due)}."))
    for title, lines in [("Who gave what", list(_history(marking))), ("Problems", student.problems)]:
        blocks += [Heading(title), Bullets(lines)] if lines else []
    return blocks


def comment_lines(marking: Marking, width: int, *, is_typing: bool) -> list[Line]:
    given, lines = marking.mark.comments, []
    comments = list(dict.fromkeys([*marking.reusable, *given]))
    for key, comment in zip(COMMENT_KEYS.ljust(len(comments)), comments):
        style = "good" if comment in given else ""
        head = [(f"{key} ", "key"), ("[x] " if comment in given else "[ ] ", style or "dim")]
        for place, line in enumerate(wrap(comment, width - 6, f"{USER} {style}")):
            lines.append([*([(" " * 6, "")] if place else head), *line])
    if not is_typing and (draft := marking.marks.journal.text(marking.draft_key(marking.written))):
        lines += wrap(f"Unfinished, and Enter goes on with it: {draft}", width, f"{USER} changed")
    return lines or [[("None yet. Enter writes one, and a letter then gives it to any answer.", "dim")]]


def progress_line(marking: Marking, width: int) -> Line:
    done, total = marking.settled(marking.question), len(marking.question)
    after = f" marked · question {marking.number + 1} of {len(marking.questions)}"
    filled = bar(done / total, width, "goal")[0]
    return [
        filled,
        ("·" * (width - len(filled[0])), "dim"),
        (f" {done} of {total}", "good" if done == total else ""),
        (after + (". Tab goes on." if done == total else ""), ""),
    ]


def question_list(marking: Marking, width: int, *, is_choosing: bool) -> list[Line]:
    """While one is being chosen, colours would break up the cursor's bar."""
    lines = []
    for question in marking.questions:
        done, total = marking.settled(question), len(question)
        count = f" {done} of {total}", "good" if done == total else "dim"
        style = "good" if question is marking.question else ""
        line = [*fit([(one_line(question[0].title), style)], width - len(count[0])), count]
        lines.append([(plain(line), "")] if is_choosing else line)
    return lines


def answer_list(marking: Marking, width: int, height: int) -> list[Line]:
    """Those around the answer in view, with their points."""
    answers, lines = marking.question, []
    first = max(0, min(marking.place - height // 2, len(answers) - height))
    for place, written in enumerate(answers[first : first + max(0, height)], first):
        mark, is_here = marking.grades.mark(written), place == marking.place
        points = f"{mark.points:>3}" if mark.is_settled else "  ·"
        comments = f" {counted(len(mark.comments), 'comment')}" if mark.comments else ""
        name = fit([(written.student.name, f"{USER} good" if is_here else USER)], width - 3 - len(comments))
        lines.append([("›" if is_here else " ", "key"), *name, (comments, "dim"), (points, "bold")])
    return lines
