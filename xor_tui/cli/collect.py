"""`xor-tui collect` and `xor-tui hand-in`."""

import gc
from argparse import Namespace

from xor_tui.classroom.gradebook import gradebook
from xor_tui.classroom.hand_in import hand_in as hand_over
from xor_tui.classroom.overview import overview
from xor_tui.classroom.students import read_class
from xor_tui.cli.logs import open_journal
from xor_tui.cli.output import print_json, print_utf8, refuse_to_replace, tell
from xor_tui.files import write_new
from xor_tui.views.markdown import to_markdown


def collect(options: Namespace) -> None:
    refuse_to_replace(options.csv, options.force)
    gc.disable()  # the logs live to the end, so the collector would walk them for nothing
    students = read_class(options.paths)
    gc.freeze()
    gc.enable()
    if options.json:
        entries = [
            {
                "name": each.name,
                "file": str(each.path).encode("utf-8", "replace").decode(),
                "runs": each.runs,
                "steps_met": {course.lesson.id: course.steps_met for course in each.courses},
                "problems": each.problems,
                "not_checkable": each.not_checkable,
            }
            for each in students
        ]
        print_json({"students": entries})
    else:
        print_utf8(to_markdown(overview(students)))
    if options.csv:
        write_new(options.csv, gradebook(students), replace=options.force)
        tell(f"Wrote {options.csv}")


def hand_in(options: Namespace) -> None:
    tell(f"Handed in as {hand_over(open_journal(options.log).log, options.folder)}")
