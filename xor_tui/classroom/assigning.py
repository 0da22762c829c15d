"""Adding an assignment to a class, or changing one, without touching what the others hold."""

from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from xor_tui.classroom.assignment import Assignment
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.students import read_students
from xor_tui.errors import Refusal, quoted
from xor_tui.lab.course import courses
from xor_tui.lessons.loader import BUILT_IN, find_lesson
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import new_id

END_OF_DAY = time(23, 59, 59)


def read_time(text: str, on_a_bare_date: time = END_OF_DAY) -> datetime | None:
    if text == "none":
        return None
    with suppress(ValueError):
        text = f"{date.fromisoformat(text)}T{on_a_bare_date}"
    try:
        return datetime.fromisoformat(text).astimezone()
    except ValueError, OverflowError:
        raise Refusal(f"{quoted(text)} is not a time. Write it like 2027-02-01T17:00.") from None


def assign(folder: ClassFolder, names: list[str], called: str = "", **changes: Any) -> None:
    """Change what is given, and keep the rest. A lesson that was assigned before needs no file."""
    given = {name: folder.masters.get(name) or find_lesson(name) for name in names}
    lessons = list({lesson.id: lesson for lesson in given.values()}.values())
    files = {each.id: Path(name) for name, each in given.items() if _is_new(each, folder)}
    before = _target(folder, tuple(lesson.id for lesson in lessons), called)
    for name in files.keys() & folder.masters.keys():
        if not (called and name in before.lessons) and _holds_work(folder, [name]):
            raise Refusal(
                f"Students have worked on another version of {name}. Give this one a new id, or replace "
                "that one by naming its assignment with --title."
            )
    changes["extensions"] = before.extensions | changes.get("extensions", {})
    after = replace(before, **{"title": called or before.title} | changes)
    if files or (lessons and tuple(lesson.id for lesson in lessons) != before.lessons):
        after = after.of(lessons, folder.marked_in_old_format)
    if after.opens and after.due and after.due <= after.opens:
        raise Refusal("It would be due before it opens.")
    if after.extensions != before.extensions and not after.due:
        raise Refusal(f"{after.name} has no due time to extend. Give it one with --due.")
    if any(each.name == after.name and each.id != after.id for each in folder.assignments):
        raise Refusal(f"There is an assignment called {after.name} already.")
    folder.save(list(({each.id: each for each in folder.assignments} | {after.id: after}).values()), files)


def _is_new(lesson: Lesson, folder: ClassFolder) -> bool:
    kept = folder.masters.get(lesson.id)
    return lesson.id not in BUILT_IN and not (kept and replace(kept, path=lesson.path) == lesson)


def _target(folder: ClassFolder, lessons: tuple[str, ...], title: str) -> Assignment:
    """The assignment that is meant, which may be a new one."""
    known = folder.assignments
    if meant := [each for each in known if (each.name == title if title else each.lessons == lessons)]:
        return meant[-1]
    if lessons:
        may_replace = len(known) == 1 and not title and not _holds_work(folder, known[0].lessons)
        return (
            known[0] if may_replace else Assignment(id=new_id() if folder.assignments_path.exists() else "")
        )
    if not known:
        raise Refusal(f"Name a lesson after the folder, as in: xor-tui assign {folder.path} neuron")
    if len(known) == 1 and not (title and known[0].title):
        return known[0]
    return folder.named(title)


def _holds_work(folder: ClassFolder, lessons: Collection[str]) -> bool:
    logs = (student.log for student in read_students([folder.path], None) if student.log)
    begun = (course.lesson.id for log in logs for course in courses(log))
    return folder.marks_path.exists() or any(name in lessons for name in begun)
