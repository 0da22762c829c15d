"""A row per student, for a spreadsheet."""

import csv
import io

from xor_tui.classroom.overview import reached
from xor_tui.classroom.students import Student
from xor_tui.text import visible

EXCEL_CELL = 32_000


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    text = visible(cell)
    text = text if len(text) <= EXCEL_CELL else text[:EXCEL_CELL] + " [cut; the overview has it all]"
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def gradebook(students: list[Student]) -> str:
    rows = []
    for student in students:
        row = {
            "name": student.name,
            "file": str(student.path),
            "runs": str(student.runs),
            "problems": " ".join(student.problems),
        }
        for course in student.courses:
            lesson = course.lesson
            row |= {
                f"{lesson.id}: step reached": str(reached(course)),
                f"{lesson.id}: steps met": str(course.steps_met),
            }
            fields = [
                *(field for step in lesson.steps for field in course.questions(step)),
                *course.explanation,
            ]
            row |= {
                f"{lesson.id}: {field.key.removeprefix(course.key('')).removeprefix('steps/')}": course.text(
                    field.key
                )
                for field in fields
            }
        rows.append({name: _as_text(cell) for name, cell in row.items()})
    text = io.StringIO()
    # Every cell is quoted, so that a semicolon cannot start a new one where that is the separator.
    writer = csv.DictWriter(
        text, list(dict.fromkeys(name for row in rows for name in row)), quoting=csv.QUOTE_ALL
    )
    writer.writeheader()
    writer.writerows(rows)
    return "\ufeff" + text.getvalue()  # Excel reads UTF-8 only after a BOM
