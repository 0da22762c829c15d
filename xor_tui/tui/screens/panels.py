"""The main screen's panels: which of them a card needs, and how they share the window."""

from textual.widget import Widget
from textual.widgets import Input

from xor_tui.actions.ui import Card
from xor_tui.lab.moments import Composing, Home, Onward, Predicting, Seeing
from xor_tui.text import Line, fit, one_line, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.table_content import MOST_ROWS_IN_SIGHT
from xor_tui.tui.widgets.box import Box
from xor_tui.tui.widgets.card_text import CardText
from xor_tui.tui.widgets.entry import Entry
from xor_tui.tui.widgets.heading import HeadingBar
from xor_tui.tui.widgets.history import History
from xor_tui.tui.widgets.knobs import Knobs
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.tui.widgets.plot import PlotPanel
from xor_tui.tui.widgets.sheet import Sheet
from xor_tui.tui.widgets.writing import Writing
from xor_tui.views.documents.blocks import to_lines
from xor_tui.views.faces.face import Face
from xor_tui.views.faces.step import differences
from xor_tui.views.formulas import network_blocks
lazy from xor_tui.tui.widgets.diagram import DiagramPanel

DESK_COLUMNS, CARD_COLUMNS, HOME_COLUMNS, WIDEST_BESIDE, WIDEST_ALONE = 40, 44, 46, 60, 80
HELP_ROWS = 3
TALL = 34  # a window of this many rows has room for the formulas
LARGEST_NETWORK = 20  # weights and biases, for its formulas to be shown
LEAST_TEXT, LEAST_FIELD, LEAST_KNOBS, LEAST_HISTORY, STEADY_BELOW = 4, 3, 4, 3, 3  # in rows, with any title
MOST_FIELD, MOST_ESSAY, MOST_HISTORY, MOST_MESSAGE = 5, 12, 9, 5


