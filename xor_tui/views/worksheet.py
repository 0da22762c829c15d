"""What is shown before a run: the givens, and a blank for each thing that can be guessed."""

from dataclasses import replace

from xor_tui.lab.current_step import CurrentStep
from xor_tui.text import USER
from xor_tui.views.documents.blocks import Table, TableCell
from xor_tui.views.kinds.presenter import Context, Worksheet
from xor_tui.views.presenters import presenter


def _without_unknowns(table: Table) -> Table:
    known = [place for place, (text, _) in enumerate(table.cells()[-1]) if text != "?"]
    return Table(
        [table.header[place] for place in known], [[row[place] for place in known] for row in table.rows]
    )


def worksheet(now: CurrentStep, *, with_blanks: bool = True) -> Worksheet:
    if not now.experiment:
        return Worksheet("")
    title = f"run {now.course.number(now.baseline)}" if now.baseline else ""
    context = Context(now.baseline, title, now.lesson.neuron_symbols(now.step))
    sheet = presenter(now.experiment).worksheet(context)
    if not with_blanks:
        return replace(sheet, table=sheet.table and _without_unknowns(sheet.table), blanks={})
    sheet = replace(sheet, questions=[each for each in now.guessables if not each.row])
    if not sheet.table:
        return sheet
    blanks = {place: each for place, each in sheet.blanks.items() if each in now.guessables}
    sheet = replace(sheet, blanks=blanks)
    assert sheet.table
    rows: list[list[TableCell]] = [list(row) for row in sheet.table.rows]
    for (row, column), blank in sheet.blanks.items():
        typed = now.guesses.get(blank.fact)
        rows[row][column] = (typed, USER) if typed else ("_", "dim")
    return replace(sheet, table=Table(sheet.table.header, rows))
