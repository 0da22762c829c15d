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
from xor_tui.lab.assigned import Assigned, shut_lessons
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


def seat_assignments(folder: ClassFolder, seat: Path) -> list[Assigned]:
    """With this student's own due times. Their answers are held only until their work is returned."""

    def is_called(login: str) -> bool:
        source, roster = LogSource(seat, "seat", seat.name), folder.roster
        return Student(source, person=source.person_in(roster) if roster else None).is_called(roster, login)

    returned = {each.assignment for each in read_returned(seat / FILE)}
    return [
        replace(
            each.for_the_class,
            due=each.due_for(is_called),
            holds_answers=each.holds_answers and each.id not in returned,
        )
        for each in folder.assignments
    ]


def seated_lab(folder: ClassFolder, seat: str, wanted: str | None, is_plain: bool, journal: Journal) -> Lab:
    home = folder.path / SEATS / seat
    assigned = seat_assignments(folder, home)
    lesson = _opening_lesson(folder, assigned, journal)
    lab = Lab(journal, lesson, is_seat=True, seed=seat, lessons=list(folder.masters.values()))
    lab.hold, lab.assignments = HoldFile(folder.hold_path).hold_on, lambda: assigned
    if wanted or (assigned and lesson.id != journal.get("lesson")):
        lab.open_lesson(folder.lesson(wanted) if wanted else lesson)

    def look(folder: ClassFolder) -> None:
        nonlocal assigned
        lab.masters, assigned = folder.masters, seat_assignments(folder, home)
        _announce(journal, assigned, "Type comments." if is_plain else "Esc, then Comments.")

    look(folder)
    threading.Thread(target=_keep_looking, args=(folder, look), daemon=True).start()
    return lab


def _opening_lesson(folder: ClassFolder, assigned: list[Assigned], journal: Journal) -> Lesson:
    """Where the student was; or the first unfinished lesson that is assigned. Never one that is shut."""
    shut, last = shut_lessons(assigned), journal.get("lesson")
    if last not in shut and (last in BUILT_IN or last in folder.masters):
        return folder.lesson(last)
    own = [folder.lesson(name) for each in assigned[::-1] if each.is_open for name in each.lessons]
    unfinished = (each for each in own if Course(journal.log, each).steps_met < len(each.steps))
    others = (folder.lesson(name) for name in (FIRST, *BUILT_IN) if name not in shut)
    if not (lesson := next(chain(unfinished, own, others), None)):
        raise Refusal("No lesson is open yet.")
    return lesson


def _announce(journal: Journal, assigned: list[Assigned], way: str) -> None:
    """Each piece of news once. The save that follows redraws the screen."""
    returned = " ".join(each.time for each in returned_to(journal))
    if returned and returned != journal.get(ANNOUNCED):
        journal.notify(f"Your instructor has returned your work. {way}")
        journal.put({ANNOUNCED: returned})
    if not journal.get(TOLD):
        journal.notify(SEEN_IN_SHORT)
        journal.put({TOLD: "yes"})
    opened = [str(each) for each in assigned if each.is_open]
    if news := [each for each in opened if each not in journal.get(ASSIGNED).split("\n")]:
        journal.notify(f"Assigned: {news[-1]}.")
        journal.put({ASSIGNED: "\n".join(opened)})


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
