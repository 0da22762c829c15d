"""The screen's state. Keys are handled one at a time, to the end, so nothing typed ahead can go astray."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from xor_tui.actions import training
from xor_tui.actions.commands import BY_NAME, COMMANDS, offered
from xor_tui.actions.ui import Option, Result
from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.guesses import BadGuess
from xor_tui.experiments.run import Run
from xor_tui.lab.lab import Lab, NeedsPrediction
from xor_tui.text import Line, Span, wrap
from xor_tui.tui.dialogs import Dialog, Menu, Page, Prompt
from xor_tui.tui.editor import Editor
from xor_tui.tui.jobs import Jobs
from xor_tui.tui.keys import Key, key_label
from xor_tui.tui.large_plots import LargePlots, TrainingView
from xor_tui.tui.main_screen import MainScreen
from xor_tui.views.blocks import Block, Heading, Para, Table
from xor_tui.views.help import help_blocks

if TYPE_CHECKING:
    from xor_tui.experiments.training_session import TrainingSession

SMALLEST = (80, 23)
AWAY_SECONDS = 2
LONGEST_MESSAGE = 150
CHORDS = {command.key: command.name for command in COMMANDS if command.key}


class Session:
    def __init__(
        self, lab: Lab, post: Callable[[Callable[[], object]], None], leave: Callable[[], None]
    ) -> None:
        self.lab, self._leave, self.jobs = lab, leave, Jobs(post)
        self.message: Span | None = None
        self.dialogs: list[Dialog] = []
        self.is_working = False
        self._size = SMALLEST
        self._editors: dict[str, Editor] = {}
        self.main = MainScreen(self)

    def editor(self, key: str) -> Editor:
        if key not in self._editors:
            self._editors[key] = Editor(partial(self.lab.journal.text, key), partial(self.lab.write, key))
        return self._editors[key]

    def attempt(self, act: Callable[[], object]) -> None:
        """Do something, and show why if it is refused."""
        try:
            act()
        except (LabError, OSError) as error:
            if isinstance(error, NeedsPrediction):
                self.main.form, self.main.focus = [], self.main.prediction
            elif isinstance(error, BadGuess):
                self.main.focus = self.main.sheet
                self.main.sheet.go_to(error.fact)
            if len(str(error)) > LONGEST_MESSAGE or self.dialogs:
                self.page("That did not work", [Para(str(error))])
            else:
                self.say(str(error), "wrong")
        if notice := self.lab.journal.take_notice():
            self.say(notice, "wrong")

    def press(self, key: Key) -> None:
        last, self.jobs.last_key = self.jobs.last_key, time.monotonic()
        if self.jobs.last_key - last > AWAY_SECONDS:
            self.lab.journal.catch_up()  # the student may have been typing in another window
        self.message = None
        top = self.dialogs[-1] if self.dialogs else None
        if key.name == "ctrl+q" or (key.name == "ctrl+c" and isinstance(top, Menu) and top.title == "Quit?"):
            self.command("quit")
        elif key.name == "ctrl+c":
            self.choose(
                "Quit?",
                [Option("Quit", partial(self.command, "quit"), "Ctrl+C"), Option("Stay", bool)],
                "Your work is saved as you go.",
            )
        elif top and key.name == "escape":
            self.close(top)
        elif isinstance(top, Page | Menu) and key.name in CHORDS:
            self.close(top)
            self.command(CHORDS[key.name])
        elif top:
            top.press(key)
        elif self.main.press(key):
            pass
        elif key.name == "escape":
            self.main.focus.settle()
            self.choose(
                "Menu",
                [
                    Option(each.title, partial(self.command, each.name), key_label(each.key))
                    for each in offered(self.lab)
                ],
            )
        elif key.name in CHORDS:
            self.main.focus.settle()
            self.command(CHORDS[key.name])

    def command(self, name: str) -> None:
        command = BY_NAME[name]
        if self.is_working and name not in ("quit", "help", "hint", "guide", "explain"):
            raise Refusal("Still working on the last request.")
        if not command.is_offered(self.lab):
            raise Refusal(f'"{command.title}" has nothing to work on here.')
        command.act(self)

    def close(self, dialog: Dialog) -> None:
        self.dialogs.remove(dialog)

    def frame(self, width: int, height: int) -> tuple[list[Line], list[Line]]:
        """The screen, and what lies over its middle."""
        self._size = width, height
        if width < SMALLEST[0] or height < SMALLEST[1]:
            text = (
                f"The lab needs {SMALLEST[0]}x{SMALLEST[1]}; this window is {width}x{height}. Enlarge it, "
                "or press Ctrl+Q and use --plain."
            )
            return wrap(text, width), []
        over = self.dialogs[-1].lines(width, height) if self.dialogs else []
        return (over, []) if len(over) == height and width <= 120 else (self.main.lines(width, height), over)

    # What actions ask of an interface

    def say(self, text: str, style: str = "good") -> None:
        self.message = text, style

    def _open(self, dialog: Dialog) -> None:
        # A slow answer waits behind a question that is being typed into.
        is_typing = bool(self.dialogs) and isinstance(self.dialogs[-1], Prompt)
        self.dialogs.insert(len(self.dialogs) - is_typing, dialog)

    def page(self, title: str, blocks: Sequence[Block]) -> None:
        self._open(Page(self, title, blocks))

    def ask(self, question: str, then: Callable[[str], object], default: str = "") -> None:
        self._open(Prompt(self, question, then, default))

    def choose(self, title: str, options: Sequence[Option], text: str = "") -> None:
        self.dialogs.append(Menu(self, title, options, text))

    def work(
        self, job: Callable[[], Result], then: Callable[[Result], object], *, quick: bool = False
    ) -> None:
        if quick:
            self.jobs.load_libraries()
            self.jobs.loaded.wait()
            then(job())
        else:
            self.is_working = True
            self.jobs.start(job, then, lambda: setattr(self, "is_working", False))

    def show_run(self, run: Run) -> None:
        self.main.sheet.row = 0
        if blank := self.lab.now.missing_guess(run):  # typing in the table then fills it
            self.main.sheet.go_to(blank.fact)

    def show_step(self) -> None:
        self.main.begin_step()

    def show_plots(self) -> None:
        self.dialogs.append(LargePlots(self))

    def show_help(self) -> None:
        keys = [["Tab, Shift+Tab", "Next and previous panel"], ["Esc", "The menu, which has every command"]]
        keys += [[key_label(command.key), command.title] for command in COMMANDS if command.key]
        self.page(
            "Help",
            [Heading("Keys"), Table(["key", "does"], keys), *help_blocks(self.lab, self.main.focus.topic)],
        )

    def explain(self) -> None:
        self.main.toggle_form()

    def watch(self, live: "TrainingSession") -> None:
        if not any(isinstance(each, TrainingView) and each.live is live for each in self.dialogs):
            self._open(TrainingView(self, live))
        self.jobs.keep_training(live, self._size[0] * self._size[1], lambda: training.rested(self, live))

    def leave(self) -> None:
        self._leave()
