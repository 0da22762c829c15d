"""`xor-tui mark`: the question, the model answer, and one answer after another."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, override

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.driver import Driver
from textual.widgets import Input, OptionList

from xor_tui.actions.ui import do_nothing
from xor_tui.classroom.grading import marking_view as view
from xor_tui.classroom.grading.marking_queue import COMMENT_KEYS, Marking
from xor_tui.text import Line, fit, one_line
from xor_tui.tui.instructor.class_app import ClassApp, apart
from xor_tui.tui.painter import Painter
from xor_tui.tui.widgets.entry import Entry
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.tui.widgets.options import Options

WIDE = 130
LIST_WIDTH = 52
LONGEST_LINE = 100  # prose is hard to read in longer ones
CATCH_UP_SECONDS = 3


class MarkApp(ClassApp):
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "question(1)", priority=True),
        Binding("shift+tab", "question(-1)", priority=True),
        Binding("escape", "escape"),
    ]

    def __init__(self, marking: Marking, painter: Painter, driver: type[Driver] | None) -> None:
        super().__init__(painter, driver)
        self.marking, self._journal = marking, marking.marks.journal
        self._top, self._question, self._answer, self._comments, self._points = (
            Lines(painter, id=name) for name in ("top", "question", "answer", "comments", "points")
        )
        self._list, self._entry, self._keys = Options(painter), Entry(), KeyLine(painter)
        self._names, self._desk = Lines(painter, id="names"), Horizontal(id="desk")
        self._lists, self._paper = Vertical(id="lists"), Vertical(id="paper")
        self._is_listing = self._is_rewording = False
        self._on_entry: Callable[[str], object] | None = None
        self._in_view = (-1, -1)

    @override
    def compose(self) -> ComposeResult:
        yield self._top
        with self._desk:
            with self._lists:
                yield from (self._list, self._names)
            with self._paper:
                yield from (self._question, self._answer, self._comments, self._entry, self._points)
        yield self._keys

    def on_mount(self) -> None:
        self._journal.on_save = partial(self.call_later, self.attempt)
        self.set_interval(CATCH_UP_SECONDS, lambda: self.attempt(self._journal.catch_up))
        self.follow()

    @override
    def follow(self) -> None:
        if notice := self._journal.take_notice():
            self.message = notice, "wrong"
        width = max(80, self.size.width)
        is_wide = width >= WIDE
        self._show_top(width)
        self._desk.set_class(is_wide, "-wide")
        self.set_shown(self._lists, is_wide or self._is_listing)
        self.set_shown(self._paper, is_wide or not self._is_listing)
        self.set_shown(self._names, is_wide)
        self._list.can_focus = self._is_listing
        if self._lists.display:
            self._show_lists(LIST_WIDTH if is_wide else width)
        self._show_paper(min(LONGEST_LINE, width - (LIST_WIDTH + 1 if is_wide else 0) - 3))
        self._keys.offer(self._offered_keys())

    def _show_top(self, width: int) -> None:
        marking, journal = self.marking, self._journal
        title = [(view.question_title(marking.question), "title")]
        title.append((f" · question {marking.number + 1} of {len(marking.questions)}", "dim"))
        state = ("NOT SAVED", "wrong") if journal.problem else (f"{journal.status:6}", "dim")
        below: Line = view.progress_line(marking, marking.question, 20)
        if journal.problem:
            below = [(f"Not saved: {journal.problem}. Retrying.", "wrong")]
        elif self.message:
            below = [(one_line(self.message[0]), self.message[1])]
        elif marking.settled(marking.question) == len(marking.question.answers):
            below.append((" marked. Tab goes on; xor-tui return gives it back.", ""))
        else:
            below.append((" marked", ""))
        self._top.show([apart(title, [state], width), fit([(" ", ""), *below], width)])

    def _show_lists(self, width: int) -> None:
        marking = self.marking
        self._lists.styles.width = width
        entitle(self._list, self.painter, "Questions", is_focused=self._is_listing)
        highlighted = self._list.highlighted if self._is_listing else marking.number
        self._list.show(view.question_list(marking, width - 4, is_choosing=self._is_listing), highlighted)
        rows = self.size.height - 3
        listed = min(len(marking.questions) + 2, rows // 2) if self._names.display else rows
        self._list.styles.height = listed
        entitle(self._names, self.painter, "Answers")
        self._names.show(view.answer_list(marking, width - 3, rows - listed - 1))

    def _show_paper(self, width: int) -> None:
        marking = self.marking
        panels = {
            self._question: ("Question", view.question_lines(marking, width)),
            self._answer: (view.answer_title(marking), view.answer_lines(marking, width)),
            self._comments: ("Comments", view.comment_lines(marking, width)),
        }
        for panel, (title, lines) in panels.items():
            entitle(panel, self.painter, title)
            panel.show(lines)
        for panel in (self._question, self._comments):
            panel.styles.height = len(panel.lines) + 1
        self._points.show([view.points_line(marking)])
        self._entry.display = self._entry.can_focus = self._on_entry is not None
        if self._in_view != (marking.number, marking.place):
            self._in_view = marking.number, marking.place
            self._answer.scroll_home(animate=False, immediate=True)

    def _offered_keys(self) -> list[tuple[str, str]]:
        if self._on_entry:
            return [("Enter", "keep the comment"), ("Esc", "cancel")]
        if self._is_listing:
            return [("↑↓", "choose"), ("Enter", "open"), ("Esc", "back"), ("q", "quit")]
        if self._is_rewording:
            return [("a-p", "the comment to reword"), ("Esc", "cancel")]
        keys = [(f"0-{self.marking.grades.writing_points}", "points"), ("Enter", "comment"), ("←→", "answer")]
        keys += [("Tab", "question"), ("r", "reword"), ("q", "quit"), ("Esc", "list")]
        return [*keys, ("Backspace", "unmark"), ("↑↓", "scroll the answer"), ("PgUp PgDn", "scroll the rest")]

    def on_key(self, event: events.Key) -> None:
        key, marking = event.key, self.marking
        if key == "q" and not self._on_entry:
            self.exit()
        if self._on_entry or self._is_listing or key == "escape":
            return
        acts: dict[str, Callable[[], object]] = {
            "left": partial(marking.move, -1),
            "right": partial(marking.move, 1),
            "backspace": partial(marking.give, None),
            "enter": partial(self._ask, "", marking.add_comment),
            "r": partial(setattr, self, "_is_rewording", True),
            "up": partial(self._scroll, -1, self._answer),
            "down": partial(self._scroll, 1, self._answer),
            "pageup": partial(self._scroll, -3, self._question, self._comments),
            "pagedown": partial(self._scroll, 3, self._question, self._comments),
        }
        acts |= {str(points): partial(marking.give, points) for points in range(10)}
        acts |= {letter: partial(self._use_comment, letter, self._is_rewording) for letter in COMMENT_KEYS}
        self._is_rewording = False
        if key in acts:
            event.prevent_default()  # or the Enter that opens the entry would also submit it
        self.attempt(acts.get(key, do_nothing))

    def _scroll(self, rows: int, *panels: Lines) -> None:
        for panel in panels:
            panel.scroll_relative(y=rows, animate=False, immediate=True)

    def _use_comment(self, letter: str, is_rewording: bool) -> None:
        comment = self.marking.comment_at(letter)
        if is_rewording:
            self._ask(comment, partial(self.marking.reword, comment))
        else:
            self.marking.toggle(comment)

    def _ask(self, text: str, then: Callable[[str], object]) -> None:
        self._on_entry = then
        self.follow()
        self._entry.value, self._entry.cursor_position = text, len(text)
        self.screen.set_focus(self._entry)

    def _close(self) -> None:
        self._on_entry, self._is_listing, self._is_rewording = None, False, False
        self.screen.set_focus(None)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        def keep() -> None:
            if self._on_entry:
                self._on_entry(event.value)
                self._close()

        self.attempt(keep)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._close()
        self.attempt(partial(self.marking.open, event.option_index))

    def action_question(self, direction: int) -> None:
        if not self._on_entry:
            self._close()
            self.attempt(partial(self.marking.open, self.marking.number + direction))

    def action_escape(self) -> None:
        if self._on_entry or self._is_listing or self._is_rewording:
            self._close()
        else:
            self._is_listing = True
            self.follow()
            self._list.highlighted = self.marking.number
            self.screen.set_focus(self._list)
        self.follow()
