"""What an action may ask of an interface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from xor_tui.experiments.run import Run
from xor_tui.lab.lab import Lab
from xor_tui.lessons.goals import WritingField
from xor_tui.views.documents.blocks import Block
from xor_tui.views.faces.face import Face
lazy from xor_tui.experiments.replay import Replay
lazy from xor_tui.experiments.training_session import TrainingSession

type LargePicture = Literal["fold", "diagram", "plots"]


def do_nothing(*_: object) -> None:
    """For a choice, or a sequel, that only has to let the screen be redrawn."""


@dataclass(frozen=True)
class Option:
    label: str
    act: Callable[[], object]
    note: str = ""
    is_next: bool = False  # a menu opens on it
    name: str = ""  # what else it can be called by
    is_listed: bool = True  # else only typing finds it


@dataclass(frozen=True)
class Card:
    """A moment as an interface puts it: with options, a typed answer, a place to write, or only Enter."""

    face: Callable[[], Face]
    then: Callable[[str], object] = do_nothing  # Enter, with what was typed. If it refuses, the card stays
    onward: str = "go on"  # what that does
    options: Sequence[Option] = ()
    points: Sequence[Option] = ()  # to tick
    entry: str = ""  # what to type
    draft: str = ""  # where it is remembered meanwhile
    field: WritingField | None = None
    at_desk: bool = False  # the run in view stands beside it, with its table
    has_knobs: bool = False
    is_reading: bool = False
    is_waiting: bool = False  # `then` looks whether the wait is over
    is_computed: bool = False  # its words hold a result, so its face takes numpy


class Ui(Protocol):
    lab: Lab

    def say(self, text: str, style: str = "good") -> None: ...

    def page(self, title: str, blocks: Sequence[Block]) -> None: ...

    def ask(self, question: str, then: Callable[[str], object], default: str = "") -> None:
        """If `then` refuses the answer, the message is shown and the student can answer again."""

    def choose(self, title: str, options: Sequence[Option], text: str = "") -> None: ...

    def work[Made](
        self, job: Callable[[], Made], then: Callable[[Made], object], *, quick: bool = False
    ) -> None:
        """Do something that needs numpy. Unless it is quick, it must not hold up the keyboard."""

    def show_run(self, run: Run) -> None: ...

    def show_step(self) -> None: ...

    def show_picture(self, which: LargePicture) -> None:
        """Of the run in view."""

    def show_help(self) -> None: ...

    def explain(self) -> None: ...

    def show_blanks(self) -> None:
        """Let the student guess the results."""

    def watch(self, session: TrainingSession, rested: Callable[[], object]) -> None:
        """Show training, advance it for as long as it is running, and then call `rested`."""

    def replay(self, replay: Replay, account: Sequence[Block]) -> None:
        """`account` tells how that start ended."""

    def leave(self) -> None: ...


def confirm(ui: Ui, title: str, text: str, yes: str, act: Callable[[], object]) -> None:
    ui.choose(title, [Option("No, go back", do_nothing), Option(yes, act)], text)
