"""The screen's side of the `Ui` protocol: which screen opens for what an action asks."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import override

from textual.screen import Screen

from xor_tui.actions import running, steps
from xor_tui.actions.commands import BY_NAME, COMMANDS
from xor_tui.actions.ui import LargePicture, Option, Ui, confirm, do_nothing
from xor_tui.charset import Charset
from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import BadGuess
from xor_tui.experiments.run import Run
from xor_tui.lab.desk import NeedsPrediction
from xor_tui.lab.lab import Lab
from xor_tui.plots.look import Look
from xor_tui.tui.controller import Controller
from xor_tui.tui.jobs import Jobs
from xor_tui.tui.screens.base import LabScreen
from xor_tui.tui.screens.fold import FoldScreen
from xor_tui.tui.screens.large_plots import LargePlots
from xor_tui.tui.screens.main import MainScreen
from xor_tui.tui.screens.network import NetworkScreen
from xor_tui.tui.screens.picture import PictureScreen
from xor_tui.tui.terminal.app import TerminalApp
from xor_tui.views.documents.blocks import Block, Heading, Para, Table
lazy from xor_tui.actions.menu import menu
lazy from xor_tui.experiments.replay import Replay
lazy from xor_tui.experiments.training_session import TrainingSession
lazy from xor_tui.tui.screens.menu import Menu
lazy from xor_tui.tui.screens.page import Page
lazy from xor_tui.tui.screens.prompt import Prompt
lazy from xor_tui.tui.screens.replay import ReplayScreen
lazy from xor_tui.tui.screens.training import TrainingScreen
lazy from xor_tui.views.help import help_blocks

LONGEST_MESSAGE = 150
TYPE_AHEAD_SECONDS = 0.5  # keys wait this long for a job, since they may be meant for what it opens
ANSWERED_WHILE_WORKING = ("quit", "help", "hint", "guide", "explain", "answer")
DRAWING, MOUSE = "screen/drawing", "screen/mouse"
PICTURES = frozendict({screen.which: screen for screen in (FoldScreen, NetworkScreen, LargePlots)})
STYLES = frozendict({"braille": "Fine dots", "blocks": "Blocks, if dots look broken", "ascii": "ASCII only"})


class Navigator(Controller):
    def __init__(self, app: TerminalApp, lab: Lab, charset: Charset, look: Look, jobs: Jobs) -> None:
        super().__init__(lab, charset, look, jobs)
        self._app, self._terminal = app, (charset, look)
        self._waiting: deque[str] = deque()
        self._draw_as_chosen()
        self.main = MainScreen(self)

    @property
    @override
    def ui(self) -> Ui:
        return self

    @property
    @override
    def has_room_for_a_frame(self) -> bool:
        return self._app.link.room > 0 and not self._app.cells.is_behind

    def _draw_as_chosen(self) -> None:
        (charset, look), chosen = self._terminal, self.lab.remembered(DRAWING)
        if chosen in STYLES and not charset.is_ascii:
            charset, look = replace(charset, is_ascii=chosen == "ascii"), replace(look, dots=chosen)  # type: ignore[arg-type]
        self.charset, self.look = charset, look
        self._app.set_class(charset.is_ascii, "-ascii")

    @override
    def follow(self) -> None:
        if notice := self.lab.saving.take_notice():
            self.say(notice, "bold")
        stack = [screen for screen in self._app.screen_stack if isinstance(screen, LabScreen)]
        if not stack:
            return
        self._app.is_animating = stack[-1].is_animated
        self._app.take_mouse(stack[-1].wants_mouse and self.lab.remembered(MOUSE) != "off")
        for screen in reversed(stack):
            if screen.is_mounted:
                screen.follow()
            if isinstance(screen, Page | PictureScreen):  # these hide what lies behind them
                break

    @override
    def follow_letter(self) -> None:
        if self._app.screen is self.main:
            self.main.panel.follow()
            self.main.panels.heading.follow_saving()
        else:
            self.follow()

    @override
    def refused(self, error: Exception, *, may_move_focus: bool) -> None:
        if may_move_focus and isinstance(error, NeedsPrediction):
            self.main.ask_prediction()
        elif may_move_focus and isinstance(error, BadGuess) and not self.main.card.entry:
            self.main.ask_guess(next(each for each in self.lab.now.guessables if each.fact == error.fact))
        if self._app.screen is self.main and len(str(error)) <= LONGEST_MESSAGE:
            self.say(str(error), "wrong")
        elif not isinstance(self._app.screen, Page):
            self.page("That did not work", [Para(str(error))])

    @override
    def command(self, name: str) -> None:
        command = BY_NAME[name]
        if self.is_working and name not in ANSWERED_WHILE_WORKING:
            self._waiting.append(name)
        elif not command.fits(self.lab):
            raise Refusal(f'"{command.title}" has nothing to work on here.')
        elif warning := command.warning(self.lab):
            confirm(self, f"{command.title}?", warning, "Yes, skip it", partial(command.act, self))
        elif not (command.shows_result and running.has_asked_first(self.lab)):
            command.act(self)

    @override
    def hold_keys_for(self, opening: Awaitable[object]) -> None:
        self._app.gate.hold_for(opening)

    @override
    def open(self, screen: Screen[None]) -> None:
        async def opened() -> None:
            await mounted
            self.redraw()

        mounted = self._app.push_screen(screen)
        self.hold_keys_for(opened())

    @override
    def open_menu(self) -> None:
        self.main.panel.settle()
        options = menu(self, self.command)
        options[-1:-1] = [Option("Drawing style, and the mouse", self._choose_style)]
        self.choose("Menu", options)

    def _choose_style(self) -> None:
        def keep(key: str, value: str) -> None:
            self.lab.remember(key, value)
            self._draw_as_chosen()

        styles = {} if self._terminal[0].is_ascii else STYLES
        options = [
            Option(title, partial(keep, DRAWING, dots), "now" if dots == self.look.dots else "")
            for dots, title in styles.items()
        ]
        if self.lab.remembered(MOUSE) == "off":
            options.append(Option("Mouse: click and scroll the lab", partial(keep, MOUSE, "")))
        else:
            options.append(Option("Mouse: select text to copy", partial(keep, MOUSE, "off")))
        self.choose("Drawing style, and the mouse", options)

    # What actions ask of an interface

    def page(self, title: str, blocks: Sequence[Block]) -> None:
        self.open(Page(self, title, blocks))

    def ask(self, question: str, then: Callable[[str], object], default: str = "") -> None:
        self.open(Prompt(self, question, then, default))

    def choose(self, title: str, options: Sequence[Option], text: str = "") -> None:
        self.open(Menu(self, title, options, text))

    def work[Made](
        self, job: Callable[[], Made], then: Callable[[Made], object], *, quick: bool = False
    ) -> None:
        if quick:
            self.jobs.load_libraries()
            self.jobs.loaded.wait()
            then(job())
            return
        ended = asyncio.Event()

        def end() -> None:
            self.is_working = False
            ended.set()
            self._app.call_later(self._go_on)

        async def briefly() -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(ended.wait(), TYPE_AHEAD_SECONDS)

        self.is_working = True
        self.jobs.start(job, then, end)
        self.hold_keys_for(briefly())

    def _go_on(self) -> None:
        """With the commands that were given meanwhile."""
        while self._waiting and not self.is_working:
            self.attempt(partial(self.command, self._waiting.popleft()))

    def show_run(self, run: Run) -> None:
        self.main.panels.sheet.go_to(None, is_guessing=False)

    def show_step(self) -> None:
        """The screen follows the lab."""

    def show_picture(self, which: LargePicture) -> None:
        screen = PICTURES[which] if running.subject_in_view(self.lab) else LargePlots
        self.work(do_nothing, lambda _: self.open(screen(self)), quick=True)

    def show_help(self) -> None:
        keys = [
            ["Enter", "Go on: the last line says to what"],
            ["Tab, Shift+Tab", "Next and previous panel"],
            ["Esc", "The menu, which has every command"],
        ]
        keys += [[command.key.title(), command.title] for command in COMMANDS if command.key]
        topics = help_blocks(self.lab, self.main.panel.topic)
        self.page("Help", [Heading("Keys"), Table(["key", "does"], keys), *topics])

    def explain(self) -> None:
        steps.choose_field(self)

    def show_blanks(self) -> None:
        self.main.ask_guess(None)

    def watch(self, session: TrainingSession, rested: Callable[[], object]) -> None:
        if not any(
            isinstance(each, TrainingScreen) and each.training is session for each in self._app.screen_stack
        ):
            self.open(TrainingScreen(self, session))
        self.jobs.keep_training(session, rested)

    def replay(self, replay: Replay, account: Sequence[Block]) -> None:
        self.open(ReplayScreen(self, replay, account))

    def leave(self) -> None:
        self._app.exit()
