"""A list to choose from, narrowed by typing."""

from collections.abc import Sequence
from typing import ClassVar, override

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList

from xor_tui.actions.ui import Option
from xor_tui.text import Line, fit, one_line, width_of, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.screens.base import Dialog
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines, entitle
from xor_tui.tui.widgets.options import Options
from xor_tui.tui.widgets.writing import typed_text

MOST_LISTED = 100  # of a thousand runs, typing finds the rest
LONGEST_SEARCH = 20


class Menu(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "move(1)"),
        Binding("shift+tab", "move(-1)"),
        Binding("backspace,ctrl+backspace", "erase"),
    ]
    passes_chords = True

    def __init__(self, controller: Controller, title: str, options: Sequence[Option], text: str) -> None:
        super().__init__(controller)
        self.heading, self._options, self._text = title, options, text
        self._matches: list[Option] = []
        self._typed = ""
        self._list, self._keys = Options(controller), KeyLine(controller)
        widths = (width_of(option.label) + len(option.note) + 4 for option in options[:MOST_LISTED])
        self._width = min(72, max([44, *widths]))

    @override
    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            entitle(box, self.controller, self.heading, is_focused=True)
            box.styles.width = self._width + 7
            above = Lines(self.controller)
            above.lines = [*wrap(self._text, self._width), []] if self._text else []
            above.styles.height = len(above.lines)
            room = self.app.size.height - 4 - len(above.lines)
            self._list.styles.height = max(1, min(sum(each.is_listed for each in self._options), room))
            yield from (above, self._list, self._keys)

    def on_mount(self) -> None:
        self._find("")

    def _find(self, typed: str) -> None:
        self._typed = typed
        found = (
            each for each in self._options if typed in each.label.casefold() and (typed or each.is_listed)
        )
        self._matches = sorted(found, key=lambda option: not option.label.casefold().startswith(typed))
        rows = [self._row(option) for option in self._matches[:MOST_LISTED]]
        if not rows:
            rows = [[("Nothing matches. Backspace erases.", "dim")]]
        elif hidden := len(self._matches) - len(rows):
            rows.append([(f"Type to find among {hidden:,} more.", "dim")])
        coming = (place for place, option in enumerate(self._matches[:MOST_LISTED]) if option.is_next)
        self._list.show(rows, 0 if typed else next(coming, 0))
        search = ("find:", typed) if typed else ("type", "to find")
        self._keys.offer([("Enter", "choose"), ("Esc", "back"), search])

    def _row(self, option: Option) -> Line:
        return [*fit([(one_line(option.label), "")], self._width - len(option.note)), (option.note, "dim")]

    def on_key(self, event: events.Key) -> None:
        self.on_paste(event)

    def on_paste(self, event: events.Key | events.Paste) -> None:
        if text := typed_text(event):
            event.stop()
            self._find((self._typed + (one_line(text) or " ").casefold())[:LONGEST_SEARCH])

    def action_erase(self) -> None:
        self._find(self._typed[:-1])

    def action_move(self, by: int) -> None:
        self._list.highlighted = ((self._list.highlighted or 0) + by) % self._list.option_count

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < min(len(self._matches), MOST_LISTED):
            self.action_close()
            self.controller.attempt(self._matches[event.option_index].act)
