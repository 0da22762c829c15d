"""Giving points and comments back, each to its student alone, and writing everyone's reports."""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xor_tui.classroom.folder import ClassFolder, follow_owner
from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.grading.mark_book import WritingMark
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.grading.term import Term
from xor_tui.classroom.grading.writing import Written
from xor_tui.classroom.hand_in import reply_path
from xor_tui.files import MEGABYTE, replace_file
from xor_tui.lab.assigned import shown_time
from xor_tui.lab.course import NAME
from xor_tui.lab.returned import FILE, MOST_MEGABYTES, Remark, Returned, read_returned
from xor_tui.log.format import now
from xor_tui.model.numbers import counted
from xor_tui.views.documents.blocks import Block, Heading
from xor_tui.views.documents.markdown import to_markdown
from xor_tui.views.report.whole import report
from xor_tui.views.returned import returned_blocks, with_returned

LONGEST_NAME = 60


@dataclass
class Delivery:
    seats: int = 0
    accounts: int = 0
    files: int = 0  # for the instructor to send
    withheld: set[str] = field(default_factory=set)  # titles, for some or all of the class


def returned_for(grades: Grades, student: Student, time: str, *, with_held: bool = False) -> Returned:
    points = grades.points(student)
    parts = zip(("steps", "check-outs", "writing", "adjustment"), points, grades.possible)
    counting = tuple(each for each in parts if any(each[1:]))
    remarks = tuple(_remarks(grades, student, with_held and grades.assignment.holds_answers))
    return Returned(
        time, grades.title, counting, remarks, grades.assignment.id, tuple(_notes(grades, student))
    )


def _remarks(grades: Grades, student: Student, with_models: bool) -> Iterator[Remark]:
    for written in grades.work[student].answers:
        field, mark = written.field, grades.mark(written)
        model = field.answer if with_models and field.points else ""  # without points, it is the marker's
        if model or mark != WritingMark():
            points = _points_told(grades, written, mark)
            yield Remark(written.title, field.prompt, written.text, points, mark.comments, model)


def _notes(grades: Grades, student: Student) -> Iterator[str]:
    if adjustment := grades.adjustment(student):
        yield f"Adjusted by {grades.points(student).adjustment:+}: {adjustment.partition(' ')[2]}"
    if (late := grades.late_points(student)) and (due := grades.work[student].due):
        yield f"Not counted: {counted(late, 'point')} earned after {shown_time(due)}."
    if unsettled := grades.unsettled(student):
        yield f"Still to be marked: {counted(unsettled, 'answer')}."


def _points_told(grades: Grades, written: Written, mark: WritingMark) -> str:
    if mark.points is None or not (most := grades.worth(written)):
        return ""
    late, stale = ", late" * written.is_late, ", for an earlier wording" * mark.is_stale
    return f"{min(mark.points, most)} of {most}{late}{stale}"


def file_names(students: list[Student]) -> dict[Student, str]:
    """One for each student who has a log. It holds only letters, digits, dots and dashes."""
    names: dict[Student, str] = {}
    uses: Counter[str] = Counter()
    for student in students:
        if student.log and student.source:
            label = student.source.name if student.source.kind != "file" else student.name
            name = "-".join(re.findall(r"[\w.]+", label))[:LONGEST_NAME].strip(".") or "student"
            uses[name.casefold()] += 1
            names[student] = name if uses[name.casefold()] == 1 else f"{name}~{uses[name.casefold()]}"
    return names


def checked_report(student: Student) -> list[Block]:
    """As checked, and under the name that the class knows the student by."""
    if not student.log:
        return []
    own = {each.lesson.id: each.lesson for each in student.courses if each.lesson.id in student.log.lessons}
    return report(
        replace(student.log, texts=student.log.texts | {NAME: student.name}, lessons=own), full=True
    )


def reports(term: Term) -> Iterator[tuple[str, list[Block]]]:
    opened = [each for each in term.grades if each.assignment.for_the_class.is_open]
    for student, name in file_names(term.students).items():
        returned = [returned_for(each, student, now()) for each in opened]
        yield name, with_returned(checked_report(student), returned)


def _must_wait(grades: Grades, student: Student, is_named: bool) -> bool:
    """Returning would release the model answers to someone who may still be writing."""
    assignment, due = grades.assignment, grades.work[student].due
    if not assignment.for_the_class.is_open:
        return True
    is_over = bool(due and due <= datetime.now(UTC))
    return assignment.holds_answers and not is_over and (not is_named or due != assignment.due)


def give_back(term: Term, folder: ClassFolder) -> Delivery:
    """What was returned for other assignments stays as it is."""
    delivery = Delivery()
    for student, name in file_names(term.students).items():
        assert student.source
        waiting = [each for each in term.grades if _must_wait(each, student, len(term.grades) == 1)]
        delivery.withheld.update(each.title for each in waiting)
        returned = [
            returned_for(each, student, now(), with_held=True) for each in term.grades if each not in waiting
        ]
        if not returned:
            continue
        if student.source.kind == "seat":
            _leave_at_seat(student.source.path.with_name(FILE), returned)
            delivery.seats += 1
        elif _reply(student.source.path, partial(_letter, student, returned)):
            delivery.accounts += 1
        else:
            folder.returned_path.mkdir(mode=0o700, exist_ok=True)
            path = folder.returned_path / f"{name}.md"
            replace_file(path, _letter(student, returned, path.read_bytes() if path.exists() else b""))
            delivery.files += 1
    return delivery


def _leave_at_seat(path: Path, returned: list[Returned]) -> None:
    """A student is told of new comments, so what has not changed keeps its time."""
    kept = {each.assignment: each for each in read_returned(path)}
    for each in returned:
        if not (before := kept.get(each.assignment)) or replace(before, time=each.time) != each:
            kept[each.assignment] = each
    replace_file(path, msgspec.json.encode(list(kept.values())))
    follow_owner(path)


def _letter(student: Student, returned: list[Returned], before: bytes) -> bytes:
    """A part for each assignment. A class's first needs no label, as in release 0.3."""
    first, *rest = re.split(r"(?m)^<!-- assignment (\w+) -->\n", before.decode("utf-8", "replace"))
    parts = {"": first if first.startswith("#") else ""} | dict(zip(rest[::2], rest[1::2]))
    for each in returned:
        blocks = [Heading(f"Comments for {student.name}", 1), *returned_blocks(each, 2)]
        parts[each.assignment] = to_markdown(blocks) + "\n"
    labelled = (f"<!-- assignment {id} -->\n{text}" if id else text for id, text in parts.items())
    return "".join(labelled).encode("utf-8", "replace")


def _reply(handed_in: Path, letter: Callable[[bytes], bytes]) -> bool:
    """Into the file that `hand-in` made, if it is still a plain file that only its student can read."""
    if os.name != "posix":
        return False
    try:
        descriptor = os.open(reply_path(handed_in), os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return False
    with os.fdopen(descriptor, "r+b", buffering=0) as file:
        status, original = os.fstat(descriptor), handed_in.stat()
        is_theirs = (status.st_uid, status.st_gid) == (original.st_uid, original.st_gid)
        is_private = (
            stat.S_ISREG(status.st_mode) and status.st_nlink == 1 and not status.st_mode & stat.S_IRWXO
        )
        if not (is_theirs and is_private):
            return False
        content = letter(file.read(MOST_MEGABYTES * MEGABYTE))
        file.seek(0)
        file.truncate(file.write(content))
    return True
