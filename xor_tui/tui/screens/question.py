"""One question after another: text on the left, its figure on the right, and the answer under the text."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, override

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from xor_tui.actions.ui import Card
from xor_tui.errors import LabError
from xor_tui.text import Line, fit, line_width, one_line, packed, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import Dialog
from xor_tui.tui.widgets.entry import Entry
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.tui.widgets.panel import Keys
from xor_tui.views.documents.blocks import to_lines

LOOK_SECONDS = 0.5  # how often a waiting seat looks whether it may go on
NARROWEST_TEXT, WIDEST_TEXT = 43, 64


class QuestionScreen(Dialog):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "move(1)"),
        Binding("up,shift+tab", "move(-1)"),
        Binding("pagedown", "scroll(1)"),
        Binding("pageup", "scroll(-1)"),
        Binding("enter", "accept"),
    ]
    passes_chords = True
    is_animated = True  # it covers the lab, which need not follow meanwhile

    def __init__(self, controller: Controller, card: Card) -> None:
        super().__init__(controller)
        self._card, self._problem = card, ""
        self._cursor: int | None = None  # none at first, so that a stray Enter locks nothing
        self._option_rows: list[int | None] = []
        self._heading, self._keys = Lines(controller, id="place"), KeyLine(controller)
        self._text, self._figure = Lines(controller, id="asked"), Lines(controller, id="figure")
        self._entry, self._below = Entry(), Lines(controller, id="problem")
        self._entry.select_on_focus = False  # or the next letter would replace what was kept
        self._left = Vertical(self._text, self._entry, self._below, id="card")

    @override
    def compose(self) -> ComposeResult:
        yield from (self._heading, Horizontal(self._left, self._figure), self._keys)

    def on_mount(self) -> None:
        self.set_interval(LOOK_SECONDS, self._look_again)
        self.pose(self._card)

    def on_resize(self) -> None:
        self.controller.redraw()

    def pose(self, card: Card) -> None:
        self._card, self._problem, self._cursor = card, "", None
        if self.is_mounted or self._entry.is_attached:
            self._entry.display = bool(card.entry)
            with self._entry.prevent(Input.Changed):
                self._entry.value = self.lab.remembered(card.draft) if card.draft else ""
            self._entry.cursor_position = len(self._entry.value)
            self.set_focus(self._entry if card.entry else None)
            self._text.scroll_home(animate=False)

    def _look_again(self) -> None:
        if self._card.is_waiting and self.is_active:
            self._give(partial(self._card.then, ""))

    def _give(self, act: Callable[[], object]) -> None:
        """A refused answer stays in its place, with the reason under it."""

        def guarded() -> None:
            try:
                act()
            except LabError as error:
                if not self.is_active:
                    raise
                self._problem = str(error)

        if not self.controller.is_working:
            self.controller.attempt(guarded)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._card.draft and event.value == self._entry.value:
            self.lab.remember(self._card.draft, event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        card = self._card

        def submit() -> None:
            self.lab.remember(card.draft, "")
            try:
                card.then(event.value)
            except LabError:
                self.lab.remember(card.draft, event.value)
                raise

        if event.value.strip():
            self._give(submit)

    def on_key(self, event: events.Key) -> None:
        numbered = {str(number): each for number, each in enumerate(self._card.options, 1)}
        if event.character in numbered:
            event.stop()
            self._give(numbered[event.character].act)

    def on_click(self, event: events.Click) -> None:
        """A click only points at an option: a choice cannot be taken back."""
        row = event.y + self._text.scroll_offset.y
        if event.widget is self._text and row < len(self._option_rows):
            self._cursor = self._option_rows[row]
            self.controller.redraw()

    def action_accept(self) -> None:
        card = self._card
        if not card.options:
            self._give(partial(card.then, ""))
        elif self._cursor is not None:
            self._give(card.options[self._cursor].act)

    def action_move(self, by: int) -> None:
        if count := len(self._card.options):
            self._cursor = min(by, 0) % count if self._cursor is None else (self._cursor + by) % count
            self.controller.redraw()
            row = self._option_rows.index(self._cursor)
            self._text.scroll_to(y=max(0, row + 3 - self._text.size.height), animate=False)
        else:
            self._text.scroll_relative(y=by, animate=False)

    def action_scroll(self, by: int) -> None:
        self._text.scroll_relative(y=by * (self._text.size.height - 1), animate=False)

    @override
    def follow(self) -> None:
        card, controller = self._card, self.controller
        width, height = max(80, self.app.size.width), max(23, self.app.size.height) - 3
        share = min(max(NARROWEST_TEXT, 2 * width // 5), WIDEST_TEXT)
        left = share if card.face.figure else min(width - 2, WIDEST_TEXT + 12)
        problem = wrap(self._problem, left, "wrong")[:4] if self._problem else []
        room = height - len(problem) - bool(card.entry)
        lines = self._text_lines(left, room)
        self._left.styles.width = left + 2 if card.face.figure else width
        self._entry.styles.width = left
        self._text.styles.height, self._below.styles.height = min(len(lines), room), len(problem)
        self._text.show(lines)
        self._below.show(problem)
        entitle(self._left, controller, card.face.title, is_focused=True)
        self._draw(width - left - 3, height)
        self._heading.show([self._place(width)])
        more: Keys = (("↑↓", "scroll"),) if len(lines) > room and not card.options else ()
        self._keys.offer([("Esc", "back"), *self._card_keys(), *more])

    def _text_lines(self, width: int, room: int) -> list[Line]:
        card = self._card
        lines = [*to_lines(card.face.blocks, width), []]
        rows: list[int | None] = [None] * len(lines)
        for place, option in enumerate(card.options):
            is_here = place == self._cursor
            for row, line in enumerate(wrap(option.label, width - 4, "cursor" if is_here else "")):
                number = f"{'›' if is_here else ' '}{place + 1}  "
                lines.append([(" " * 4 if row else number, "key"), *line])
                rows.append(place)
        if card.entry:
            lines += wrap(f"Type {card.entry}:", width, "key")
        if len(lines) > room:  # the gaps between paragraphs go before anything has to scroll
            rows = [row for row, line in zip(rows, lines) if line]
            lines = [line for line in lines if line]
        self._option_rows = rows
        return lines

    def _draw(self, width: int, height: int) -> None:
        figure, look = self._card.face.figure, self.controller.look
        self._figure.display = bool(figure)
        if figure:
            key = packed(figure.key(look), width)
            lines = [*figure.draw(width, height - len(key), look), *key]
            margin = (" " * ((width - max(map(line_width, lines), default=0)) // 2), "")
            entitle(self._figure, self.controller, figure.title)
            self._figure.show([[margin, *line] for line in lines])

    def _place(self, width: int) -> Line:
        now = self.lab.now
        where = f" · {now.lesson.id}, step {now.step_number} of {len(now.lesson.steps)}"
        title = [(f" {one_line(now.step.title)}", "title"), (where, "dim")]
        if self._card.is_about_lesson:
            title = [(f" {one_line(now.lesson.title)}", "title"), (f" · {now.lesson.id}", "dim")]
        status = "NOT SAVED " if self.lab.saving.problem else ""
        return [*fit(title, width - len(status)), (status, "wrong")]

    def _card_keys(self) -> Keys:
        card = self._card
        if self.controller.is_working:
            return (("...", "working"),)
        if card.options:
            return (f"1-{len(card.options)}", "choose"), ("↑↓", "move"), ("Enter", "choose")
        if card.is_waiting:
            return ()
        return (("Enter", "answer" if card.entry else card.onward),)
