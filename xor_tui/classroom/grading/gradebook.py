"""A row per student, for a spreadsheet."""

import csv
import io

from xor_tui.classroom.grading.overview import reached
from xor_tui.classroom.grading.term import Term
from xor_tui.text import visible

EXCEL_CELL = 32_000


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    text = visible(cell)
    text = text if len(text) <= EXCEL_CELL else text[:EXCEL_CELL] + " [cut; the overview has it all]"
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def to_csv(rows: list[list[str]]) -> str:
    text = io.StringIO()
    # Every cell is quoted, so that a semicolon cannot start a new one where that is the separator.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([map(_as_text, row) for row in rows])
    return text.getvalue()


def gradebook(term: Term) -> str:
    rows = []
    for student in term.students:
        points = term.points(student)
        row = {
            "name": student.name,
            "file": student.file,
            "runs": str(student.runs),
            "problems": " ".join(student.problems),
            "points": str(points.total),
            "points possible": str(term.possible),
            "points: steps": str(points.steps),
            "points: check-outs": str(points.check_outs),
            "points: writing": str(points.writing),
            "typed name": student.typed_name,
        }
        for grades in term.grades:
            column = f"{grades.title} (assignment)" if grades.title in row else grades.title
            row[column] = str(grades.points(student).total) if grades.has_grade(student) else ""
            if grades.assignment.due:
                row[f"{column}: late points"] = str(grades.late_points(student))
        for course in student.courses:
            lesson = course.lesson
            row |= {
                f"{lesson.id}: step reached": str(reached(course)),
                f"{lesson.id}: steps met": str(course.steps_met),
            }
            for field in [
                *(each for step in lesson.steps for each in course.questions(step)),
                *course.explanation,
            ]:
                name = field.key.removeprefix(course.key("")).removeprefix("steps/")
                submitted = None if field.choices else course.submitted(field.key)
                row[f"{lesson.id}: {name}"] = submitted.given if submitted else course.text(field.key)
        rows.append(row)
    header = list(dict.fromkeys(name for row in rows for name in row))
    # Excel reads UTF-8 only after a BOM.
    return "\ufeff" + to_csv([header, *([row.get(name, "") for name in header] for row in rows)])
