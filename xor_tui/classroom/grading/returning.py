"""Giving points and comments back, each to its student alone, and writing everyone's reports."""

import os
import re
import stat
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.grades import Grades
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.hand_in import reply_path
from xor_tui.files import replace_file
from xor_tui.lab.course import NAME
from xor_tui.lab.returned import FILE, Remark, Returned
from xor_tui.log.format import now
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


def returned_for(grades: Grades, student: Student) -> Returned:
    remarks = tuple(
        Remark(
            f"{question.lesson}, {question.title}",
            question.prompt,
            written.text,
            _points_told(mark.points, grades.writing_points, mark.is_stale),
            mark.comments,
        )
        for question, written, mark in grades.marked[student]
    )
    points = zip(("steps", "check-outs", "writing"), grades.points(student), grades.possible)
    return Returned(now(), grades.title, tuple(points), remarks)


def _points_told(points: int | None, most: int, is_stale: bool) -> str:
    if points is None:
        return ""
    return f"{min(points, most)} of {most}" + (", for an earlier wording" if is_stale else "")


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


def reports(grades: Grades) -> Iterator[tuple[str, list[Block]]]:
    """As checked, and under the name that the class knows each student by."""
    for student, name in file_names(grades.students).items():
        assert student.log
        own = {
            each.lesson.id: each.lesson for each in student.courses if each.lesson.id in student.log.lessons
        }
        log = replace(student.log, texts=student.log.texts | {NAME: student.name}, lessons=own)
        yield name, with_returned(report(log, full=True), returned_for(grades, student))


def give_back(grades: Grades, folder: ClassFolder) -> Delivery:
    delivery = Delivery()
    for student, name in file_names(grades.students).items():
        assert student.source
        returned, path = returned_for(grades, student), student.source.path
        if student.source.kind == "seat":
            _leave_at_seat(path.with_name(FILE), returned)
            delivery.seats += 1
            continue
        blocks = [Heading(f"Comments for {student.name}", 1), *returned_blocks(returned, 2)]
        content = to_markdown(blocks).encode("utf-8", "replace")
        if _reply(path, content):
            delivery.accounts += 1
        else:
            folder.returned_path.mkdir(mode=0o700, exist_ok=True)
            replace_file(folder.returned_path / f"{name}.md", content)
            delivery.files += 1
    return delivery


def _leave_at_seat(path: Path, returned: Returned) -> None:
    """A student is told of new comments, so what has not changed is left as it is."""
    try:
        before = msgspec.json.decode(path.read_bytes(), type=Returned)
    except OSError, msgspec.DecodeError:
        before = None
    if not (before and replace(before, time=returned.time) == returned):
        replace_file(path, msgspec.json.encode(returned))
        if os.name == "posix" and os.geteuid() == 0:  # or the seats' account could not read it
            os.chown(path, path.parent.stat().st_uid, -1)


def _reply(handed_in: Path, content: bytes) -> bool:
    """Into the empty file that `hand-in` made, if it is still a plain file that only its student can read."""
    if os.name != "posix":
        return False
    try:
        descriptor = os.open(reply_path(handed_in), os.O_WRONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return False
    with os.fdopen(descriptor, "wb") as file:
        status, original = os.fstat(descriptor), handed_in.stat()
        is_theirs = (status.st_uid, status.st_gid) == (original.st_uid, original.st_gid)
        is_private = (
            stat.S_ISREG(status.st_mode) and status.st_nlink == 1 and not status.st_mode & stat.S_IRWXO
        )
        if not (is_theirs and is_private):
            return False
        file.truncate()
        file.write(content)
    return True
