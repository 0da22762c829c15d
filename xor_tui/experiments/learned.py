"""A template that is no experiment by itself: the student's latest trained network, applied."""

from collections.abc import Iterable
from typing import final, override

from msgspec.structs import replace

from xor_tui.errors import Refusal
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.kind import Subject, Template
from xor_tui.model.network import activation_name


class NothingLearned(Refusal):
    pass


@final
class Learned(Template, frozen=True, tag="learned"):
    activation: str  # for the hidden layers, or "learned" to keep their own

    @override
    def check(self) -> None:
        if self.activation != "learned":
            activation_name(self.activation)

    def made(self, learned: Iterable[Subject]) -> Apply:
        """`learned` has the latest first."""
        if not (subject := next(iter(learned), None)):
            raise NothingLearned("This step needs a network that has learned. Go back and train one first.")
        network = subject.network
        if self.activation != "learned":
            hidden = (replace(layer, activation=self.activation) for layer in network.hidden)
            network = replace(network, layers=(*hidden, network.layers[-1]))
        return Apply.of(subject._replace(network=network)).ready()
