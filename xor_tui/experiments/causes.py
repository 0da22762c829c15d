"""Why training failed, and the trials that show it."""

from typing import Literal

from xor_tui.experiments.kind import Tally
from xor_tui.model.network import Frozen

type Cause = Literal[
    "cannot-represent",
    "output-only",
    "dead-units",
    "identical-units",
    "saturated",
    "tiny-weights",
    "no-gradient",
    "no-bias",
    "penalty",
    "rate-too-high",
    "too-slow",
    "stuck",
    "too-small",
    "overlap",
    "overfit",
    "unclear",
]
type Setting = Literal[
    "activation", "hidden", "fresh", "seed", "rate", "adam", "epochs", "l1", "l2", "bias", "noise", "output"
]


class Remedy(Frozen, frozen=True):
    """A change to an experiment. "fresh" is usual random weights from a seed; "adam" is Adam at a rate."""

    setting: Setting
    value: str  # several are parted by commas; those of "output" end in the bias
    also: tuple[Remedy, ...] = ()

    @property
    def parts(self) -> tuple[Remedy, ...]:
        return Remedy(self.setting, self.value), *self.also

    def plus(self, other: Remedy) -> Remedy:
        """Where both change one setting, `other` wins."""
        first, *rest = {part.setting: part for part in (*self.parts, *other.parts)}.values()
        return Remedy(first.setting, first.value, tuple(rest))


class Trial(Frozen, frozen=True):
    """What one start achieved with a change, or as it was."""

    change: Remedy | None
    rows: Tally
    held_out: Tally | None = None
    unseen: Tally | None = None  # on rows that the diagnosis kept back from training, or drew afresh


class Diagnosis(Frozen, frozen=True):
    cause: Cause
    seed: int  # the start that was examined
    evidence: str
    remedy: Remedy | None = None
    trials: tuple[Trial, ...] = ()  # the start as it was, then each change; none in logs before version 3
    untried: tuple[Remedy, ...] = ()  # for lack of time

    @property
    def is_sound(self) -> bool:
        tallies = (
            tally for each in self.trials for tally in (each.rows, each.held_out, each.unseen) if tally
        )
        return all(tally.is_sound and tally.total for tally in tallies)

    @property
    def shown(self) -> Trial | None:
        """The trial of the remedy."""
        return next((each for each in self.trials if each.change and each.change == self.remedy), None)
