"""The one screen of the course. It shows the lab's moment, and Enter goes on."""

from collections.abc import Awaitable
from functools import partial
from typing import ClassVar, override

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input

from xor_tui.actions import steps
from xor_tui.actions.cards import card_of
from xor_tui.actions.ui import Card, do_nothing
from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.lab.moments import Composing, Predicting, Seeing, Trying, case_in, is_in_step
from xor_tui.tui.controller import Controller
from xor_tui.tui.pace import Pace
from xor_tui.tui.screens.base import LabScreen
from xor_tui.tui.screens.panels import Panels
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.panel import Keys, Panel
from xor_tui.tui.widgets.writing import typed_text
from xor_tui.views.documents.blocks import Para
from xor_tui.views.faces.face import Face
lazy from xor_tui.tui.widgets.diagram import DiagramPanel

LOOK_SECONDS = 0.5  # how often a waiting seat looks whether it may go on
MOST_OTHER_KEYS = 3


class MainScreen(LabScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go_on", priority=True),
        Binding("escape", "menu"),
        Binding("tab", "move_focus(1)"),
        Binding("shift+tab", "move_focus(-1)"),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.panels, self._keys, self.pace = Panels(controller), KeyLine(controller), Pace()
        self.card: Card = self.panels.text.card
        self._face: Face | None = None  # None while it is being worked out
        self._made_for: object = None
        self._place: object = None
        self._looking: Timer | None = None
        self._was_covered = self._is_refocusing = False

    @override
    def compose(self) -> ComposeResult:
        yield Vertical(*self.panels.rows, self._keys, id="lab")

    def on_mount(self) -> None:
        self.follow()
        self.pace.note_other_key()

    def on_resize(self) -> None:
        self.controller.redraw()

    def on_screen_resume(self) -> None:
        """The Enter that closed what lay over it may come twice."""
        if self._was_covered:
            self.pace.note_arrival()

    def on_screen_suspend(self) -> None:
        self._was_covered = True

    @property
    def panel(self) -> Panel:
        return self.focused if isinstance(self.focused, Panel) else Panel()

    # Keys

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "go_on" or not self.panel.enter

    def action_go_on(self) -> None:
        would_lose = self.card.is_reading or isinstance(self.lab.moment, Composing)
        if (
            self.pace.is_meant(would_lose_something=would_lose)
            and self._face
            and not self.controller.is_working
        ):
            self.controller.attempt(self._go_on)

    def _go_on(self) -> None:
        panels = self.panels
        self.panel.settle()
        card = card_of(self.controller.ui)  # what was typed may have changed it
        if card.options:
            if panels.text.cursor is None:
                raise Refusal("Choose with ↑ and ↓ first.")
            card.options[panels.text.cursor].act()
        elif card.entry:
            self._give(card, panels.entry.value)
        elif self.lab.now.workspace.is_bench and self.focused is panels.writing:
            self.controller.command("run")
        else:
            card.then(self.lab.text(card.field.key) if card.field else "")

    def _give(self, card: Card, typed: str) -> None:
        """A refused answer stays in its place."""
        if not typed.strip():
            raise Refusal("Type your answer first.")
        self.lab.remember(card.draft, "")
        try:
            card.then(typed)
        except LabError:
            self.lab.remember(card.draft, typed)
            raise

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.card.draft and event.value == self.panels.entry.value:
            self.lab.remember(self.card.draft, event.value)

    def on_key(self, event: events.Key) -> None:
        self.on_paste(event)

    def on_paste(self, event: events.Key | events.Paste) -> None:
        """Words typed beside a result are a prediction, and those at a card with a field are meant for it."""
        panels, now = self.panels, self.lab.now
        if self.focused is not panels.text or not (text := typed_text(event)).strip():
            return
        if (
            isinstance(self.lab.moment, Seeing | Trying)
            and now.lesson.prediction == "written"
            and not now.follows
        ):
            self.ask_prediction()
        if self.card.field:
            self.set_focus(panels.writing)
            panels.writing.put(text)

    def action_menu(self) -> None:
        self.controller.attempt(self.controller.open_menu)

    def action_move_focus(self, by: int) -> None:
        order = self.panels.in_tab_order(self.card)
        place = order.index(self.focused) if self.focused in order else -1 if by > 0 else 0
        self._focus(order[(place + by) % len(order)])

    def on_click(self, event: events.Click) -> None:
        if self.panels.is_of_table(event.widget):
            self._focus(self.panels.sheet)

    def _focus(self, widget: Widget) -> None:
        """Some are shown only while they have it."""
        widget.display = True
        self.set_focus(widget)

    def watch_focused(self, left: Widget | None, _: Widget | None) -> None:
        """A refusal is said, but the focus still moves: it is never trapped."""
        if self.is_mounted and not self._is_refocusing:
            self.controller.attempt(
                left.settle if isinstance(left, Panel) else do_nothing, may_move_focus=False
            )

    def ask_prediction(self) -> None:
        if not self.lab.now.workspace.is_bench:
            self.lab.turn_to(Predicting())
        self.follow()
        self.set_focus(self.panels.writing)

    def ask_guess(self, blank: Guessable | None) -> None:
        self.lab.turn_to(Trying())
        self.lab.show(None)
        self.follow()
        self.panels.sheet.go_to(blank, is_guessing=True)
        self.follow()
        self._focus(self.panels.sheet)

    # Following the lab

    @override
    def follow(self) -> None:
        lab, panels = self.lab, self.panels
        now, moment = lab.now, lab.moment
        if not panels.heading.is_attached:  # the app is ending
            return
        if (made_for := (now, moment, lab.shown)) != self._made_for:
            self._made_for, self._face = made_for, None
            self.card = panels.text.card = card_of(self.controller.ui)
        self._face = self._face or self._face_now()
        place = now.lesson.id, now.step.id, moment, now.run_goal
        if is_new := place != self._place:
            self._place = place
            self._begin()
        panels.arrange(self.card, self._shown_face)
        if is_new or self.focused not in panels.in_tab_order(self.card):
            self._focus_the_moment()
        panels.follow_focus()
        self._keys.offer(self._keys_now())

    @property
    def _shown_face(self) -> Face:
        return self._face or Face("", [Para("Working...", "dim")])

    def _face_now(self) -> Face | None:
        card, experiment = self.card, self.lab.now.experiment
        if not card.is_computed:
            return card.face()
        is_quick = bool(experiment and experiment.is_quick)
        made = self.controller.jobs.value("face", self._made_for, card.face, quick=is_quick)
        return Face("", [Para(made, "wrong")]) if isinstance(made, str) else made

    def _begin(self) -> None:
        card, panels = self.card, self.panels
        self.pace.note_arrival()
        panels.begin(card)
        if self._looking:
            self._looking.stop()
        look = partial(self.controller.attempt, partial(card.then, ""))
        self._looking = self.set_interval(LOOK_SECONDS, look) if card.is_waiting else None
        is_bench = self.lab.now.workspace.is_bench and is_in_step(self.lab.moment)
        if is_bench and not panels.diagram:
            panels.diagram = DiagramPanel(self.controller)
            self._enter(panels.diagram, self.query_one("#lab").mount(panels.diagram, after=panels.heading))
        elif not is_bench and (diagram := panels.diagram):
            panels.diagram = None
            diagram.remove()

    def _enter(self, widget: Widget, mounted: Awaitable[None]) -> None:
        async def enter() -> None:
            await mounted
            self.set_focus(widget)

        self.controller.hold_keys_for(enter())

    def _focus_the_moment(self) -> None:
        card, panels, moment = self.card, self.panels, self.lab.moment
        wanted: Widget = panels.text
        if card.entry:
            wanted = panels.entry
        elif isinstance(moment, Composing | Predicting) and card.field:
            wanted = panels.writing
        elif (
            card.has_knobs and panels.knobs.display and (self.lab.now.leading or self.focused is panels.knobs)
        ):
            wanted = panels.knobs
        if self.focused is not wanted and not (panels.diagram and self.focused is panels.diagram):
            self._is_refocusing = True  # the screen is being brought up to date already
            self.set_focus(wanted)
            self._is_refocusing = False
            panels.arrange(card, self._shown_face)

    def _keys_now(self) -> Keys:
        card, panels, panel = self.card, self.panels, self.panel
        enter, others = panel.enter or (self._face and self._face.onward) or card.onward, list(panel.keys)
        if panels.diagram:
            enter = "record" if panel is panels.writing else enter
            if panel is panels.diagram:
                enter, others = dict(others).get("Enter", enter), [("^T", "train")]
            others = [*others[:1], ("Tab", "settings" if panel is panels.diagram else "next panel")]
        elif panel is panels.text:
            others = self._keys_of_text()
        elif panel is panels.knobs and panels.knobs.is_typing:
            enter = panel.enter or "set it, and go on"
        if steps.reviewing(self.lab):
            others = [("^N", "skip the review")]
        first = [("Enter", enter)] if enter else []
        moment = self.lab.moment
        has_hint = case_in(moment) or (is_in_step(moment) and not panels.diagram)
        return [*first, *others[: MOST_OTHER_KEYS - 1], ("Esc", "hint, menu" if has_hint else "menu")]

    def _keys_of_text(self) -> list[tuple[str, str]]:
        card, text = self.card, self.panels.text
        if card.points:
            return [("↑↓", "move"), ("→", "tick")]
        keys = [("↑↓", "move")] if card.options else [("↑↓", "scroll")] if text.has_more else []
        given = self.lab.shown.experiment.given if self.lab.shown else None
        if card.at_desk and given and given.network.hidden:
            keys.append(("^L", "watch it fold"))
        return [*keys, ("←", self.lab.way_back)] if self.lab.way_back else keys
