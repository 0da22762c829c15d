"""A place to write. The log owns the text, so what is shown is what is saved."""

import re
import unicodedata
from typing import ClassVar, override

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from xor_tui.lessons.goals import WritingField
from xor_tui.text import masked
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.panel import Panel


def typed_text(event: events.Key | events.Paste) -> str:
    """What a key or a paste puts in. Python calls wide spaces and joiners unprintable, but they are text."""
    if isinstance(event, events.Paste):
        return re.sub(r"\r\n?", "\n", event.text)
    character = event.character or ""
    is_text = len(character) == 1 and unicodedata.category(character) != "Cc"
    return character if is_text else ""


class Writing(Panel, TextArea):
    keys = (("Ctrl+J", "new line"),)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("alt+left", "cursor_word_left"),
        Binding("alt+right", "cursor_word_right"),
        Binding("alt+shift+left", "cursor_word_left(True)"),
        Binding("alt+shift+right", "cursor_word_right(True)"),
        Binding("ctrl+delete", "delete_word_right"),
        Binding("shift+enter,ctrl+enter,alt+enter,ctrl+j", "break_line"),
    ]

    def __init__(self, controller: Controller, key: str = "") -> None:
        super().__init__(highlight_cursor_line=False, max_checkpoints=1)
        self.controller, self.key = controller, key
        self.disable_messages(self.Changed, self.SelectionChanged)
        self.cursor_blink = self.match_cursor_bracket = False
        self._component_looks: dict[tuple[str, ...], Style] = {}
        self._hint = ""
        self._seen = ""  # the draft's text, which may break its lines in other ways than the widget

    @override
    def get_component_rich_style(
        self, *names: str, partial: bool = False, default: Style | None = None
    ) -> Style:
        """TextArea asks for six of these at every letter, and ours never change."""
        if names not in self._component_looks:
            self._component_looks[names] = super().get_component_rich_style(*names, default=default)
        return self._component_looks[names]

    def write_in(self, field: WritingField, *, is_essay: bool) -> None:
        """An essay's question stands above it. Any other field has its hint inside."""
        self.topic = "Prediction" if field.id == "prediction" else "Writing"
        self.key, self.caption = field.key, field.label
        hint = self.controller.charset.shown("Type your answer here." if is_essay else field.prompt)
        if hint != self._hint:
            self._hint, self.placeholder = hint, Content(hint)
        self.follow()

    @override
    def follow(self) -> None:
        """Show what the log holds: after an undo, a refused edit, a run, or another window's edit."""
        draft = self.controller.draft(self.key)
        draft.refresh()
        if draft.text != self._seen:
            self._seen = draft.text
            self.load_text(_as_lines(draft.text))
            before = self.text[: draft.cursor].split("\n")
            self.move_cursor((len(before) - 1, len(before[-1])))

    @override
    def edit(self, edit: Edit) -> EditResult:
        result = super().edit(edit)
        self._seen = text = self.text
        row, column = result.end_location
        cursor = sum(len(line) + 1 for line in self.document.lines[:row]) + column
        self.controller.attempt(lambda: self.controller.draft(self.key).edit(text, cursor), is_edit=True)
        return result

    def put(self, text: str) -> None:
        """The app calls it for each letter."""
        self.replace(_as_lines(text), *self.selection, maintain_selection_offset=False)

    def on_paste(self, event: events.Paste) -> None:
        event.stop().prevent_default()
        self.put(typed_text(event))

    def action_break_line(self) -> None:
        self.put("\n")

    @override
    def undo(self) -> None:
        """Through the log, which knows this window's edits from another's."""
        self.controller.attempt(self.controller.draft(self.key).undo)

    @override
    def redo(self) -> None:
        self.controller.attempt(self.controller.draft(self.key).redo)

    @override
    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.plain = self.controller.charset.shown(masked(self.document.get_line(line_index)), is_users=True)
        return line


def _as_lines(text: str) -> str:
    """TextArea breaks lines wherever str.splitlines does, and would join them with the first kind it met."""
    return re.sub("\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]", "\n", text)
