"""The least order of a Boolean function: the most inputs that one term must see."""

from typing import Self, final, override

from xor_tui.data.source import MOST_BITS, truth_table
from xor_tui.errors import LabError, Refusal, quoted
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Kind, Result
from xor_tui.experiments.values import Vector
lazy from xor_tui.model.proofs import boolean


@final
class OrderFound(Result, frozen=True, tag="order"):
    order: int

    @override
    def facts(self) -> dict[str, Vector]:
        return {"order": (str(self.order),)}


@final
class FindOrder(Kind[OrderFound], frozen=True, tag="order"):
    data: str

    @property
    @override
    def source(self) -> str:
        return self.data

    @property
    def table(self) -> str:
        return truth_table(self.data) or ""

    @override
    def ready(self) -> Self:
        if not self.table:
            raise Refusal(f"Only a Boolean function has an order, and {quoted(self.data)} is none.")
        return self

    @override
    def guessables(self) -> list[Guessable]:
        return [Guessable("order", "What is the least order k that computes it?")]

    @override
    def perform(self) -> OrderFound:
        if not (found := boolean.order_of(self.table)):
            raise LabError("The solver's answer could not be verified, so the order is not known.")
        return OrderFound(found.order)

    @override
    def could_give(self, result: Result) -> bool:
        return isinstance(result, OrderFound) and 0 <= result.order <= MOST_BITS
