"""`xor-tui collect` and `xor-tui hand-in`."""

import gc
from argparse import Namespace

from xor_tui.cli.logs import open_journal
from xor_tui.cli.output import print_json, print_utf8, refuse_to_replace, tell
from xor_tui.files import write_new


def collect(options: Namespace) -> None:
    from xor_tui.classroom.gradebook import gradebook
    from xor_tui.classroom.overview import overview
    from xor_tui.classroom.students import read_class
    from xor_tui.views.markdown import to_markdown

    refuse_to_replace(options.csv, options.force)
    students = read_class(options.paths)
    gc.freeze()  # the logs live to the end, so the collector need not walk them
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
    from xor_tui.classroom import hand_in

    tell(f"Handed in as {hand_in.hand_in(open_journal(options.log).log, options.folder)}")
