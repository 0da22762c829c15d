"""A run: an experiment, its outcome, and the prediction that came before it."""

from msgspec import field

from xor_tui.experiments.kinds import Experiment
from xor_tui.model.network import Frozen, Network


class Trained(Frozen, frozen=True):
    """Where training stands. `correct` and `solved_at` have an entry per seed."""

    epoch: int
    correct: tuple[int, ...]
    solved_at: tuple[int | None, ...]
    curve: tuple[tuple[int, float], ...]
    seed: int  # the one that `network` and `loss` belong to
    network: Network | None = None  # None if it diverged
    loss: float | None = None
    diverged: int = 0


class Outcome(Frozen, frozen=True):
    correct: int = 0
    total: int = 0  # 0 where there is no one accuracy
    facts: dict[str, str] = field(default_factory=dict)
    trained: Trained | None = None


class Run(Frozen, frozen=True):
    id: str
    time: str
    lesson: str
    step: str
    attempt: int
    prediction: str
    experiment: Experiment
    settings: dict[str, str] = field(default_factory=dict)
    guesses: dict[str, str] = field(default_factory=dict)
    baseline: str = ""
    outcome: Outcome = field(default_factory=Outcome)


def unrecorded(lesson: str, experiment: Experiment, outcome: Outcome) -> Run:
    """A result that is not in the log, in the form that the views draw."""
    return Run("", "", lesson, "", 1, "", experiment, outcome=outcome)
