"""The bench's network, edited where it is drawn. Each edit is one of the bench's own settings."""

from collections.abc import Callable
from functools import partial
from typing import override

from textual import events

from xor_tui.actions import running
from xor_tui.errors import Refusal
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.kind import Subject
from xor_tui.text import USER, Line, masked, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.network_walk import Walk
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.writing import typed_text
from xor_tui.views.kinds.apply import ApplyPresenter
from xor_tui.views.results import live_summary

LEAST_HEIGHT = 16
# Each key's setting, and which way it moves it.
EDITS = {
    "+": ("weight", 1),
    "=": ("weight", 1),
    "-": ("weight", -1),
    "a": ("activation", 1),
    "A": ("activation", -1),
    "u": ("units", 1),
    "U": ("units", -1),
    "l": ("layers", 1),
    "L": ("layers", -1),
    "o": ("switch", 1),
}
EDIT_KEYS = [
    ("+-", "weight"),
    ("a", "activation"),
    ("o", "off"),
    ("u U", "units"),
    ("l L", "layers"),
    ("^Z", "undo"),
]


class DiagramPanel(Panel, Lines, can_focus=True):
    topic = "Diagram"
    enter = "this unit"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller, self.lab = controller, controller.lab
        self._walk, self._typed, self._last_text = Walk(), "", ""

    @property
    def _subject(self) -> Subject:
        subject = running.subject_in_view(self.lab) or self.lab.now.workspace.snapshot()
        assert subject
        return subject

    def on_key(self, event: events.Key) -> None:
        text, key = typed_text(event), event.key
        last, self._last_text = self._last_text, text
        act: Callable[[], object]
        if text.isdecimal() or text in (".", ",") or (self._typed and text.strip()):
            # The minus of a typed -1 has already moved the weight, and is still meant as a sign.
            act = partial(setattr, self, "_typed", (self._typed or ("-" if last == "-" else "")) + text)
        elif self._typed and key in ("enter", "escape", "backspace"):
            rest = self._typed[:-1] if key == "backspace" else ""
            act = self.settle if key == "enter" else partial(setattr, self, "_typed", rest)
        elif text in EDITS:
            act = partial(self._nudge, *EDITS[text])
        elif self._walk.after(key, self._subject):
            act = partial(self._move, key)
        else:
            return
        event.stop()
        self.controller.attempt(act)

    def _move(self, key: str) -> None:
        self.settle()
        self._walk = self._walk.after(key, self._subject) or self._walk

    def _setting(self, name: str) -> str:
        """Point the bench's settings at the cursor, and name the one that is meant."""
        self.lab.show(None)
        network = self._subject.network
        cursor = self._walk.cursor.within(network)
        is_hidden = cursor.layer < len(network.hidden)
        if name in ("units", "switch") and not is_hidden:
            raise Refusal("The output is always one unit. Move left to a hidden layer, or add one with l.")
        view = self.lab.now.workspace.view
        if view.layer != cursor.layer:
            self.lab.set("layer", str(cursor.layer + 1))
        if is_hidden and self.lab.now.workspace.view.unit != cursor.unit:
            self.lab.set("unit", str(cursor.unit + 1))
        if name != "weight":
            return name
        return "bias" if cursor.source is None else f"w{cursor.source + 1}"

    def _nudge(self, name: str, direction: int) -> None:
        self.lab.nudge(self._setting(name), direction)

    @override
    def settle(self) -> None:
        typed, self._typed = self._typed, ""
        if typed:
            self.lab.set(self._setting("weight"), typed)

    def on_resize(self) -> None:
        self.controller.redraw()

    @override
    def follow(self) -> None:
        if self.size.height < LEAST_HEIGHT:  # not laid out yet
            return
        subject, walk, look, (width, height) = self._subject, self._walk, self.controller.look, self.size
        in_view, shown = running.in_view(self.lab), self.lab.shown
        name = running.title_of(self.lab, shown).capitalize() if shown else "Live"
        live = self.lab.now.workspace.experiment()

        def build() -> tuple[str, list[Line]]:
            if isinstance(live, Apply) and live.given == subject and not shown:
                summary = ApplyPresenter(live).summary(live.counted(), is_bench=True)
            else:
                summary = live_summary(in_view())
            return f"{name} · {summary}", walk.lines(subject, width, height - 1, look)

        key = subject, name, walk, width, height, look
        built = self.controller.jobs.value("diagram", key, build, quick=live.is_quick, stale_for=self)
        if not isinstance(built, tuple):
            built = "The network", wrap(built or "Drawing...", width, "dim")
        self.caption, self.keys = built[0], walk.keys[::2]
        last = [
            span for key, does in [walk.keys[1], *EDIT_KEYS] for span in ((key, "key"), (f" {does}  ", ""))
        ]
        if self._typed:
            typed = (masked(self._typed[-40:]), f"{USER} entry")
            last = [
                ("New value: ", "bold"),
                typed,
                (" ", "cursor"),
                ("  Enter sets it, Esc does not.", "dim"),
            ]
        self.show([*built[1], last])
