"""What an action may ask of an interface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from xor_tui.experiments.replay import Replay
from xor_tui.experiments.run import Run
from xor_tui.experiments.training_session import TrainingSession
from xor_tui.lab.lab import Lab
from xor_tui.views.cards import Face
from xor_tui.views.documents.blocks import Block

type LargePicture = Literal["fold", "diagram", "plots"]


def do_nothing(*_: object) -> None:
    """For a choice, or a sequel, that only has to let the screen be redrawn."""


@dataclass(frozen=True)
class Option:
    label: str
    act: Callable[[], object]
    note: str = ""
    is_next: bool = False  # a menu opens on it


@dataclass(frozen=True)
class Card:
    """A question with options, or one with a typed answer, or else something to read before going on."""

    face: Face
    then: Callable[[str], object] = do_nothing  # if it refuses the answer, the card stays
    options: Sequence[Option] = ()
    entry: str = ""  # what to type
    draft: str = ""  # where in the log's state it is kept meanwhile
    onward: str = "go on"  # what follows the reading
    is_waiting: bool = False  # `then` looks whether the wait is over
    is_about_lesson: bool = False  # and not about the step


class Ui(Protocol):
    lab: Lab

    def say(self, text: str, style: str = "good") -> None: ...

    def page(self, title: str, blocks: Sequence[Block]) -> None: ...

    def ask(self, question: str, then: Callable[[str], object], default: str = "") -> None:
        """If `then` refuses the answer, the message is shown and the student can answer again."""

    def choose(self, title: str, options: Sequence[Option], text: str = "") -> None: ...

    def pose(self, card: Card | None) -> None:
        """Put a card in the place of the last one. None ends the questions."""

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

    def watch(self, session: TrainingSession, rested: Callable[[], object]) -> None:
        """Show training, advance it for as long as it is running, and then call `rested`."""

    def replay(self, replay: Replay, account: Sequence[Block]) -> None:
        """`account` tells how that start ended."""

    def leave(self) -> None: ...


def confirm(ui: Ui, title: str, text: str, yes: str, act: Callable[[], object]) -> None:
    ui.choose(title, [Option("No, go back", do_nothing), Option(yes, act)], text)
