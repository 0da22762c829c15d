"""`xor-tui assign`."""

from argparse import Namespace
from datetime import datetime, time
from typing import Any

from xor_tui.authoring.playthrough import solve
from xor_tui.classroom import assigning
from xor_tui.classroom.assigning import read_time
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.students import read_students
from xor_tui.classroom.roster import Roster, read_roster
from xor_tui.cli.output import tell
from xor_tui.errors import Refusal, quoted
from xor_tui.files import replace_file
from xor_tui.lab.assigned import shown_time
from xor_tui.lessons.loader import BUILT_IN, find_lesson
from xor_tui.model.numbers import counted
from xor_tui.text import listed, one_line


def assign(options: Namespace) -> None:
    path, title = options.folder, one_line(options.title)
    folder = ClassFolder.at(path) if path.exists() else ClassFolder(path)
    for name in options.lessons:
        if name not in folder.masters and (lesson := find_lesson(name)).id not in BUILT_IN:
            problems = [f"{name}: {problem}" for solved in solve(lesson) for problem in solved.problems]
            if problems:
                raise Refusal("\n".join([*problems, "Nothing was assigned."]))
    roster = read_roster(options.roster) if options.roster else folder.roster
    changes = _changes(options, folder, roster)
    if options.remove:
        removed = folder.named(title)
        folder.save([each for each in folder.assignments if each is not removed], {})
    elif options.lessons or title or changes or not folder.assignments:
        assigning.assign(folder, options.lessons, title, **changes)
    if options.roster:
        replace_file(folder.roster_path, options.roster.read_bytes())
        folder.hand_over()
    whom = counted(len(roster.people), "student") if roster else "a class with no roster"
    lessons = dict.fromkeys(name.lower() for each in folder.assignments for name in each.lessons)
    tell(f"Assigned {listed(list(lessons)) or 'nothing'} to {whom}, in {folder.path}")
    for each in folder.assignments:
        tell(f"  {each.for_the_class}{'; answers held' * each.holds_answers}")
        for login, due in each.extensions.items():
            tell(f"    {login}: due {shown_time(due)}")


def _changes(options: Namespace, folder: ClassFolder, roster: Roster | None) -> dict[str, Any]:
    changes = {
        "title": one_line(options.rename) or None,
        "writing_points": options.writing_points,
        "holds_answers": options.hold_answers,
        "extensions": dict(_extension(each, folder, roster) for each in options.extend) or None,
    }
    changes = {name: value for name, value in changes.items() if value is not None}
    if options.opens:
        changes["opens"] = read_time(options.opens, time.min)
    return changes | ({"due": read_time(options.due)} if options.due else {})


def _extension(text: str, folder: ClassFolder, roster: Roster | None) -> tuple[str, datetime]:
    """Under one label for each student, so that a second extension replaces the first."""
    login, _, when = text.rpartition("=")
    if not (login and (due := read_time(when))):
        raise Refusal(f"{quoted(text)} is not an extension. Write it like ann=2027-02-03T17:00.")
    if roster and (person := roster.named(login)):
        return next(filter(None, person.ids), login), due
    students = read_students([folder.path], None) if folder.path.exists() else []
    if not any(each.is_called(None, login) for each in students):
        if roster:
            raise Refusal(f"Nobody on the roster is called {quoted(login)}.")
        tell(f"Nobody called {quoted(login)} has come yet. Is that the name of their key file?")
    return login.casefold(), due
