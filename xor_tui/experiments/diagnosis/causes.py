"""Why training failed, as a run records it."""

from typing import Literal

from xor_tui.model.network import Frozen

type Cause = Literal[
    "cannot-represent",
    "output-only",
    "dead-units",
    "identical-units",
    "saturated",
    "no-gradient",
    "rate-too-high",
    "too-slow",
    "stuck",
    "overlap",
    "overfit",
    "unclear",
]
type Setting = Literal[
    "activation", "hidden", "fresh", "seed", "rate", "epochs", "l1", "l2", "noise", "output"
]


class Remedy(Frozen, frozen=True):
    """One change to an experiment. "fresh" is random weights from a seed; "output" ends in the bias."""

    setting: Setting
    value: str  # several are parted by commas


class Diagnosis(Frozen, frozen=True):
    cause: Cause
    seed: int  # the start that the evidence is about
    evidence: str
    remedy: Remedy | None = None
