"""`xor-tui collect` and `xor-tui return`."""

import gc
from argparse import Namespace
from pathlib import Path

from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.gradebook import gradebook
from xor_tui.classroom.grading.lms import Export
from xor_tui.classroom.grading.overview import overview
from xor_tui.classroom.grading.returning import file_names, give_back, reports
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.grading.term import Term, begun, read_class
from xor_tui.cli.output import print_json, print_utf8, refuse_to_replace, tell
from xor_tui.errors import Refusal
from xor_tui.files import write_new
from xor_tui.lessons.loader import find_lesson
from xor_tui.model.numbers import counted
from xor_tui.text import listed
from xor_tui.views.documents.markdown import to_markdown

MOST_NAMED = 5


def read_term(options: Namespace, paths: list[Path], folder: ClassFolder | None) -> Term:
    names = options.masters or filter(None, [options.lesson])
    lessons = list({lesson.id: lesson for lesson in map(find_lesson, names)}.values())
    gc.disable()  # the logs live to the end, so the collector would walk them for nothing
    term = read_class(paths, folder, options.roster, lessons, options.assignment)
    gc.freeze()
    gc.enable()
    if notice := term.marks.journal.take_notice():
        tell(notice)
    return term


def _entry(term: Term, student: Student) -> dict[str, object]:
    points = term.points(student)
    return {
        "name": student.name,
        "typed_name": student.typed_name,
        "file": student.file,
        "absent": student.is_absent,
        "runs": student.runs,
        "steps_met": {course.lesson.id: course.steps_met for course in student.courses},
        "points": points.total,
        "points_for": points._asdict(),
        "assignments": {
            each.title: {"points": each.points(student).total, "late_points": each.late_points(student)}
            for each in term.grades
        },
        "problems": student.problems,
        "not_checkable": student.not_checkable,
    }


def collect(options: Namespace) -> None:
    refuse_to_replace(options.csv, options.force)
    if options.lms and options.json and not options.csv:
        raise Refusal("With both --lms and --json, name the grades' file with --csv FILE.")
    folders = [ClassFolder.at(path) for path in options.paths if path.is_dir()]
    term = read_term(options, options.paths, next((each for each in folders if each.is_set_up), None))
    export = Export(term) if options.lms else None
    table = getattr(export, options.lms)() if export else ""
    if options.reports:
        _write_reports(term, options.reports, options.force)
    if options.csv:
        write_new(options.csv, table or gradebook(term), replace=options.force)
    if options.json:
        entries = [_entry(term, student) for student in term.students]
        print_json({"students": entries, "points_possible": term.possible})
    else:
        print_utf8(table if table and not options.csv else to_markdown(overview(term)))
    if options.csv:
        tell(f"Wrote {options.csv}")
    _warn(term)
    if export:
        _warn_of_export(term, export, options.lms)


def _tell_of(names: list[str], what: str) -> None:
    if names:
        more = [counted(len(names) - MOST_NAMED, "other")] if len(names) > MOST_NAMED else []
        tell(f"{what}: {listed(names[:MOST_NAMED] + more)}.")


def _warn(term: Term) -> None:
    copies = [lesson.id for lesson in begun(term.students) if lesson.is_copy]
    _tell_of(copies, "No points are given without your own copy of the lesson (--lesson FILE)")
    for grades in term.grades:
        if unsettled := sum(map(grades.unsettled, term.students)):
            tell(f"Still to be marked: {counted(unsettled, 'answer')}, in {grades.title}.")
        late = [each.name for each in term.students if grades.late_points(each)]
        _tell_of(late, f"Late work is not counted in {grades.title}")


def _warn_of_export(term: Term, export: Export, lms: str) -> None:
    groups = {
        "Left out, as not on the roster": [each for each in term.students if each.log and not each.person],
        "Left out, with no work to grade": export.ungraded,
        "Left out, with work for only some columns (export each with --assignment)": export.partly_graded,
        "Graded, but see Problems": [each for each in term.students if each.person and each.problems],
    }
    for what, students in groups.items():
        _tell_of([each.name for each in students], what)
    _tell_of(
        [each.title for each in term.grades if each not in export.columns], "No column, as nobody has begun"
    )
    for advice in export.maxima(lms):
        tell(advice)


def _write_reports(term: Term, folder: Path, force: bool) -> None:
    names = file_names(term.students).values()
    for name in names:
        refuse_to_replace(folder / f"{name}.md", force)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, blocks in reports(term):
        write_new(folder / f"{name}.md", to_markdown(blocks), replace=force)
    tell(f"Wrote {counted(len(names), 'report')} in {folder}")


def give(options: Namespace) -> None:
    folder = ClassFolder.at(options.folder)
    term = read_term(options, [folder.path], folder)
    folder.set_up()
    delivery = give_back(term, folder)
    folder.hand_over()
    if not any(vars(delivery).values()):
        raise Refusal("Nobody has a log yet, so there is nothing to return.")
    if delivery.seats:
        tell(f"Returned to {counted(delivery.seats, 'seat')}.")
    if delivery.accounts:
        tell(f"Returned to {counted(delivery.accounts, 'account')}, each beside its hand-in.")
    if delivery.files:
        tell(f"Wrote {counted(delivery.files, 'file')} for you to send, in {folder.returned_path}")
    _tell_of(
        sorted(delivery.withheld), "Kept back where it is not yet open, or holds answers and is not yet due"
    )
    _warn(term)
