"""The knobs, with the matrix that they make."""

import re
from collections.abc import Callable

from xor_tui.errors import Refusal
from xor_tui.lab.current_step import BASELINE
from xor_tui.lab.lab import NeedsPrediction
from xor_tui.lessons.knobs import Control
from xor_tui.model.numbers import parse
from xor_tui.text import USER, Line, fit, line_width, masked, one_line, width_of
from xor_tui.tui.boxes import position
from xor_tui.tui.keys import HORIZONTAL, Key, moved, scrolled
from xor_tui.tui.panel import Panel
from xor_tui.views.results import knob_matrix

LONGEST_ENTRY = 5000


def _is_number(typed: str) -> bool:
    try:
        parse(typed)
    except Refusal:
        return False
    return True


class Settings(Panel):
    topic = "Settings"
    keys = (("↑↓", "choose"), ("←→", "or type: change"))
    row = top = 0
    typed: str | None = None

    @property
    def control(self) -> Control:
        controls = self.lab.now.controls
        self.row = min(self.row, len(controls) - 1)
        return controls[self.row]

    def _keeping_place(self, change: Callable[[str], None]) -> None:
        """A change can add and remove rows; the cursor stays on its knob."""
        name = self.control.name
        change(name)
        names = [control.name for control in self.lab.now.controls]
        self.row = names.index(name) if name in names else self.row

    def settle(self) -> None:
        typed, self.typed = self.typed, None
        if not typed:
            return
        try:
            self._keeping_place(lambda name: self.lab.set(name, typed))
        except Refusal as refusal:
            if len(re.findall(r"[^\W\d]{2,}", typed)) < 3:
                raise
            key = self.lab.now.draft_key
            self.lab.write(key, f"{self.lab.journal.text(key)} {typed}".strip())
            raise NeedsPrediction(
                "Those words were typed in a setting. They are now in your prediction."
            ) from refusal

    def press(self, key: Key) -> bool:
        if key.text.strip() or (key.text and self.typed):
            self.typed = ((self.typed or "") + key.text.strip("\r\n"))[:LONGEST_ENTRY]
            self._warn_early(self.typed)
        elif key.name == "backspace":
            self.typed = (self.control.value if self.typed is None else self.typed)[:-1]
        elif key.name == "escape" and self.typed is not None:
            self.typed = None
        elif key.name == "enter" and self.typed is not None:
            self.settle()
        elif key.name in HORIZONTAL or (
            key.name in ("enter", "space") and self.control.knob.kind == "choice"
        ):
            self.settle()
            self._keeping_place(lambda name: self.lab.nudge(name, HORIZONTAL.get(key.name, 1)))
        elif moved(key, 0, 1, 1) is not None:
            self.settle()
            self.row = moved(key, self.row, len(self.lab.now.controls), 5) or 0
        else:
            return False
        return True

    def _warn_early(self, typed: str) -> None:
        """Say so as soon as no further letter could mend it."""
        knob = self.control.knob
        if knob.kind != "choice":
            if not _is_number(typed) and not _is_number(typed + "1"):
                parse(typed)
        elif self.control.name not in ("data", BASELINE) and not any(
            each.casefold().startswith(typed.casefold()) for each in knob.values
        ):
            knob.accept(typed)

    def _row(self, control: Control, label_width: int, is_current: bool) -> Line:
        label: Line = fit(
            [
                ("›" if is_current else " ", "key"),
                (one_line(control.knob.label), "bold" if is_current else ""),
            ],
            label_width + 2,
        )
        if is_current and self.typed is not None:
            return [*label, (masked(one_line(self.typed)[-18:]), f"{USER} entry"), (" ", "cursor")]
        value = one_line(control.knob.shown(control.value))
        style = "cursor" if is_current else "changed" if control.was else ""
        return [
            *label,
            ("‹", "dim"),
            (f" {value} ", style),
            ("›", "dim"),
            ("*" * bool(control.was), "changed"),
        ]

    def _matrix(self) -> list[str]:
        return knob_matrix(self.lab.now)

    def _layout(self, rows: list[Line], width: int) -> int | None:
        """The first of the rows that the matrix can stand beside."""
        numbers = self._matrix()
        room = width - max(map(len, numbers), default=0) - 1
        fits = [line_width(row) <= room for row in rows]
        return next(
            (
                start
                for start in range(len(rows) - len(numbers) + 1)
                if all(fits[start : start + len(numbers)])
            ),
            None,
        )

    def _rows(self, is_focused: bool) -> list[Line]:
        controls, current = self.lab.now.controls, self.control
        lengths = [width_of(control.knob.label) for control in controls]
        label_width = min(14, max(lengths[:-1], default=0))
        return [
            self._row(control, max(label_width, min(14, length)), is_focused and control is current)
            for control, length in zip(controls, lengths)
        ]

    def wanted_height(self, width: int) -> int:
        rows = self._rows(False)
        return len(rows) + (len(self._matrix()) if self._layout(rows, width) is None else 0)

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        rows, numbers = self._rows(is_focused), self._matrix()
        self.top = scrolled(self.top, self.row, len(rows), height)
        self.title, self.note = "Settings", position(self.top, height, len(rows))
        controls = self.lab.now.controls[self.top : self.top + height]
        rows = rows[self.top : self.top + height]
        start = self._layout(rows, width)
        if start is None:
            start, rows = len(rows), rows + [[] for _ in numbers]
        for place, text in enumerate(numbers, start):
            rows[place] = [*fit(rows[place], width - len(text) - 1), (text, "")]
        for place, control in enumerate(controls):
            if control.was and line_width(rows[place]) + width_of(control.was) + 5 <= width:
                rows[place].append((f" was {one_line(control.was)}", "changed"))
        return rows
