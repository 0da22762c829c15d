"""A seat's lab: on the assignment, under the board's holds, and told when comments come."""

import threading
import time

from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.holds import HoldFile
from xor_tui.lab.assigned import Assigned
from xor_tui.lab.course import Course
from xor_tui.lab.lab import Lab
from xor_tui.lab.returned import returned_to
from xor_tui.lessons.loader import BUILT_IN, built_in
from xor_tui.lessons.schema import Lesson
from xor_tui.log.journal import Journal
from xor_tui.views.returned import SEEN_IN_SHORT

ASSIGNED, TOLD, ANNOUNCED = "class/assigned", "class/told", "class/announced"  # keys in `state`
LOOK_SECONDS = 3


def seated_lab(folder: ClassFolder, seat: str, wanted: str | None, is_plain: bool, journal: Journal) -> Lab:
    lesson = _opening_lesson(folder, wanted, journal)
    lab = Lab(journal, lesson, is_seat=True, seed=seat, lessons=list(folder.masters.values()))
    lab.hold = HoldFile(folder.hold_path).hold_on
    lab.assignments = lambda: [Assigned(folder.assignment.title, tuple(folder.assignment.lessons), 0)]
    if lesson:
        lab.open_lesson(lesson)
    way = "Type comments." if is_plain else "Esc, then Comments."
    _announce_comments(journal, way)
    if not journal.get(TOLD):
        journal.notify(SEEN_IN_SHORT)
        journal.put({TOLD: "yes"})
    threading.Thread(target=_keep_looking, args=(journal, way), daemon=True).start()
    return lab


def _opening_lesson(folder: ClassFolder, wanted: str | None, journal: Journal) -> Lesson | None:
    """A new assignment opens on its first unfinished lesson. After that, the student's place is kept."""
    if wanted:
        return built_in(wanted) if wanted in BUILT_IN else folder.masters[wanted]
    names = " ".join(folder.assignment.lessons)
    if not names or journal.get(ASSIGNED) == names:
        return None
    journal.put({ASSIGNED: names})
    unfinished = (each for each in folder.assigned if Course(journal.log, each).steps_met < len(each.steps))
    return next(unfinished, folder.assigned[0])


def _announce_comments(journal: Journal, way: str) -> None:
    if (returned := returned_to(journal)) and returned.time != journal.get(ANNOUNCED):
        journal.notify(f"Your instructor has returned your work. {way}")
        journal.put({ANNOUNCED: returned.time})  # the save that follows redraws the screen


def _keep_looking(journal: Journal, way: str) -> None:
    while True:
        time.sleep(LOOK_SECONDS)
        _announce_comments(journal, way)
