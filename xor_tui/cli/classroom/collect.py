"""`xor-tui collect` and `xor-tui return`."""

import gc
from argparse import Namespace
from pathlib import Path

from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading import lms
from xor_tui.classroom.grading.gradebook import gradebook
from xor_tui.classroom.grading.grades import Grades, read_class
from xor_tui.classroom.grading.overview import overview
from xor_tui.classroom.grading.returning import file_names, give_back, reports
from xor_tui.classroom.grading.students import Student
from xor_tui.cli.output import print_json, print_utf8, refuse_to_replace, tell
from xor_tui.errors import Refusal
from xor_tui.files import write_new
from xor_tui.lessons.loader import find_lesson
from xor_tui.model.numbers import counted
from xor_tui.text import listed
from xor_tui.views.documents.markdown import to_markdown

MOST_NAMED = 5


def read_grades(options: Namespace, paths: list[Path], folder: ClassFolder | None) -> Grades:
    names = options.masters or filter(None, [options.lesson])
    lessons = list({lesson.id: lesson for lesson in map(find_lesson, names)}.values())
    gc.disable()  # the logs live to the end, so the collector would walk them for nothing
    grades = read_class(paths, folder, options.roster, lessons)
    gc.freeze()
    gc.enable()
    if notice := grades.marks.journal.take_notice():
        tell(notice)
    return grades


def _entry(grades: Grades, student: Student) -> dict[str, object]:
    points = grades.points(student)
    return {
        "name": student.name,
        "typed_name": student.typed_name,
        "file": student.file,
        "absent": student.is_absent,
        "runs": student.runs,
        "steps_met": {course.lesson.id: course.steps_met for course in student.courses},
        "points": points.total,
        "points_for": points._asdict(),
        "problems": student.problems,
        "not_checkable": student.not_checkable,
    }


def collect(options: Namespace) -> None:
    refuse_to_replace(options.csv, options.force)
    if options.lms and options.json and not options.csv:
        raise Refusal("With both --lms and --json, name the grades' file with --csv FILE.")
    folders = [ClassFolder.at(path) for path in options.paths if path.is_dir()]
    grades = read_grades(options, options.paths, next((each for each in folders if each.is_set_up), None))
    table = getattr(lms, options.lms)(grades) if options.lms else ""
    if options.reports:
        _write_reports(grades, options.reports, options.force)
    if options.csv:
        write_new(options.csv, table or gradebook(grades), replace=options.force)
    if options.json:
        entries = [_entry(grades, student) for student in grades.students]
        print_json({"students": entries, "points_possible": grades.possible.total})
    else:
        print_utf8(table if table and not options.csv else to_markdown(overview(grades)))
    if options.csv:
        tell(f"Wrote {options.csv}")
    _warn(grades, is_for_lms=bool(table))


def _warn(grades: Grades, *, is_for_lms: bool = False) -> None:
    def tell_of(names: list[str], what: str) -> None:
        if names:
            more = [counted(len(names) - MOST_NAMED, "other")] if len(names) > MOST_NAMED else []
            tell(f"{what}: {listed(names[:MOST_NAMED] + more)}.")

    students = grades.students
    copies = {course.lesson.id for each in students for course in each.courses if course.lesson.is_copy}
    tell_of(sorted(copies), "No points are given without your own copy of the lesson (--lesson FILE)")
    if grades.unsettled:
        tell(f"Still to be marked: {counted(grades.unsettled, 'answer')}.")
    if is_for_lms:
        tell_of(
            [each.name for each in students if each.log and not each.person], "Left out, as not on the roster"
        )
        tell_of([each.name for each in students if each.person and not each.log], "No log, so no grade")
        tell_of([each.name for each in students if each.person and each.problems], "Graded, but see Problems")


def _write_reports(grades: Grades, folder: Path, force: bool) -> None:
    names = file_names(grades.students).values()
    for name in names:
        refuse_to_replace(folder / f"{name}.md", force)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, blocks in reports(grades):
        write_new(folder / f"{name}.md", to_markdown(blocks), replace=force)
    tell(f"Wrote {counted(len(names), 'report')} in {folder}")


def give(options: Namespace) -> None:
    folder = ClassFolder.at(options.folder)
    grades = read_grades(options, [folder.path], folder)
    folder.set_up()
    delivery = give_back(grades, folder)
    if not any(vars(delivery).values()):
        raise Refusal("Nobody has a log yet, so there is nothing to return.")
    if delivery.seats:
        tell(f"Returned to {counted(delivery.seats, 'seat')}.")
    if delivery.accounts:
        tell(f"Returned to {counted(delivery.accounts, 'account')}, each beside its hand-in.")
    if delivery.files:
        tell(f"Wrote {counted(delivery.files, 'file')} for you to send, in {folder.returned_path}")
    _warn(grades)
