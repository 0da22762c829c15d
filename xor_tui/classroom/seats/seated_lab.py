"""A seat's lab: on the assignment, under the board's holds, and told when comments come."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from xor_tui.classroom.folder import SEATS, ClassFolder
from xor_tui.classroom.holds import HoldFile
from xor_tui.errors import LabError, Refusal
from xor_tui.lab.assigned import Assigned, most_pressing_first, shut_lessons
from xor_tui.lab.course import Course
from xor_tui.lab.lab import Lab
from xor_tui.lab.returned import FILE, read_returned, returned_to
from xor_tui.lessons.loader import BUILT_IN, FIRST
from xor_tui.lessons.schema import Lesson
from xor_tui.log.journal import Journal
from xor_tui.views.returned import SEEN_IN_SHORT
lazy from xor_tui.classroom.grading.students import Student
lazy from xor_tui.classroom.sources import LogSource

ASSIGNED, TOLD, ANNOUNCED = "class/assigned", "class/told", "class/announced"  # keys in `state`
LOOK_SECONDS = 3
MOST_NEWS = 2


def seat_assignments(folder: ClassFolder, seat: Path) -> list[Assigned]:
    """With this student's own due times. Their answers are held only until their work is returned."""

    def is_called(login: str) -> bool:
        source, roster = LogSource(seat, "seat", seat.name), folder.roster
        return Student(source, person=source.person_in(roster) if roster else None).is_called(roster, login)

    returned = {each.assignment for each in read_returned(seat / FILE)}
    own = [
        replace(
            each.for_the_class,
            due=each.due_for(is_called),
            holds_answers=each.holds_answers and each.id not in returned,
        )
        for each in folder.assignments
    ]
    return most_pressing_first(own)


def seated_lab(folder: ClassFolder, seat: str, wanted: str | None, is_plain: bool, journal: Journal) -> Lab:
    home = folder.path / SEATS / seat
    assigned = seat_assignments(folder, home)
    lesson = _opening_lesson(folder, assigned, journal)
    lab = Lab(journal, lesson, is_seat=True, seed=seat, lessons=list(folder.masters.values()))
    if not (wanted or is_plain or journal.get("lesson")):
        _take_news(journal, assigned)  # a new seat opens at home, which lists them
    lab.hold, lab.assignments = HoldFile(folder.hold_path).hold_on, lambda: assigned
    if wanted or (assigned and lesson.id != journal.get("lesson")):
        enter = lab.open_lesson if wanted or is_plain else lab.begin
        enter(folder.lesson(wanted) if wanted else lesson)

    def look(folder: ClassFolder) -> None:
        nonlocal assigned
        lab.masters, assigned = folder.masters, seat_assignments(folder, home)
        _announce(journal, assigned, "Type comments." if is_plain else "Esc, then Comments.")

    look(folder)
    threading.Thread(target=_keep_looking, args=(folder, look), daemon=True).start()
    return lab


def _opening_lesson(folder: ClassFolder, assigned: list[Assigned], journal: Journal) -> Lesson:
    """A new assignment opens on its first unfinished lesson. After that, the student's place is kept."""
    shut, last = shut_lessons(assigned), journal.get("lesson")
    new = [name for each in _news(journal, assigned) for name in each.lessons]
    unfinished = (name for name in new if not _is_finished(journal, folder.lesson(name)))
    given = (name for each in assigned for name in each.lessons)
    for name in chain([last] if last in new else unfinished, [last], given, [FIRST], BUILT_IN):
        if name not in shut and (name in BUILT_IN or name in folder.masters):
            return folder.lesson(name)
    raise Refusal("No lesson is open yet.")


def _is_finished(journal: Journal, lesson: Lesson) -> bool:
    return Course(journal.log, lesson).steps_met == len(lesson.steps)


def _news(journal: Journal, assigned: list[Assigned]) -> list[Assigned]:
    told = journal.get(ASSIGNED).split("\n")
    return [each for each in assigned if each.is_open and not each.is_over and str(each) not in told]


def _take_news(journal: Journal, assigned: list[Assigned]) -> list[Assigned]:
    if news := _news(journal, assigned):
        journal.put({ASSIGNED: "\n".join(str(each) for each in assigned if each.is_open)})
    return news


def _announce(journal: Journal, assigned: list[Assigned], way: str) -> None:
    """Each piece of news once. The save that follows redraws the screen."""
    returned = " ".join(each.time for each in returned_to(journal))
    if returned and returned != journal.get(ANNOUNCED):
        journal.notify(f"Your instructor has returned your work. {way}")
        journal.put({ANNOUNCED: returned})
    if not journal.get(TOLD):
        journal.notify(SEEN_IN_SHORT)
        journal.put({TOLD: "yes"})
    for each in _take_news(journal, assigned)[:MOST_NEWS]:
        journal.notify(f"Assigned: {each}.")


def _keep_looking(folder: ClassFolder, look: Callable[[ClassFolder], None]) -> None:
    """The class's files are read again only when one has changed."""
    seen = None
    while True:
        time.sleep(LOOK_SECONDS)
        with suppress(LabError, OSError):  # a running session goes on with what it knows
            stamps = [
                each.stat().st_mtime_ns
                for each in (folder.assignments_path, folder.roster_path)
                if each.exists()
            ]
            folder = folder if stamps == seen else ClassFolder(folder.path / SEATS)
            seen = stamps
            look(folder)
