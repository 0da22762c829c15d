"""A run: an experiment, its outcome, and the prediction that came before it."""

from functools import lru_cache
from typing import Any, Literal

from msgspec import field
from msgspec.structs import asdict

from xor_tui.experiments.guesses import MarkedGuess
from xor_tui.experiments.kind import Kind, Subject
from xor_tui.experiments.kinds import Experiment, Outcome
from xor_tui.experiments.values import Vector, are_numbers
from xor_tui.model.network import Frozen


class Plan(Frozen, frozen=True):
    """All of a run that is fixed before its result is seen."""

    id: str
    time: str
    lesson: str
    step: str
    attempt: int
    prediction: str
    experiment: Experiment
    settings: dict[str, str] = field(default_factory=dict)
    guesses: dict[str, Vector] = field(default_factory=dict)
    baseline: str = ""

    def giving(self, outcome: Outcome) -> Run:
        return Run(**asdict(self), outcome=outcome)


class Run(Plan, frozen=True, kw_only=True):
    outcome: Outcome
    version: Literal[1, 2] = 2  # 1 if a log of that version first recorded it

    @property
    def kind(self) -> Kind[Any]:
        """The experiment, for the methods that take its own type of outcome."""
        return self.experiment

    @property
    def subject(self) -> Subject | None:
        """The network that it applied or produced, on its data."""
        return self.kind.subject(self.outcome)

    @property
    def marks(self) -> list[MarkedGuess]:
        return _marks(self.kind, tuple(self.guesses.items()), self.outcome) if self.guesses else []

    @property
    def holds_together(self) -> bool:
        return _fit(self.experiment, self.outcome) and all(map(_is_vector, self.guesses.values()))


# A log, and a class, repeat the same few experiments.
@lru_cache(maxsize=4096)
def _marks(kind: Kind[Any], guesses: tuple[tuple[str, Vector], ...], outcome: Outcome) -> list[MarkedGuess]:
    return kind.marks(dict(guesses), outcome)


@lru_cache(maxsize=4096)
def _fit(experiment: Experiment, outcome: Outcome) -> bool:
    return (
        experiment.ready() == experiment and experiment.could_give(outcome) and are_numbers(outcome.values())
    )


_is_vector = lru_cache(maxsize=4096)(are_numbers)


def unrecorded(lesson: str, experiment: Experiment, outcome: Outcome, step: str = "") -> Run:
    """A result that is not in the log, in the form that the views draw."""
    return Run("", "", lesson, step, 1, "", experiment, outcome=outcome)
