"""One step of gradient descent, with every number shown."""

from typing import Self, final, override

from msgspec.structs import replace

from xor_tui.data.source import Source
from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import WORKSHEET_ROWS, Kind, Result, Subject, fitting, worksheet_rows
from xor_tui.experiments.values import Value, Vector
from xor_tui.model.network import Network
from xor_tui.model.numbers import parse, stored
from xor_tui.model.training.recipe import Recipe
lazy from xor_tui.data import loading
lazy from xor_tui.model.training.gradient_step import WorkedStep, gradient_step


@final
class Stepped(Result, frozen=True, tag="gradient"):
    loss: Value
    new_loss: Value
    new_bias: Value  # the output's

    @override
    def facts(self) -> dict[str, Vector]:
        return {"loss": (self.loss,), "new loss": (self.new_loss,), "new bias": (self.new_bias,)}


@final
class GradientStep(Kind[Stepped], frozen=True, tag="gradient"):
    network: Network
    rate: str
    data: Source = "corners"

    @property
    @override
    def source(self) -> Source:
        return self.data

    @property
    @override
    def given(self) -> Subject:
        return Subject(self.network, self.data)

    @override
    def ready(self) -> Self:
        network, data = fitting(self.network, self.data)
        Recipe(network, loss="squared", rate=float(parse(self.rate)))  # refuses what cannot be trained
        if not worksheet_rows(data):
            raise Refusal(
                f"A gradient step shows every number, so it takes a table of at most {WORKSHEET_ROWS} rows."
            )
        return replace(self, network=network, data=data)

    @override
    def guessables(self) -> list[Guessable]:
        return [Guessable("new bias", "What will the output's bias be after the step?")]

    def worked(self) -> WorkedStep:
        data = loading.load(self.data)
        return gradient_step(self.network, data, parse(self.rate))

    @override
    def perform(self) -> Stepped:
        step = self.worked()
        return Stepped(stored(step.loss), stored(step.new_loss), stored(step.weights[-1].new))

    @override
    def could_give(self, result: Result) -> bool:
        return isinstance(result, Stepped)
