"""`xor-tui assign`."""

from argparse import Namespace

from xor_tui.authoring.playthrough import solve
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.roster import read_roster
from xor_tui.cli.output import tell
from xor_tui.errors import Refusal
from xor_tui.lessons.loader import BUILT_IN, find_lesson
from xor_tui.model.numbers import counted
from xor_tui.text import listed


def assign(options: Namespace) -> None:
    path = options.folder
    folder = ClassFolder.at(path) if path.exists() else ClassFolder(path)
    if not (options.lessons or folder.assignment.lessons):
        raise Refusal(f"Name a lesson after the folder, as in: xor-tui assign {path} neuron")
    for name in options.lessons:
        if name not in folder.masters and (lesson := find_lesson(name)).id not in BUILT_IN:
            problems = [f"{name}: {problem}" for solved in solve(lesson) for problem in solved.problems]
            if problems:
                raise Refusal("\n".join([*problems, "Nothing was assigned."]))
    if options.roster:
        read_roster(options.roster)
    folder.assign(options.lessons, options.roster, options.title, options.writing_points)
    has_roster = folder.roster_path.exists()
    whom = (
        counted(len(read_roster(folder.roster_path).people), "student")
        if has_roster
        else "a class with no roster"
    )
    tell(f"Assigned {listed(folder.assignment.lessons)} to {whom}, in {folder.path}")
