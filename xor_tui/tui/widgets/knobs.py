"""The settings, with the matrix that they make."""

import re
from collections.abc import Callable
from functools import partial
from typing import override

from textual import events
from textual.geometry import Region

from xor_tui.errors import Refusal
from xor_tui.lab.current_step import BASELINE
from xor_tui.lab.desk import NeedsPrediction
from xor_tui.lessons.knobs import Control
from xor_tui.model.numbers import parse
from xor_tui.text import USER, Line, abridged, fit, line_width, masked, one_line, width_of, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.writing import typed_text
from xor_tui.views.results import knob_matrix

LONGEST_LABEL = 14
MOST_FAINT_ROWS = 4
LEAST_WORDS_OF_PROSE = 3
MOVES = {"up": -1, "down": 1, "pageup": -5, "pagedown": 5, "home": -1000, "end": 1000}
NUDGES = {"left": -1, "right": 1, "space": 1}


class Knobs(Panel, Lines, can_focus=True):
    topic = caption = "Settings"
    row = 0
    _is_open = False  # to the settings that the step is not about
    _made_for: object = None
    _typed: str | None = None
    _typed_in = ""  # its row may be gone by the time that it is taken, as the focus leaves

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller

    @property
    def help(self) -> str:
        return self._control.knob.help if self.screen.focused is self and self._controls else ""

    @property
    def is_typing(self) -> bool:
        return bool(self._typed)

    def begin(self) -> None:
        """On the setting that the goal names, or else the first that it leaves to the student."""
        now, self._is_open, self._typed = self.controller.lab.now, False, None
        given = now.run_goal.settings if now.run_goal and not now.run_goal.otherwise else {}
        free = [each for each in now.leading if each.name not in given]
        words = re.findall(r"\w+", now.run_goal.text.lower()) if now.run_goal else []
        wanted = *now.lacking, *(each for each in free if each.name in words), *free
        self.row = next((now.leading.index(each) for each in wanted if each in now.leading), 0)

    @property
    def _controls(self) -> list[Control]:
        now = self.controller.lab.now
        is_open = self._is_open or (self.screen.focused is self and not now.leading)
        return now.leading + [each for each in now.controls if is_open and each not in now.leading]

    @property
    def _control(self) -> Control:
        controls = self._controls
        self.row = max(0, min(self.row, len(controls) - 1))
        return controls[self.row]

    def _keeping_place(self, name: str, change: Callable[[str], None]) -> None:
        """A change can add and remove rows; the cursor stays on its knob."""
        change(name)
        names = [control.name for control in self._controls]
        self.row = names.index(name) if name in names else self.row

    @override
    def settle(self) -> None:
        typed, self._typed, lab = self._typed, None, self.controller.lab
        if not typed:
            return
        try:
            self._keeping_place(self._typed_in, lambda name: lab.set(name, typed))
        except Refusal as refusal:
            if len(re.findall(r"[^\W\d]{2,}", typed)) < LEAST_WORDS_OF_PROSE:
                raise
            lab.write(lab.now.draft_key, f"{lab.text(lab.now.draft_key)} {typed}".strip())
            raise NeedsPrediction(
                "Those words were typed in a setting. They are now in your prediction."
            ) from refusal

    def on_key(self, event: events.Key) -> None:
        text, key = typed_text(event), event.key
        act: Callable[[], object]
        if text.strip() or (text and self._typed):
            act = partial(self._type, text)
        elif key in ("backspace", "ctrl+backspace"):
            act = self._erase
        elif key in ("escape", "enter") and self._typed is not None:
            act = self.settle if key == "enter" else partial(setattr, self, "_typed", None)
        elif key in ("left", "right") or (key == "space" and self._control.knob.kind == "choice"):
            act = partial(self._nudge, NUDGES[key])
        elif key in MOVES:
            act = partial(self._move_to, self.row + MOVES[key])
        else:
            return
        event.stop()
        self.controller.attempt(act)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.controller.attempt(partial(self._type, typed_text(event).strip("\n")))

    def on_click(self, event: events.Click) -> None:
        """On a row, or on one of its arrows."""
        if not (at := event.get_content_offset(self)):
            return
        row = at.y + self.scroll_offset.y
        text = "".join(text for text, _ in self.lines[row]) if row < len(self.lines) else ""
        direction = {"‹": -1, "›": 1}.get(text[at.x : at.x + 1]) if at.x else None
        self.controller.attempt(partial(self._move_to, row))
        if direction:
            self.controller.attempt(partial(self._nudge, direction))

    def _type(self, text: str) -> None:
        """Refuses as soon as no further letter could mend it."""
        self._typed = typed = (self._typed or "") + text
        self._typed_in = self._control.name
        if self._control.knob.kind != "choice":
            try:
                parse(typed + "1")
            except Refusal:
                parse(typed)

    def _erase(self) -> None:
        self._typed = (self._control.value if self._typed is None else self._typed)[:-1]
        self._typed_in = self._control.name

    def _nudge(self, direction: int) -> None:
        self.settle()
        self._keeping_place(self._control.name, lambda name: self.controller.lab.nudge(name, direction))

    def _move_to(self, row: int) -> None:
        self.settle()
        self._is_open |= row >= len(self._controls)
        self.row = row

    def _line(self, control: Control, label_width: int, is_current: bool) -> Line:
        marker = ("›" if is_current else " ", "key")
        label = fit([marker, (one_line(control.knob.label), "bold" if is_current else "")], label_width + 2)
        if is_current and self._typed is not None:
            return [*label, (masked(one_line(self._typed[-18:])), f"{USER} entry"), (" ", "cursor")]
        style = "changed" if control.was else ""
        value = f" {one_line(control.knob.shown(control.value))} "
        return [*label, ("‹", "dim"), (value, "cursor" if is_current else style), ("›", "dim")]

    def follow_at(self, width: int) -> int:
        """Gives the rows that it would like."""
        now, controls = self.controller.lab.now, self._controls
        current = self._control if self.screen.focused is self and controls else None
        # With one setting to change, Enter takes what was typed and goes on.
        self.enter = "set it" if self._typed and (len(controls) > 1 or now.follows) else ""
        self.keys = [("←→", "change, or type"), *[("↑↓", "more")] * (len(now.controls) > 1)]
        if (made_for := (now, width, current, controls, self._typed, self.controller.look)) == self._made_for:
            return len(self.lines)
        self._made_for = made_for
        lengths = [min(LONGEST_LABEL, width_of(control.knob.label)) for control in controls]
        usual = max((own for each, own in zip(controls, lengths) if each.name != BASELINE), default=0)
        lines = [self._line(each, max(usual, own), each is current) for each, own in zip(controls, lengths)]
        for line, control in zip(lines, controls):
            if control.was and line_width(line) + width_of(control.was) + 6 <= width:
                line.append((f" was {one_line(control.was)}", "dim"))
        matrix = knob_matrix(now)
        rest = [each for each in now.controls if each not in controls and each.name != BASELINE]
        if rest:
            room = width - 5 - max(map(len, matrix), default=0)
            told = ", ".join(_in_short(each) for each in rest)
            lines += [[(" ", ""), *line] for line in abridged(wrap(told, room, "dim"), MOST_FAINT_ROWS)]
        self.show(_beside(lines, matrix, width - 1))
        if current:
            self.scroll_to_region(Region(0, self.row, 1, 1), animate=False, immediate=True)
        return len(self.lines)


def _in_short(control: Control) -> str:
    value = one_line(control.knob.shown(control.value))
    return (
        value if value[:1].isalpha() else f"{one_line(control.knob.label)} = {value}".replace(" ", "\N{NBSP}")
    )


def _beside(lines: list[Line], matrix: list[str], width: int) -> list[Line]:
    """The matrix at the right of the first rows that leave room for it, or else below them."""
    room = width - max(map(len, matrix), default=0) - 1
    start = next(
        start
        for start in range(len(lines) + 1)
        if all(line_width(line) < room - 1 for line in lines[start : start + len(matrix)])
    )
    lines = lines + [[] for _ in range(start + len(matrix) - len(lines))]
    for place, text in enumerate(matrix, start):
        lines[place] = [*fit(lines[place], room), (text, "")]
    return lines
