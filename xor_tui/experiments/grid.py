"""Every neuron whose weights lie on a grid, and the truth tables that they reach."""

from typing import Self, final, override

from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Kind, Result
from xor_tui.experiments.values import Vector
from xor_tui.model.numbers import parse
lazy from xor_tui.model.proofs import boolean

MOST_POINTS = 2_000_000
TABLES = tuple(f"{number:04b}" for number in range(16))


@final
class Searched(Result, frozen=True, tag="grid"):
    tables: tuple[str, ...]

    @override
    def facts(self) -> dict[str, Vector]:
        return {"found": (str(len(self.tables)),), "tables": self.tables}


@final
class Grid(Kind[Searched], frozen=True, tag="grid"):
    range: str
    spacing: str

    @property
    def steps(self) -> int:
        return int(parse(self.range) / parse(self.spacing))

    @property
    def points(self) -> int:
        return (2 * self.steps + 1) ** 3

    @override
    def ready(self) -> Self:
        if parse(self.spacing) <= 0 or parse(self.range) < 0:
            raise Refusal("The spacing must be above 0, and the range at least 0.")
        if self.points > MOST_POINTS:
            size = f"{self.points:,}" if self.points < 10**16 else "over 10^16"
            raise Refusal(f"That grid has {size} points; the limit is {MOST_POINTS:,}. Widen the spacing.")
        return self

    @override
    def guessables(self) -> list[Guessable]:
        return [Guessable("found", "How many of the 16 truth tables will this grid reach?")]

    @override
    def perform(self) -> Searched:
        return Searched(tuple(boolean.grid_search(self.steps, parse(self.spacing))))

    @override
    def could_give(self, result: Result) -> bool:
        return isinstance(result, Searched) and set(result.tables) <= set(TABLES)
