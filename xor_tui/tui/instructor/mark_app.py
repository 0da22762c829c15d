"""`xor-tui mark`: the question, the model answer, and one answer after another."""

from collections.abc import Callable
from functools import lru_cache, partial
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
from xor_tui.classroom.grading.returning import checked_report
from xor_tui.text import USER, Line, fit, one_line
from xor_tui.tui.instructor.class_app import ClassApp, apart
from xor_tui.tui.painter import Painter
from xor_tui.tui.widgets.entry import Entry
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.tui.widgets.options import Options
from xor_tui.views.documents.blocks import to_lines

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
        self._draft = ""  # the key under which the entry's text is kept
        self._entry.select_on_focus = False  # or the next letter would replace what was kept
        self._in_view: object = None
        self._page, self._is_on_page = Lines(painter, id="student"), bool(marking.only)
        self._work_lines = lru_cache(maxsize=1)(
            lambda student, width: to_lines(checked_report(student), width)
        )

    @override
    def compose(self) -> ComposeResult:
        yield self._top
        with self._desk:
            with self._lists:
                yield from (self._list, self._names)
            with self._paper:
                yield from (self._question, self._answer, self._comments, self._points)
        yield from (self._page, self._entry, self._keys)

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
        self._is_on_page = self._is_on_page or not self.marking.questions
        self._show_top(width)
        self._entry.display = self._entry.can_focus = self._on_entry is not None
        self._keys.offer(self._offered_keys())
        self._page.display = self._is_on_page
        self._desk.display = not self._is_on_page
        if self._is_on_page:
            entitle(self._page, self.painter, "Points and work")
            points = to_lines(view.student_blocks(self.marking), min(LONGEST_LINE, width - 3))
            self._page.show([*points, [], *self._work_lines(self.marking.student, width - 3)])
            return
        self._desk.set_class(is_wide, "-wide")
        self._lists.display = is_wide or self._is_listing
        self._paper.display = is_wide or not self._is_listing
        self._names.display = is_wide
        self._list.can_focus = self._is_listing
        if self._lists.display:
            self._show_lists(LIST_WIDTH if is_wide else width)
        self._show_paper(min(LONGEST_LINE, width - (LIST_WIDTH + 1 if is_wide else 0) - 3))

    def _show_top(self, width: int) -> None:
        marking, journal = self.marking, self._journal
        state = ("NOT SAVED", "wrong") if journal.problem else (f"{journal.status:6}", "dim")
        subject = marking.student.name if self._is_on_page else marking.written.title
        title = [(one_line(subject), f"{USER} title"), (f" · {one_line(marking.grades.title)}", "dim")]
        below: Line = []
        if journal.problem:
            below = [(f"Not saved: {journal.problem}. Retrying.", "wrong")]
        elif self.message:
            below = [(one_line(self.message[0]), self.message[1])]
        elif not self._is_on_page:
            below = view.progress_line(marking, 20)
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
            self._comments: ("Comments", view.comment_lines(marking, width, is_typing=bool(self._on_entry))),
        }
        for panel, (title, lines) in panels.items():
            entitle(panel, self.painter, title)
            panel.show(lines)
        for panel in (self._question, self._comments):
            panel.styles.height = len(panel.lines) + 1
        self._points.show(view.points_lines(marking))
        self._points.styles.height = len(self._points.lines) + 1
        if self._in_view is not marking.written:
            self._in_view = marking.written
            for panel in (self._answer, self._page):
                panel.scroll_home(animate=False, immediate=True)

    def _offered_keys(self) -> list[tuple[str, str]]:
        marking = self.marking
        if self._on_entry:
            return [("Enter", "keep it"), ("Esc", "cancel")]
        if self._is_listing:
            return [("↑↓", "choose"), ("Enter", "open"), ("Esc", "back"), ("q", "quit")]
        if self._is_rewording:
            return [("a-p", "the comment to reword"), ("Esc", "cancel")]
        others = [("t", "assignment")] * (len(marking.assignments) > 1)
        if self._is_on_page:
            back = [("Esc", "answers")] * bool(marking.questions)
            return [("Enter", "adjust the total"), ("↑↓", "scroll"), *back, *others, ("q", "quit")]
        keys = [(f"0-{worth}", "points")] if (worth := marking.grades.worth(marking.written)) else []
        keys += [("Enter", "comment"), ("←→", "answer"), ("Tab", "question"), ("s", "student"), *others]
        keys += [("q", "quit"), ("r", "reword"), ("Esc", "list"), ("Backspace", "unmark")]
        return [*keys, ("↑↓", "scroll the answer"), ("PgUp PgDn", "scroll the rest")]

    def on_key(self, event: events.Key) -> None:
        if event.key == "q" and not self._on_entry:
            self.exit()
        if self._on_entry or self._is_listing or event.key == "escape":
            return
        acts = self._page_acts() if self._is_on_page else self._answer_acts()
        acts |= {
            "s": partial(setattr, self, "_is_on_page", not self._is_on_page),
            "t": self.marking.next_assignment,
        }
        self._is_rewording = False
        if event.key in acts:
            event.prevent_default()  # or the Enter that opens the entry would also submit it
        self.attempt(acts.get(event.key, do_nothing))

    def _page_acts(self) -> dict[str, Callable[[], object]]:
        marking, page = self.marking, self.size.height - 5
        rows = {"up": -1, "down": 1, "pageup": -page, "pagedown": page}
        adjustment = marking.grades.adjustment(marking.student)
        acts = {key: partial(self._scroll, count, self._page) for key, count in rows.items()}
        return {**acts, "enter": partial(self._ask, marking.draft_key(None), adjustment, marking.adjust)}

    def _answer_acts(self) -> dict[str, Callable[[], object]]:
        marking = self.marking
        acts: dict[str, Callable[[], object]] = {
            "left": partial(marking.move, -1),
            "right": partial(marking.move, 1),
            "backspace": partial(marking.give, None),
            "enter": partial(self._ask, marking.draft_key(marking.written), "", marking.add_comment),
            "r": partial(setattr, self, "_is_rewording", True),
            "up": partial(self._scroll, -1, self._answer),
            "down": partial(self._scroll, 1, self._answer),
            "pageup": partial(self._scroll, -3, self._question, self._comments),
            "pagedown": partial(self._scroll, 3, self._question, self._comments),
        }
        acts |= {str(points): partial(marking.give, points) for points in range(10)}
        return acts | {
            letter: partial(self._use_comment, letter, self._is_rewording) for letter in COMMENT_KEYS
        }

    def _scroll(self, rows: int, *panels: Lines) -> None:
        for panel in panels:
            panel.scroll_relative(y=rows, animate=False, immediate=True)

    def _use_comment(self, letter: str, is_rewording: bool) -> None:
        comment = self.marking.comment_at(letter)
        if is_rewording:
            draft = self.marking.draft_key(self.marking.question[0], comment)
            self._ask(draft, comment, partial(self.marking.reword, comment))
        else:
            self.marking.toggle(comment)

    def _ask(self, draft: str, text: str, then: Callable[[str], object]) -> None:
        self._draft, self._on_entry, text = draft, then, self._journal.text(draft).replace("\n", " ") or text
        self.follow()
        self._entry.value, self._entry.cursor_position = text, len(text)
        title = "Adjust the total, as in: +1 the server was down" if self._is_on_page else "Comment"
        entitle(self._entry, self.painter, title, is_focused=True)
        self.screen.set_focus(self._entry)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._on_entry:
            self.attempt(partial(self._journal.write, self._draft, event.value))

    def _close(self) -> None:
        if self._on_entry:
            self._journal.write(self._draft, "")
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
        if not (self._on_entry or self._is_on_page):
            self._close()
            self.attempt(partial(self.marking.open, self.marking.number + direction))

    def action_escape(self) -> None:
        if self._on_entry or self._is_listing or self._is_rewording:
            self._close()
        elif self._is_on_page:
            self._is_on_page = False
        else:
            self._is_listing = True
            self.follow()
            self._list.highlighted = self.marking.number
            self.screen.set_focus(self._list)
        self.follow()