class Panels:
    def __init__(self, controller: Controller) -> None:
        self.controller, self.lab = controller, controller.lab
        self.heading, self.text, self.entry = HeadingBar(controller), CardText(controller), Entry()
        self.entry.select_on_focus = False  # or the next letter would replace what was kept
        self.knobs, self.writing = Knobs(controller), Writing(controller)
        self.below, self.history = Lines(controller, id="below"), History(controller)
        self.plot, self.sheet, self._note = (
            PlotPanel(controller),
            Sheet(controller),
            Lines(controller, id="note"),
        )
        self.diagram: DiagramPanel | None = None
        column = self.text, self.entry, self.knobs, self.writing, self.below, self.history
        self._left = Box(*column, id="left")
        self._upper = Box(self._left, self.plot, id="upper")
        self._table = Box(self._note, self.sheet, id="table")
        self.rows = self.heading, self._upper, self._table
        self._step: object = None

    def begin(self, card: Card) -> None:
        """A new moment."""
        now = self.lab.now
        self.text.begin(card)
        with self.entry.prevent(Input.Changed):
            self.entry.value = self.lab.remembered(card.draft) if card.draft else ""
        self.entry.cursor_position = len(self.entry.value)
        if (step := (now.lesson.id, now.step.id, now.run_goal)) != self._step:
            self._step = step
            self.knobs.begin()
            self.sheet.go_to(None, is_guessing=False)

    def in_tab_order(self, card: Card) -> list[Widget]:
        if not card.at_desk:
            return [self.entry] if card.entry else [self.text, *[self.writing] * bool(card.field)]
        is_answered_elsewhere = isinstance(self.lab.moment, Composing | Predicting) or (
            card.has_knobs and not self.diagram and self.lab.now.leading
        )
        is_there: dict[Widget, object] = {
            self.diagram or self.text: self.diagram or self.text.has_more or not is_answered_elsewhere,
            self.knobs: self.knobs.display,
            self.writing: self.writing.display,
            self.sheet: self.sheet.content.rows,
            self.plot: self.plot.display and self.plot.can_focus,
            self.history: self.history.display,
        }
        return [each for each in is_there if is_there[each]]

    def arrange(self, card: Card, face: Face) -> None:
        window = self.heading.app.size
        width, height = max(80, window.width), max(23, window.height)
        self.heading.below = [self._bench_line(width)] if self.diagram else []
        self.heading.follow()
        _size(self.heading, 1 + len(self.heading.below))
        # The bench's diagram needs the whole window, so it shows only while it has the focus.
        is_editing = bool(self.diagram and self.diagram.screen.focused is self.diagram)
        self._upper.display = not is_editing
        if self.diagram:
            self.diagram.display = is_editing
        if self.diagram and is_editing:
            self._table.display = False
            self.diagram.follow()
            return
        has_room = not face.is_wide or width >= WIDEST_ALONE + DESK_COLUMNS
        self.plot.aim(face.figure if has_room else None, is_at_desk=card.at_desk)
        columns = self._columns(card, width) if self.plot.display and not face.is_wide else WIDEST_ALONE
        if self._left.styles.width is None or self._left.styles.width.cells != columns:
            self._left.styles.width = columns
        rows = height - 2 - len(self.heading.below) - self._arrange_table(card, height)
        self._arrange_left(card, face, columns - 2, rows, is_tall=height >= TALL)
        self.plot.follow_at(width - columns, rows - 1)

    def _columns(self, card: Card, width: int) -> int:
        is_list = isinstance(self.lab.moment, Home | Onward)
        least = DESK_COLUMNS if card.at_desk else HOME_COLUMNS if is_list else CARD_COLUMNS
        return min(max(least, 2 * width // 5), WIDEST_BESIDE)

    def _arrange_table(self, card: Card, height: int) -> int:
        """Without the focus it needs no cursor, so it is shown as the lines that any page would show."""
        if card.at_desk:
            self.sheet.follow()
        content = self.sheet.content
        self._table.display = card.at_desk and bool(content.title or content.note or content.rows)
        if not self._table.display:
            return 0
        most = 5 if self.diagram else max(MOST_ROWS_IN_SIGHT + 1 if content.header else 6, height // 4)
        rows = min(len(content.note) + len(content.lines), most)
        self._note.show([*content.note, *([] if self.sheet.display else content.lines)][:rows])
        _size(self._note, len(self._note.lines))
        return _size(self._table, 1 + rows)

    def _arrange_left(self, card: Card, face: Face, width: int, rows: int, *, is_tall: bool) -> None:
        """Each panel gets the least that it can do with. What is left goes to the field, then the history."""
        now, is_essay = self.lab.now, isinstance(self.lab.moment, Composing)
        self.text.display, self.entry.display = not self.diagram, bool(card.entry)
        self.knobs.display = (card.has_knobs or isinstance(self.lab.moment, Seeing)) and bool(now.controls)
        self.writing.display, self.text.caption = bool(card.field), face.title
        below = self._below(face, width, with_formulas=is_tall and card.at_desk)
        is_comparing = (
            len(now.runs) > (now.lesson.baseline == "previous" and not self.diagram) and not now.step.live
        )
        runs = len(now.course.runs) if card.at_desk and (is_essay or is_comparing) else 0
        history = min(runs + 1, LEAST_HISTORY) if runs > (not self.diagram) else 0
        knobs = self.knobs.follow_at(width + 2) + 1 if self.knobs.display else 0
        field = LEAST_FIELD if card.field else 0
        rows -= bool(card.entry) + field + len(below)
        if self.text.display:
            # What is said under live settings changes its length, and must not move them.
            reserve = max(0, STEADY_BELOW - len(below)) if now.follows and card.has_knobs else 0
            room = max(rows - knobs, min(LEAST_TEXT, rows - min(knobs, LEAST_KNOBS))) - 1
            rows -= _size(self.text, 1 + self.text.lay_out(face, width, room, history + reserve))
        rows -= _size(self.knobs, min(knobs, rows - (history if self.diagram else 0)))
        if below and rows > history + 1 and not self.diagram:
            below, rows = ([[], *below] if self.knobs.display or card.entry else below) + [[]], rows - 2
        self.below.show(below)
        _size(self.below, len(below))
        if card.field:
            self.writing.write_in(card.field, is_essay=is_essay)
            most = MOST_ESSAY if is_essay else MOST_FIELD
            wanted = min(runs + 1, rows // 2 + 1) if history else 0
            rows -= _size(self.writing, max(field, min(most, field + rows - wanted))) - field
        self.history.display = bool(history) and rows > 1
        if self.history.display:
            self.history.follow_at(width)
            _size(self.history, min(rows, MOST_HISTORY, runs + 1))

    def _below(self, face: Face, width: int, *, with_formulas: bool) -> list[Line]:
        lines = to_lines(face.below, width)
        if (said := self._said()) and not self.diagram:
            lines = wrap(one_line(said[0]), width, said[1])[:MOST_MESSAGE] + lines * (said[1] != "wrong")
        if self.diagram and (told := self.knobs.help):  # the bench's settings have no text to explain them
            lines = wrap(told, width, "dim")[:HELP_ROWS]
            lines += [[]] * (HELP_ROWS - len(lines))
        now = self.lab.now
        given = now.experiment.given if with_formulas and now.experiment else None
        if given and given.network.size <= LARGEST_NETWORK and not self.diagram:
            lines += [[], *to_lines(network_blocks(given.network, given.data, 6), width), []]
        return lines

    def _said(self) -> tuple[str, str] | None:
        if self.controller.message or not (problem := self.lab.saving.problem):
            return self.controller.message
        return f"Not saved: {problem}. Retrying. Ctrl+O still gives your report.", "wrong"

    def _bench_line(self, width: int) -> Line:
        now = self.lab.now
        told = "Training has not finished. A change now abandons it." * self.lab.has_unfinished_training
        text, style = self._said() or (told or differences(now) or now.step.task, "")
        return fit([(f" {one_line(text)}", style)], width)

    def follow_focus(self) -> None:
        focused = self.heading.screen.focused
        for panel in (self.knobs, self.writing, self.history, self.plot, self.diagram):
            if panel and panel.display and panel.is_attached:
                entitle(panel, self.controller, panel.caption, is_focused=panel is focused)
        entitle(self.text, self.controller, self.text.caption)
        entitle(self._table, self.controller, self.sheet.caption, is_focused=self.sheet is focused)

    def is_of_table(self, widget: Widget | None) -> bool:
        return widget in (self._note, self._table) and bool(self.sheet.content.rows)


def _size(widget: Widget, rows: int) -> int:
    """Setting a height lays the screen out again, even if it is the same."""
    if widget.styles.height is None or widget.styles.height.cells != rows:
        widget.styles.height = rows
    return rows
