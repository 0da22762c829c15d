"""What opens over the main screen: a menu, a question, a page to read."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from xor_tui.actions.ui import Option
from xor_tui.errors import LabError, Refusal
from xor_tui.text import Line, fit, masked, one_line, width_of, wrap
from xor_tui.tui.boxes import box, position
from xor_tui.tui.editor import Editor
from xor_tui.tui.keys import Key, moved, scrolled
from xor_tui.views.blocks import Block, Heading, block_lines

if TYPE_CHECKING:
    from xor_tui.tui.session import Session

LONGEST_ANSWER = 1000


class Dialog:
    """It is centred on the screen. Esc closes it, and loses nothing that the log holds."""

    def __init__(self, session: "Session") -> None:
        self.session = session

    def lines(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def press(self, key: Key) -> None:
        raise NotImplementedError


class Menu(Dialog):
    def __init__(self, session: "Session", title: str, options: Sequence[Option], text: str) -> None:
        super().__init__(session)
        self.title, self.options, self.text = title, options, text
        self.row = self.top = 0
        self.typed = ""

    def _matches(self, typed: str) -> list[Option]:
        found = [option for option in self.options if typed in option.label.casefold()]
        return sorted(found, key=lambda option: not option.label.casefold().startswith(typed))

    def press(self, key: Key) -> None:
        matches = self._matches(self.typed)
        if key.name in ("tab", "shift+tab") and matches:
            self.row = (self.row + (1 if key.name == "tab" else -1)) % len(matches)
        elif key.name == "enter" and matches:
            self.session.close(self)
            matches[self.row].act()
        elif key.text or key.name == "backspace":
            self.typed = (
                (self.typed + masked(key.text).casefold())[:20].replace("\n", "")
                if key.text
                else self.typed[:-1]
            )
            self.row = 0
        elif self.row == 0 and key.name == "up":
            self.row = max(0, len(matches) - 1)
        elif (row := moved(key, self.row, len(matches), 10)) is not None:
            self.row = row

    def lines(self, width: int, height: int) -> list[Line]:
        inner = min(
            width - 8,
            max([44, *(width_of(option.label) + len(option.note) + 4 for option in self.options[:50])]),
        )
        head = [*wrap(self.text, inner), []] if self.text else []
        matches = self._matches(self.typed)
        room = max(1, min(len(self.options), height - 4 - len(head)))
        self.top = scrolled(self.top, self.row, len(matches), room)
        rows: list[Line] = []
        for place, option in enumerate(matches[self.top : self.top + room], self.top):
            label = [
                ("› " if place == self.row else "  ", "key"),
                (one_line(option.label), "cursor" if place == self.row else ""),
            ]
            rows.append([*fit(label, inner - len(option.note)), (option.note, "dim")])
        keys = [
            ("Enter", "choose"),
            ("Esc", "back"),
            ("find:", self.typed) if self.typed else ("type", "to find"),
        ]
        lines = head + (rows or [[("Nothing matches. Backspace erases.", "dim")]])
        return box(
            self.title, lines, keys, inner + 4, len(head) + room + 2, position(self.top, room, len(matches))
        )


class Prompt(Dialog):
    def __init__(
        self, session: "Session", question: str, then: Callable[[str], object], default: str
    ) -> None:
        super().__init__(session)
        self.question, self.then, self.editor = question, then, Editor.of(default)
        self.is_untouched, self.problem = bool(default), ""

    def press(self, key: Key) -> None:
        self.problem = ""
        if key.name != "enter":
            if self.is_untouched and key.text:  # typing replaces a suggestion; an arrow edits it
                self.editor = Editor.of("")
            self.is_untouched = False
            self.editor.press(key._replace(text=key.text.replace("\r", "\n").replace("\n", " ")))
            return
        self.session.close(self)
        try:
            if len(self.editor.read()) > LONGEST_ANSWER:
                raise Refusal(f"The limit here is {LONGEST_ANSWER:,} characters.")
            self.then(self.editor.read())
        except (LabError, OSError) as error:
            self.problem = str(error)
            self.session.dialogs.append(self)

    def lines(self, width: int, height: int) -> list[Line]:
        inner = min(width - 8, 64)
        entry = self.editor.lines(inner - 2, 3, True)
        lines = [
            *wrap(self.question, inner)[:8],
            [],
            *([("› ", "key"), *line] for line in entry),
            *wrap(self.problem, inner, "wrong")[:6],
        ]
        return box("Question", lines, [("Enter", "accept"), ("Esc", "cancel")], inner + 4, len(lines) + 2)


class Page(Dialog):
    def __init__(self, session: "Session", title: str, blocks: Sequence[Block]) -> None:
        super().__init__(session)
        self.title, self.blocks = title, blocks
        self.top, self._room, self._width = 0, 20, 76
        self._lines: list[Line] = []
        self._laid_out = 0

    def _lay_out(self, rows: int) -> None:
        """Only as far as is read: a report of a thousand runs opens at once."""
        while len(self._lines) < rows and self._laid_out < len(self.blocks):
            if self._laid_out and not isinstance(self.blocks[self._laid_out - 1], Heading):
                self._lines.append([])
            self._lines += block_lines(self.blocks[self._laid_out], self._width)
            self._laid_out += 1

    def press(self, key: Key) -> None:
        self._lay_out(self.top + (50 if key.name == "end" else 2) * self._room + 1)
        name = "pagedown" if key.name == "space" else key.name
        top = moved(Key(name), self.top, max(1, len(self._lines) - self._room + 1), self._room - 1)
        if top is not None:
            self.top = top
        elif key.name == "enter":
            self.session.close(self)

    def lines(self, width: int, height: int) -> list[Line]:
        if (inner := min(width - 4, 116)) != self._width:
            self._width, self._lines, self._laid_out = inner, [], 0
        self._lay_out(self.top + 5 * height)
        self._room = min(height - 2, len(self._lines))
        self.top = max(0, min(self.top, len(self._lines) - self._room))
        note = position(self.top, self._room, len(self._lines)) + "+" * (self._laid_out < len(self.blocks))
        keys = [("Esc", "back"), *[("↑↓", "scroll"), ("Space", "next page")] * bool(note)]
        return box(
            self.title, self._lines[self.top : self.top + self._room], keys, inner + 4, self._room + 2, note
        )
