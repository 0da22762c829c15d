"""How to train, and whether a job is small enough to start. No numpy."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil, sqrt

from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import MOST_LAYERS, MOST_UNITS, Network, activation_name, feature_parts

LOSSES = ("squared", "cross-entropy")
OPTIMIZERS = ("gd", "adam")
ADAM_PACE = 25
MOST_SEEDS = 100_000
MOST_EPOCHS = 100_000_000


@dataclass(frozen=True)
class Allowance:
    """What one job may use."""

    work: float  # about one unit a nanosecond
    megabytes: int


OWN_MACHINE = Allowance(work=6e11, megabytes=1000)
SHARED_SERVER = Allowance(work=2e10, megabytes=100)


@dataclass(frozen=True)
class Recipe:
    network: Network | None = None  # the one start; without it, each seed draws its own
    hidden: tuple[int, ...] = (2,)
    activations: tuple[str, ...] = ("tanh",)
    features: tuple[str, ...] = ()
    equal_start: bool = False
    init_scale: float | None = None  # the drawn weights' standard deviation, in place of sqrt(2 / inputs)
    has_biases: bool = True
    standardise: bool = False
    loss: str = ""
    optimizer: str = "gd"
    rate: float = 0.5
    momentum: float = 0.0
    l1: float = 0.0
    l2: float = 0.0
    batch: int = 0  # 0: the whole dataset
    shuffle: bool = False
    epochs: int = 2000
    seed: int = 0
    seeds: int = 1
    bits: int = 64  # of the floats that find the gradient; the weights and every result keep 64

    def __post_init__(self) -> None:
        for activation in self.activations:
            activation_name(activation)
        rules = [
            (len(self.hidden) < MOST_LAYERS, f"The limit is {MOST_LAYERS - 1} hidden layers."),
            (all(1 <= units <= MOST_UNITS for units in self.hidden), f"A layer has 1 to {MOST_UNITS} units."),
            (len(self.activations) == len(self.hidden), "Give one activation, or one per hidden layer."),
            (self.loss in ("", *LOSSES), f"Unknown loss {quoted(self.loss)}. Use {' or '.join(LOSSES)}."),
            (self.rate > 0, "The rate must be above 0."),
            (0 <= self.momentum < 1, "The momentum must be at least 0 and below 1."),
            (self.optimizer in OPTIMIZERS, f"Unknown optimizer {quoted(self.optimizer)}. Use gd or adam."),
            (
                self.optimizer == "gd" or not self.momentum,
                "Adam has a momentum of its own. Leave the momentum at 0, or use gd.",
            ),
            (min(self.l1, self.l2) >= 0, "A penalty must be at least 0."),
            ((self.init_scale or 0) >= 0, "The scale of the starting weights must be at least 0."),
            (self.batch >= 0, "A batch has at least 1 row."),
            (0 <= self.epochs <= MOST_EPOCHS, f"The limit is {MOST_EPOCHS:,} epochs."),
            (0 <= self.seed < 2**32, f"The seed must be from 0 to {2**32 - 1}."),
            (1 <= self.seeds <= MOST_SEEDS, f"The number of seeds must be from 1 to {MOST_SEEDS:,}."),
            (
                not self.network or self.seeds == 1,
                "A given network is one start, so it cannot take many seeds.",
            ),
            (
                self.output in ("sigmoid", "tanh", "identity"),
                f"A {self.output} output cannot be trained: its slope is 0 where it matters, so no gradient "
                "passes back. Set the last activation to sigmoid; the classes stay the same.",
            ),
            (
                self.loss != "cross-entropy" or self.output == "sigmoid",
                "Cross-entropy needs a sigmoid output. Set the last activation to sigmoid, or use the "
                "squared loss.",
            ),
        ]
        for holds, message in rules:
            if not holds:
                raise Refusal(message)

    @property
    def output(self) -> str:
        return self.network.layers[-1].activation if self.network else "sigmoid"

    @property
    def loss_name(self) -> str:
        return self.loss or ("cross-entropy" if self.output == "sigmoid" else "squared")

    @property
    def layer_activations(self) -> list[str]:
        return (
            [layer.activation for layer in self.network.layers]
            if self.network
            else [*self.activations, "sigmoid"]
        )

    @property
    def input_features(self) -> tuple[str, ...]:
        return self.network.features if self.network else self.features

    @property
    def unbiased(self) -> list[int]:
        """The layers whose biases stay at 0."""
        if self.network:
            return [depth for depth, layer in enumerate(self.network.layers) if not layer.has_bias]
        return [] if self.has_biases else list(range(len(self.hidden) + 1))

    @property
    def pace(self) -> float:
        """Roughly the rate at which plain descent would move as fast."""
        return self.rate * ADAM_PACE if self.optimizer == "adam" else self.rate / (1 - self.momentum)

    def widths(self, inputs: int) -> list[int]:
        hidden = [len(layer.weights) for layer in self.network.hidden] if self.network else self.hidden
        return [inputs + len(self.input_features), *hidden, 1]

    def _weights(self, inputs: int) -> int:
        return sum((arriving + 1) * units for arriving, units in pairwise(self.widths(inputs)))

    def _updates(self, rows: int) -> int:
        return ceil(rows / self.batch) if self.batch else 1

    def seconds(self, rows: int, inputs: int) -> float:
        """About how long it takes on one core. No clock is read, so a budget means the same everywhere."""
        widths, passes = self.widths(inputs), self._updates(rows) + bool(self.batch) / 2
        calls = 6000 * len(widths) + 7000 * (self.optimizer == "adam") + 5000 * bool(self.l1 or self.l2)
        per_row = 8 + (6.5 if self.bits == 32 else 16) * sum(widths[1:]) + 0.07 * self._weights(inputs)
        return self.epochs * (calls * passes * min(self.seeds, 2) + self.seeds * rows * per_row) / 1e9

    def _work_of_an_epoch(self, rows: int, inputs: int) -> int:
        """For one start, at worst."""
        weights, units = self._weights(inputs), sum(self.widths(inputs)[1:])
        per_weight = 3 if self.optimizer == "gd" else 10
        return rows * (weights + 10 * units) + per_weight * self._updates(rows) * weights

    def check_size(self, rows: int, inputs: int, allowance: Allowance) -> None:
        if not all(feature_parts(feature).fits(inputs) for feature in self.input_features):
            raise Refusal("A feature names an input that the data does not have.")
        widths = self.widths(inputs)
        if widths[0] > MOST_UNITS:
            raise Refusal(f"A network takes at most {MOST_UNITS} inputs, features included.")
        per_epoch = self.seeds * self._work_of_an_epoch(rows, inputs)
        work = self.epochs * (per_epoch + 7000 * len(widths) * self._updates(rows))
        noted_losses = 160
        values = 5 * rows * sum(widths[1:]) + 6 * self._weights(inputs) + noted_losses
        megabytes = 8 * self.seeds * values / 1e6
        if megabytes > allowance.megabytes:
            raise Refusal(
                f"This job needs about {megabytes:,.0f} MB; the limit here is {allowance.megabytes:,} MB. "
                "Use fewer seeds, points or units."
            )
        if work > allowance.work:
            raise Refusal(
                f"This job is {work / allowance.work:,.1f} times the work limit here. "
                "Use fewer seeds, epochs, points or units."
            )


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval for a share."""
    z = 1.959964
    middle = (successes + z * z / 2) / (trials + z * z)
    half = z * sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return max(0.0, middle - half), min(1.0, middle + half)
